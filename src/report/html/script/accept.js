// The form on which violations are accepted.

const MOST_ACCEPTED_AT_ONCE = 500;

/** An element that is filled anew when `state()` changes with the drafts. */
function followingDrafts(selector, state, content) {
  const made = element(`${selector}.follows-drafts`);
  let shown;
  made.refresh = () => {
    if (made.hasChildNodes() && shown === state()) return;
    shown = state();
    made.replaceChildren(content(shown) || "");
  };
  made.refresh();
  return made;
}
drafts.listeners.push(() => document.querySelectorAll(".follows-drafts").forEach((each) => each.refresh()));

/** These would raise `waiver-unexplained`. */
const isPlaceholder = (reason) => /^(todo|tbd|fixme|xxx|)$/i.test(reason.match(/[\p{L}\p{N}]+/u)?.[0] ?? "");

function acceptanceForm(action, onaccept) {
  const reason = control("input", { required: true, placeholder: "Who approved it, and why" });
  reason.oninput = () => reason.setCustomValidity(isPlaceholder(reason.value) ? "Say who approved it, and why." : "");
  const expires = control("input", { type: "date", min: new Date().toISOString().slice(0, 10), max: "9999-12-31" });
  const onsubmit = (event) => {
    event.preventDefault();
    onaccept({ reason: reason.value.trim(), expires: expires.value });
  };
  const fields = [element("label.reason", "Reason", reason), element("label", "Last day (optional)", expires)];
  return control("form.accept", { onsubmit }, fields, element("button.primary", action));
}

const draftSummary = ({ reason, expires }) => `${reason}${expires && ` (until ${expires})`}`;

/** The form for one violation, or what was said on it. */
function acceptance(violation) {
  const waiver = waiverOf(violation);
  if (!waiver) return null;
  const change = (draft) => {
    drafts.set([waiver], draft);
    made.querySelector("a, input").focus();
  };
  const content = (draft) => {
    if (!draft) return acceptanceForm("Accept", change);
    const actions = [link("waivers", null, "Take the YAML"), button(".link", "Withdraw", () => change(null))];
    return element("div", element("p", `Drafted: ${draftSummary(draft)}`), element("div.actions", actions));
  };
  const made = followingDrafts("div", () => drafts.all.get(waiver), content);
  return made;
}

/** The form for all the open violations that a table's filters leave. */
function acceptanceOfAll(violations) {
  const open = violations.filter((violation) => isOpen(violation) && violation.target);
  if (open.length < 2) return null;
  if (open.length > MOST_ACCEPTED_AT_ONCE) {
    const other = message("For more, allow the licence in the policy or run `licit baseline`.");
    return hint(`Narrow the table to ${MOST_ACCEPTED_AT_ONCE} rows to accept them together. `, other);
  }
  const form = acceptanceForm(`Accept all ${open.length}`, (draft) => {
    drafts.set(open.map(waiverOf), draft);
    address.go(address.with("waivers", []));
    address.reveal();
  });
  return element("details", element("summary", `Accept these ${open.length} for one reason`), form);
}

const draftBadge = (violation) =>
  followingDrafts(
    "span",
    () => drafts.all.has(waiverOf(violation)),
    (isDrafted) => isDrafted && element("span.badge.draft", "drafted"),
  );
