// The charts. They are canvases, so that no number of cases has to be thinned out.

const COLOURS = ["#0b62c4", "#e06c00", "#12994d", "#cc3f8d", "#7a4fd0", "#8c6d31", "#00a0b8", "#5d667a"];
const DASHES = [[], [6, 3], [2, 3]];
const RED = "#d6453a";

function formatTime(seconds) {
  const [unit, name] = [[1, "s"], [1e-3, "ms"], [1e-6, "µs"]].find(([unit]) => Math.abs(seconds) >= unit * 0.999) ?? [1e-9, "ns"];
  return `${Number((seconds / unit).toPrecision(3))} ${name}`;
}

/** A logarithmic scale over whole decades that hold all `times`. `share` gives a place from 0 to 1. */
function timeScale(times) {
  const logs = times.filter((time) => time > 0).map(Math.log10);
  const low = Math.floor(logs.reduce((least, log) => Math.min(least, log), logs[0] ?? -6));
  const high = Math.max(low + 1, Math.ceil(logs.reduce((most, log) => Math.max(most, log), low)));
  return {
    share: (time) => (Math.max(low, Math.log10(time)) - low) / (high - low),
    ticks: Array.from({ length: high - low + 1 }, (_, step) => 10 ** (low + step)),
    label: formatTime,
  };
}

function strokeLine(context, points) {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.stroke();
}

/** Draws a chart's grid, and gives its context and the function that places a point in it. */
function drawAxes(canvas, across, up, caption) {
  const context = freshContext(canvas);
  const [left, right, top, bottom] = [50, canvas.clientWidth - 22, 10, canvas.clientHeight - 38];
  const place = (x, y) => [left + (right - left) * across.share(x), bottom - (bottom - top) * up.share(y)];
  const stride = Math.ceil((across.ticks.length * 46) / (right - left + 46));
  Object.assign(context, { strokeStyle: "#e4e8ee", fillStyle: "#5d667a", textAlign: "center" });
  across.ticks.forEach((tick, index) => {
    const [x] = place(tick, 0);
    strokeLine(context, [[x, top], [x, bottom]]);
    if (index % stride === 0) context.fillText(across.label(tick), x, bottom + 15);
  });
  context.fillText(caption, (left + right) / 2, bottom + 32);
  context.textAlign = "right";
  for (const tick of up.ticks) {
    const [, y] = place(0, tick);
    strokeLine(context, [[left, y], [right, y]]);
    context.fillText(up.label(tick), left - 6, y + 4);
  }
  return [context, place];
}

/** A line for each policy, with its name in the `legend`. */
function drawLines(context, policies, lines, legend) {
  legend.replaceChildren();
  lines.forEach((line, index) => {
    const colour = COLOURS[index % COLOURS.length];
    const dash = Math.floor(index / COLOURS.length) % DASHES.length;
    Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).setLineDash(DASHES[dash]);
    strokeLine(context, line);
    legend.appendChild(element("span", `${["━", "╍", "┅"][dash]}\u00a0`, ...breakable(policies[index].name))).style.color = colour;
  });
}

function drawSolved(policies) {
  const total = policies[0].cases.length;
  const curves = policies.map(({ cases }) => {
    let sum = 0;
    const times = cases.filter(({ answer }) => answer !== null).map(({ seconds }) => seconds);
    return times.sort((left, right) => left - right).map((seconds) => (sum += seconds));
  });
  const up = { share: (count) => count / total, ticks: [...new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((total * quarter) / 4)))], label: format };
  const [context, place] = drawAxes(byId("solved"), timeScale(curves.flat()), up, "total time, quickest cases first");
  const steps = (curve) => [place(0, 0), ...curve.flatMap((seconds, count) => [place(seconds, count), place(seconds, count + 1)])];
  drawLines(context, policies, curves.map(steps), byId("legend"));
}

/** A gap shrinks by orders of magnitude, so its scale is by the cube root. */
function drawGaps(policies) {
  const up = { share: Math.cbrt, ticks: [0, 0.001, 0.01, 0.1, 0.5, 1], label: (gap) => `${gap * 100}%` };
  const times = policies.flatMap(({ gaps }) => gaps.map(([seconds]) => seconds));
  const [context, place] = drawAxes(byId("gaps"), timeScale(times), up, "time on each case");
  const steps = ({ gaps }) => [place(0, 1), ...gaps.flatMap(([seconds, gap], index) => [place(seconds, gaps[index - 1]?.[1] ?? 1), place(seconds, gap)])];
  drawLines(context, policies, policies.map(steps), byId("gaps-legend"));
}

const scatter = {
  canvas: byId("scatter"),
  /** Where each case is drawn. */
  points: [],
  image: null,

  paint(first, second) {
    const scale = timeScale([...first.cases, ...second.cases].map(({ seconds }) => seconds));
    const [context, place] = drawAxes(this.canvas, scale, scale, "the time of each case");
    context.strokeStyle = "#5d667a";
    strokeLine(context, [scale.ticks[0], scale.ticks.at(-1)].map((time) => place(time, time)));
    this.points = first.cases.map(({ seconds }, index) => place(seconds, second.cases[index].seconds));
    const isFinished = (index) => first.cases[index].answer !== null && second.cases[index].answer !== null;
    const size = this.points.length > 2000 ? 1.5 : 3;
    Object.assign(context, { fillStyle: COLOURS[0], strokeStyle: RED, globalAlpha: 0.5 });
    this.points.forEach(([x, y], index) => isFinished(index) && context.fillRect(x - size * 0.8, y - size * 0.8, size * 1.6, size * 1.6));
    this.points.forEach(([x, y], index) => {
      if (!isFinished(index)) for (const slant of [size, -size]) strokeLine(context, [[x - size, y - slant], [x + size, y + slant]]);
    });
    this.image = this.canvas.width > 0 ? context.getImageData(0, 0, this.canvas.width, this.canvas.height) : null;
  },

  /** Rings a case, or none. */
  mark(index) {
    if (!this.image) return;
    const context = Object.assign(this.canvas.getContext("2d"), { strokeStyle: "#1d2433", globalAlpha: 1, lineWidth: 2 });
    context.putImageData(this.image, 0, 0);
    if (index === null) return;
    context.beginPath();
    context.arc(...this.points[index], 7, 0, 2 * Math.PI);
    context.stroke();
  },

  nearest(x, y) {
    const distance = (index) => Math.hypot(this.points[index][0] - x, this.points[index][1] - y);
    return this.points.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0);
  },

  /** The case that comes `offset` places after this one along an axis of the screen. */
  neighbour(index, axis, offset) {
    const order = [...this.points.keys()].sort((left, right) => this.points[left][axis] - this.points[right][axis]);
    return order[order.indexOf(index) + offset] ?? index;
  },
};

/** Bars grow with the cube root, so that one decisive rule does not hide the rest. */
function drawWorth(worth) {
  const rules = worth.filter(({ saving }) => saving).sort((left, right) => right.saving.seconds - left.saving.seconds);
  const lengths = rules.map(({ saving }) => Math.cbrt(saving.seconds));
  const [least, most] = [Math.min(0, ...lengths), Math.max(1e-3, ...lengths)];
  const percent = (length) => `${(100 * length) / (most - least)}%`;
  byId("worth-section").hidden = rules.length === 0;
  rules.forEach(({ rule, saving }, index) => {
    const [bar, length] = [element("div.bar"), lengths[index]];
    Object.assign(bar.style, { marginLeft: percent(Math.min(0, length) - least), width: percent(Math.abs(length)), background: length < 0 ? RED : COLOURS[2] });
    byId("worth").append(element("span", rule), element("div", bar), element("span", `${saving.at_least ? "≥ " : ""}${formatTime(saving.seconds)}`));
  });
}
