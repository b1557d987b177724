// The waivers that the reviewer has drafted, and their YAML.

/** The waiver that would cover a violation, up to its reason. Violations that share one are accepted together. */
const waiverOf = (violation) => violation.target && `${violation.target}\n${violation.keys}`;

const drafts = {
  storageKey: `licit waivers: ${document.title}`,
  /** The `reason` and `expires` of each waiver. */
  all: new Map(),
  listeners: [],

  /** An earlier report of the project may have left drafts. Those that answer nothing here are dropped. */
  load() {
    try {
      const stored = new Map(JSON.parse(localStorage.getItem(this.storageKey)));
      const wanted = stored.size ? audit.violations.map(waiverOf).filter((waiver) => stored.has(waiver)) : [];
      this.all = new Map(wanted.map((waiver) => [waiver, stored.get(waiver)]));
    } catch {
      // Without storage, as in a sandboxed frame, drafts last while the page is open.
    }
  },

  /** Without a draft, it withdraws the waivers. */
  set(waivers, draft) {
    waivers.forEach((waiver) => (draft ? this.all.set(waiver, draft) : this.all.delete(waiver)));
    try {
      localStorage.setItem(this.storageKey, JSON.stringify([...this.all]));
    } catch {
      // As in `load`.
    }
    this.listeners.forEach((listener) => listener());
  },

  /** The entries of a policy's `waivers`. */
  yaml() {
    const entries = [...this.all].map(
      ([waiver, { reason, expires }]) =>
        `${waiver}\n  reason: ${quoted(reason)}\n${expires && `  expires: ${expires}\n`}`,
    );
    return entries.join("").replace(/^(?=.)/gm, "  ");
  },
};

/** JSON's strings are YAML's too, but for a few characters that YAML does not take as they are. */
function quoted(text) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text.toWellFormed()).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}

drafts.load();
