// The header, the legend and the description of the selected node.

/** The most that `--keep` takes. */
const MOST_KEEP = 2_000_000;
/** A drawing with more lines than this gets a taller panel. */
const SHORT_DRAWING = 14;
const LEAST_FONT_SIZE = 6;

const runPrefix = (side) => (merged ? `${RUN_NAMES[side]}: ` : "");
const row = (...cells) => element("tr", ...cells.map((cell) => (cell.matches?.("td, th") ? cell : element("td", cell))));
const figures = (numbers) => numbers.map((number) => element("td.figure", format(number)));
/** How many passes a search made, up to that of `node` if one is given. */
const passCount = (side, node = nodes.at(-1)) => whole.children.reduce((sum, root) => sum + (root.id <= node.id ? root.visits[side]?.lumped ?? 0 : 0), 0);
const keepAdvice = () => (whole.size <= MOST_KEEP ? `--keep ${whole.size} keeps every node` : `a larger --keep, up to ${MOST_KEEP}, keeps more`);

function inRunColour(side, made) {
  if (merged) made.style.color = RUN_COLOURS[side];
  return made;
}

function fillHeader() {
  document.title = byId("title").textContent = title;
  runs.forEach((run, side) => {
    const { size } = whole.visits[side];
    const passes = passCount(side) > 1 ? ` in ${format(passCount(side))} passes` : "";
    const facts = [element("strong", run.answer), `, ${plural(size, "node")}${passes}; policy `, element("code", ...breakable(run.policy))];
    byId("summary").append(inRunColour(side, element("p", runPrefix(side), ...facts)));

    const notice = (text) => byId("notices").append(element("p.notice", runPrefix(side) + text));
    const kept = nodes.filter((node) => node.visits[side]?.lumped === 1).length - 1;
    if (kept < size) notice(`${format(kept)} of the ${format(size)} nodes are shown. The rest were folded into totals; ${keepAdvice()}.`);
    if (run.asks_for_levels) notice("A traced search goes depth first, so this tree is not that of the policy's levels or beam.");
    if (run.stopped) notice(`The search was stopped (${run.stopped}), so this is only part of its tree.`);
  });
}

function fillLegend() {
  const icon = (look) => {
    const canvas = element("canvas");
    drawShape(freshContext(canvas, 18, 18), look, 9, 9, RADIUS);
    return canvas;
  };
  const headings = (kind) => Object.assign(element("th.figure", kind), { colSpan: runs.length });
  const bySide = (numbers) => figures(numbers).map((cell, side) => inRunColour(side, cell));
  const work = (name, kind) => runs.map((run) => run.rules.find((rule) => rule.name === name)?.[kind] ?? 0);
  const total = (name, kind) => work(name, kind).reduce((sum, count) => sum + count);
  const ruleNames = [...RULE_LOOKS.keys()].filter((name) => total(name, "calls") > 0);
  ruleNames.sort((left, right) => total(right, "cuts") - total(left, "cuts") || total(right, "changes") - total(left, "changes"));
  const kinds = ruleNames.some((name) => total(name, "changes") > 0) ? ["cuts", "changes"] : ["cuts"];
  if (ruleNames.length > 0) byId("rules").append(row("", element("th", "rule"), ...kinds.map(headings)));
  for (const name of ruleNames) byId("rules").append(row(icon(RULE_LOOKS.get(name)), name, ...kinds.flatMap((kind) => bySide(work(name, kind)))));

  const add = (look, numbers = []) => {
    const name = Object.assign(element("td", look.name), { colSpan: 1 + runs.length - numbers.length });
    byId("legend").append(row(icon(look), name, ...bySide(numbers)));
  };
  add(OUTCOMES.branch);
  for (const [outcome, key] of [["goal", "goals"], ["weak_goal", "weak_goals"], ["dead_end", "dead_ends"], ["memo", "memo_hits"], ["dominated", "dominated"]]) {
    if (runs.some((run) => run[key] > 0)) add(OUTCOMES[outcome], runs.map((run) => run[key]));
  }
  for (const outcome of ["limit", "lump"]) {
    if (nodes.some(({ visits }) => visits[0]?.outcome === outcome || visits[1]?.outcome === outcome)) add(OUTCOMES[outcome]);
  }
  add(FAILED_FOLD);
  add(SOLVED_FOLD);
  if (nodes.some((node) => foldLook(node) === UNFINISHED_FOLD)) add(UNFINISHED_FOLD);
  if (nodes.some(isUnrecorded)) add(UNRECORDED_FOLD);
  if (merged) RUN_NAMES.forEach((name, side) => add({ name: `entered by ${name} only`, shape: "circle", colour: RUN_COLOURS[side] }));

  runs.forEach((run, side) => byId("stats").append(runPrefix(side), element("pre", run.stats_text)));
  const abouts = new Map(runs.flatMap((run) => run.rules.map((rule) => [rule.name, rule.about])));
  for (const name of ruleNames.filter((name) => abouts.get(name))) byId("stats").append(element("p.faint", `${name}: ${abouts.get(name)}`));
}

function fillKeys(rows) {
  for (const [meaning, keys] of rows) byId("keys").append(row(element("td", ...Object.keys(keys).flatMap((key) => [element("kbd", key), " "])), meaning));
}

function describeVisit(node, visit, side) {
  if (!visit) return [node.only === null ? `not shown, as this part was folded when recorded; ${keepAdvice()}` : "not entered"];
  const { rules } = visit.run;
  const rule = rules[visit.rule];
  const solutions = visit.solved ? plural(BigInt(visit.solutions), "solution") : NO_SOLUTION;
  const facts = [rule ? `cut by ${rule.name}${rule.about && ": "}${rule.about}` : visit.look.name];
  if (visit.size > 1) facts[0] += `; ${plural(visit.size, "node")} here and below, ${solutions}${visit.unfinished ? " before its pass ended" : ""}`;
  if (visit.outcome === "memo") facts[0] += `, which stands for ${solutions}`;
  if (visit.outcome === "dominated") facts[0] += `: a state with the same key and better resources had ${NO_SOLUTION}`;
  if (node.depth === 0 && passCount(side) > 1) {
    const number = passCount(side, node);
    facts.push(`pass ${format(number)} of ${format(passCount(side))}${number < passCount(side) ? "; a count is that of the last pass alone" : ""}`);
  }
  if (visit.deductions.length > 0) facts.push(`deduced by ${[...new Set(visit.deductions)].map((index) => rules[index].name).join(", ")}`);
  for (const [index, count] of visit.skips) facts.push(`${rules[index].name} skipped moves ${plural(count, "time")}`);
  if (visit.folded && !isUnrecorded(node)) facts.push("its nodes below were folded when recorded");
  return facts;
}

/** Each search's drawing, or one for both if they are the same. */
function drawings(node) {
  const texts = node.visits.map((visit) => visit && drawingOf(visit));
  const isShared = texts[0] === texts[1];
  return texts.flatMap((text, side) => {
    if (text === null || (isShared && side > 0)) return [];
    const lines = text.split("\n");
    const columns = lines.reduce((most, line) => Math.max(most, line.length), 1);
    // One long line is no picture, but a state's `Debug` or the like.
    const isProse = lines.length === 1 && columns > 40;
    const picture = element(isProse ? "pre.prose" : "pre", text);
    const sideBySide = merged && !isShared && texts.every(Boolean) && columns < 30;
    picture.style.fontSize = `${isProse ? 12 : clamp((sideBySide ? 235 : 500) / columns, LEAST_FONT_SIZE, merged ? 12 : 15)}px`;
    const caption = isShared ? element("strong", "A and B") : inRunColour(side, element("strong", RUN_NAMES[side]));
    return [element("div", merged ? caption : "", picture)];
  });
}

/** The panel's height is set once, so that the lists below it stay where they are. */
function makeRoomForDrawings() {
  const isTall = runs.some((run) => run.drawings.some(([, lines]) => lines > SHORT_DRAWING));
  document.querySelector("aside").classList.toggle("tall-drawings", isTall);
}

/** Makes the drawings smaller until their last lines are in the panel, as far as they stay legible. */
function fitDrawings() {
  const pictures = [...byId("drawing").querySelectorAll("pre:not(.prose)")];
  const bottom = (part) => part.getBoundingClientRect().bottom;
  let size = Math.max(...pictures.map((picture) => parseFloat(picture.style.fontSize)));
  while (size > LEAST_FONT_SIZE && bottom(byId("drawing")) > bottom(byId("node"))) {
    size -= 0.5;
    for (const picture of pictures) picture.style.fontSize = `${size}px`;
  }
}

function describe(node, cameBack) {
  const heading = node.depth === 0 ? "The root" : `Move ${node.label}, depth ${format(node.depth)}`;
  const facts = node.visits.flatMap((visit, side) => describeVisit(node, visit, side).map((fact) => element("p", runPrefix(side) + fact)));
  if (node.parting) facts.push(element("p", `The searches part ${node.parting.isCertain ? "here" : "below"}: ${describeSaving(node.parting)} (${node.parting.reason}).`));
  if (isUnrecorded(node)) facts.push(element("p.notice", `Folded when recorded, so it cannot open; ${keepAdvice()}.`));
  byId("facts").replaceChildren(element("p", element("strong", heading), cameBack ? " (backtracked to here)" : ""), ...facts);
  const pictures = drawings(node);
  const isMissing = pictures.length === 0 && runs.some((run) => run.drawings.length > 0);
  byId("drawing").replaceChildren(...pictures, isMissing ? element("p.faint", "No drawing of this node is stored.") : "");
  byId("path").textContent = node.depth > 0 ? `Path: ${pathText(node, 300)}` : "";
  byId("node").dataset.id = node.id;
  fitDrawings();
}

/** The last moves on the way to a node. */
function pathText(node, most) {
  const labels = [];
  for (let step = node; step.depth > 0 && labels.length < most; step = step.parent) labels.unshift(step.label);
  return `${node.depth > most ? "… " : ""}${labels.join(", ")}`;
}
