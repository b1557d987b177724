// The drafted waivers, as YAML to take away.

/** What must stand before the entries, by where they go. */
function destinations() {
  const toList = [`The end of the waivers in ${audit.policy}`, ""];
  const toFile = [`The end of ${audit.policy}, if it has no waivers yet`, "waivers:\n"];
  if (audit.new_policy) return [["A new policy.yaml", `${audit.new_policy}waivers:\n`]];
  return audit.violations.some(({ state }) => state === "waived") ? [toList, toFile] : [toFile, toList];
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  control("a", { href, download: name }).click();
}

function draftLine([waiver, draft]) {
  const values = waiver.split("\n").filter((line) => !/^ {2}(evidence|scope):/.test(line));
  const name = values.map((line) => line.slice(line.indexOf(": ") + 2)).join(" · ");
  const onclick = () => {
    drafts.set([waiver], null);
    address.reveal(drafts.all.size ? "waivers" : "violations");
  };
  const withdraw = control("button.link", { type: "button", ariaLabel: `Withdraw ${name}`, onclick }, "Withdraw");
  return element("div.drafted", element("div", element("div.path", name), hint(draftSummary(draft))), withdraw);
}

function showWaivers() {
  const [list, yaml, status] = [element("div"), scrolling("pre.yaml"), control("span.hint", { role: "status" })];
  const destination = element(
    "select",
    destinations().map(([name, opening]) => new Option(name, opening)),
  );
  const draw = () => {
    byId("waivers").hidden = !drafts.all.size;
    list.replaceChildren(folded([...drafts.all], draftLine, 5) ?? "");
    yaml.textContent = destination.value + drafts.yaml();
    status.textContent = "";
  };
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(yaml.textContent);
      status.textContent = `Copied ${counted(drafts.all.size, "waiver")}.`;
    } catch {
      getSelection().selectAllChildren(yaml);
      status.textContent = "The browser does not allow that. The YAML is selected: copy it yourself.";
    }
  };
  const actions = [
    button(".primary", "Copy YAML", copy),
    button(".secondary", "Download", () =>
      download(audit.new_policy ? "policy.yaml" : "waivers.yaml", yaml.textContent),
    ),
    button(
      ".secondary",
      "Withdraw all",
      () => confirm("Withdraw every drafted waiver?") && drafts.set([...drafts.all.keys()], null),
    ),
  ];
  byId("waivers").append(
    element(
      "div.card",
      list,
      element("label", "Paste into", destination),
      yaml,
      element("div.actions", actions, status),
    ),
  );
  destination.onchange = draw;
  drafts.listeners.push(draw);
  draw();
}
