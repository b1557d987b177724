// What each licence asks for.

const OBLIGATIONS_AT_FIRST = 12;

const referenceTexts = Object.assign(Object.create(null), ...audit.obligations.map((row) => row.texts));
const termLabel = (row) => row.terms[0][0];

/** Where a row's conditions come from, if not from a summary of the very terms. */
function basis({ summary, altered, id, plain_category }) {
  if (!summary) return "These terms are not known, so nothing can be summarised: read them.";
  if (summary.is_by_category)
    return `No summary of ${referenceTexts[id] ? "this licence" : "these terms"}. Usual in the category ${plain_category}:`;
  return altered && `Besides, as in plain ${id}:`;
}

function conditions(row) {
  const { summary, words, exception, effect } = row;
  return [
    words.map((quote) => element(`p.rider.${row.altered ? "bad" : "caution"}`, quote)),
    basis(row) && hint(basis(row)),
    summary && (bullets(summary.conditions) ?? hint("None.")),
    exception && element("p.rider.plain", element("b", "Exception: "), `${effect}.`),
  ];
}

function obligationDetail(row) {
  const plain = row.altered ? ` of plain ${row.id}` : "";
  const license = termLabel(row);
  return facts({
    Name: row.name,
    [`Permissions${plain}`]: bullets(row.summary?.permissions),
    [`Limits${plain}`]: bullets(row.summary?.limits),
    "Found in": [paths(row.users), row.more_users > 0 && hint(`and ${count(row.more_users)} more`)],
    Show: element(
      "div.actions",
      row.packages > 0 && link("packages", { license }, "Its packages"),
      row.findings > 0 && link("findings", { license, owner: "project" }, "Its findings in the project"),
    ),
    "Reference text": row.summary?.is_by_category && referenceTexts[row.id] && scrolling("pre", referenceTexts[row.id]),
    "Exception's text": referenceTexts[row.exception] && scrolling("pre", referenceTexts[row.exception]),
  });
}

function showObligations() {
  showTable("obligations", {
    rows: audit.obligations,
    atFirst: OBLIGATIONS_AT_FIRST,
    facets: [...licenseFacets(), SHIPS],
    words: (row) => row.name,
    columns: [
      { title: "Licence", value: termLabel, style: ".license" },
      { title: "Category", value: (row) => row.terms[0][1], style: ".category" },
      numberColumn("Packages", (row) => row.packages),
      numberColumn("Dev only", (row) => row.dev),
      numberColumn("Own findings", (row) => row.findings),
      {
        title: "Conditions",
        value: (row) => [row.words, row.summary?.conditions, row.effect].join(" "),
        style: ".wide",
        show: conditions,
      },
    ],
    key: (row) => (row.words.length ? `${termLabel(row)} in ${row.users[0]}` : termLabel(row)),
    open: obligationDetail,
  });
}
