
const audit = JSON.parse(document.getElementById("audit").textContent);
const DECISIONS = ["deny", "review", "unknown", "allow"];
const STATES = ["error", "warning", "waived", "existing"];
const ROWS_OF_SIDE_TABLES = 8;
const EVIDENCE_AT_FIRST = 20;
const TONES = {
  good: ["allow", "verified"],
  caution: ["review", "warning", "not-covered", "not at hand", "lockfile-stale", "licence changed"],
  bad: ["deny", "error", "mismatch", "malformed", "missing", "unread", "lockfile-invalid"],
};

const toneOf = (word) => Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";
const badge = (word) => element(`span.badge.${toneOf(word)}`, word);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const bullets = (items) => items?.length && element("ul", items.map((item) => element("li", item))) || null;
const byId = (id) => document.getElementById(id);

/** Shows the commands and keys that a message has between backticks as code. */
const message = (text) => text.split("`").map((part, at) => (at % 2 ? element("code", part) : part));

const badgeColumn = (title, value, order) => ({ title, value, order, filter: true, show: (row) => badge(value(row)) });
const numberColumn = (title, value) => ({ title, value, style: ".number", show: (row) => count(value(row)) });
const pathColumn = (title, value) => ({ title, value, style: ".path" });

/** A list of named facts, without those that have no value. */
function facts(named) {
  const known = Object.entries(named).filter(([, value]) => value && value.length !== 0);
  return element("dl.facts", known.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

function chain(entry) {
  if (entry == null) return null;
  const labels = [];
  for (let at = entry; at != null && labels.length < audit.entries.length; at = audit.entries[at][1]) {
    labels.push(audit.entries[at][0]);
  }
  return element("div.chain", labels.reverse().join(" → "));
}

function evidence(finding) {
  const { text, diff } = audit.excerpts[finding.excerpt];
  const scrollable = (made) => Object.assign(made, { tabIndex: 0 });
  const key = element("p.hint", element("ins", "only in this file"), " ", element("del", "only in the reference text"));
  return facts({
    Component: finding.component,
    Holders: finding.holders?.join("; "),
    Similarity: finding.score && `${Math.floor(finding.score * 1000 + 0.001) / 10}% to the reference text`,
    Caveats: bullets(finding.caveats),
    "Word diff": diff && [scrollable(element("p.diff", diff.flatMap(([tag, words]) => [element(tag, words), " "]))), key],
    "As found": scrollable(element("pre", text)),
  });
}

function evidenceList(findings) {
  const item = (finding) => {
    const title = element("summary", element("b", finding.license), ` ${finding.kind} `, element("code", finding.place));
    const details = element("details", title);
    details.addEventListener("toggle", () => details.append(evidence(finding)), { once: true });
    details.open = findings.length === 1 || Boolean(finding.caveats);
    return details;
  };
  const rest = findings.slice(EVIDENCE_AT_FIRST);
  const more = button(".more", `Show ${count(rest.length)} more`, () => more.replaceWith(element("div", rest.map(item))));
  return findings.slice(0, EVIDENCE_AT_FIRST).map(item).concat(rest.length ? more : []);
}

function showVerdict() {
  const verdict = byId("verdict");
  const [, word, counts] = verdict.textContent.match(/^(\w+): (.*?) \(policy: /);
  verdict.className = audit.verdict === "pass" ? "good" : "bad";
  verdict.replaceChildren(element("strong", word), element("span", counts, element("small", `Policy: ${audit.policy}`)));
  byId("remarks").append(...audit.remarks.map((remark) => element("li", message(remark))));
  document.querySelector("footer").append(`Made by ${audit.tool}.`);
}

function showFigures() {
  const inState = (state) => audit.violations.filter((violation) => violation.state === state).length;
  const having = (test) => audit.components.filter(test).length;
  const figures = [
    ["Errors", inState("error"), "bad"],
    ["Warnings", inState("warning"), "caution"],
    ["Findings", audit.findings.length],
    ["Packages", audit.components.length],
    ["With a licence", having((component) => component.license)],
    ["Verified", having((component) => component.integrity === "verified")],
  ];
  for (const [name, value, tone] of figures) {
    byId("figures").append(element(`div.card.${(value && tone) || "plain"}`, element("dt", name), element("dd", count(value))));
  }
}

/** One bar for each category, split by decision. */
function showChart(title, side) {
  const totals = audit.categories.map((category) => ({ ...category, total: sum(Object.values(category[side])) }));
  const bars = totals.filter(({ total }) => total);
  if (!bars.length) return;
  const longest = Math.max(...bars.map(({ total }) => total));
  const rows = bars.map((category) => {
    const decisions = DECISIONS.filter((decision) => category[side][decision]);
    const segments = decisions.map((decision) => {
      const segment = element(`span.${toneOf(decision)}`);
      segment.style.width = `${(100 * category[side][decision]) / longest}%`;
      return segment;
    });
    const split = decisions.map((decision) => `${count(category[side][decision])} ${decision}`).join(", ");
    const bar = Object.assign(element("div.bar", segments), { role: "img", ariaLabel: split, title: split });
    return [element("span", category.name), bar, element("span.number", count(category.total))];
  });
  const legend = DECISIONS.filter((decision) => bars.some((category) => category[side][decision]));
  const caption = element("figcaption", title, element("span", legend.map(badge)));
  byId("charts").append(element("figure.card", caption, element("div.chart", rows.flat())));
}

/** Fills a section. One with no rows says `none`, or is dropped if it has nothing to say. */
function showTable(id, { none, ...table }) {
  if (table.rows.length) byId(id).append(new DataTable({ name: id, ...table }).element);
  else if (none) byId(id).replaceChildren(byId(id).querySelector("h2"), element("p.card.none", none));
  else byId(id).remove();
}

function showViolations() {
  const byEntry = new Map(audit.components.flatMap((component) => component.entries.map((at) => [at, component])));
  const words = (license) => license?.split(/[ ()]+/).filter((word) => !["", "AND", "OR", "WITH"].includes(word)) ?? [];
  /** Of a package's evidence, what states the licence that the violation is about. */
  const grounds = (row) => {
    if (row.finding != null) return [audit.findings[row.finding]];
    const all = byEntry.get(row.entry)?.evidence ?? [];
    const about = all.filter((finding) => words(finding.license).some((word) => words(row.license).includes(word)));
    return about.length ? about : all;
  };
  showTable("violations", {
    rows: audit.violations,
    none: audit.verdict === "pass" ? "Nothing violates the policy." : "Nothing was raised, but some paths could not be read.",
    columns: [
      badgeColumn("Severity", (row) => row.state, STATES),
      { title: "Rule", value: (row) => row.rule, style: ".unbroken", filter: true },
      { title: "Licence", value: (row) => row.license ?? "–", style: ".license", filter: true },
      {
        title: "Problem and place",
        value: (row) => `${row.place} ${row.sentences.join(" ")}`,
        show: ({ sentences: [problem, ...grounds], place }) => [
          ...message(problem),
          ...grounds.map((sentence) => element("div.hint", sentence)),
          element("div.path.hint", place),
        ],
      },
    ],
    open: (row) =>
      facts({
        "Waived because": row.reason,
        "What to do": message(row.remedy),
        Chain: chain(row.entry),
        Evidence: evidenceList(grounds(row)),
        "Waiver to paste": row.waiver && element("pre", row.waiver),
      }),
  });
}

function showChanges() {
  showTable("changes", {
    rows: audit.changes.map(([kind, name, version, license]) => ({ kind, name, version, license })),
    columns: [
      badgeColumn("Change", (row) => row.kind),
      pathColumn("Package", (row) => row.name),
      { title: "Version", value: (row) => row.version },
      { title: "Licence", value: (row) => row.license },
    ],
  });
}

function showObligations() {
  const uses = (row) => row.shipped + row.dev + row.findings;
  showTable("obligations", {
    rows: audit.licenses.toSorted((a, b) => uses(b) - uses(a)),
    atFirst: ROWS_OF_SIDE_TABLES,
    columns: [
      { title: "Licence", value: (row) => row.id },
      { title: "Category", value: (row) => row.category, style: ".unbroken", filter: true },
      numberColumn("Shipped", (row) => row.shipped),
      numberColumn("Dev only", (row) => row.dev),
      numberColumn("Own findings", (row) => row.findings),
      {
        title: "Conditions",
        value: (row) => row.conditions?.join(" ") ?? "",
        show: (row) => bullets(row.conditions) ?? element("span.hint", row.conditions ? "None." : "Not on record: read the terms."),
      },
    ],
    open: (row) => facts({ Name: row.name ?? row.id, Permissions: bullets(row.permissions), Limits: bullets(row.limits) }),
  });
}

function showCoverage() {
  const shareColumn = (title, part) => ({
    title,
    value: (row) => part(row) / (row.packages || 1),
    style: ".unbroken",
    show: (row) => [Object.assign(element("progress"), { max: row.packages || 1, value: part(row), ariaHidden: true }), count(part(row))],
  });
  showTable("coverage", {
    name: "lockfiles",
    rows: audit.lockfiles,
    columns: [
      pathColumn("Lockfile", (row) => row.path),
      numberColumn("Packages", (row) => row.packages),
      shareColumn("With a licence", (row) => row.licensed),
      shareColumn("Verified", (row) => row.verified),
      pathColumn("Fetched by", (row) => row.fetch ?? ""),
    ],
  });
  showTable("unchecked", {
    name: "paths",
    rows: audit.unchecked,
    atFirst: ROWS_OF_SIDE_TABLES,
    none: "Every file was read.",
    columns: [
      badgeColumn("Reason", (row) => row.reason),
      { ...pathColumn("Path", (row) => row.path), show: (row) => [row.path, element("div.hint.prose", message(row.cause))] },
    ],
  });
}

function showPackages() {
  const lines = (values) => values.map((value) => element("div.path", value));
  const decision = (row) => row.decision ?? "unknown";
  showTable("packages", {
    rows: audit.components.toSorted((a, b) => DECISIONS.indexOf(decision(a)) - DECISIONS.indexOf(decision(b))),
    none: "No package was found.",
    words: (row) => `${row.purl ?? ""} ${row.places.join(" ")}`,
    columns: [
      badgeColumn("Decision", decision, DECISIONS),
      pathColumn("Package", (row) => row.label),
      { title: "Ecosystem", value: (row) => row.ecosystem ?? row.origin, filter: true },
      { title: "Licence", value: (row) => (row.license ?? "not known") + (row.modified ? ", with altered terms" : "") },
      { title: "Scope", value: (row) => row.scope, filter: true },
      badgeColumn("Integrity", (row) => row.integrity ?? "none"),
    ],
    open: (row) =>
      facts({
        "Decided by": row.because && message(row.because),
        Declares: row.declared,
        Chosen: row.chosen,
        "Package URL": row.purl && lines([row.purl]),
        [`Named in (${row.origin})`]: lines(row.places),
        Chain: row.entries.map(chain),
        Source: row.source && lines([row.source]),
        Hashes: lines(row.hashes),
        Evidence: evidenceList(row.evidence),
      }),
  });
}

function showFindings() {
  const caveats = (row) => row.caveats?.map((caveat) => element("div.hint", caveat)) ?? [];
  showTable("findings", {
    rows: DECISIONS.flatMap((decision) => audit.findings.filter((finding) => finding.decision === decision)),
    none: "No licence statement was found.",
    words: (row) => [row.holders, row.component, row.caveats].join(" "),
    columns: [
      badgeColumn("Decision", (row) => row.decision, DECISIONS),
      { title: "Licence", value: (row) => row.license, show: (row) => [row.license, ...caveats(row)] },
      { title: "Kind", value: (row) => row.kind, style: ".unbroken", filter: true },
      pathColumn("Place", (row) => row.place),
    ],
    open: (row) => [facts({ Chain: chain(row.entry) }), evidence(row)],
  });
}

function showNavigation() {
  for (const section of document.querySelectorAll("section")) {
    const link = element("a", section.querySelector("h2").textContent);
    document.querySelector("nav").append(Object.assign(link, { href: `#${section.id}` }));
  }
}

showVerdict();
showFigures();
showChart("Dependencies by category", "components");
showChart("Own files' findings by category", "findings");
showViolations();
showChanges();
showObligations();
showCoverage();
showPackages();
showFindings();
showNavigation();
