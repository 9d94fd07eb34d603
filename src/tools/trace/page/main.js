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
  markListed(selected);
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
    opened.open = opened.solved;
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

/** Selects a node that may be far away, and shows it large enough to read in both views. */
function jumpTo(node) {
  select(node);
  if (tree.view.scale < 0.7) tree.view.scale = 0.8;
  const [x] = tree.toScreen(node);
  tree.view.x += tree.canvas.clientWidth / 2 - x;
  tree.bringIntoView(node);
  tree.canvas.scrollIntoView({ block: "nearest" });
  icicle.paint(node.parent);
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

function pan(x, y) {
  tree.view.x += x;
  tree.view.y += y;
  tree.draw(selected, reached);
}

function zoom(factor) {
  tree.bringIntoView(selected);
  tree.zoom(factor, ...tree.toScreen(selected));
  render();
}

function zoomIcicle(top) {
  icicle.paint(top ?? whole);
  render();
}

/** By the ids of their buttons. */
const actions = {
  rewind: () => select(nodes[1], 1),
  back: () => step(-1),
  forward: () => step(1),
  play: togglePlaying,
  goal: nextGoal,
  unfold: () => refold(() => nodes.forEach((node) => (node.open = true))),
  fold: () => refold(foldFailures),
  fit: () => refold(() => {}),
  larger: () => zoom(1.5),
  smaller: () => zoom(1 / 1.5),
  narrow: () => zoomIcicle(selected),
  widen: () => zoomIcicle(icicle.top.parent),
  everything: () => zoomIcicle(whole),
};

const sibling = (offset) => () => select(selected.parent.children[selected.place + offset]);

/** Each row of the page's list of keys: what they do, and the action of each. */
const KEYS = [
  ["parent, first child", { "↑": () => select(selected.parent), "↓": () => select(selected.children[0]) }],
  ["siblings", { "←": sibling(-1), "→": sibling(1) }],
  ["fold or unfold (double click)", { Enter: () => toggle(selected) }],
  ["unfold all, fold failures", { u: actions.unfold, c: actions.fold }],
  ["step back, step forwards", { ",": actions.back, ".": actions.forward }],
  ["play or pause", { Space: actions.play }],
  ["the search's start, its end", { Home: actions.rewind, End: () => select(nodes.at(-1), nodes.length - 1) }],
  ["next goal", { g: actions.goal }],
  ["next costly failure", { x: goToNext("failures") }],
  ...(merged ? [["next parting", { p: goToNext("partings") }]] : []),
  ["zoom (wheel), fit", { "+": actions.larger, "-": actions.smaller, f: actions.fit }],
  ["pan (drag)", { w: () => pan(0, 80), a: () => pan(80, 0), s: () => pan(0, -80), d: () => pan(-80, 0) }],
  ["zoom the icicle in (double click), out, and all the way out", { z: actions.narrow, o: actions.widen, Escape: actions.everything }],
  ["this list", { "?": () => byId("keys").focus() }],
  ["next button or list; in a list, arrows move and Enter goes there", { Tab: null }],
];
const KEY_NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", " ": "Space", "=": "+" };
const keyActions = new Map(KEYS.flatMap(([, keys]) => Object.entries(keys)));

function listenToKeys() {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const action = keyActions.get(KEY_NAMES[key] ?? (key.length === 1 ? key.toLowerCase() : key));
    // Controls and whatever scrolls keep the keys that they have a use for.
    const owners = { Enter: "button, summary, select", " ": "button, summary, select" }[key] ?? (/^(Arrow|Home|End)/.test(key) && "input, select, #node, #node *, #stats *");
    if (!action || event.ctrlKey || event.metaKey || event.altKey || (owners && target.matches(owners))) return;
    event.preventDefault();
    action();
  });
  // A control that the mouse used hands the keys back to the tree.
  const focusTree = () => tree.canvas.focus({ preventScroll: true });
  let byMouse = false;
  addEventListener("pointerdown", () => (byMouse = true));
  addEventListener("keydown", () => (byMouse = false), true);
  addEventListener("click", ({ target }) => byMouse && target.closest("button, summary, input") && focusTree());
  addEventListener("change", () => byMouse && focusTree());
}

function listenToControls() {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("speed").onchange = () => setPlaying(timer !== null);
  byId("position").max = nodes.length - 1;
  byId("position").oninput = ({ target }) => select(nodes[target.value], Number(target.value));
  icicle.canvas.onclick = (event) => select(icicle.nodeAt(event.offsetX, event.offsetY));
  icicle.canvas.ondblclick = () => (selected === icicle.top ? actions.widen() : actions.narrow());

  const { canvas } = tree;
  let [dragged, last] = [0, null];
  canvas.onpointerdown = (event) => {
    [dragged, last] = [0, event];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId) || event.pointerId !== last.pointerId) return;
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
    [dragged, last] = [dragged + Math.hypot(x, y), event];
    pan(x, y);
  };
  canvas.onclick = (event) => dragged < 5 && select(tree.nodeAt(event.offsetX, event.offsetY));
  canvas.ondblclick = (event) => tree.nodeAt(event.offsetX, event.offsetY) === selected && toggle(selected);
  canvas.onwheel = (event) => {
    event.preventDefault();
    tree.zoom(Math.exp(-clamp(event.deltaY, -500, 500) / 500), event.offsetX, event.offsetY);
    tree.draw(selected, reached);
  };

  let width = canvas.clientWidth;
  new ResizeObserver(() => {
    tree.view.x += (canvas.clientWidth - width) / 2;
    width = canvas.clientWidth;
    tree.bringIntoView(selected);
    zoomIcicle(icicle.top);
  }).observe(canvas);
}

fillHeader();
if (selected) {
  fillLegend();
  makeRoomForDrawings();
  fillKeys(KEYS);
  fillLists(jumpTo);
  foldFailures();
  icicle.paint();
  tree.layOut();
  tree.fit(0.3);
  tree.bringIntoView(selected);
  listenToKeys();
  listenToControls();
  render();
}
