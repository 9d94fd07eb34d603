// The page's text. All of it goes in as text nodes, so that no label can become markup.

function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));
const runPrefix = (side) => (isMerged ? `${RUN_NAMES[side]}: ` : "");

function fillHeader() {
  document.title = byId("title").textContent = trace.title;
  const notices = [];
  trace.runs.forEach((run, side) => {
    const { size, goals } = whole.visits[side];
    const passes = whole.children.reduce((sum, root) => sum + (root.visits[side]?.lumped ?? 0), 0);
    const facts = [plural(size, "node"), `${format(goals)} solved`, ...(passes > 1 ? [`${format(passes)} passes`] : [])];
    const line = element("p", `${runPrefix(side)}${facts.join(", ")}; policy `, element("code", run.policy));
    if (isMerged) line.style.color = RUN_COLOURS[side];
    byId("summary").append(line);

    const kept = nodes.filter((node) => node.visits[side]?.lumped === 1).length - 1;
    if (kept < size) {
      notices.push(`${runPrefix(side)}${format(kept)} of the ${format(size)} nodes are shown. The rest are folded into subtree totals; the paths to the first solutions are kept.`);
    }
    if (run.stopped) notices.push(`${runPrefix(side)}The search was stopped (${run.stopped}), so this is only part of its tree.`);
  });
  for (const text of notices) byId("notices").append(Object.assign(element("p", text), { className: "notice" }));
}

function fillLegend() {
  const add = (look, note, title = "") => {
    const icon = element("canvas");
    drawShape(freshContext(icon, 18, 18), look, 9, 9, RADIUS);
    byId("legend").append(Object.assign(row(icon, look.name, note), { title }));
  };
  const outcomes = new Set(nodes.flatMap((node) => node.visits.map((visit) => visit?.outcome)));
  for (const [outcome, look] of Object.entries(OUTCOMES)) if (outcomes.has(outcome)) add(look, "");
  trace.rules.forEach((rule, index) => {
    const fired = trace.runs.map((run) => run.fired[index]);
    if (fired.some((count) => count > 0)) add(RULE_LOOKS[index], `fired ${fired.map(format).join(" and ")}`, rule.about);
  });
  add(FAILED_FOLD, "");
  add(SOLVED_FOLD, "");
  if (isMerged) RUN_NAMES.forEach((name, side) => add({ name: `entered by ${name} only`, shape: "circle", colour: RUN_COLOURS[side] }, ""));
}

/** Lists the largest subtrees that only one search entered. */
function fillGaps(select) {
  const gaps = nodes.filter((node) => node.only !== null && node.parent.only === null).sort((left, right) => right.weight - left.weight);
  byId("gaps").hidden = gaps.length === 0;
  for (const node of gaps.slice(0, 6)) {
    const line = row(`${RUN_NAMES[node.only]} only, at depth ${node.depth}`, plural(node.visit.size, "node"));
    line.style.color = RUN_COLOURS[node.only];
    line.onclick = () => select(node);
    byId("gap-rows").append(line);
  }
}

function describeVisit(node, visit) {
  if (!visit) return [node.only === null ? "not shown, as it folded this part" : "not entered"];
  const rule = trace.rules[visit.rule];
  const facts = [rule ? `cut by ${rule.name}: ${rule.about}` : OUTCOMES[visit.outcome].name];
  if (visit.size > 1) facts[0] += `; ${plural(visit.size, "node")} here and below, ${format(visit.goals)} solved`;
  if (visit.outcome === "memo") facts[0] += visit.goals > 0 ? ", with solutions" : ", with nothing to find";
  if (visit.deductions.length > 0) facts.push(`deduced by ${[...new Set(visit.deductions)].map((index) => trace.rules[index].name).join(", ")}`);
  for (const [index, count] of visit.skips) facts.push(`${trace.rules[index].name} skipped moves ${plural(count, "time")}`);
  return facts;
}

function describe(node, cameBack) {
  const heading = node.depth === 0 ? "The root" : `Move ${node.label}, depth ${format(node.depth)}`;
  const facts = node.visits.flatMap((visit, side) => describeVisit(node, visit).map((fact) => element("p", runPrefix(side) + fact)));
  byId("facts").replaceChildren(element("p", element("strong", heading), cameBack ? " (backtracked to here)" : ""), ...facts);
  const drawing = drawingOf(node) ?? "No drawing of this node is stored.";
  const columns = drawing.split("\n").reduce((most, line) => Math.max(most, line.length), 1);
  byId("drawing").textContent = drawing;
  byId("drawing").style.fontSize = `${Math.max(6, Math.min(15, 470 / columns))}px`;
  const labels = pathTo(node).slice(1).map((step) => step.label);
  byId("path").textContent = labels.length > 0 ? `Path: ${labels.length > 300 ? "… " : ""}${labels.slice(-300).join(", ")}` : "";
  byId("node").dataset.id = node.id;
}
