// The chains from the project's own dependencies to a package.

// A graph of a few hundred packages can have millions of chains.
const MOST_CHAINS = 100;
const MOST_STEPS = 50_000;
const CHAINS_AT_FIRST = 5;

const startsChain = (entry) => audit.entries[entry].direct || !audit.entries[entry].needed_by.length;

/** For the entry and each one that leads to it, the length of the shortest chain down to that one. */
function depthsAbove(entry) {
  const needs = new Map([[entry, []]]);
  for (const at of needs.keys()) {
    for (const above of audit.entries[at].needed_by) {
      if (!needs.has(above)) needs.set(above, []);
      needs.get(above).push(at);
    }
  }
  const depths = new Map([...needs.keys()].filter(startsChain).map((at) => [at, 0]));
  for (const [at, depth] of depths) {
    for (const below of needs.get(at)) if (!depths.has(below)) depths.set(below, depth + 1);
  }
  return depths;
}

/** The chains to an entry, shortest first. None passes a package twice. */
function* chainsTo(entry, depths) {
  // The ends of chains, by the length of the shortest whole chain that each could become.
  const pending = [];
  const add = (end) => depths.has(end[0]) && (pending[end.length + depths.get(end[0])] ??= []).push(end);
  add([entry]);
  let steps = 0;
  for (const alike of pending) {
    while (alike?.length) {
      if (steps++ > MOST_STEPS) return yield null;
      const end = alike.pop();
      if (startsChain(end[0])) yield end;
      for (const above of audit.entries[end[0]].needed_by.toReversed()) if (!end.includes(above)) add([above, ...end]);
    }
  }
}

/** The chains to the entries that one file has for a release. */
function chainsIn(entries) {
  const [chains, starts] = [new Map(), new Set()];
  const label = (at) => audit.entries[at].label;
  let isCut = false;
  for (const entry of entries) {
    const depths = depthsAbove(entry);
    for (const at of depths.keys()) if (startsChain(at)) starts.add(label(at));
    let taken = 0;
    for (const chain of chainsTo(entry, depths)) {
      if (!chain || taken++ === MOST_CHAINS) {
        isCut = true;
        break;
      }
      // Yarn lists a patched release twice, the one needing the other.
      const labels = chain.map(label).filter((name, at, all) => name !== all[at - 1]);
      chains.set(labels.join(" → "), [chain[0], ...labels.slice(1)]);
    }
  }
  const show = ([text, [start, ...rest]]) => {
    const { direct, has_edges } = audit.entries[start];
    if (direct) return element("div.chain", rest.length ? text : "The project asks for it directly.");
    if (rest.length) return element("div.chain", text);
    return hint(has_edges ? "Nothing there needs it." : "What needs it is not recorded.");
  };
  const shortest = [...chains].sort(([, a], [, b]) => a.length - b.length).slice(0, MOST_CHAINS);
  const extent =
    isCut || chains.size > MOST_CHAINS
      ? `The ${count(shortest.length)} shortest chains, and there are more`
      : counted(chains.size, "chain");
  return [
    (isCut || chains.size > CHAINS_AT_FIRST) &&
      hint(`${extent}. Each starts at one of: ${[...starts].sort().join(", ")}.`),
    folded(shortest, show, CHAINS_AT_FIRST) ?? hint("Only packages that it needs itself need it."),
  ];
}

/** Every chain to these entries, under the file that records it. */
function chainList(entries) {
  const byFile = Map.groupBy(entries, (entry) => audit.entries[entry].path);
  return [...byFile].map(([path, own]) =>
    element("div.chains", byFile.size > 1 && element("b.path", path), chainsIn(own)),
  );
}
