// The two overviews of where the work went.

const icicle = {
  canvas: byId("icicle"),
  /** The node that takes the whole width. */
  top: whole,
  image: null,
  /** The width of one node, and the height of a row. */
  unit: 1,
  rowHeight: 1,

  /** The place of a node's bar, as x, y, width and height. */
  bar(node) {
    const row = node.depth - Math.max(0, this.top.depth);
    return [(node.start - this.top.start) * this.unit, row * this.rowHeight, node.weight * this.unit, this.rowHeight];
  },

  /** Each node is as wide as its subtree, below its parent. Painted once for each zoom and size. */
  paint(top = this.top) {
    const context = freshContext(this.canvas);
    const { clientWidth, clientHeight } = this.canvas;
    this.top = top === whole.children[0] && whole.children.length === 1 ? whole : top;
    this.unit = clientWidth / top.weight;
    this.rowHeight = Math.min(40, clientHeight / (top.deepest - Math.max(0, top.depth) + 1));
    for (let id = Math.max(1, top.id); id < top.end; ) {
      // A subtree that covers the middle of no pixel is passed over whole.
      id = this.paintBar(context, nodes[id]) ? id + 1 : nodes[id].end;
    }
    context.fillStyle = OUTCOMES.goal.colour;
    for (const goal of goals.filter((goal) => holds(top, goal))) {
      const [x, y, , height] = this.bar(goal);
      context.fillRect(Math.min(x, clientWidth - 2), y - 1, 2, Math.max(4, height));
    }
    this.image = this.canvas.width > 0 ? context.getImageData(0, 0, this.canvas.width, this.canvas.height) : null;
    byId("icicle-range").textContent = `${plural(top.weight, "node")}${this.top === whole ? "" : ` from depth ${format(top.depth)}`}`;
  },

  /** Says whether the bar is wide enough to be seen. */
  paintBar(context, node) {
    const [start, y, span, height] = this.bar(node);
    const x = Math.round(start);
    const width = Math.round(start + span) - x;
    if (width === 0) return false;
    const look = looksOf(node).find((look) => look !== OUTCOMES.branch) ?? (node.solved ? OUTCOMES.branch : foldLook(node));
    context.fillStyle = RUN_COLOURS[node.only] ?? look.colour;
    context.fillRect(x, y, width > 4 ? width - 1 : width, height > 4 ? height - 1 : Math.max(1, height));
    if (height >= 12 && width > 40) {
      const text = `${node.label} · ${compact.format(node.size)}`.replace(/^ · /, "");
      context.fillStyle = look.shape === "triangle" && node.only === null ? "#1d2433" : "#fff";
      if (context.measureText(text).width < width - 8) context.fillText(text, x + 4, y + height / 2 + 3.5);
    }
    return true;
  },

  /** Zooms out as far as it takes to show the selected node. */
  draw(selected) {
    let { top } = this;
    while (!holds(top, selected)) top = top.parent;
    if (top !== this.top) this.paint(top);
    if (!this.image) return;
    const context = this.canvas.getContext("2d");
    const [x, y, width, height] = this.bar(selected);
    context.putImageData(this.image, 0, 0);
    context.strokeStyle = "#1d2433";
    context.lineWidth = 1.5;
    context.strokeRect(x, y, Math.max(2, width), Math.max(2, height));
  },

  nodeAt(x, y) {
    const position = this.top.start + (x / this.canvas.clientWidth) * this.top.weight;
    let node = this.top;
    while (node === whole || this.bar(node)[1] + this.rowHeight < y) {
      const child = node.children.findLast((child) => child.start <= position);
      if (!child) break;
      node = child;
    }
    return node;
  },
};

/** Counts every node of the search, folded ones too. */
function drawDepths(selected) {
  const canvas = byId("depths");
  const context = freshContext(canvas);
  const { clientWidth, clientHeight } = canvas;
  const depths = Math.max(1, ...runs.map((run) => run.nodes_per_depth.length));
  const tallest = runs.flatMap((run) => run.nodes_per_depth).reduce((most, count) => Math.max(most, count), 1);
  const stride = Math.ceil(depths / clientWidth);
  const step = (clientWidth / depths) * stride;
  const floor = clientHeight - 14;
  runs.forEach((run, side) => {
    const width = step / runs.length;
    for (let depth = 0; depth < run.nodes_per_depth.length; depth += stride) {
      const count = Math.max(...run.nodes_per_depth.slice(depth, depth + stride));
      const height = Math.max(1, (count / tallest) * (floor - 14));
      const isSelected = selected.depth >= depth && selected.depth < depth + stride;
      context.fillStyle = isSelected ? "#1d2433" : merged ? RUN_COLOURS[side] : OUTCOMES.branch.colour;
      context.fillRect((depth / stride) * step + side * width, floor - height, width > 3 ? width - 1 : width, height);
    }
  });
  const here = runs.map((run) => format(run.nodes_per_depth[selected.depth] ?? 0)).join(" and ");
  context.fillStyle = "#5d667a";
  context.fillText(`${here} at depth ${format(selected.depth)}`, 0, 10);
  context.fillText("0", 0, clientHeight - 2);
  context.textAlign = "right";
  context.fillText(format(depths - 1), clientWidth, clientHeight - 2);
}
