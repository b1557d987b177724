// The verdict, the figures and the charts. Each figure and bar leads to its rows.

function showVerdict() {
  const verdict = byId("verdict");
  const [, word, counts] = verdict.textContent.match(/^(\w+): (.*?) \(policy: /);
  verdict.className = audit.verdict === "pass" ? "good" : "bad";
  verdict.replaceChildren(
    element("strong", word),
    element("span", counts, element("small", `Policy: ${audit.policy}`)),
  );
  byId("remarks").append(...audit.remarks.map((remark) => element("li", message(remark))));
  document.querySelector("footer").append(`Made by ${audit.tool}.`);
}

function showFigures() {
  const inState = (state) => audit.violations.filter((violation) => violation.state === state).length;
  const having = (test) => audit.packages.filter(test).length;
  const figures = [
    ["Errors", inState("error"), "violations", { severity: "error" }, "bad"],
    ["Warnings", inState("warning"), "violations", { severity: "warning" }, "caution"],
    ["Findings", audit.findings.length, "findings", {}],
    ["Packages", audit.packages.length, "packages", {}],
    ["With a licence", having((row) => row.license), "packages", { "license.not": "not known" }],
    ["Verified", having((row) => row.integrity === "verified"), "packages", { integrity: "verified" }],
  ];
  for (const [name, value, section, view, tone] of figures) {
    const content = [element("span", name), " ", element("b", count(value))];
    const figure = value ? link(section, view, content) : element("div", content);
    figure.className = `card ${(value && tone) || "plain"}`;
    byId("figures").append(figure);
  }
}

/** One bar for each category, split by decision. `side` is the table that has its rows. */
function showChart(title, side, view) {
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
    const bar = control("div.bar", { role: "img", ariaLabel: split, title: split }, segments);
    return [
      link(side, { ...view, category: category.name }, category.name),
      bar,
      element("span.number", count(category.total)),
    ];
  });
  const legend = DECISIONS.filter((decision) => bars.some((category) => category[side][decision]));
  const caption = element("figcaption", title, element("span", legend.map(badge)));
  byId("charts").append(element("figure.card", caption, element("div.chart", rows)));
}

function showSummary() {
  showVerdict();
  showFigures();
  showChart("Dependencies by strictest category", "packages", {});
  showChart("Own findings by strictest category", "findings", { owner: "project" });
}
