// Makes the page's elements. Strings become text nodes, never markup.
"use strict";

const TONES = {
  good: ["allow", "verified"],
  caution: ["review", "warning", "not-covered", "not at hand", "lockfile-stale", "licence changed"],
  bad: ["deny", "error", "mismatch", "malformed", "missing", "unread", "lockfile-invalid"],
};

const byId = (id) => document.getElementById(id);
const count = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const toneOf = (word) => Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";

/** Makes an element from "tag.class.class". Empty children are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  for (const child of children.flat(Infinity)) {
    if (child) made.append(child);
  }
  return made;
}

/** The same, with properties. */
const control = (selector, properties, ...children) => Object.assign(element(selector, children), properties);
const button = (classes, content, onclick) => control(`button${classes}`, { type: "button", onclick }, content);
const badge = (word) => element(`span.badge.${toneOf(word)}`, word);
const bullets = (items) =>
  items?.length
    ? element(
        "ul",
        items.map((item) => element("li", item)),
      )
    : null;
const paths = (values) => values.map((value) => element("div.path", value));
const hint = (...content) => element("div.hint", content);

/** A box that scrolls, which the keyboard must be able to reach. */
const scrolling = (selector, content) => control(selector, { tabIndex: 0 }, content);

/** Shows the commands and keys that a message has between backticks as code. */
const message = (text) => text.split("`").map((part, at) => (at % 2 ? element("code", part) : part));

/** A list of named facts, without those that have no value. */
function facts(named) {
  const known = Object.entries(named).filter(([, value]) => [value].flat(Infinity).some(Boolean));
  return element(
    "dl.facts",
    known.map(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

/** Shows the first items, and a button that brings the next ones. */
function folded(items, show, atFirst, step = 100) {
  const list = element("div.folded", items.slice(0, atFirst).map(show));
  let shown = atFirst;
  const label = () => `Show ${count(Math.min(step, items.length - shown))} more`;
  const more = button(".link", label(), () => {
    const next = control("div", { tabIndex: -1 }, items.slice(shown, (shown += step)).map(show));
    more.before(next);
    next.focus({ preventScroll: true });
    Object.assign(more, { textContent: label(), hidden: shown >= items.length });
  });
  if (items.length > atFirst) list.append(more);
  return items.length ? list : null;
}
