// A table that can be searched, filtered, sorted and opened. It shows what the address says, and nothing else.

// Only so many rows are in the document at a time, which keeps 70,000 findings quick.
const ROWS_AT_FIRST = 25;
const ROWS_PER_STEP = 100;
const ROWS_IN_PRINT = 1000;

const badgeColumn = (title, value, order) => ({
  title,
  value,
  order,
  style: ".state",
  show: (row) => badge(value(row)),
});
const numberColumn = (title, value) => ({
  title,
  value,
  style: ".number.labelled",
  show: (row) => (value(row) ? count(value(row)) : element("span.zero", "0")),
});

/**
 * A column has a `title` and a `value(row)`. It may have `show(row)`, an `order` of its values and a `style`.
 * `open(row)` gives what a row opens to, and `key(row)` its name in the address. `words(row)` gives more to
 * search, and `footer(rows)` what stands below the matching rows.
 */
class DataTable {
  constructor({
    id,
    name = id,
    rows,
    columns,
    facets = [],
    open,
    key,
    words = () => "",
    footer,
    atFirst = ROWS_AT_FIRST,
  }) {
    Object.assign(this, { id, rows, columns, facets, open, key, words, footer, atFirst });
    this.lines = [];
    this.search = control("input", {
      type: "search",
      placeholder: `Search ${name}`,
      ariaLabel: `Search ${name}`,
      oninput: () => this.type(),
    });
    const rowsFor = (facet) =>
      filtered(
        this.found,
        facets.filter((other) => other !== facet),
        this.view,
      );
    this.filters = new Filters({ facets, rowsFor, onchange: (view) => this.narrow(view) });
    this.status = control("span.status", { role: "status" });
    this.headers = columns.map((column) =>
      control(
        `th${column.style ?? ""}`,
        { scope: "col" },
        button("", column.title, () => this.sort(column)),
      ),
    );
    this.body = element("tbody");
    this.none = element("p.none", "No row matches.");
    this.more = button(".more", "Show more", () => this.showMore());
    this.below = element("div.below");
    const table = control("table", { ariaLabel: name }, element("thead", element("tr", this.headers)), this.body);
    const tools = element("div.tools", this.search, this.filters.buttons, this.status);
    this.element = element(
      "div.card",
      tools,
      this.filters.panel,
      this.filters.chips,
      table,
      this.none,
      this.more,
      this.below,
    );
    addEventListener("beforeprint", () => this.draw(Math.max(this.lines.length, ROWS_IN_PRINT)));
    addEventListener("afterprint", () => this.draw(this.limit()));
    address.listeners.push(() => this.follow());
    this.follow();
  }

  /** Goes to a view with other rows, which starts short and closed. */
  narrow(view, options) {
    ["rows", "open"].forEach((key) => view.delete(key));
    address.go(address.with(this.id, view), options);
  }

  type() {
    const view = address.of(this.id);
    const isMinor = view.has("search") && Boolean(this.search.value);
    if (this.search.value) view.set("search", this.search.value);
    else view.delete("search");
    this.narrow(view, { isMinor });
  }

  sort({ title }) {
    const view = address.of(this.id);
    view.set("sort", view.get("sort") === title ? `-${title}` : title);
    this.narrow(view);
  }

  showMore() {
    const [view, first] = [address.of(this.id), this.lines.length];
    view.set("rows", first + ROWS_PER_STEP);
    address.go(address.with(this.id, view), { isMinor: true });
    this.lines[first].opener?.focus({ preventScroll: true });
  }

  toggle(row) {
    const view = address.of(this.id);
    if (view.has("open", this.key(row))) view.delete("open", this.key(row));
    else view.append("open", this.key(row));
    address.go(address.with(this.id, view), { isMinor: true });
  }

  limit() {
    return Math.max(Number.parseInt(this.view.get("rows"), 10) || 0, this.atFirst);
  }

  /** Redoes only the steps that the new address changes. */
  follow() {
    const [before, view] = [this.view, address.of(this.id)];
    if (before?.toString() === view.toString()) return;
    this.view = view;
    const differs = (key) => !before || before.getAll(key).join("\n") !== view.getAll(key).join("\n");
    const filterKeys = this.facets.flatMap((facet) => [filterKey(facet, false), filterKey(facet, true)]);
    if (differs("sort")) this.sorted = this.inOrder(view.get("sort") ?? "");
    if (["sort", "search"].some(differs)) this.found = this.searched(view.get("search") ?? "");
    if (["sort", "search", ...filterKeys].some(differs)) {
      this.matching = filtered(this.found, this.facets, view);
      this.filters.show(view);
      this.below.replaceChildren(this.footer?.(this.matching) || "");
      this.draw(0);
    }
    this.draw(this.limit());
  }

  inOrder(sort) {
    const [direction, title] = sort.startsWith("-") ? [-1, sort.slice(1)] : [1, sort];
    const column = this.columns.find((each) => each.title === title);
    const ariaSort = direction > 0 ? "ascending" : "descending";
    this.headers.forEach((header, at) => (header.ariaSort = this.columns[at] === column ? ariaSort : null));
    if (!column) return this.rows;
    const keyed = this.rows.map((row) => {
      const value = column.value(row);
      return { row, key: column.order?.indexOf(value) ?? value.toLowerCase?.() ?? value };
    });
    return keyed.sort((a, b) => direction * ((a.key > b.key) - (a.key < b.key))).map(({ row }) => row);
  }

  searched(search) {
    if (this.search.value !== search) this.search.value = search;
    const terms = search.toLowerCase().split(/\s+/).filter(Boolean);
    const text = (row) =>
      (row.searched ??= [this.words(row), ...this.columns.map(({ value }) => value(row))].join(" ").toLowerCase());
    return terms.length ? this.sorted.filter((row) => terms.every((term) => text(row).includes(term))) : this.sorted;
  }

  /** Keeps the lines that are there, so that more rows cost only their own time. */
  draw(limit) {
    for (const { main, detail } of this.lines.splice(limit)) [main, detail].forEach((line) => line?.remove());
    for (const row of this.matching.slice(this.lines.length, limit)) {
      this.lines.push(this.line(row));
      this.body.append(this.lines.at(-1).main);
    }
    const opened = new Set(this.view.getAll("open"));
    if (this.open) this.lines.forEach((line) => this.setOpen(line, opened.has(this.key(line.row))));
    const narrowed = this.matching.length < this.rows.length ? ` matching, from ${count(this.rows.length)}` : "";
    this.status.textContent = `${count(this.lines.length)} of ${count(this.matching.length)}${narrowed}`;
    this.more.hidden = this.lines.length === this.matching.length;
    this.none.hidden = this.matching.length > 0;
  }

  line(row) {
    const cells = this.columns.map(({ title, value, show = value, style = "" }) => {
      const cell = element(`td${style}`, show(row));
      cell.dataset.title = title;
      return cell;
    });
    const main = element("tr", cells);
    if (!this.open) return { row, main };

    const opener = control(
      "button.opener",
      { type: "button", ariaExpanded: false },
      element("span", [...cells[0].childNodes]),
    );
    opener.ariaLabel = `${opener.textContent}: ${this.key(row)}`;
    cells[0].append(opener);
    main.className = "opens";
    main.onclick = ({ target }) => {
      const isSelecting = !opener.contains(target) && !getSelection().isCollapsed;
      if (!isSelecting && !target.closest("a")) this.toggle(row);
    };
    return { row, main, opener };
  }

  setOpen(line, isOpened) {
    if (isOpened === Boolean(line.detail)) return;
    line.opener.ariaExpanded = isOpened;
    line.detail?.remove();
    line.detail = isOpened
      ? element("tr.detail", control("td", { colSpan: this.columns.length }, this.open(line.row)))
      : null;
    if (isOpened) line.main.after(line.detail);
  }
}

/** Fills a section. One with no rows says `none`, or is dropped if it has nothing to say. */
function showTable(id, { none, ...table }) {
  if (table.rows.length) byId(id).append(new DataTable({ id, ...table }).element);
  else if (none) byId(id).replaceChildren(byId(id).querySelector("h2"), element("p.card.none", none));
  else byId(id).remove();
}
