// Turns mouse, touch and keys on the canvas into events for Python. A `live` event previews; the last one counts.

const TOOLS = { query: "Query", add: "Add", brush: "Brush", relabel: "Relabel", erase: "Erase" };
const ICONS = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  out: "M5 12h14",
  in: "M5 12h14M12 5v14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  clear: "M6 6l12 12M18 6 6 18",
};
const BRUSH = 18;
const HOLD = 350; // A finger that moves sooner than this many milliseconds is scrolling the page.

class Gestures {
  constructor(viewer, send) {
    Object.assign(this, { viewer, send, tool: "query", label: 0, pointers: new Map(), buttons: {} });
    this.buildTools();
    const { canvas } = viewer;
    canvas.addEventListener("pointerdown", (event) => this.down(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.up(event));
    canvas.addEventListener("pointercancel", () => this.cancel());
    for (const kind of ["touchstart", "touchmove", "contextmenu"]) {
      canvas.addEventListener(kind, (event) => this.drag && !this.drag.mayScroll && event.preventDefault(), { passive: false });
    }
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.key(event));
    viewer.onLegend = () => this.buildClassButtons();
    this.hand = element("div", viewer.picture, "nn-hand", { hidden: "" });
  }

  get isActive() { return Boolean(this.drag || this.zoomTimer); }
  get edits() { return this.viewer.figure?.tools === "edit"; }
  get firstMap() { return this.viewer.figure.panels.find((panel) => panel.kind === "map"); }

  buildTools() {
    this.tools = element("div", null, "nn-tools", { role: "toolbar", "aria-label": "Tools", hidden: "" });
    this.viewer.bar.prepend(this.tools);
    for (const [tool, text] of Object.entries(TOOLS)) {
      this.buttons[tool] = element("button", this.tools, "", { text });
      this.buttons[tool].onclick = () => this.choose(tool);
    }
    this.buttons.reset = element("button", this.tools, "nn-apart", { text: "Reset", title: "Take back all changes made by hand" });
    this.buttons.reset.onclick = () => this.send({ type: "reset" });
    const actions = {
      undo: ["Undo", () => this.send({ type: "undo" })],
      redo: ["Redo", () => this.send({ type: "redo" })],
      out: ["Zoom out", () => this.zoomBy(1.5)],
      in: ["Zoom in", () => this.zoomBy(1 / 1.5)],
      fit: ["Fit the data", () => this.send({ type: "fit" })],
      clear: ["Remove the query", () => this.send({ type: "clear" })],
    };
    for (const [name, [title, act]] of Object.entries(actions)) {
      const button = element("button", this.tools, `nn-icon ${name === "out" ? "nn-apart" : ""}`, { title, "aria-label": title });
      button.innerHTML = `<svg width="17" height="17" viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="2.2"
        stroke-linecap="round" stroke-linejoin="round"><path d="${ICONS[name]}"/></svg>`;
      button.onclick = act;
      this.buttons[name] = button;
    }
  }

  /** Python is told too, so that its hints match. */
  choose(tool) {
    if (tool !== this.tool) this.send({ type: "tool", tool });
    this.tool = tool;
    this.refresh();
  }

  buildClassButtons() {
    this.classButtons = [...this.viewer.legend.querySelectorAll("button")];
    this.classButtons.forEach((button, number) => (button.onclick = () => {
      this.label = number;
      this.choose(["query", "erase"].includes(this.tool) ? "add" : this.tool);
    }));
    this.newClass = element("button", null, "nn-key", { text: "+ class", "aria-label": "Add a class" });
    this.newClass.onclick = () => { this.label = this.classButtons.length; this.send({ type: "class" }); };
    this.classButtons.at(-1)?.after(this.newClass);
    this.label = Math.min(this.label, Math.max(this.classButtons.length - 1, 0));
    this.refresh();
  }

  refresh() {
    const paints = ["add", "brush", "relabel"].includes(this.tool), isLive = Boolean(this.viewer.figure?.tools);
    this.tools.hidden = !this.edits;
    this.viewer.canvas.tabIndex = isLive ? 0 : -1;
    this.viewer.canvas.style.cursor = isLive ? "crosshair" : "";
    for (const tool in TOOLS) this.buttons[tool].ariaPressed = tool === this.tool;
    this.classButtons?.forEach((button, number) => (button.ariaPressed = paints && number === this.label));
    if (this.newClass) this.newClass.style.display = paints ? "" : "none";
  }

  mapAt(point) {
    const panel = this.viewer.panelAt(point);
    return panel?.kind === "map" ? panel : null;
  }

  down(event) {
    const { viewer } = this, point = viewer.pointOf(event), panel = this.mapAt(point);
    if (!panel || event.button) return;
    viewer.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, point);
    if (this.pointers.size > 1) {
      this.hand.hidden = true;
      this.drag = { kind: "pan", panel, start: point, hasMoved: true };
      return;
    }
    const reach = event.pointerType === "touch" ? 16 : 8;
    const [query] = viewer.markersAt(panel, point, reach + 4, (layer) => layer.role === "query");
    const [grabbed] = viewer.markersAt(panel, point, reach, (layer) => layer.rows);
    let kind = this.edits ? this.tool : "query";
    if (kind === "query" && this.edits && !query) kind = grabbed ? "move" : "pan";
    // Only the brush and the ★ follow a finger at once. For anything else it must first rest.
    const mayScroll = event.pointerType === "touch" && kind !== "brush" && !(kind === "query" && query);
    const drag = { kind, panel, start: point, grabbed: query ? null : grabbed, reach, places: [], rows: new Set(), mayScroll };
    this.drag = drag;
    if (mayScroll) setTimeout(() => this.drag === drag && this.takeHold(), HOLD);
    else this.begin();
  }

  takeHold() {
    this.drag.mayScroll = false;
    this.showHand(this.drag.start, 24);
    this.begin();
  }

  begin() {
    if (this.edits && ["brush", "relabel", "erase"].includes(this.drag.kind)) this.stroke(this.drag.start);
  }

  /** The browser has taken the pointer, as for scrolling. Whatever was previewed is dropped. */
  cancel() {
    if (this.drag?.event || this.viewer.view) this.send({ type: "nothing" });
    this.drag = null;
    this.pointers.clear();
    this.hand.hidden = true;
  }

  move(event) {
    const { drag, viewer } = this, before = this.pointers.get(event.pointerId);
    if (!drag || !before) return;
    const point = viewer.pointOf(event);
    drag.hasMoved ||= Math.hypot(point[0] - drag.start[0], point[1] - drag.start[1]) > (drag.mayScroll ? 9 : 4);
    if (!drag.hasMoved) return;
    if (drag.mayScroll) return this.cancel();
    if (drag.panel.event) return;
    this.pointers.set(event.pointerId, point);
    if (drag.kind !== "pan") return this.stroke(point, before);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (from) => Math.hypot(from[0] - other[0], from[1] - other[1]);
    const middle = (from) => (other ? from.map((value, n) => (value + other[n]) / 2) : from);
    this.look(drag.panel, middle(before), middle(point), other ? apart(before) / apart(point) : 1);
  }

  /** What the tool does at this point of its path. */
  stroke(point, before = point) {
    const { drag, viewer, label } = this, map = viewer.mapping(drag.panel), { box } = drag.panel;
    drag.at = [Math.min(Math.max(point[0], box.x), box.x + box.width), Math.min(Math.max(point[1], box.y), box.y + box.height)];
    const [x, y] = map.place(...drag.at);
    this.showHand(drag.at, drag.kind === "brush" ? BRUSH : 12);
    if (drag.kind === "brush") {
      if (drag.last && Math.hypot(point[0] - drag.last[0], point[1] - drag.last[1]) < 9) return;
      const angle = 2 * Math.PI * Math.random(), radius = BRUSH * Math.sqrt(Math.random());
      drag.last = point;
      drag.places.push(map.place(drag.at[0] + radius * Math.cos(angle), drag.at[1] + radius * Math.sin(angle)));
    } else if (drag.kind === "relabel" || drag.kind === "erase") {
      const steps = Math.ceil(Math.hypot(point[0] - before[0], point[1] - before[1]) / drag.reach) || 1;
      for (let step = 1; step <= steps; step++) {
        const found = viewer.markersAt(drag.panel, before.map((from, n) => from + (point[n] - from) * step / steps), drag.reach + 2, (layer) => layer.rows);
        found.slice(0, drag.hasMoved ? undefined : 1).forEach(({ row }) => drag.rows.add(row));
      }
      if (!drag.rows.size) return;
    }
    drag.event = {
      query: { type: "query", x, y },
      move: { type: "move", row: drag.grabbed?.row, x, y },
      add: { type: "add", places: [[x, y]], label },
      brush: { type: "add", places: [...drag.places], label },
      relabel: { type: "relabel", rows: [...drag.rows], label },
      erase: { type: "delete", rows: [...drag.rows] },
    }[drag.kind];
    this.send(drag.event, true);
  }

  up(event) {
    const { drag, viewer } = this;
    if (!this.pointers.delete(event.pointerId) || this.pointers.size || !drag) return;
    const [x, y] = viewer.mapping(drag.panel).place(...drag.start);
    if (drag.mayScroll) this.begin(); // It was a tap.
    this.drag = null;
    this.hand.hidden = true;
    if (drag.panel.event) this.send(drag.panel.event);
    else if (drag.kind === "pan" && drag.hasMoved) this.settleView();
    else if (drag.event) this.send(drag.event);
    else if (drag.kind === "add") this.send({ type: "add", places: [[x, y]], label: this.label });
    else if (drag.grabbed && drag.kind === "query") this.send({ type: "partner", row: drag.grabbed.row });
    else if (drag.grabbed?.layer.role === "test") this.send({ type: "pick", row: drag.grabbed.row });
    else if (["query", "move", "pan"].includes(drag.kind)) this.send({ type: "query", x, y });
  }

  /** Bring the place under `from` to `to`, and scale the window by the factor. The old picture stretches meanwhile. */
  look(panel, from, to, factor) {
    if (!this.edits || !(factor > 0 && factor < Infinity)) return;
    const map = this.viewer.mapping(panel), held = map.place(...from), target = map.place(...to);
    const limits = map.limits.map((limit, n) => held[n >> 1] + (limit - target[n >> 1]) * factor);
    if ([0, 2].some((n) => !(limits[n + 1] - limits[n] > 1e-11 * Math.abs(limits[n]) + 1e-90 && Math.abs(limits[n]) < 1e90))) return;
    this.viewer.view = limits;
    this.viewer.redraw();
    this.send({ type: "window", limits }, true);
  }

  settleView() {
    this.zoomTimer = null;
    this.send(this.viewer.view ? { type: "window", limits: this.viewer.view } : { type: "nothing" });
  }

  zoomBy(factor, panel = this.firstMap, point = [panel.box.x + panel.box.width / 2, panel.box.y + panel.box.height / 2]) {
    clearTimeout(this.zoomTimer);
    this.zoomTimer = setTimeout(() => this.settleView(), 160);
    this.look(panel, point, point, factor);
  }

  wheel(event) {
    const point = this.viewer.pointOf(event), panel = this.mapAt(point);
    if (!panel || !this.edits) return;
    event.preventDefault();
    this.zoomBy(Math.exp(Math.max(-0.4, Math.min(0.4, event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)))), panel, point);
  }

  /** Arrows move the query, Enter uses the tool there, + and − zoom, and Escape removes the query. */
  key(event) {
    const panel = this.firstMap, { viewer, label } = this;
    if (!panel || !viewer.figure.tools || event.ctrlKey || event.metaKey || event.altKey) return;
    const map = viewer.mapping(panel), query = panel.layers.find((layer) => layer.role === "query")?.xy;
    const at = this.keyed ?? (query ? [map.x(query[0]), map.y(query[1])] : [panel.box.x + panel.box.width / 2, panel.box.y + panel.box.height / 2]);
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const rows = viewer.markersAt(panel, at, 16, (layer) => layer.rows).slice(0, 1).map(({ row }) => row);
    if (step && (!this.isPresenting || event.shiftKey)) {
      this.keyed = at.map((value, n) => value + step[n] * (event.shiftKey ? 24 : 6));
      const [x, y] = map.place(...this.keyed);
      this.send({ type: "query", x, y });
    } else if (event.key === "Enter" && this.edits) {
      const add = { type: "add", places: [map.place(...at)], label };
      const pick = rows.length ? { type: "pick", row: rows[0] } : { type: "nothing" };
      this.send({ query: pick, add, brush: add, relabel: { type: "relabel", rows, label }, erase: { type: "delete", rows } }[this.tool]);
    } else if ("+=-".includes(event.key)) this.zoomBy(event.key === "-" ? 1.5 : 1 / 1.5);
    else if (event.key === "Escape") this.send({ type: "clear" });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** A ring at the hand, which never waits for Python. */
  showHand([x, y], radius) {
    this.hand.hidden = false;
    Object.assign(this.hand.style, { width: `${2 * radius}px`, height: `${2 * radius}px`, transform: `translate(${x - radius}px, ${y - radius}px)` });
  }
}
