// What a table can be narrowed by, and which rows a filter keeps.
//
// A facet splits a row into parts, such as its licences or its places. Each part is a list of the values
// that name it: a place is named by every folder above it. A row stays if any of its parts passes, so
// "licence is not MIT" keeps a package under `MIT AND GPL-3.0-only`.

/** Remembers a function's results. Rows share few terms and folders, and are asked about often. */
function remembered(work) {
  const results = new Map();
  return (key) => results.get(key) ?? results.set(key, work(key)).get(key);
}

const onlyPart = remembered((value) => [[value]]);
const facet = (key, title, value) => ({ key, title, parts: (row) => onlyPart(value(row)) });

function termFacet(key, title, field, none) {
  const parts = remembered((terms) => (terms.length ? terms.map((term) => [term[field]]) : [[none]]));
  return { key, title, parts: (row) => parts(row.terms), help: "Of a choice, the side that the policy took counts." };
}

const folderParts = remembered((folder) => {
  const above = [...folder.matchAll(/\//g)].map(({ index }) => folder.slice(0, index + 1));
  return [above.length ? above : ["./"]];
});
const placeParts = (place) => folderParts(place.slice(0, place.lastIndexOf("/") + 1));

const FOLDER = {
  key: "folder",
  title: "Folder",
  parts: (row) => (row.folders ??= row.places?.flatMap(placeParts) ?? placeParts(row.place)),
  /** The top folders, and those in a folder that is chosen or holds every row. */
  isOffered(folder, chosen, holdsAll) {
    const parent = folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1);
    return !parent || holdsAll(parent) || chosen.some((each) => each.startsWith(parent));
  },
  help: "Choose a folder to see those inside it.",
};
const SHIPS = {
  ...facet("ships", "Ships", (row) => (row.ships ? "yes" : "no")),
  help: "Everything ships but what only development needs.",
};
const licenseFacets = (none, noCategory = "unknown") => [
  termFacet("license", "Licence", 0, none),
  termFacet("category", "Category", 1, noCategory),
];

/** The key in the address for "is" and for "is not". */
const filterKey = (facet, isNot) => (isNot ? `${facet.key}.not` : facet.key);

/** The rows that pass the view's filters on these facets. */
function filtered(rows, facets, view) {
  return facets.reduce((kept, facet) => {
    const [wanted, unwanted] = [false, true].map((isNot) => view.getAll(filterKey(facet, isNot)));
    if (!wanted.length && !unwanted.length) return kept;
    const passes = (part) =>
      (!wanted.length || wanted.some((value) => part.includes(value))) &&
      !unwanted.some((value) => part.includes(value));
    const anyPasses = remembered((parts) => parts.some(passes));
    return kept.filter((row) => anyPasses(facet.parts(row)));
  }, rows);
}

/** How many rows have each value of a facet. */
function tally(rows, facet) {
  const alike = new Map();
  for (const row of rows) {
    const parts = facet.parts(row);
    alike.set(parts, (alike.get(parts) ?? 0) + 1);
  }
  const counts = new Map();
  for (const [parts, number] of alike) {
    for (const value of new Set(parts.flat())) counts.set(value, (counts.get(value) ?? 0) + number);
  }
  return counts;
}
