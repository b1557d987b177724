// The words behind a finding.

const EVIDENCE_AT_FIRST = 10;

function evidence(finding) {
  const { text, diff } = audit.excerpts[finding.excerpt];
  const legend = element(
    "p.hint",
    element("ins", "only in this file"),
    " ",
    element("del", "only in the reference text"),
  );
  const about = facts({
    Component: finding.component,
    Holders: finding.holders?.join("; "),
    Weight: finding.standing && `It is ${finding.standing}.`,
    Similarity: finding.similarity && `${finding.similarity / 10}% to the reference text`,
    Caveats: bullets(finding.caveats),
    "Word diff": diff && [
      scrolling(
        "p.diff",
        diff.map(([tag, words]) => [element(tag, words), " "]),
      ),
      legend,
    ],
    "As found": text && scrolling("pre", text),
  });
  return finding.sides ? element("div", about, sideBySide(finding.sides)) : about;
}

/** Each finding opens to its words. The first is open if it is alone or has caveats. */
function evidenceList(findings) {
  const item = (finding) => {
    const title = element(
      "summary",
      element("b", finding.license),
      ` ${finding.kind} `,
      element("code", finding.place),
    );
    const details = element("details", title);
    details.open = finding === findings[0] && (findings.length === 1 || finding.caveats.length > 0);
    if (details.open) details.append(evidence(finding));
    else details.addEventListener("toggle", () => details.append(evidence(finding)), { once: true });
    return details;
  };
  return folded(findings, item, EVIDENCE_AT_FIRST);
}
