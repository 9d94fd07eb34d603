// All text goes in as text nodes, so that no name can become markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const COLOURS = ["#0b62c4", "#e06c00", "#12994d", "#cc3f8d", "#7a4fd0", "#8c6d31", "#00a0b8", "#5d667a"];
const DASHES = ["", "6 3", "2 3"];
const PLOT = { left: 58, right: 495, top: 12, bottom: 340 };

function add(parent, tag, attributes = {}, text = "") {
  const made = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

function formatTime(seconds) {
  const [unit, name] = [[1, "s"], [1e-3, "ms"], [1e-6, "µs"]].find(([unit]) => Math.abs(seconds) >= unit * 0.999) ?? [1e-9, "ns"];
  return `${Number((seconds / unit).toPrecision(3))} ${name}`;
}

/** A logarithmic scale over whole decades that hold all `times`. */
function timeScale(times, from, to) {
  const logs = times.filter((time) => time > 0).map(Math.log10);
  const low = Math.floor(logs.reduce((least, log) => Math.min(least, log), logs[0] ?? -6));
  const high = Math.max(low + 1, Math.ceil(logs.reduce((most, log) => Math.max(most, log), low)));
  return {
    place: (time) => from + ((to - from) * (Math.max(low, Math.log10(time)) - low)) / (high - low),
    ticks: Array.from({ length: high - low + 1 }, (_, step) => 10 ** (low + step)),
    label: formatTime,
  };
}

function drawAxes(svg, across, up, caption) {
  svg.replaceChildren();
  for (const tick of across.ticks) {
    const x = across.place(tick);
    add(svg, "line", { x1: x, x2: x, y1: PLOT.top, y2: PLOT.bottom, stroke: "#e4e8ee" });
    add(svg, "text", { x, y: PLOT.bottom + 15, "text-anchor": "middle" }, across.label(tick));
  }
  for (const tick of up.ticks) {
    const y = up.place(tick);
    add(svg, "line", { x1: PLOT.left, x2: PLOT.right, y1: y, y2: y, stroke: "#e4e8ee" });
    add(svg, "text", { x: PLOT.left - 6, y: y + 4, "text-anchor": "end" }, up.label(tick));
  }
  add(svg, "text", { x: (PLOT.left + PLOT.right) / 2, y: PLOT.bottom + 33, "text-anchor": "middle" }, caption);
}

function drawSolved() {
  const svg = byId("solved");
  const total = report.policies[0].cases.length;
  const curves = report.policies.map(({ cases }) => {
    let sum = 0;
    const times = cases.filter(([, , finished]) => finished).map(([, seconds]) => seconds);
    return times.sort((left, right) => left - right).map((seconds) => (sum += seconds));
  });
  const across = timeScale(curves.flat(), PLOT.left, PLOT.right);
  const up = {
    place: (count) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * count) / total,
    ticks: [...new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((total * quarter) / 4)))],
    label: String,
  };
  drawAxes(svg, across, up, "total time, quickest cases first");
  curves.forEach((curve, index) => {
    const { name } = report.policies[index];
    const [stroke, dash] = [COLOURS[index % COLOURS.length], Math.floor(index / COLOURS.length) % DASHES.length];
    const steps = curve.map((seconds, count) => `H${across.place(seconds).toFixed(1)}V${up.place(count + 1).toFixed(1)}`);
    const d = `M${PLOT.left} ${PLOT.bottom}${steps.join("")}`;
    add(add(svg, "path", { d, stroke, fill: "none", "stroke-width": 2, "stroke-dasharray": DASHES[dash] }), "title", {}, name);
    add(byId("legend"), "span", {}, `${["━", "╍", "┅"][dash]} ${name}`).style.color = stroke;
  });
}

function drawScatter() {
  const MOST_POINTS = 5000;
  const svg = byId("scatter");
  const [first, second] = ["across", "up"].map((id) => report.policies[byId(id).selectedIndex]);
  const times = [...first.cases, ...second.cases].map(([, seconds]) => seconds);
  const [across, up] = [timeScale(times, PLOT.left, PLOT.right), timeScale(times, PLOT.bottom, PLOT.top)];
  const stride = Math.ceil(first.cases.length / MOST_POINTS);
  drawAxes(svg, across, up, stride > 1 ? `${first.name} (one case in ${stride} is shown)` : first.name);
  add(svg, "line", { x1: PLOT.left, y1: PLOT.bottom, x2: PLOT.right, y2: PLOT.top, stroke: "#5d667a" });
  for (let index = 0; index < first.cases.length; index += stride) {
    const [[number, x, xFinished], [, y, yFinished]] = [first.cases[index], second.cases[index]];
    const point = add(svg, "circle", { cx: across.place(x), cy: up.place(y), r: 3, opacity: 0.5, fill: xFinished && yFinished ? COLOURS[0] : "#d6453a" });
    add(point, "title", {}, `case ${number}: ${formatTime(x)} and ${formatTime(y)}`);
  }
}

/** Bars grow with the cube root, so that one decisive rule does not hide the rest. */
function drawWorth() {
  const rules = report.worth.filter(({ saving }) => saving).sort((left, right) => right.saving.seconds - left.saving.seconds);
  const svg = byId("worth");
  const [ZERO, REACH, ROW] = [270, 170, 24];
  const largest = Math.max(1e-9, ...rules.map(({ saving }) => Math.abs(saving.seconds)));
  byId("worth-section").hidden = rules.length === 0;
  svg.setAttribute("viewBox", `0 0 520 ${rules.length * ROW + 24}`);
  rules.forEach(({ rule, saving }, index) => {
    const [y, length] = [index * ROW, REACH * Math.cbrt(saving.seconds / largest)];
    add(svg, "text", { x: 0, y: y + 15 }, rule);
    add(svg, "rect", { x: ZERO + Math.min(0, length), y: y + 3, width: Math.abs(length), height: ROW - 6, fill: length < 0 ? "#d6453a" : COLOURS[2] });
    add(svg, "text", { x: ZERO + Math.max(0, length) + 5, y: y + 15 }, `${saving.at_least ? "≥ " : ""}${formatTime(saving.seconds)}`);
  });
  add(svg, "text", { x: ZERO, y: rules.length * ROW + 16, "text-anchor": "middle" }, "beside the same policy without the rule; cube-root scale");
}

document.title = byId("title").textContent = report.title;
for (const block of report.blocks) {
  if (block.table) {
    const table = add(byId("blocks"), "table");
    block.table.forEach((cells, index) => {
      const row = add(table, "tr");
      for (const cell of cells) add(row, index === 0 ? "th" : "td", {}, cell);
    });
  } else {
    add(byId("blocks"), "p", {}, block.text);
  }
}
for (const id of ["across", "up"]) {
  for (const { name } of report.policies) add(byId(id), "option", {}, name);
  byId(id).onchange = drawScatter;
}
byId("up").selectedIndex = report.policies.length - 1;
drawSolved();
drawScatter();
drawWorth();
