// Copied code beside its origin.

function copySide(side, title, whyMissing) {
  const digits = String(side.end).length;
  const number = (at) => element("span.line", String(side.start + at).padStart(digits));
  const numbered = side.lines.map((line, at) => [number(at), ` ${line}\n`]);
  const rest = side.end - side.start + 1 - side.lines.length;
  const shown = [scrolling("pre", numbered), rest > 0 && hint(counted(rest, "more line"))];
  const code = side.lines.length ? shown : hint(whyMissing);
  return element("div", element("p", element("b", title), " ", element("code", side.place)), code);
}

function sideBySide([ours, theirs]) {
  return element(
    "div.sides",
    copySide(ours, "Here", "This file could not be read again."),
    copySide(theirs, "Origin", "The origin is not where it was indexed, or has changed."),
  );
}

