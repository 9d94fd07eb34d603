// The tree's canvas: layout, drawing, and the view onto it.

const SLOT = 26;
const ROW_HEIGHTS = [17, 60];
const MOST_SCALE = 2;
const RADIUS = 6;

const tree = {
  canvas: byId("tree"),
  shown: [],
  width: 0,
  depth: 0,
  /** The height of a row when the tree was last fitted. */
  fittedRow: 40,
  view: { x: 0, y: 0, scale: 1 },

  isFolded: (node) => (node.children.length > 0 ? !node.open : node.size > 1),

  /** A folded subtree's triangle grows with the logarithm of its nodes, and with its share of all. */
  foldSize: (node) => 12 + 3 * Math.log2(node.weight) + 70 * Math.sqrt(node.weight / whole.weight),

  /** Leaves take slots from left to right, and each parent sits over its children. */
  layOut() {
    this.shown = [];
    this.width = this.depth = 0;
    const stack = whole.children.toReversed();
    while (stack.length > 0) {
      const node = stack.pop();
      this.shown.push(node);
      const size = this.isFolded(node) ? this.foldSize(node) : 0;
      this.depth = Math.max(this.depth, node.depth);
      if (node.open && node.children.length > 0) {
        for (let place = node.children.length - 1; place >= 0; place--) stack.push(node.children[place]);
      } else {
        const slot = Math.max(SLOT, size + 6);
        node.x = this.width + slot / 2;
        this.width += slot;
      }
    }
    for (const node of this.shown.toReversed()) {
      if (node.open && node.children.length > 0) node.x = (node.children[0].x + node.children.at(-1).x) / 2;
    }
  },

  /** A wide tree is squeezed sideways only, so rows grow with the scale just once the nodes need the room. */
  rowHeight() {
    return Math.max(this.fittedRow, ROW_HEIGHTS[0] * this.view.scale);
  },

  toScreen(node) {
    return [this.view.x + node.x * this.view.scale, this.view.y + node.depth * this.rowHeight()];
  },

  fittingScale() {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min(1.2, (clientWidth - 40) / this.width, (clientHeight - 50) / (this.depth + 1) / ROW_HEIGHTS[0]);
  },

  fit(smallestScale = 0) {
    const scale = Math.max(smallestScale, this.fittingScale());
    this.fittedRow = Math.min((this.canvas.clientHeight - 50) / (this.depth + 1), ROW_HEIGHTS[1]);
    this.view = { x: (this.canvas.clientWidth - this.width * scale) / 2, y: 24, scale };
  },

  /** Keeps the point at `x` and `y` still. Far out, it zooms twice as fast. */
  zoom(factor, x, y) {
    const { view } = this;
    const depth = (y - view.y) / this.rowHeight();
    const least = Math.min(view.scale, this.fittingScale() / 2);
    const scale = clamp(view.scale * factor ** (view.scale < 0.1 ? 2 : 1), least, MOST_SCALE);
    [view.x, view.scale] = [x + ((view.x - x) * scale) / view.scale, scale];
    view.y = y - depth * this.rowHeight();
  },

  bringIntoView(node) {
    const [x, y] = this.toScreen(node);
    const { clientWidth, clientHeight } = this.canvas;
    if (x < 15 || x > clientWidth - 15) this.view.x += clientWidth / 2 - x;
    if (y < 15 || y > clientHeight - 35) this.view.y += clientHeight / 2 - y;
  },

  nodeAt(x, y) {
    let nearest = null;
    let least = 16;
    for (const node of this.shown) {
      const [nodeX, nodeY] = this.toScreen(node);
      const size = this.isFolded(node) ? this.foldSize(node) * this.view.scale : 0;
      const inFold = y > nodeY && y < nodeY + size && Math.abs(x - nodeX) < (y - nodeY) / 2;
      const distance = inFold ? 0 : Math.hypot(x - nodeX, y - nodeY);
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  },

  /** Nodes numbered above `reached` lie in the search's future, and are drawn faint. */
  draw(selected, reached) {
    const context = freshContext(this.canvas);
    const { clientWidth, clientHeight } = this.canvas;
    const { scale } = this.view;
    const onPath = new Set(pathTo(selected));
    const marks = [];
    // Far out, many nodes share a pixel, and one of them is enough.
    const taken = new Set();
    for (const node of this.shown) {
      const [x, y] = this.toScreen(node);
      const [parentX, parentY] = node.parent === whole ? [x, y] : this.toScreen(node.parent);
      if (Math.max(x, parentX) < -80 || Math.min(x, parentX) > clientWidth + 80 || y < -160 || parentY > clientHeight) continue;
      const pixel = Math.round(y / 2) * 8192 + Math.round(Math.min(Math.max(x, -80), clientWidth + 80) / 2);
      if (taken.has(pixel) && !onPath.has(node) && !node.isGoal) continue;
      taken.add(pixel);
      context.globalAlpha = node.id > reached ? 0.2 : 1;
      context.strokeStyle = RUN_COLOURS[node.only] ?? (onPath.has(node) ? "#1d2433" : "#b4bccb");
      context.lineWidth = onPath.has(node) || node.only !== null ? 2 : 1;
      context.beginPath();
      context.moveTo(parentX, parentY);
      context.lineTo(x, y);
      context.stroke();
      marks.push([node, x, y]);
    }
    // For each depth, how far to the right it is taken by nodes and labels.
    const takenTo = [];
    for (const [node, x, y] of marks) {
      this.drawNode(context, node, x, y, reached, x - (takenTo[node.depth] ?? -Infinity));
      const size = this.isFolded(node) ? this.foldSize(node) * scale : 0;
      takenTo[node.depth] = x + RADIUS * scale * looksOf(node).length;
      for (let row = 1; row < 10 && size > 0 && row * this.rowHeight() < size + 24; row++) takenTo[node.depth + row] = x + size / 2;
    }

    const [x, y] = this.toScreen(selected);
    context.globalAlpha = 1;
    context.strokeStyle = "#1d2433";
    context.lineWidth = 2;
    context.beginPath();
    context.arc(x, y, Math.max(6, RADIUS * scale * looksOf(selected).length + 5), 0, 2 * Math.PI);
    context.stroke();
  },

  drawNode(context, node, x, y, reached, room) {
    const { scale } = this.view;
    const showsText = scale > 0.6;
    context.globalAlpha = node.id > reached ? 0.2 : 1;
    if (this.isFolded(node)) {
      const size = this.foldSize(node) * scale;
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(x + size / 2, y + size);
      context.lineTo(x - size / 2, y + size);
      paint(context, { ...foldLook(node), isHollow: isUnrecorded(node) && size > 6 });
      if (showsText) {
        context.fillStyle = "#5d667a";
        context.textAlign = "center";
        context.fillText(compact.format(node.size), x, y + size + 11);
      }
    }
    const radius = Math.max(node.isGoal ? 3.5 : 1.5, RADIUS * scale);
    if (node.only !== null) drawShape(context, { shape: "circle", colour: `${RUN_COLOURS[node.only]}55` }, x, y, radius * 1.8);
    // Where two searches made different things of the node, A's is on the left and B's on the right.
    const looks = looksOf(node);
    const spread = (looks.length - 1) * radius;
    looks.forEach((look, side) => drawShape(context, look, x + (2 * side - 1) * spread, y, radius));
    if (showsText && node.label.length <= 24 && context.measureText(node.label).width + spread + radius < room) {
      context.fillStyle = "#5d667a";
      context.textAlign = "right";
      context.fillText(node.label, x - spread - radius - 2, y - 1);
    }
  },
};

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });
