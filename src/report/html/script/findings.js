// The licence statements in the audited files.

const isOwn = (finding) =>
  finding.kind !== "vendor-block" && (finding.entry == null || packageOf.get(finding.entry).origin === "workspace");

function findingDetail(row) {
  const about = facts({
    "Decided by": message(row.because),
    Chosen: row.chosen,
    Package: packageLink(packageOf.get(row.entry)),
  });
  return [about, evidence(row)];
}

function showFindings() {
  showTable("findings", {
    rows: DECISIONS.flatMap((decision) => audit.findings.filter((finding) => finding.decision === decision)),
    none: "No licence statement was found.",
    facets: [
      facet("decision", "Decision", (row) => row.decision),
      ...licenseFacets(),
      FOLDER,
      SHIPS,
      facet("kind", "Kind", (row) => row.kind),
      facet("owner", "Owner", (row) => (isOwn(row) ? "project" : "dependency")),
    ],
    words: (row) => [row.holders, row.component, row.caveats].join(" "),
    columns: [
      badgeColumn("Decision", (row) => row.decision, DECISIONS),
      {
        title: "Licence",
        value: (row) => row.license,
        style: ".name",
        show: (row) => [row.license, [row.standing, ...row.caveats].map((remark) => remark && hint(remark))],
      },
      { title: "Kind", value: (row) => row.kind, style: ".word" },
      { title: "Place", value: (row) => row.place, style: ".path.wide" },
    ],
    key: (row) => `${row.license} ${row.place}`,
    open: findingDetail,
  });
}
