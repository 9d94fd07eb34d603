// Selecting, stepping and playing.

let selected = nodes[1];
/** While stepping: the last node entered, and the nodes that were opened only to step into them. */
let reached = Infinity;
const openedForStep = new Set();
let timer = null;

function render() {
  tree.draw(selected, reached);
  icicle.draw(selected);
  drawDepths(selected);
  describe(selected, reached !== Infinity && reached > selected.id);
  byId("position").value = reached === Infinity ? selected.id : reached;
}

/** Lays the tree out again, keeping `anchor` where it is on the screen. */
function relayOut(anchor) {
  const before = anchor.x;
  tree.layOut();
  tree.view.x += (before - anchor.x) * tree.view.scale;
}

/** Selects a node. `lastEntered` is given when this is a step of the search. */
function select(node, lastEntered = Infinity) {
  if (!node || node === whole) return;
  const ancestors = new Set(pathTo(node.parent));
  const closed = [...ancestors].filter((ancestor) => !ancestor.open);
  const anchor = closed[0] ?? node;
  const done = lastEntered === Infinity ? [] : [...openedForStep].filter((opened) => opened !== node && !ancestors.has(opened));
  if (lastEntered === Infinity) openedForStep.clear();
  for (const opened of done) {
    opened.open = opened.goals > 0;
    openedForStep.delete(opened);
  }
  for (const ancestor of closed) {
    ancestor.open = true;
    if (lastEntered !== Infinity) openedForStep.add(ancestor);
  }
  if (closed.length + done.length > 0) relayOut(anchor);
  [selected, reached] = [node, lastEntered];
  tree.bringIntoView(node);
  render();
}

function toggle(node) {
  node.open = !node.open;
  relayOut(node);
  render();
}

/** One move of the search, forwards or backwards in time: into a child, or back to the parent. */
function stepFrom([node, last], direction) {
  if (direction > 0) {
    const next = nodes[last + 1];
    if (!next) return null;
    return next.parent === node || node.parent === whole ? [next, next.id] : [node.parent, last];
  }
  if (last > node.id) return [node.children.findLast((child) => child.id <= last), last];
  if (last === 1) return null;
  return [node.parent === whole ? whole.children[node.place - 1] : node.parent, last - 1];
}

function step(direction, count = 1) {
  let place = [selected, reached === Infinity ? selected.id : reached];
  let next = place;
  for (let taken = 0; taken < count && next; taken++) {
    next = stepFrom(place, direction);
    place = next ?? place;
  }
  select(...place);
  return next !== null;
}

function setPlaying(playing) {
  clearInterval(timer);
  byId("play").textContent = playing ? "Pause" : "Play";
  const perSecond = Number(byId("speed").value);
  const perTick = Math.ceil(perSecond / 30);
  timer = playing ? setInterval(() => step(1, perTick) || setPlaying(false), (1000 * perTick) / perSecond) : null;
}

function togglePlaying() {
  if (timer === null && selected === nodes.at(-1)) select(nodes[1], 1);
  setPlaying(timer === null);
}

function nextGoal() {
  const goals = nodes.filter((node) => node.visits.some((visit) => visit?.outcome === "goal"));
  select(goals.find((goal) => goal.id > selected.id) ?? goals[0]);
}

function refold(change) {
  change();
  openedForStep.clear();
  for (const ancestor of pathTo(selected.parent)) ancestor.open = true;
  tree.layOut();
  tree.fit();
  render();
}

const actions = {
  rewind: () => select(nodes[1], 1),
  back: () => step(-1),
  forward: () => step(1),
  play: togglePlaying,
  goal: nextGoal,
  unfold: () => refold(() => nodes.forEach((node) => (node.open = true))),
  fold: () => refold(foldFailures),
  fit: () => refold(() => {}),
};

const keys = {
  ArrowUp: () => select(selected.parent),
  ArrowDown: () => select(selected.children[0]),
  ArrowLeft: () => select(selected.parent.children[selected.place - 1]),
  ArrowRight: () => select(selected.parent.children[selected.place + 1]),
  Enter: () => toggle(selected),
  Home: actions.rewind,
  ",": actions.back,
  ".": actions.forward,
  " ": actions.play,
  g: actions.goal,
  f: actions.fit,
};

function listen() {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("speed").onchange = () => setPlaying(timer !== null);
  byId("position").max = nodes.length - 1;
  byId("position").oninput = ({ target }) => select(nodes[target.value], Number(target.value));
  addEventListener("keydown", (event) => {
    const ownsKey = event.target.matches("input, select") || (event.target.matches("button") && [" ", "Enter"].includes(event.key));
    if (ownsKey || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener("resize", () => {
    icicle.paint();
    render();
  });
  icicle.canvas.onclick = (event) => select(icicle.nodeAt(event.offsetX, event.offsetY));

  const { canvas } = tree;
  let dragged = 0;
  canvas.onpointerdown = (event) => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    tree.view.x += event.movementX;
    tree.view.y += event.movementY;
    tree.draw(selected, reached);
  };
  canvas.onclick = (event) => dragged < 5 && select(tree.nodeAt(event.offsetX, event.offsetY));
  canvas.ondblclick = (event) => tree.nodeAt(event.offsetX, event.offsetY) === selected && toggle(selected);
  canvas.onwheel = (event) => {
    event.preventDefault();
    tree.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
    tree.draw(selected, reached);
  };
}

fillHeader();
if (selected) {
  fillLegend();
  fillGaps(select);
  foldFailures();
  tree.layOut();
  tree.fit(0.3);
  tree.bringIntoView(selected);
  icicle.paint();
  listen();
  render();
}
