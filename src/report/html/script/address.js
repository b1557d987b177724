// Keeps the view in the address, as `#SECTION?TABLE.KEY=VALUE`, so that Back and a sent link bring it back.

// Marks the history's entries that the browser knows the scroll position of, unlike an address that is pasted in.
const VISITED = "visited";

const address = {
  section: "",
  parameters: new URLSearchParams(),
  listeners: [],

  /** One table's keys, without its name. */
  of(table) {
    const own = [...this.parameters].filter(([key]) => key.startsWith(`${table}.`));
    return new URLSearchParams(own.map(([key, value]) => [key.slice(table.length + 1), value]));
  },

  /** The address that has this view in place of the table's own. */
  with(table, view) {
    const others = [...this.parameters].filter(([key]) => !key.startsWith(`${table}.`));
    const own = [...new URLSearchParams(view)].map(([key, value]) => [`${table}.${key}`, value]);
    const query = new URLSearchParams([...others, ...own]).toString().replaceAll("%2F", "/");
    return `#${table}${query && "?"}${query}`;
  },

  /** A minor change, such as one more letter in a search, is no step for Back. */
  go(hash, { isMinor = false } = {}) {
    if (hash !== location.hash) this.record(isMinor ? "replaceState" : "pushState", hash);
    this.read(hash);
  },

  record(method, url) {
    try {
      history[method](VISITED, "", url);
    } catch {
      // Some browsers limit how often the history may change. The view changes all the same.
    }
  },

  read(hash) {
    const [section, ...query] = hash.slice(1).split("?");
    Object.assign(this, { section, parameters: new URLSearchParams(query.join("?")) });
    this.listeners.forEach((listener) => listener());
  },

  /** Scrolls to the section, and lets the keyboard go on from there. */
  reveal(id = this.section) {
    const section = document.querySelector(`section[id="${CSS.escape(id)}"]`);
    section?.scrollIntoView();
    if (section) Object.assign(section.querySelector("h2"), { tabIndex: -1 }).focus({ preventScroll: true });
  },
};

/** A link to a section. With a view, it narrows that section's table. */
function link(section, view, ...content) {
  const target = () => address.with(section, view ?? address.of(section));
  const onclick = (event) => {
    event.currentTarget.href = target();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go(target());
    address.reveal();
  };
  return control("a", { href: target(), onclick }, content);
}

/** Goes to the section of an address that is new to this tab. */
function arrive() {
  if (history.state === VISITED) return;
  address.reveal();
  address.record("replaceState", location.href);
}

address.read(location.hash);
addEventListener("popstate", () => {
  address.read(location.hash);
  // The browser first looks for an element of that name.
  setTimeout(arrive);
});
