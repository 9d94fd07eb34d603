// The ranked lists: the costliest failed subtrees, and the places where two searches part.

const LISTED_FAILURES = 10;
const LISTED_PARTINGS = 50;

/** The largest subtrees without a solution that lie in no other. */
function findFailures() {
  const found = new Map();
  runs.forEach((run, side) => {
    const stack = [...whole.children];
    // Where a whole pass failed, its first fork shows more than its root.
    const trunk = new Set(stack);
    for (const node of stack) {
      const visit = node.visits[side];
      if (!visit || visit.outcome === "lump") continue;
      const children = node.children.filter((child) => child.visits[side]);
      if (trunk.has(node) && children.length === 1) trunk.add(children[0]);
      if (visit.solved || visit.unfinished || (trunk.has(node) && children.length > 0)) {
        for (const child of children) stack.push(child);
      } else if (visit.size > (found.get(node)?.size ?? 1) && (visit.size >= run.failure_floor || !node.parent.solved)) {
        found.set(node, { node, side, size: visit.size });
      }
    }
  });
  return [...found.values()].sort((left, right) => right.size - left.size || left.node.id - right.node.id).slice(0, LISTED_FAILURES);
}

const partings = (merged?.partings ?? []).map(([id, [first, second], reason, isCertain]) => {
  const [node, side] = [nodes[Math.max(1, id)], first < second ? 0 : 1];
  return (nodes[id].parting = { node, side, saved: Math.abs(first - second), larger: Math.max(first, second), reason, isCertain });
});
// A folded subtree sums many partings up, so it does not rank among single ones.
partings.sort((left, right) => right.isCertain - left.isCertain || right.saved - left.saved);

const describeSaving = ({ side, saved }) => `${RUN_NAMES[side]} saves ${plural(saved, "node")}`;
const listButtons = [];
/** For each list, the place of the entry that was gone to last. */
const cursors = { failures: -1, partings: -1 };
const goToNext = (id) => () => byId(id).children[(cursors[id] + 1) % byId(id).children.length]?.click();

function fillList(id, entries, go, describeEntry) {
  byId(`${id}-section`).hidden = entries.length === 0;
  for (const [place, entry] of entries.entries()) {
    const [text, figure] = describeEntry(entry);
    const onclick = () => {
      cursors[id] = place;
      go(entry.node);
    };
    const made = button(onclick, element("span", text), inRunColour(entry.side, element("span.figure", figure)));
    listButtons.push([entry.node, byId(id).appendChild(made)]);
  }
  moveByArrows(byId(id));
}

function markListed(selected) {
  for (const [node, made] of listButtons) made.ariaCurrent = node === selected;
}

function describeTotal() {
  const gap = partings.reduce((total, { side, saved }) => total + (side === 1 ? saved : -saved), 0);
  const total = gap === 0 ? "Neither saves a node" : describeSaving({ side: gap > 0 ? 1 : 0, saved: Math.abs(gap) });
  if (!runs.some((run) => run.stopped)) return `${total} in all.`;
  return `${total} in the part that was searched. What a search did not reach before it was stopped is no saving.`;
}

function fillSavings() {
  const sum = (some) => some.reduce((total, { saved }) => total + saved, 0);
  const hidden = partings.reduce((most, { isCertain, larger }) => Math.max(most, isCertain ? 0 : larger), 0);
  byId("saving").append(describeTotal(), hidden > 0 ? element("span.faint", ` Folded subtrees may hide partings of up to ${plural(hidden, "node")}.`) : "");
  byId("partings-section").hidden = false;
  byId("by-reason").hidden = partings.length === 0;
  const reasons = [...Map.groupBy(partings, ({ side, reason }) => runPrefix(side) + reason)].map(([reason, some]) => [reason, sum(some)]);
  for (const [reason, saved] of reasons.sort((left, right) => right[1] - left[1])) byId("reasons").append(row(reason, ...figures([saved])));
}

function fillLists(go) {
  const place = (node, side) => `${passCount(side) > 1 ? `pass ${format(passCount(side, node))}, ` : ""}depth ${format(node.depth)}`;
  const path = (node) => (node.depth > 0 ? `: ${pathText(node, node.label.length > 3 ? 2 : 5)}` : "");
  fillList("failures", findFailures(), go, ({ node, side, size }) => [place(node, side) + path(node), runPrefix(side) + plural(size, "node")]);
  fillList("partings", partings.slice(0, LISTED_PARTINGS), go, ({ node, side, saved, reason }) => [`${place(node, side)}: ${reason}`, `${RUN_NAMES[side]} saves ${format(saved)}`]);
  if (merged) fillSavings();
}
