// What to act on.

const STATES = ["error", "warning", "waived", "existing"];

const packageKey = (row) => row.purl ?? `${row.label} ${row.places[0]}`;
const packageLink = (row) => row && link("packages", { search: row.label, open: packageKey(row) }, row.label);
const violationKey = (row) =>
  [row.rule, packageOf.get(row.entry)?.label, row.license, row.place].filter(Boolean).join(" ");

/** The findings that a violation rests on. Of a package's, those that state its licence. */
function grounds(violation) {
  if (violation.finding != null) return [audit.findings[violation.finding]];
  if (!violation.license) return [];
  const ids = (license) => license.split(/[ ()]+/).filter((word) => !["", "AND", "OR", "WITH"].includes(word));
  const all = packageOf.get(violation.entry)?.evidence ?? [];
  const about = all.filter((finding) => ids(finding.license).some((id) => ids(violation.license).includes(id)));
  return about.length ? about : all;
}

function violationDetail(row) {
  const owner = packageOf.get(row.entry);
  return facts({
    "Waived because": row.reason,
    "What to do": message(row.remedy),
    Package: packageLink(owner),
    Layer: owner && paths(owner.layers),
    Chains: owner && row.finding == null && chainList(owner.entries),
    Evidence: evidenceList(grounds(row)),
    Accept: acceptance(row),
  });
}

function showViolations() {
  const [license, category] = licenseFacets("none", "none");
  const licenses = (row) => (row.terms.length === 1 ? row.terms[0][0] : (row.license ?? ""));
  showTable("violations", {
    rows: audit.violations,
    none:
      audit.verdict === "pass"
        ? "Nothing violates the policy."
        : "Nothing was raised, but some paths could not be read.",
    facets: [
      facet("severity", "Severity", (row) => row.state),
      facet("rule", "Rule", (row) => row.rule),
      license,
      category,
      FOLDER,
      SHIPS,
    ],
    columns: [
      { ...badgeColumn("Severity", (row) => row.state, STATES), show: (row) => [badge(row.state), draftBadge(row)] },
      { title: "Rule", value: (row) => row.rule, style: ".rule" },
      { title: "Licence", value: licenses, style: ".license" },
      {
        title: "Problem and place",
        value: (row) => `${row.place} ${row.sentences.join(" ")}`,
        style: ".wide",
        show: ({ sentences: [problem, ...clauses], place, ships }) => [
          message(problem),
          clauses.map((clause) => hint(clause)),
          hint(element("span.path", place), !ships && " · does not ship"),
        ],
      },
    ],
    key: violationKey,
    open: violationDetail,
    footer: acceptanceOfAll,
  });
}

function showChanges() {
  showTable("changes", {
    rows: audit.changes.map(([kind, name, version, license]) => ({ kind, name, version, license })),
    facets: [facet("change", "Change", (row) => row.kind)],
    columns: [
      badgeColumn("Change", (row) => row.kind),
      { title: "Package", value: (row) => row.name, style: ".path" },
      { title: "Version", value: (row) => row.version },
      { title: "Licence", value: (row) => row.license },
    ],
  });
}
