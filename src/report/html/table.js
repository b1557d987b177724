"use strict";

// Only so many rows are in the document at a time, which keeps 70,000 findings quick.
const ROWS_AT_FIRST = 25;
const ROWS_PER_STEP = 200;
const ROWS_IN_PRINT = 1000;

const count = new Intl.NumberFormat("en").format;

/** Makes an element from "tag.class.class". Strings become text nodes, never markup. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat()) {
    if (child || child === 0) made.append(child);
  }
  return made;
}

function button(selector, content, onclick) {
  return Object.assign(element(`button${selector}`, content), { type: "button", onclick });
}

/**
 * A table that can be searched, filtered, sorted and opened.
 *
 * A column has a `title` and a `value(row)`. It may have `show(row)`, an `order` of its values, a
 * `style` and `filter: true`. `open(row)` gives what a row opens to, and `words(row)` more to search.
 */
class DataTable {
  constructor({ name, rows, columns, open, words = () => "", atFirst = ROWS_AT_FIRST }) {
    Object.assign(this, { rows, columns, open, words, atFirst });
    this.sorted = this.matching = rows;
    this.limit = atFirst;
    this.opened = new Set();
    this.search = Object.assign(element("input"), {
      type: "search",
      placeholder: `Search ${name}`,
      ariaLabel: `Search ${name}`,
      oninput: () => this.narrow(),
    });
    this.filters = columns.filter((column) => column.filter).map((column) => this.filter(column));
    this.status = Object.assign(element("span.status"), { role: "status" });
    this.headers = columns.map((column) => this.header(column));
    this.body = element("tbody");
    this.more = button(".more", "Show more", () => this.draw((this.limit += ROWS_PER_STEP)));
    const table = element("table", element("thead", element("tr", this.headers)), this.body);
    table.ariaLabel = name;
    const tools = element("div.tools", this.search, this.filters.map(({ select }) => select), this.status);
    this.element = element("div.card", tools, element("div.scroll", table), this.more);
    addEventListener("beforeprint", () => this.draw(Math.max(this.limit, ROWS_IN_PRINT)));
    addEventListener("afterprint", () => this.draw(this.limit));
    this.draw(this.limit);
  }

  filter(column) {
    const tally = new Map();
    for (const value of this.rows.map(column.value)) tally.set(value, (tally.get(value) ?? 0) + 1);
    const options = [...tally].map(([value, rows]) => new Option(`${value} (${count(rows)})`, value));
    const select = element("select", new Option(`Any ${column.title.toLowerCase()}`, ""), options);
    Object.assign(select, { ariaLabel: column.title, hidden: tally.size < 2, onchange: () => this.narrow() });
    return { column, select };
  }

  header(column) {
    const cell = element(`th${column.style ?? ""}`, button("", column.title, () => this.sort(column, cell)));
    return Object.assign(cell, { scope: "col" });
  }

  sort(column, header) {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    for (const each of this.headers) each.ariaSort = null;
    header.ariaSort = direction > 0 ? "ascending" : "descending";
    const keyed = this.rows.map((row) => {
      const value = column.value(row);
      return { row, key: column.order?.indexOf(value) ?? value.toLowerCase?.() ?? value };
    });
    keyed.sort((a, b) => direction * ((a.key > b.key) - (a.key < b.key)));
    this.sorted = keyed.map(({ row }) => row);
    this.narrow();
  }

  narrow() {
    const terms = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const filters = this.filters.filter(({ select }) => select.value);
    const text = (row) =>
      (row.searched ??= [this.words(row), ...this.columns.map(({ value }) => value(row))].join(" ").toLowerCase());
    this.matching = this.sorted.filter(
      (row) =>
        filters.every(({ column, select }) => column.value(row) === select.value) &&
        terms.every((term) => text(row).includes(term)),
    );
    this.draw((this.limit = this.atFirst));
  }

  draw(limit) {
    const shown = this.matching.slice(0, limit);
    this.body.replaceChildren(...shown.flatMap((row) => this.lines(row)));
    const narrowed = this.matching.length < this.rows.length ? ` matching, from ${count(this.rows.length)}` : "";
    this.status.textContent = `${count(shown.length)} of ${count(this.matching.length)}${narrowed}`;
    this.more.hidden = shown.length === this.matching.length;
  }

  /** The row, and below it what it has been opened to. */
  lines(row) {
    const cells = this.columns.map(({ value, show = value, style = "" }) => element(`td${style}`, show(row)));
    const line = element("tr", cells);
    if (!this.open) return [line];

    const detail = () => element("tr.detail", Object.assign(element("td", this.open(row)), { colSpan: cells.length }));
    const opener = button(".opener", [...cells[0].childNodes], null);
    opener.ariaExpanded = this.opened.has(row);
    cells[0].append(opener);
    line.className = "opens";
    line.onclick = ({ target }) => {
      const isSelecting = !opener.contains(target) && !getSelection().isCollapsed;
      if (isSelecting) return;
      if (this.opened.delete(row)) {
        line.nextSibling.remove();
      } else {
        this.opened.add(row);
        line.after(detail());
      }
      opener.ariaExpanded = this.opened.has(row);
    };
    return this.opened.has(row) ? [line, detail()] : [line];
  }
}
