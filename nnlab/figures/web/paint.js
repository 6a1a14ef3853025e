// Paints a figure's layers on a canvas. Axes and layers go through one mapping, so they cannot drift apart.

const FONT = '"Source Sans", "Source Sans 3", system-ui, sans-serif';

/** The mapping between a panel's units and the figure's pixels. `view` overrides the limits while zooming. */
function mappingOf(panel, view) {
  const [left, right, bottom, top] = view ?? [panel.x.low, panel.x.high, panel.y.low, panel.y.high];
  const { x, y, width, height } = panel.box;
  const sx = width / (right - left), sy = -height / (top - bottom);
  return {
    box: panel.box, limits: [left, right, bottom, top],
    x: (value) => x + (value - left) * sx,
    y: (value) => y + (value - top) * sy,
    place: (px, py) => [left + (px - x) / sx, top + (py - y) / sy],
  };
}

function newCanvas(width, height) {
  return Object.assign(document.createElement("canvas"), { width: Math.ceil(width), height: Math.ceil(height) });
}

function traceShape(pen, shape, x, y, size) {
  THEME.shapes[shape].forEach(([dx, dy], n) => pen[n ? "lineTo" : "moveTo"](x + dx * size, y - dy * size));
  pen.closePath();
}

function tracePaths(pen, xy, toX, toY) {
  for (let at = 0, down = false; at < xy.length; at += 2) {
    if (Number.isNaN(xy[at])) { down = false; continue; }
    pen[down ? "lineTo" : "moveTo"](toX(xy[at]), toY(xy[at + 1]));
    down = true;
  }
}

const showsPlaces = (panel) => panel.kind === "map" || panel.kind === "lens";
const classShape = (number) => THEME.classShapes[number % THEME.classShapes.length];

class Painter {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d", { alpha: false });
    this.kept = new Map();
    this.spares = new Map();
  }

  /** Whatever is costly to draw is drawn once, and kept while frames go on using it. */
  keep(key, make) {
    const value = this.kept.get(key) ?? this.stale.get(key) ?? make();
    this.kept.set(key, value);
    return value;
  }

  /** A canvas to draw aside on. Each turn in a painting has its own, which keeps its content while `key` stays. */
  spare(key, width, height, draw) {
    let own = this.spares.get(++this.turn);
    if (own?.canvas.width !== width || own.canvas.height !== height) {
      const canvas = newCanvas(width, height);
      this.spares.set(this.turn, (own = { canvas, pen: canvas.getContext("2d") }));
    }
    if (own.key !== (key += ` ${this.mode} ${this.scale}`)) draw(own);
    own.key = key;
    return own.canvas;
  }

  paint(figure, { mode, scale, view }) {
    const width = Math.round(figure.width * scale), height = Math.round(figure.height * scale);
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.stale = this.mode === mode && this.scale === scale ? this.kept : new Map();
    Object.assign(this, { mode, scale, kept: new Map(), colors: THEME.palettes[mode] });
    this.pen.setTransform(scale, 0, 0, scale, 0, 0);
    this.pen.globalAlpha = 1;
    this.pen.fillStyle = this.colors.paper;
    this.pen.fillRect(0, 0, figure.width + 1, figure.height + 1);
    this.turn = 0;
    this.pen.lineJoin = "round";
    for (const panel of figure.panels) {
      const map = mappingOf(panel, panel.kind === "map" ? view : null);
      if (panel.kind !== "bare") this.axes(panel, map);
      this.within(panel, () => panel.layers.forEach((layer) => this.layer(layer, panel, map)));
      if (showsPlaces(panel)) this.stroke("muted", 1, () => this.pen.rect(...Object.values(panel.box)));
    }
  }

  within(panel, draw) {
    const { x, y, width, height } = panel.box, spill = showsPlaces(panel) ? 0 : 6;
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(x - spill, y - spill, width + 2 * spill, height + 2 * spill);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  layer(layer, panel, map) {
    // A costly layer that the last frame had too is likely to stay, and is drawn aside once.
    const items = layer.kind === "Spheres" ? 30 * layer.classes.length : layer.xy?.length, key = `${layer.name} ${map.limits} ${Object.values(panel.box)}`;
    this.pen.globalAlpha = 1;
    if (!(items > 200)) return this[layer.kind](layer, map);
    this.kept.set(key, true);
    if (!this.stale.has(key)) {
      this.turn++;
      return this[layer.kind](layer, map);
    }
    const { x, y, width, height } = panel.box, { pen, scale } = this;
    const [left, top] = [Math.floor((x - 6) * scale), Math.floor((y - 6) * scale)];
    const sheet = this.spare(key, Math.ceil((width + 13) * scale), Math.ceil((height + 13) * scale), (own) => {
      this.pen = own.pen;
      this.pen.reset();
      this.pen.setTransform(scale, 0, 0, scale, -left, -top);
      this[layer.kind](layer, map);
      this.pen = pen;
    });
    pen.imageSmoothingEnabled = false;
    pen.drawImage(sheet, left / scale, top / scale, sheet.width / scale, sheet.height / scale);
  }

  stroke(color, width, trace, dash = "solid") {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: this.colors[color], lineWidth: width });
    pen.setLineDash(THEME.dashes[dash].map((length) => length * width));
    pen.beginPath();
    trace();
    if (width) pen.stroke();
    pen.setLineDash([]);
  }

  write(text, x, y, { color = "muted", align = "center", size = 13, bold = false, halo = false }) {
    const { pen } = this;
    if (!text) return;
    Object.assign(pen, { font: `${bold ? 700 : 400} ${size}px ${FONT}`, textAlign: align, textBaseline: "middle" });
    Object.assign(pen, { fillStyle: this.colors[color], strokeStyle: this.colors.paper, lineWidth: 3 });
    if (halo) pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  axes(panel, map) {
    const { x, y, width, height } = panel.box, { pen } = this, isMap = panel.kind === "map";
    const across = panel.x.ticks.map(([at, text]) => [map.x(at), text]).filter(([at]) => at > x - 1 && at < x + width + 1);
    const up = panel.y.ticks.map(([at, text]) => [map.y(at), text]).filter(([at]) => at > y - 1 && at < y + height + 1);
    pen.globalAlpha = 1;
    this.stroke(isMap ? "muted" : "grid", 1, () => {
      for (const [at] of across) { pen.moveTo(at, y + height + 4); pen.lineTo(at, isMap ? y + height : y); }
      for (const [at] of up) { pen.moveTo(x - 4, at); pen.lineTo(isMap ? x : x + width, at); }
    });
    for (const [at, text] of across) this.write(text, at, y + height + 13, {});
    for (const [at, text] of up) this.write(text, x - 7, at, { align: "right" });
    this.write(panel.x.name, x + width / 2, y + height + (across.length ? 30 : 11), { color: "ink", size: 14 });
    pen.save();
    pen.translate(x - panel.gutter + 9, y + height / 2);
    pen.rotate(-Math.PI / 2);
    this.write(panel.y.name, 0, 0, { color: "ink", size: 14 });
    pen.restore();
  }

  /** Draws an image, bottom row first, that `fill` writes into an array of pixels. */
  image(layer, map, [rows, columns], smooth, fill) {
    const sheet = this.spare(layer.name, columns, rows, (own) => {
      own.image ??= new ImageData(columns, rows);
      fill(new Int32Array(own.image.data.buffer), rows, columns);
      own.pen.putImageData(own.image, 0, 0);
    });
    const [left, right, bottom, top] = layer.window, { pen } = this;
    pen.save();
    pen.imageSmoothingEnabled = smooth && Math.abs((map.x(right) - map.x(left)) * this.scale - columns) > 0.5;
    pen.transform(1, 0, 0, -1, map.x(left), map.y(bottom));
    pen.drawImage(sheet, 0, 0, map.x(right) - map.x(left), map.y(bottom) - map.y(top));
    pen.restore();
  }

  Regions(layer, map) {
    const { codes, veil } = layer, paper = channelsOf(this.colors.paper), ink = channelsOf(this.colors.ink);
    const tints = this.keep("tints", () => Int32Array.from({ length: 256 }, (_, code) =>
      pixelOf(mixed(paper, channelsOf(this.colors[code % TIED] ?? this.colors.muted), THEME.regionOpacity))));
    const dots = Math.round(5 * Math.max(1, codes.shape[1] / (map.x(layer.window[1]) - map.x(layer.window[0]))));
    this.image(layer, map, codes.shape, true, (pixels, rows, columns) => {
      const edges = fillRegions(pixels, codes, columns, tints);
      if (veil) fade(pixels, rows, columns, veil, paper);
      dotTies(pixels, codes, columns, dots, ink);
      drawBoundary(pixels, codes, columns, edges, ink);
    });
  }

  Shade(layer, map) {
    const color = pixelOf(channelsOf(this.colors[layer.color])) & 0xffffff, { opacity, hatched } = layer;
    this.image(layer, map, opacity.shape, hatched, (pixels, rows, columns) => {
      pixels.fill(0);
      for (let at = 0; at < pixels.length; at++) {
        if (!opacity[at]) continue;
        const onStripe = (at % columns + 5 * Math.floor(at / columns)) % 6 === 0;
        pixels[at] = color | ((hatched ? 190 * onStripe : opacity[at]) << 24);
      }
    });
  }

  sprite(shape, color, { size, hollow, role }) {
    const half = Math.ceil((1.5 * size + 2) * this.scale), { scale, colors, mode } = this;
    return this.keep(`${shape} ${color} ${size} ${hollow} ${role}`, () => {
      const canvas = newCanvas(2 * half, 2 * half), pen = canvas.getContext("2d");
      pen.setTransform(scale, 0, 0, scale, half, half);
      traceShape(pen, shape, 0, 0, size);
      pen.lineJoin = "round";
      pen.fillStyle = colors[hollow ? "paper" : color];
      pen.strokeStyle = colors[hollow ? color : mode === "light" || role === "query" ? "ink" : "paper"];
      pen.lineWidth = hollow ? Math.min(1.7, size / 2) : role === "query" ? 1.5 : size / 9;
      if (role !== "ring") pen.fill();
      pen.stroke();
      return canvas;
    });
  }

  /** Copied to whole device pixels, which is several times faster than drawing or resampling each. */
  Markers(layer, map) {
    const { pen, scale } = this, { xy, classes, opacity } = layer, sprites = [], { e, f } = pen.getTransform();
    const reachX = scale * map.box.width / 2, reachY = scale * map.box.height / 2;
    const middleX = scale * map.box.x + reachX, middleY = scale * map.box.y + reachY;
    pen.save();
    pen.setTransform(1, 0, 0, 1, e, f);
    pen.imageSmoothingEnabled = false;
    for (let n = 0; n < classes.length; n++) {
      const number = classes[n], sprite = (sprites[number] ??= this.sprite(layer.shape ?? classShape(number), layer.color ?? number, layer));
      const half = sprite.width / 2, x = Math.round(map.x(xy[2 * n]) * scale), y = Math.round(map.y(xy[2 * n + 1]) * scale);
      if (Math.abs(x - middleX) > reachX + half || Math.abs(y - middleY) > reachY + half) continue;
      if (opacity) pen.globalAlpha = opacity[n];
      pen.drawImage(sprite, x - half, y - half);
    }
    pen.restore();
  }

  Lines(layer, map) {
    const { pen } = this;
    pen.globalAlpha = layer.opacity;
    this.stroke(layer.color, layer.width, () => tracePaths(pen, layer.xy, map.x, map.y), layer.dash);
    Object.assign(pen, { globalAlpha: layer.fill, fillStyle: this.colors[layer.color] });
    if (layer.fill) pen.fill();
  }

  sphere(layer, n, map, width, opacity, fill) {
    const { pen } = this, { centres, radii } = layer, outline = layer.outlines[n % layer.outlines.length];
    const toX = (x) => map.x(centres[2 * n] + x * radii[2 * n]), toY = (y) => map.y(centres[2 * n + 1] + y * radii[2 * n + 1]);
    pen.globalAlpha = opacity;
    this.stroke(layer.classes[n], width, () => tracePaths(pen, outline, toX, toY));
    Object.assign(pen, { globalAlpha: fill, fillStyle: this.colors[layer.classes[n]] });
    if (fill) pen.fill("evenodd");
  }

  Spheres(layer, map) {
    const isAlone = layer.opacity === 1;
    layer.classes.forEach((_, n) => this.sphere(layer, n, map, isAlone ? 2 : 0.9, layer.opacity, 0.12 * isAlone));
  }

  Bars(layer, map) {
    const { pen } = this;
    layer.colors.forEach((color, n) => {
      const [left, right, bottom, top] = layer.boxes.subarray(4 * n, 4 * n + 4);
      Object.assign(pen, { fillStyle: this.colors[color], globalAlpha: layer.opacity[n] ?? layer.opacity });
      pen.fillRect(map.x(left), map.y(top), map.x(right) - map.x(left), map.y(bottom) - map.y(top));
    });
  }

  Labels(layer, map) {
    const [dx, dy] = layer.offset, style = { ...layer, halo: layer.bold };
    layer.texts.forEach((text, n) => this.write(text, map.x(layer.xy[2 * n]) + dx, map.y(layer.xy[2 * n + 1]) + dy, style));
  }
}
