// How much was checked, and what was not.

const UNCHECKED_AT_FIRST = 8;

/** The packages whose hashes are recorded and not verified, by why. */
function unverified() {
  const recorded = audit.packages.filter((row) => row.integrity === "recorded");
  const causes = Map.groupBy(recorded, ({ verification }) => `${verification.why} ${verification.remedy}`);
  const lines = [...causes].map(([cause, rows]) => [
    element("b", `${counted(rows.length, "package")}. `),
    message(cause),
  ]);
  const title = link(
    "packages",
    { integrity: "recorded" },
    `Hashes that are recorded, but not verified: ${count(recorded.length)}`,
  );
  return recorded.length ? element("div.card.unverified", title, bullets(lines)) : "";
}

function showCoverage() {
  const shareColumn = (title, part) => ({
    title,
    value: (row) => part(row) / (row.packages || 1),
    style: ".share.labelled",
    show: (row) => [
      control("progress", { max: row.packages || 1, value: part(row), ariaHidden: true }),
      count(part(row)),
    ],
  });
  showTable("coverage", {
    name: "lockfiles",
    rows: audit.lockfiles,
    columns: [
      { title: "Lockfile", value: (row) => row.path, style: ".path.wide" },
      numberColumn("Packages", (row) => row.packages),
      shareColumn("With a licence", (row) => row.licensed),
      shareColumn("Verified", (row) => row.verified),
    ],
  });
  byId("coverage")?.append(unverified());
  showTable("unchecked", {
    name: "paths",
    rows: audit.unchecked,
    atFirst: UNCHECKED_AT_FIRST,
    none: "Every file was read.",
    facets: [facet("reason", "Reason", (row) => row.reason), FOLDER],
    words: (row) => row.cause,
    columns: [
      badgeColumn("Reason", (row) => row.reason),
      {
        title: "Path",
        value: (row) => row.place,
        style: ".wide",
        show: (row) => [paths([row.place]), hint(message(row.cause))],
      },
    ],
  });
}
