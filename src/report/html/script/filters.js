// A table's filter bar: a button for each facet, the list of values that it opens, and the filters in force.

const VALUES_SHOWN = 12;

class Filters {
  /** `rowsFor(facet)` gives the rows that the search and the other facets leave. */
  constructor({ facets, rowsFor, onchange }) {
    Object.assign(this, { facets, rowsFor, onchange, view: new URLSearchParams() });
    this.buttons = facets.map((facet) =>
      control("button.facet", { type: "button", ariaExpanded: false, onclick: () => this.toggle(facet) }, facet.title),
    );
    this.find = control("input", { type: "search", oninput: () => this.drawValues() });
    this.values = element("div.values");
    this.note = element("p.hint");
    this.panel = control("div.panel", { hidden: true, role: "group" }, this.find, this.values, this.note);
    this.panel.addEventListener("keydown", ({ key }) => key === "Escape" && this.toggle(this.open));
    this.chips = element("div.chips");
  }

  show(view) {
    this.view = view;
    const chips = this.facets.flatMap((facet) =>
      [false, true].flatMap((isNot) =>
        view.getAll(filterKey(facet, isNot)).map((value) => this.chip(facet, isNot, value)),
      ),
    );
    this.chips.replaceChildren(
      ...chips,
      ...(chips.length > 1 ? [button(".link", "Clear all", () => this.clear())] : []),
    );
    if (this.open) this.drawValues();
  }

  toggle(facet) {
    this.open = facet === this.open ? null : facet;
    this.buttons.forEach((each, at) => (each.ariaExpanded = this.facets[at] === this.open));
    Object.assign(this.panel, { hidden: !this.open, ariaLabel: facet.title });
    if (!this.open) return this.buttons[this.facets.indexOf(facet)].focus();
    const label = `${facet.title}: type to find`;
    Object.assign(this.find, { value: "", placeholder: label, ariaLabel: label });
    this.drawValues();
    (this.find.hidden ? this.values.querySelector("button") : this.find)?.focus();
  }

  drawValues() {
    const facet = this.open;
    const [rows, wanted] = [this.rowsFor(facet), this.find.value.trim().toLowerCase()];
    const [counts, chosen] = [tally(rows, facet), this.view.getAll(facet.key)];
    const holdsAll = (value) => counts.get(value) === rows.length;
    const isFound = (value) =>
      wanted ? value.toLowerCase().includes(wanted) : (facet.isOffered?.(value, chosen, holdsAll) ?? true);
    const found = [...counts]
      .filter(([value]) => isFound(value))
      .sort(([a, ofA], [b, ofB]) => ofB - ofA || (a > b) - (a < b));
    const focused = this.values.contains(document.activeElement) && document.activeElement.ariaLabel;
    const lines = found.slice(0, VALUES_SHOWN).map(([value, number]) => {
      const switches = [false, true].map((isNot) => this.switch(facet, isNot, value));
      return element(
        "div.value",
        element(
          "span.name",
          value.split(/(?<=\/)/).map((part) => [part, element("wbr")]),
        ),
        element("span.hint", count(number)),
        switches,
      );
    });
    this.values.replaceChildren(...lines);
    [...this.values.querySelectorAll("button")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
    this.find.hidden = counts.size <= VALUES_SHOWN && !this.find.value;
    const rest = found.length > VALUES_SHOWN && `${count(found.length - VALUES_SHOWN)} more: type to find them.`;
    this.note.textContent = [!found.length && "No row has such a value.", rest, facet.help].filter(Boolean).join(" ");
  }

  switch(facet, isNot, value) {
    const ariaPressed = this.view.has(filterKey(facet, isNot), value);
    const onclick = () => this.set(facet, isNot, value, !ariaPressed);
    const ariaLabel = filterName(facet, isNot, value);
    return control("button", { type: "button", ariaPressed, ariaLabel, onclick }, isNot ? "is not" : "is");
  }

  chip(facet, isNot, value) {
    const name = filterName(facet, isNot, value);
    const onclick = () => {
      this.set(facet, isNot, value, false);
      this.buttons[this.facets.indexOf(facet)].focus();
    };
    return control("button.chip", { type: "button", ariaLabel: `Remove the filter: ${name}`, onclick }, name);
  }

  set(facet, isNot, value, isOn) {
    const view = new URLSearchParams(this.view);
    [false, true].forEach((either) => view.delete(filterKey(facet, either), value));
    if (isOn) view.append(filterKey(facet, isNot), value);
    this.onchange(view);
  }

  clear() {
    const view = new URLSearchParams(this.view);
    this.facets.forEach((facet) => [false, true].forEach((isNot) => view.delete(filterKey(facet, isNot))));
    this.onchange(view);
    this.buttons[0].focus();
  }
}

const filterName = (facet, isNot, value) => `${facet.title} ${isNot ? "is not" : "is"} ${value}`;
