// The recorded tree, and how each kind of node looks.

const [{ title, runs }, merged] = data;

const RUN_NAMES = ["A", "B"];
const RUN_COLOURS = ["#e06c00", "#0098b8"];
const RULE_COLOURS = ["#e69f00", "#00a5c4", "#cc5fa0", "#8c6d31", "#9aab00", "#3b3f9c", "#f07040", "#56707a"];
const RULE_SHAPES = ["wedge", "cross", "pentagon", "plus", "star"];
const OUTCOMES = {
  branch: { name: "branch", shape: "circle", colour: "#4c8fdd" },
  goal: { name: "goal", shape: "diamond", colour: "#12994d" },
  weak_goal: { name: "solution, but not good enough", shape: "diamond", colour: "#12994d", isHollow: true },
  dead_end: { name: "dead end", shape: "square", colour: "#d6453a" },
  memo: { name: "memo hit", shape: "hexagon", colour: "#8a55d9" },
  dominated: { name: "cut by dominance", shape: "hexagon", colour: "#8a55d9", isHollow: true },
  limit: { name: "at the pass's limit", shape: "ring", colour: "#7d8799" },
  lump: { name: "several siblings", shape: "circle", colour: "#7d8799" },
};
/** Where there is a score, a subtree that failed may hold solutions that tie or are worse. */
const NO_SOLUTION = runs[0].is_scored ? "no solution good enough" : "no solution";
const FAILED_FOLD = { name: `folded, ${NO_SOLUTION}`, shape: "triangle", colour: "#e59a94" };
const SOLVED_FOLD = { name: "folded, with solutions", shape: "triangle", colour: "#7cc79b" };
const UNFINISHED_FOLD = { name: "folded, left unfinished", shape: "triangle", colour: "#b9c6da" };
const UNRECORDED_FOLD = { name: "folded when recorded", shape: "triangle", colour: "#7d8799", isHollow: true };
const RULE_LOOKS = new Map(
  [...new Set(runs.flatMap((run) => run.rules.map((rule) => rule.name)))].map((name, index) => [
    name,
    { name, shape: RULE_SHAPES[index % RULE_SHAPES.length], colour: RULE_COLOURS[index % RULE_COLOURS.length] },
  ]),
);

/** What one search made of a node. `size` and `solutions` are those of its whole subtree. */
function readVisit(run, index) {
  if (index === null) return null;
  const [level, label, drawing, outcome, rule, [size, solutions, lumped, unfinished], deductions, skips] = run.nodes[index];
  const folded = size > 1 && !(run.nodes[index + 1]?.[0] > level);
  const look = OUTCOMES[outcome] ?? RULE_LOOKS.get(run.rules[rule].name);
  // A count may be too large for a number, so it stays text.
  return { run, level, label, drawing, outcome, rule, size, solutions, solved: solutions !== "0", lumped, unfinished, folded, deductions, skips, look };
}

/** Parents come first, in the order of the search. Node 0 stands for the whole search. */
const nodes = [];

/** `visits` has one for each search, which is null if that lacks the node. `only` is the search that alone entered it. */
function addNode(visits, only) {
  const first = visits[0] ?? visits[1];
  const last = visits[1] ?? first;
  let parent = nodes.at(-1) ?? null;
  while (parent && parent.depth >= first.level - 1) parent = parent.parent;
  const size = Math.max(first.size, last.size);
  const node = {
    id: nodes.length,
    depth: first.level - 1,
    label: first.run.texts[first.label],
    visits,
    only,
    size,
    isGoal: first.outcome === "goal" || last.outcome === "goal",
    solved: first.solved || last.solved,
    parting: null,
    parent,
    place: parent ? parent.children.length : 0,
    children: [],
    open: false,
    // In the icicle a node spans `weight` from `start`. Its subtree ends before node `end`, at depth `deepest`.
    weight: size,
    start: 0,
    end: nodes.length + 1,
    deepest: first.level - 1,
  };
  parent?.children.push(node);
  nodes.push(node);
}

function measureSubtrees() {
  for (let id = nodes.length - 1; id >= 0; id--) {
    const node = nodes[id];
    let weight = id === 0 ? 0 : 1;
    for (const child of node.children) {
      weight += child.weight;
      node.deepest = Math.max(node.deepest, child.deepest);
      node.end = child.end;
    }
    node.weight = Math.max(node.size, weight);
  }
  for (const node of nodes) {
    let { start } = node;
    for (const child of node.children) {
      child.start = start;
      start += child.weight;
    }
  }
}

if (merged) merged.rows.forEach(([indices, only]) => addNode(indices.map((index, side) => readVisit(runs[side], index)), only));
else runs[0].nodes.forEach((_, index) => addNode([readVisit(runs[0], index)], null));
measureSubtrees();
const whole = nodes[0];
const goals = nodes.filter((node) => node.isGoal);

/** One look, or two if the searches made different things of the node. */
const looksOf = (node) => [...new Set(node.visits.filter(Boolean).map((visit) => visit.look))];
const holds = (node, other) => node.id <= other.id && other.id < node.end;
const foldLook = (node) => (node.solved ? SOLVED_FOLD : node.visits.every((visit) => !visit || visit.unfinished) ? UNFINISHED_FOLD : FAILED_FOLD);
const isUnrecorded = (node) => node.children.length === 0 && node.size > 1;

/** A drawing is stored as the lines in which it differs from an earlier one. */
function drawingOf({ run, drawing }) {
  if (drawing === null) return null;
  const lines = Array.from({ length: run.drawings[drawing][1] });
  for (let index = drawing; index !== null; index = run.drawings[index][0]) {
    for (const [line, text] of run.drawings[index][2]) {
      if (line < lines.length) lines[line] ??= run.texts[text];
    }
  }
  return lines.join("\n");
}

function pathTo(node) {
  const path = [];
  for (let step = node; step !== whole; step = step.parent) path.push(step);
  return path.reverse();
}

/** Opens the way to the first solutions, then the largest subtrees while the tree is still small. */
function foldFailures() {
  const ROOM = 48;
  for (const node of nodes) node.open = node === whole;
  for (const goal of goals.slice(0, 3)) pathTo(goal.parent).forEach((step) => (step.open = true));
  const folded = nodes.filter((node) => node.parent?.open && !node.open);
  const worthOpening = (node) => node.children.length > 0 && (node.solved || !whole.solved);
  for (let opened = 0; folded.length < ROOM && opened < ROOM; opened++) {
    const [largest] = folded.filter(worthOpening).sort((left, right) => right.weight - left.weight);
    if (!largest) break;
    largest.open = true;
    folded.splice(folded.indexOf(largest), 1, ...largest.children.slice(0, ROOM));
  }
}

// Corners, the turn of the first one, and how far every second corner is drawn in.
const POLYGONS = {
  triangle: [3, 0, 1],
  wedge: [3, 0.5, 1],
  diamond: [4, 0, 1],
  square: [4, 0.125, 1],
  pentagon: [5, 0, 1],
  hexagon: [6, 1 / 12, 1],
  plus: [8, 0, 0.4],
  cross: [8, 0.125, 0.4],
  star: [10, 0, 0.5],
};

function drawShape(context, look, x, y, radius) {
  context.beginPath();
  const polygon = POLYGONS[look.shape];
  if (polygon) {
    const [corners, turn, waist] = polygon;
    for (let corner = 0; corner < corners; corner++) {
      const angle = 2 * Math.PI * (corner / corners + turn);
      const reach = radius * (waist < 1 ? 1.45 : 1.25) * (corner % 2 ? waist : 1);
      context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
  } else {
    context.arc(x, y, radius, 0, 2 * Math.PI);
    if (look.shape === "ring") context.arc(x, y, radius * 0.55, 0, 2 * Math.PI, true);
  }
  paint(context, look);
}

/** Fills the current path, or outlines it if the look is hollow. */
function paint(context, { colour, shape, isHollow }) {
  context.fillStyle = context.strokeStyle = colour;
  if (!isHollow) return context.fill();
  context.closePath();
  context.lineWidth = 1.5;
  context.setLineDash(shape === "triangle" ? [3, 2] : []);
  context.stroke();
  context.setLineDash([]);
}
