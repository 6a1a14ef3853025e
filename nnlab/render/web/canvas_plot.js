// One plot on a canvas of its own. CSS decides how large that is.

/** @import { Box, Layer, Limits, Markers, Mode, Plot, Point, Spheres } from "./types.js" */
import { drawTicks, roomInside, writeAxes } from "./axes.js";
import { element, Memo } from "./dom.js";
import { distance, Mapping, pointAt } from "./mapping.js";
import { Painter, SPILL } from "./painter.js";

/** @typedef {{ spot: Point, sphere?: { layer: Spheres, n: number } }} Highlight A ring, and perhaps the sphere that it limits. */
/** @typedef {{ map: string, row: number | undefined, place: Point }} Carried With no row, it is the query. */
/** @typedef {{ layer: Markers, n: number, row: number | undefined, distance: number }} Hit */

/**
 * What all plots of a picture share.
 * @typedef {object} Surroundings
 * @property {Mode} mode
 * @property {number} unit The size of one of a plot's pixels on the page. It grows with the type.
 * @property {Limits | null} zoom The maps' limits during a zoom, until Python has drawn them.
 * @property {Carried | null} carried Where the hand has a point, until Python has drawn it there.
 * @property {Highlight | null} highlight
 * @property {Point | null} tapped The place that a student gave as an answer.
 * @property {() => void} onResize
 */

/**
 * The largest box of this aspect, at the top left of the room.
 * @param {Box} room
 * @param {number} aspect
 */
function fitted(room, aspect) {
  const width = Math.min(room.width, Math.round(room.height / aspect));
  const height = Math.min(room.height, Math.round(room.width * aspect));
  return { ...room, width, height };
}

/**
 * Limits of this aspect, widened to that of the room.
 * @param {Limits} limits
 * @param {number} aspect
 * @param {Box} room
 * @returns {Limits}
 */
function widened([left, right, bottom, top], aspect, room) {
  const stretch = room.height / room.width / aspect;
  const moreX = ((right - left) * (Math.max(1 / stretch, 1) - 1)) / 2;
  const moreY = ((top - bottom) * (Math.max(stretch, 1) - 1)) / 2;
  return [left - moreX, right + moreX, bottom - moreY, top + moreY];
}

/**
 * The layer with the carried point at the hand, if it holds that point.
 * @param {Layer} layer
 * @param {Carried} carried
 * @returns {Layer}
 */
function withCarried(layer, { row, place }) {
  if (layer.kind !== "Markers") return layer;
  const n = row === undefined ? (layer.role === "query" ? 0 : -1) : (layer.rows?.indexOf(row) ?? -1);
  if (n < 0) return layer;
  const xy = layer.xy.slice();
  xy.set(place, 2 * n);
  return { ...layer, xy, id: `${layer.id} ${place}` };
}

export class CanvasPlot {
  #painted = new Memo();
  #written = new Memo();
  #gutterBelongsTo = new Memo();
  #size = { width: 0, height: 0 }; // On the page.
  /** @type {Box} The room inside the axes. A map that was drawn for another size takes only part of it. */
  room = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {Mapping | null} Null until it has been painted. */
  mapping = null;

  /**
   * @param {HTMLElement} parent
   * @param {Plot} plot
   * @param {Surroundings} surroundings
   */
  constructor(parent, plot, surroundings) {
    this.plot = plot;
    this.surroundings = surroundings;
    this.element = element("div", parent, "nn-plot");
    this.canvas = element("canvas", this.element);
    this.hint = element("div", this.element, "nn-hint nn-over");
    this.painter = new Painter(this.canvas);
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, height: contentRect.height };
      this.show(this.plot);
      surroundings.onResize();
    }).observe(this.element);
  }

  /** @param {Plot} plot */
  show(plot) {
    this.plot = plot;
    const { mode, unit } = this.surroundings;
    const zoom = plot.kind === "Map" ? this.surroundings.zoom : null;
    const highlight = plot.kind === "Chart" ? null : this.surroundings.highlight;
    const tapped = plot.kind === "Map" ? this.surroundings.tapped : null;
    const { carried } = this.surroundings;
    const layers = carried?.map === plot.name ? plot.layers.map((layer) => withCarried(layer, carried)) : plot.layers;
    const content = [plot.x, plot.y, plot.aspect, plot.obstacle, layers.map((layer) => layer.id)];
    const setting = [this.#size, mode, unit, devicePixelRatio, zoom, highlight?.spot, highlight?.sphere?.n, tapped];
    if (!this.#size.width || !this.#size.height || !this.#painted.isNew([content, setting])) return;

    const size = { width: this.#size.width / unit, height: this.#size.height / unit };
    this.painter.begin({ ...size, scale: unit * devicePixelRatio, mode });
    this.mapping = this.#layOut(size, zoom);
    this.#clear(this.mapping, size);
    this.#paint(layers, this.mapping, highlight, tapped);
    this.hint.textContent = plot.obstacle ?? "";
  }

  /**
   * @param {{ width: number, height: number }} size
   * @param {Limits | null} zoom
   */
  #layOut(size, zoom) {
    const { plot } = this;
    // A map's size decides its limits, and those its ticks and so its size. A gutter that only grows ends that circle.
    const isFresh = this.#gutterBelongsTo.isNew([size.width, plot.y.name, plot.y.shows_name, plot.y.ticks?.length === 0]);
    const leastGutter = plot.kind === "Map" && !isFresh ? this.room.x : 0;
    this.room = roomInside(plot, { ...size, leastGutter }, this.painter);

    /** @type {Limits} */
    const limits = zoom ?? [plot.x.low, plot.x.high, plot.y.low, plot.y.high];
    if (!plot.aspect) return new Mapping(this.room, limits);
    if (plot.fills) return new Mapping(this.room, widened(limits, plot.aspect, this.room));
    return new Mapping(fitted(this.room, plot.aspect), limits);
  }

  /**
   * Text is slow to paint, so the words around the box stay for as long as they are right.
   * @param {Mapping} mapping
   * @param {{ width: number, height: number }} size
   */
  #clear(mapping, size) {
    const { plot, painter } = this;
    const { x, y, width, height } = mapping.box;
    if (this.#written.isNew([plot.x, plot.y, mapping, size, painter.scale, this.surroundings.mode])) {
      painter.clear({ x: 0, y: 0, width: size.width + 1, height: size.height + 1 });
      writeAxes(plot, mapping, this.room.x, painter);
    } else {
      const isNameClose = plot.kind !== "Chart" && plot.x.ticks?.length === 0;
      const margin = (isNameClose ? 1 : SPILL) + 0.5; // A clip's soft edge reaches a little further.
      painter.clear({ x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin });
    }
  }

  /**
   * @param {Layer[]} layers
   * @param {Mapping} mapping
   * @param {Highlight | null} highlight
   * @param {Point | null} tapped
   */
  #paint(layers, mapping, highlight, tapped) {
    const { plot, painter } = this;
    const { pen } = painter;
    const { x, y, width, height } = mapping.box;
    const spill = plot.kind === "Chart" ? SPILL : 0;
    drawTicks(plot, mapping, painter);
    pen.save();
    pen.beginPath();
    pen.rect(x - spill, y - spill, width + 2 * spill, height + 2 * spill);
    pen.clip();
    layers.forEach((layer, place) => painter.layer(layer, place, mapping));
    if (highlight) this.#paintHighlight(highlight, mapping);
    if (tapped) this.#paintTarget(mapping.x(tapped[0]), mapping.y(tapped[1]));
    pen.restore();
    if (plot.kind !== "Chart") painter.stroke({ color: "muted", width: 1 }, () => pen.rect(x, y, width, height));
  }

  /**
   * @param {Highlight} highlight
   * @param {Mapping} mapping
   */
  #paintHighlight({ spot, sphere }, mapping) {
    const { painter } = this;
    const { pen } = painter;
    const x = mapping.x(spot[0]);
    const y = mapping.y(spot[1]);
    if (sphere) {
      const [ownerX, ownerY] = pointAt(sphere.layer.places, sphere.n);
      painter.sphere(sphere.layer, sphere.n, mapping, { width: 2.5, fill: 0.2 });
      painter.stroke({ color: "ink", width: 2 }, () => {
        pen.moveTo(mapping.x(ownerX), mapping.y(ownerY));
        pen.lineTo(x, y);
      });
    }
    painter.stroke({ color: "ink", width: 2.5 }, () => pen.arc(x, y, 10, 0, 2 * Math.PI));
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #paintTarget(x, y) {
    const { painter } = this;
    const { pen } = painter;
    for (const [color, width] of /** @type {const} */ ([["paper", 6], ["magenta", 2.5]])) {
      painter.stroke({ color, width }, () => pen.arc(x, y, 11, 0, 2 * Math.PI));
    }
    painter.stroke({ color: "magenta", width: 0, fill: 1 }, () => pen.arc(x, y, 2.5, 0, 2 * Math.PI));
  }

  /**
   * The pointer, in this plot's pixels.
   * @param {{ clientX: number, clientY: number }} event
   * @returns {Point}
   */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const { unit } = this.surroundings;
    // The browser paints a canvas from a whole pixel on.
    return [(clientX - Math.round(left)) / unit, (clientY - Math.round(top)) / unit];
  }

  /**
   * The markers within reach of a point, nearest first.
   * @param {Point} point
   * @param {number} reach
   * @param {(layer: Markers) => unknown} isWanted
   */
  markersAt(point, reach, isWanted) {
    const { mapping } = this;
    /** @type {Hit[]} */
    const hits = [];
    for (const layer of this.plot.layers) {
      if (!mapping || layer.kind !== "Markers" || !isWanted(layer)) continue;
      for (let n = 0; n < layer.classes.length; n++) {
        const away = distance(point, [mapping.x(layer.xy[2 * n]), mapping.y(layer.xy[2 * n + 1])]);
        if (away <= reach) hits.push({ layer, n, row: layer.rows?.[n], distance: away });
      }
    }
    return hits.sort((one, other) => one.distance - other.distance);
  }
}
