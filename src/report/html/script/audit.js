// Reads the embedded audit, and gives each row what it shares with others.

const DECISIONS = ["deny", "review", "unknown", "allow"];
const audit = JSON.parse(byId("audit").textContent);

const withShared = (rows, shared) => rows.map((row) => Object.assign(row, shared[row.shared]));
withShared(audit.findings, audit.statements);
withShared(audit.violations, audit.complaints);
audit.packages.forEach(({ evidence }) => withShared(evidence, audit.statements));

/** The row of the packages that each lock entry is merged into. */
const packageOf = new Map(audit.packages.flatMap((row) => row.entries.map((entry) => [entry, row])));
const isOpen = (violation) => violation.state === "error" || violation.state === "warning";
