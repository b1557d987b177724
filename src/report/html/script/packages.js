// The packages, one row for each release.

const violationsOf = Map.groupBy(
  audit.violations.filter(({ entry }) => entry != null),
  ({ entry }) => packageOf.get(entry),
);

// A system package may name dozens.
const LICENSES_IN_A_ROW = 4;

function briefLicense({ license, modified }) {
  const parts = (license ?? "not known").split(/ AND (?![^(]*\))/);
  const rest = parts.splice(LICENSES_IN_A_ROW);
  return `${parts.join(" AND ")}${rest.length ? ` and ${rest.length} more` : ""}${modified ? ", with altered terms" : ""}`;
}

/** A package under an allowed licence may still fail on its hash or its source. */
function openCounts(row) {
  return ["error", "warning"].map((state) => {
    const number = violationsOf.get(row)?.filter((violation) => violation.state === state).length;
    return number > 0 && [" ", element(`span.badge.${toneOf(state)}`, counted(number, state))];
  });
}

function violationLine(violation) {
  const view = { search: violation.place, rule: violation.rule, open: violationKey(violation) };
  return element(
    "p",
    badge(violation.state),
    " ",
    link("violations", view, violation.rule),
    " ",
    message(violation.sentences[0]),
  );
}

function packageDetail(row) {
  const { why, remedy } = row.verification ?? {};
  return facts({
    "Decided by": row.because && message(row.because),
    Violations: folded(violationsOf.get(row) ?? [], violationLine, 5),
    Licence: row.license,
    Declares: row.declared,
    "Package URL": row.purl && paths([row.purl]),
    Name: row.is_name_guessed && "It is a guess from its place.",
    [row.vendored ? "Vendored in" : "Listed in"]: paths(row.places),
    Layer: paths(row.layers),
    Chains: row.origin !== "workspace" && chainList(row.entries),
    Source: row.source && paths([row.source]),
    Integrity: why && [element("p", why, " ", remedy && element("b", message(remedy))), paths(row.hashes)],
    Evidence: evidenceList(row.evidence),
  });
}

function showPackages() {
  const decision = (row) => row.decision ?? "unknown";
  const ecosystem = (row) => row.ecosystem ?? row.origin;
  const integrity = (row) => row.integrity ?? "none";
  const license = (row) => (row.license ?? "not known") + (row.modified ? ", with altered terms" : "");
  const layer = {
    key: "layer",
    title: "Layer",
    parts: (row) => (row.layers.length ? row.layers : ["none"]).map((name) => [name]),
  };
  const worst = (row) => STATES.indexOf(violationsOf.get(row)?.find(isOpen)?.state ?? "waived");
  showTable("packages", {
    rows: audit.packages.toSorted(
      (a, b) => worst(a) - worst(b) || DECISIONS.indexOf(decision(a)) - DECISIONS.indexOf(decision(b)),
    ),
    none: "No package was found.",
    facets: [
      facet("decision", "Decision", decision),
      ...licenseFacets("not known"),
      FOLDER,
      SHIPS,
      facet("scope", "Scope", (row) => row.scope),
      facet("ecosystem", "Ecosystem", ecosystem),
      facet("integrity", "Integrity", integrity),
      ...(audit.packages.some((row) => row.layers.length) ? [layer] : []),
    ],
    words: (row) => [row.purl, row.places, row.layers].join(" "),
    columns: [
      badgeColumn("Decision", decision, DECISIONS),
      {
        title: "Package",
        value: (row) => row.label,
        style: ".name",
        show: (row) => [element("span.path", row.label), openCounts(row)],
      },
      {
        title: "Licence",
        value: license,
        style: ".wide",
        show: (row) => [briefLicense(row), row.chosen && hint(`Chosen: ${row.chosen}`)],
      },
      { title: "Ecosystem", value: ecosystem, style: ".word" },
      { title: "Scope", value: (row) => row.scope, style: ".word" },
      {
        ...badgeColumn("Integrity", integrity),
        style: ".word",
        show: (row) => Object.assign(badge(integrity(row)), { title: row.verification?.why ?? "" }),
      },
    ],
    key: packageKey,
    open: packageDetail,
  });
}
