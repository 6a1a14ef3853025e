// Shows one of the frames that Python has drawn, with its legend, notes, tips and slider. It computes no rule.

const ARRAY_TYPES = { u1: Uint8Array, i4: Int32Array, f8: Float64Array };

/** The reverse of `Packet.pack`. */
async function unpack(bytes) {
  const source = new ReadableStream({ start(stream) { stream.enqueue(bytes); stream.close(); } });
  const buffer = await new Response(source.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true), start = 8 + Math.ceil(length / 8) * 8;
  const packet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, length)));
  const revive = (value) => {
    if (Array.isArray(value)) return value.map(revive);
    if (!value?.array) return value;
    const count = value.shape.reduce((product, side) => product * side, 1);
    return Object.assign(new ARRAY_TYPES[value.type](buffer, start + packet.places[value.array], count), { shape: value.shape });
  };
  for (const [name, layer] of Object.entries(packet.layers)) {
    for (const key in layer) layer[key] = revive(layer[key]);
    layer.name = name;
  }
  for (const frame of Object.values(packet.frames)) {
    for (const panel of frame.panels) panel.layers = panel.layers.map((name) => packet.layers[name]);
  }
  return packet;
}

/** Text only ever enters the page as `textContent`, so a user's label stays text. */
function element(tag, parent, className = "", attributes = {}) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "text") made.textContent = value;
    else made.setAttribute(name, value);
  }
  parent?.append(made);
  return made;
}

function sampleOf(sample, color, colors) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg"), isLine = sample in THEME.dashes;
  const polygon = (shape, size, fill) => `<polygon points="${THEME.shapes[shape].map(([x, y]) => [x * size, -y * size]).join(" ")}"
    ${fill ? `fill="${colors[color]}"` : `fill="none" stroke="${colors[color]}" stroke-width="1.5"`}/>`;
  const lines = (path, width, dashes = []) => `<path d="${path}" stroke="${colors[color]}" stroke-width="${width}" stroke-dasharray="${dashes}"/>`;
  svg.setAttribute("viewBox", isLine ? "-14 -8 28 16" : "-8 -8 16 16");
  svg.setAttribute("width", sample === "none" ? 0 : isLine ? 28 : 16);
  svg.setAttribute("height", 16);
  svg.innerHTML = isLine ? lines("M-14 0H14", 2, THEME.dashes[sample].map((length) => 2 * length)) : {
    class: () => polygon(classShape(color), 5, true),
    hollow: () => polygon("circle", 4),
    ringed: () => polygon("circle", 2.2) + polygon("triangle", 5.6),
    square: () => polygon("square", 6),
    dots: () => lines("M-6 -5H7M-6 0H7M-6 5H7", 2, [2, 3]),
    hatch: () => lines("M-7 2L2 -7M-6 6L6 -6M-2 7L7 -2", 1.2),
    none: () => "",
  }[sample]();
  return svg;
}

class Viewer {
  constructor(parent) {
    this.root = element("div", parent, "nn-stage");
    this.bar = element("div", this.root, "nn-bar");
    this.legend = element("div", this.bar, "nn-legend");
    this.holder = element("div", this.root, "nn-holder");
    this.picture = element("div", this.holder, "nn-picture");
    this.canvas = element("canvas", this.picture, "", { role: "img" });
    this.notes = element("div", this.picture);
    this.tip = element("div", this.picture, "nn-tip");
    this.status = element("div", this.picture, "nn-status", { role: "status" });
    this.buildSlider(element("div", this.root, "nn-slider"));
    Object.assign(this, { painter: new Painter(this.canvas), frames: {}, stop: 0, mode: "light", zoom: 1, built: {} });
    this.canvas.addEventListener("pointermove", (event) => this.hover(event.buttons ? null : this.pointOf(event)));
    for (const kind of ["pointerleave", "pointerdown"]) this.canvas.addEventListener(kind, () => this.hover(null));
  }

  buildSlider(row) {
    this.sliderRow = row;
    this.playButton = element("button", row, "nn-play", { "aria-label": "Play", title: "Play" });
    this.symbol = element("span", row, "nn-symbol", { "aria-hidden": true });
    this.range = element("input", row, "", { type: "range" });
    this.typed = element("input", row, "", { type: "number" });
    this.range.addEventListener("input", () => { this.pause(); this.slideTo(this.stopOf(+this.range.value)); });
    // Among uneven stops, the browser's own small step would snap back to where it was.
    this.range.addEventListener("keydown", (event) => {
      const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (this.range.step !== "any" || !direction) return;
      event.preventDefault();
      if (this.stop + direction in this.slider.stops) this.slideTo(this.stop + direction);
    });
    // A drag that ends where it began fires no "change".
    for (const kind of ["change", "pointerup"]) this.range.addEventListener(kind, () => this.isSliding && !this.player && this.release());
    this.typed.addEventListener("change", () => this.typed.value && this.typed.reportValidity() && this.onType(+this.typed.value));
    this.playButton.addEventListener("click", () => (this.player ? this.stopPlaying() : this.play()));
  }

  // Hooks for the live stage. An offline page has all its frames, and needs none of them.
  onSlide() {}
  onRelease() {}
  onType(value) { this.slideTo(this.stopOf(value)); }
  onLegend() {}
  onPaint() {}

  stopOf(value) {
    const gaps = this.slider.stops.map((stop) => Math.abs(stop - value));
    return gaps.indexOf(Math.min(...gaps));
  }

  /** `stop` is −1 for a typed value that is none of the stops. The hand, while it holds the slider, wins. */
  setSlider(slider, stop, value) {
    this.slider = slider;
    this.rebuild("slider", slider, () => {
      this.pause();
      this.isHeld = this.isSliding = false;
      this.sliderRow.style.visibility = slider ? "" : "hidden";
      if (!slider) return;
      const { stops, name, most } = slider;
      const gaps = new Set(stops.slice(1).map((stop, n) => +(stop - stops[n]).toFixed(6)));
      const step = gaps.size === 1 ? [...gaps][0] : "any";
      Object.assign(this.range, { min: stops[0], max: stops.at(-1), step, ariaLabel: name });
      Object.assign(this.typed, { min: stops[0], max: most, step: stops.every(Number.isInteger) ? 1 : "any", ariaLabel: "Type a value" });
      this.symbol.textContent = name;
    });
    if (this.isHeld) return;
    this.stop = stop;
    this.range.value = value;
    if (document.activeElement !== this.typed) this.typed.value = value;
  }

  slideTo(stop) {
    Object.assign(this, { stop, isHeld: true, isSliding: true });
    this.range.value = this.typed.value = this.slider.stops[stop];
    this.redraw();
    this.onSlide();
  }

  release(wasPlaying = false) {
    this.isSliding = false;
    this.onRelease(this.slider.stops[this.stop], wasPlaying);
  }

  /** Back and forth, about four seconds a way. It waits for a frame that has not come yet. */
  play() {
    const count = this.slider.stops.length;
    let direction = this.stop >= count - 1 ? -1 : 1;
    this.playButton.ariaLabel = "Pause";
    this.slideTo(Math.max(this.stop, 0));
    this.player = setInterval(() => {
      if (this.stop + direction < 0 || this.stop + direction >= count) direction = -direction;
      if (this.frames[this.stop] && count > 1) this.slideTo(this.stop + direction);
    }, Math.min(3400 / count, 450));
  }

  stopPlaying() {
    if (!this.player) return;
    this.pause();
    this.release(true);
  }

  pause() {
    clearInterval(this.player);
    this.player = null;
    this.playButton.ariaLabel = "Play";
  }

  redraw() {
    this.pending ??= requestAnimationFrame(() => { this.pending = null; this.render(); });
  }

  /** The frame at the slider or, until that arrives, the nearest one. Its heading always says what it shows. */
  nearestFrame() {
    if (this.frames[this.stop]) return this.frames[this.stop];
    const stops = Object.keys(this.frames).sort((a, b) => Math.abs(a - this.stop) - Math.abs(b - this.stop));
    return this.frames[stops[0]] ?? this.figure;
  }

  render() {
    const figure = (this.figure = this.nearestFrame());
    if (!figure || !this.width) return;
    const colors = THEME.palettes[this.mode];
    this.fit = Math.min(this.width / figure.width, this.zoom);
    this.painter.paint(figure, { mode: this.mode, scale: this.fit * devicePixelRatio, view: this.view });
    this.highlight();
    this.rebuild("size", [figure.width, figure.height, this.fit, this.mode], () => {
      Object.assign(this.picture.style, { width: `${figure.width}px`, height: `${figure.height}px`, transform: `scale(${this.fit})` });
      this.holder.style.height = `${figure.height * this.fit}px`;
      for (const name of ["paper", "ink", "muted", "grid"]) this.root.style.setProperty(`--nn-${name}`, colors[name]);
      this.root.style.setProperty("--nn-accent", colors[0]);
    });
    const layout = figure.notes.map(({ box, lines }) => [box, lines.map(({ style, mark }) => [style, mark])]);
    this.rebuild("notes", [layout, this.mode], () => this.notes.replaceChildren(...figure.notes.map((note) => this.note(note, colors))));
    figure.notes.forEach(({ lines }, n) => lines.forEach(({ text }, line) => {
      const shown = this.notes.children[n].children[line].lastChild;
      if (shown.data !== text) shown.data = text;
    }));
    this.rebuild("legend", [figure.legend, figure.tools, this.mode], () => {
      this.legend.replaceChildren(...figure.legend.map(({ text, color, sample }) => {
        const key = element(sample === "class" && figure.tools === "edit" ? "button" : "span", null, `nn-key nn-${sample}`);
        key.append(sampleOf(sample, color, colors), text);
        return key;
      }));
      this.onLegend();
    });
    const status = this.message || (figure.progress < 1 ? `Coarse picture; refining ${Math.floor(100 * figure.progress)}%` : "");
    this.rebuild("status", [status, figure.caption], () => { this.status.textContent = status; this.canvas.ariaLabel = figure.caption; });
    this.onPaint(figure);
  }

  rebuild(part, state, build) {
    const key = JSON.stringify(state);
    if (this.built[part] !== key) build();
    this.built[part] = key;
  }

  note({ box, lines }, colors) {
    const note = element("div", null, lines[0]?.style === "hint" ? "nn-note nn-over" : "nn-note");
    note.style.cssText = `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height + 3}px;line-height:${THEME.lineHeight}`;
    for (const { text, style, mark } of lines) {
      const line = element("div", note, `nn-${style}${mark === null ? "" : " nn-marked"}`);
      line.style.fontSize = `${THEME.textSizes[style]}px`;
      line.append(...(mark === null ? [] : [sampleOf("class", mark, colors)]), text);
    }
    return note;
  }

  /** The pointer in the figure's pixels. */
  pointOf(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(event.clientX - left) / this.fit, (event.clientY - top) / this.fit];
  }

  mapping(panel) { return mappingOf(panel, panel.kind === "map" ? this.view : null); }

  panelAt([x, y]) {
    return this.figure?.panels.find(({ box }) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height);
  }

  /** The markers within reach of the point, nearest first. */
  markersAt(panel, [x, y], reach, wanted) {
    const map = this.mapping(panel), found = [];
    for (const layer of panel.layers.filter((layer) => layer.kind === "Markers" && wanted(layer))) {
      for (let n = 0; n < layer.classes.length; n++) {
        const distance = Math.hypot(map.x(layer.xy[2 * n]) - x, map.y(layer.xy[2 * n + 1]) - y);
        if (distance <= reach) found.push({ layer, n, distance, row: layer.rows?.[n], place: [layer.xy[2 * n], layer.xy[2 * n + 1]] });
      }
    }
    return found.sort((a, b) => a.distance - b.distance);
  }

  describe(panel, { layer, n, row, place }) {
    if (layer.tips) return layer.tips[n];
    const name = (number) => this.figure.legend[number].text;
    const value = (axis, at) => axis.categories?.[Math.round(at)] ?? +at.toPrecision(5 + Math.max(0, Math.log10(Math.abs(at) / (axis.high - axis.low))) | 0);
    const lines = [`${name(layer.classes[n])}  (row ${row}${layer.role === "test" ? ", held out" : ""})`];
    if (layer.predicted) lines.push(`predicted: ${name(layer.predicted[n])}`);
    [panel.x, panel.y].forEach((axis, at) => panel.names[at] && lines.push(`${panel.names[at]}: ${value(axis, place[at])}`));
    return lines.join("\n");
  }

  /** The sphere of the point under the pointer or, failing that, the smallest sphere around it. */
  sphereAt(panel, point, row) {
    const layer = panel.layers.find((layer) => layer.kind === "Spheres" && layer.opacity < 1);
    if (!layer) return null;
    let n = layer.rows.indexOf(row);
    const [x, y] = this.mapping(panel).place(...point), { centres, radii, outlines } = layer;
    if (n < 0 && row === undefined && outlines.length === 1) {
      const unit = new Path2D(), { pen } = this.painter, { scale } = this.painter;
      tracePaths(unit, outlines[0], (value) => 100 * value, (value) => 100 * value);
      layer.rows.forEach((_, own) => {
        const [dx, dy] = [(x - centres[2 * own]) / radii[2 * own], (y - centres[2 * own + 1]) / radii[2 * own + 1]];
        const isSmaller = n < 0 || radii[2 * own] < radii[2 * n];
        if (isSmaller && Math.abs(dx) < 1 && Math.abs(dy) < 1 && pen.isPointInPath(unit, 100 * dx * scale, 100 * dy * scale)) n = own;
      });
    }
    return n < 0 ? null : { layer, n };
  }

  hover(point) {
    const panel = point && this.panelAt(point), before = this.hovered;
    let text = "";
    this.hovered = null;
    if (panel) {
      const [x, y] = this.mapping(panel).place(...point), within = (a, b, at) => (at - a) * (at - b) <= 0;
      const [marker] = this.markersAt(panel, point, 8, (layer) => layer.rows || layer.tips);
      const sphere = this.sphereAt(panel, point, marker?.row);
      if (marker) text = this.describe(panel, marker);
      if (sphere) this.hovered = { sphere, panel };
      if (sphere && marker) text += "\nThe ringed point sets its radius.";
      for (const layer of panel.layers.filter((layer) => layer.kind === "Bars" && layer.tips)) {
        const { boxes, tips, spots } = layer;
        const n = tips.findIndex((_, n) => within(boxes[4 * n], boxes[4 * n + 1], x) && within(boxes[4 * n + 2], boxes[4 * n + 3], y));
        if (n >= 0) text = tips[n];
        if (n >= 0 && spots) this.hovered = { spot: [spots[2 * n], spots[2 * n + 1]] };
      }
    }
    this.tip.textContent = text;
    if (text) {
      const isRight = point[0] > this.figure.width - 220, isLow = point[1] > this.figure.height - 110;
      this.tip.style.cssText = `left:${point[0]}px;top:${point[1]}px;translate:${isRight ? "calc(-100% - 14px)" : "14px"} ${isLow ? "calc(-100% - 14px)" : "14px"}`;
    }
    if (before || this.hovered) this.redraw();
  }

  highlight() {
    const { painter, hovered } = this;
    for (const panel of hovered ? this.figure.panels.filter(showsPlaces) : []) {
      const map = this.mapping(panel);
      painter.within(panel, () => {
        let { spot } = hovered;
        if (hovered.sphere) {
          const { layer, n } = hovered.sphere, [x, y] = layer.places.subarray(2 * n, 2 * n + 2);
          spot = layer.rivals.subarray(2 * n, 2 * n + 2);
          painter.sphere(layer, n, map, 2.5, 1, 0.2);
          painter.Lines({ xy: [x, y, ...spot], color: "ink", width: 2, dash: "solid", opacity: 1, fill: 0 }, map);
        }
        painter.pen.globalAlpha = 1;
        painter.stroke("ink", 2.5, () => painter.pen.arc(map.x(spot[0]), map.y(spot[1]), 10, 0, 7));
      });
    }
  }
}
