// The recorded tree, and how each kind of node looks.

const byId = (id) => document.getElementById(id);
const trace = JSON.parse(byId("data").textContent);
const isMerged = trace.runs.length > 1;
const format = (number) => number.toLocaleString("en-US");
const plural = (number, noun) => `${format(number)} ${noun}${number === 1 ? "" : "s"}`;

const RUN_NAMES = ["A", "B"];
const RUN_COLOURS = ["#e06c00", "#0098b8"];
const RULE_COLOURS = ["#e69f00", "#00a5c4", "#cc5fa0", "#8c6d31", "#9aab00", "#3b3f9c", "#f07040", "#56707a"];
const RULE_SHAPES = ["wedge", "cross", "pentagon", "plus", "star"];
const OUTCOMES = {
  branch: { name: "branch", shape: "circle", colour: "#4c8fdd" },
  goal: { name: "goal", shape: "diamond", colour: "#12994d" },
  dead_end: { name: "dead end", shape: "square", colour: "#d6453a" },
  memo: { name: "memo hit", shape: "hexagon", colour: "#8a55d9" },
  limit: { name: "at the pass's limit", shape: "ring", colour: "#7d8799" },
};
const FAILED_FOLD = { name: "folded, no solution", shape: "triangle", colour: "#e59a94" };
const SOLVED_FOLD = { name: "folded, with solutions", shape: "triangle", colour: "#7cc79b" };
const RULE_LOOKS = trace.rules.map((rule, index) => ({
  name: rule.name,
  shape: RULE_SHAPES[index % RULE_SHAPES.length],
  colour: RULE_COLOURS[index % RULE_COLOURS.length],
}));

const lookOf = (visit) => (visit.rule === null ? OUTCOMES[visit.outcome] : RULE_LOOKS[visit.rule]);

function readVisit(list) {
  if (list === null) return null;
  const [outcome, rule, size, goals, lumped, folded, deductions, skips] = list;
  return { outcome: trace.texts[outcome], rule, size, goals, lumped, folded: folded > 0, deductions, skips };
}

// Parents come first, in the order of the search. Node 0 stands for the whole search.
const nodes = [];
{
  const path = [];
  for (const [level, label, drawing, ...lists] of trace.nodes) {
    const visits = lists.map(readVisit);
    const present = visits.filter(Boolean);
    const parent = level > 0 ? path[level - 1] : null;
    const node = {
      id: nodes.length,
      depth: level - 1,
      label: trace.texts[label],
      drawing,
      visits,
      visit: present.reduce((larger, visit) => (visit.size > larger.size ? visit : larger)),
      // Where only one of two searches cut the node, that is the thing to see.
      look: lookOf(present.find((visit) => visit.rule !== null) ?? present[0]),
      goals: Math.max(...present.map((visit) => visit.goals)),
      parent,
      place: parent ? parent.children.length : 0,
      children: [],
      open: false,
    };
    parent?.children.push(node);
    path[level] = node;
    nodes.push(node);
  }
}
const whole = nodes[0];

for (const node of nodes) {
  // A search that lacks a node may yet have entered it, inside a subtree that it folded.
  const lacking = node.visits.indexOf(null);
  const above = node.parent?.visits[lacking];
  const hidden = above ? above.folded || node.parent.children.length > 64 : node.parent?.only === null;
  node.only = lacking < 0 || hidden ? null : 1 - lacking;
}
for (let id = nodes.length - 1; id >= 0; id--) {
  const node = nodes[id];
  const below = node.children.reduce((sum, child) => sum + child.weight, 0);
  node.weight = node.children.length > 0 ? below + (id > 0 ? 1 : 0) : node.visit.size;
}

/** A drawing is stored as the lines in which it differs from an earlier one. */
function drawingOf(node) {
  if (node.drawing === null) return null;
  const lines = Array.from({ length: trace.drawings[node.drawing][1] });
  for (let index = node.drawing; index !== null; index = trace.drawings[index][0]) {
    for (const [line, text] of trace.drawings[index][2]) {
      if (line < lines.length) lines[line] ??= trace.texts[text];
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
  let goalsLeft = 3;
  for (const node of nodes) node.open = node === whole;
  for (const node of nodes) {
    if (node.visit.outcome === "goal" && goalsLeft-- > 0) pathTo(node.parent).forEach((step) => (step.open = true));
  }
  const folded = nodes.filter((node) => node.parent?.open && !node.open);
  const worthOpening = (node) => node.children.length > 0 && (node.goals > 0 || whole.goals === 0);
  for (let opened = 0; folded.length < ROOM && opened < ROOM; opened++) {
    const [largest] = folded.filter(worthOpening).sort((left, right) => right.weight - left.weight);
    if (!largest) break;
    largest.open = true;
    folded.splice(folded.indexOf(largest), 1, ...largest.children.slice(0, ROOM));
  }
}

/** The 2D context of a canvas, cleared, and sharp on a dense screen. */
function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  return context;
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
  context.fillStyle = look.colour;
  context.fill();
}
