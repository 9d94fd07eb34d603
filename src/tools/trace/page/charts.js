// The two overviews of where the work went.

const icicle = {
  canvas: byId("icicle"),
  image: null,
  rowHeight: 1,

  /** Each node is as wide as its subtree, below its parent. Drawn once for each size of window. */
  paint() {
    const context = freshContext(this.canvas);
    const { clientWidth, clientHeight } = this.canvas;
    const deepest = nodes.reduce((depth, node) => Math.max(depth, node.depth), 0);
    const unit = clientWidth / Math.max(1, whole.weight);
    this.rowHeight = clientHeight / (deepest + 1);
    whole.start = 0;
    for (const node of nodes) {
      let start = node.start;
      for (const child of node.children) [child.start, start] = [start, start + child.weight];
      if (node === whole) continue;
      const failedBranch = node.visit.outcome === "branch" && node.goals === 0;
      const width = node.weight * unit;
      context.fillStyle = RUN_COLOURS[node.only] ?? (failedBranch ? "#b9c6da" : node.look.colour);
      context.fillRect(node.start * unit, node.depth * this.rowHeight, width > 4 ? width - 1 : width, this.rowHeight > 4 ? this.rowHeight - 1 : this.rowHeight);
    }
    context.fillStyle = OUTCOMES.goal.colour;
    for (const node of nodes.filter((node) => node.visit.outcome === "goal")) {
      context.fillRect(Math.min(node.start * unit, clientWidth - 2), node.depth * this.rowHeight - 1, 2, Math.max(4, this.rowHeight));
    }
    this.image = this.canvas.width > 0 ? context.getImageData(0, 0, this.canvas.width, this.canvas.height) : null;
  },

  draw(selected) {
    if (!this.image) return;
    const context = this.canvas.getContext("2d");
    const unit = this.canvas.clientWidth / whole.weight;
    context.putImageData(this.image, 0, 0);
    context.strokeStyle = "#1d2433";
    context.lineWidth = 1.5;
    context.strokeRect(selected.start * unit, selected.depth * this.rowHeight, Math.max(2, selected.weight * unit), Math.max(2, this.rowHeight));
  },

  nodeAt(x, y) {
    const position = (x / this.canvas.clientWidth) * whole.weight;
    let node = whole.children.findLast((root) => root.start <= position);
    while (node && (node.depth + 1) * this.rowHeight < y) {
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
  const depths = Math.max(1, ...trace.runs.map((run) => run.nodes_per_depth.length));
  const tallest = trace.runs.flatMap((run) => run.nodes_per_depth).reduce((most, count) => Math.max(most, count), 1);
  const stride = Math.ceil(depths / clientWidth);
  const step = (clientWidth / depths) * stride;
  const floor = clientHeight - 14;
  trace.runs.forEach((run, side) => {
    const width = step / trace.runs.length;
    for (let depth = 0; depth < run.nodes_per_depth.length; depth += stride) {
      const count = Math.max(...run.nodes_per_depth.slice(depth, depth + stride));
      const height = Math.max(1, (count / tallest) * (floor - 14));
      const isSelected = selected.depth >= depth && selected.depth < depth + stride;
      context.fillStyle = isSelected ? "#1d2433" : isMerged ? RUN_COLOURS[side] : OUTCOMES.branch.colour;
      context.fillRect((depth / stride) * step + side * width, floor - height, width > 3 ? width - 1 : width, height);
    }
  });
  const here = trace.runs.map((run) => format(run.nodes_per_depth[selected.depth] ?? 0)).join(" and ");
  context.fillStyle = "#5d667a";
  context.fillText(`depth ${selected.depth}: ${here}`, 0, 10);
  context.fillText("0", 0, clientHeight - 2);
  context.textAlign = "right";
  context.fillText(`most: ${format(tallest)}`, clientWidth, 10);
  context.fillText(format(depths - 1), clientWidth, clientHeight - 2);
}
