// Ticks and names around a plot on the canvas, and the room that they leave for it.

/** @import { Mapping } from "./mapping.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Axis, Box, Plot, Tick } from "./types.js" */

// In pixels.
const X_SPACING = 55; // The least between round numbers.
const Y_SPACING = 38;
const DIGIT_WIDTH = 9; // More spacing for each further digit that the numbers need.
const LINE_HEIGHT = 14;
const TICK_ROOM = 20;
const NAME_ROOM = 19;
const TICK_GAP = 8;
const MOST_TICKS = 9;
const LEAST_MAP_GUTTER = 36; // Enough for most numbers, so that zooming seldom moves the map's edge.
const MAX_GUTTER_SHARE = 0.42;

/**
 * @param {Axis} axis
 * @param {number} low
 * @param {number} high
 * @param {number} pixels
 * @param {number} spacing
 * @returns {Tick[]}
 */
function roundTicks(axis, low, high, pixels, spacing) {
  const extraDigits = Math.max(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low)), 0);
  const fitting = pixels / (spacing + DIGIT_WIDTH * extraDigits);
  const rough = (high - low) / Math.min(Math.max(fitting, 2.5), MOST_TICKS);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const factor = [1, 2, 5, 10].find((own) => own * unit >= 0.8 * rough) ?? 10;
  const step = Math.max(factor * unit, axis.is_whole ? 1 : 0);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, number) => {
    const value = (first + number) * step;
    const shown = Number((axis.is_percent ? 100 * value : value).toPrecision(Math.min(Math.floor(extraDigits) + 6, 15)));
    const isHuge = Math.abs(step) >= 1e6 && shown !== 0;
    const text = isHuge ? shown.toExponential().replace("+", "") : `${shown}`;
    return [value, text.replace("-", "−") + (axis.is_percent ? "%" : "")];
  });
}

/**
 * As many of the ticks between the limits as have room, if each needs `spacing`.
 * @param {Tick[]} ticks
 * @param {number} low
 * @param {number} high
 * @param {number} pixels
 * @param {number} spacing
 */
function thinned(ticks, low, high, pixels, spacing) {
  const inside = ticks.filter(([value]) => (value - low) * (value - high) <= 0);
  /** @type {Tick[]} */
  const kept = [];
  for (const tick of inside) {
    const apart = Math.abs((tick[0] - (kept.at(-1)?.[0] ?? Infinity)) / (high - low)) * pixels;
    if (apart >= spacing) kept.push(tick);
  }
  return kept;
}

/**
 * @param {Axis} axis
 * @param {number} low
 * @param {number} high
 * @param {number} pixels
 */
function yTicks(axis, low, high, pixels) {
  if (axis.ticks) return thinned(axis.ticks, low, high, pixels, LINE_HEIGHT);
  return roundTicks(axis, low, high, pixels, Y_SPACING);
}

/**
 * @param {Axis} axis
 * @param {Mapping} mapping
 * @param {Painter} painter
 */
function xTicks(axis, { limits: [low, high], box }, painter) {
  if (!axis.ticks) return roundTicks(axis, low, high, box.width, X_SPACING);
  return thinned(axis.ticks, low, high, box.width, widest(axis.ticks, painter) + TICK_GAP);
}

/**
 * @param {Tick[]} ticks
 * @param {Painter} painter
 */
function widest(ticks, painter) {
  return Math.max(0, ...ticks.map(([, text]) => painter.widthOf(text)));
}

/** @param {Axis} axis */
const hasTicks = (axis) => axis.ticks?.length !== 0;

/** @param {Axis} axis */
const hasName = (axis) => axis.shows_name && axis.name !== "";

/**
 * The box that is left on a canvas of this size.
 * @param {Plot} plot
 * @param {{ width: number, height: number, leastGutter: number }} canvas The gutter is what lies left of the box.
 * @param {Painter} painter
 * @returns {Box}
 */
export function roomInside(plot, { width, height, leastGutter }, painter) {
  const isChart = plot.kind === "Chart";
  const top = isChart ? 6 : 1;
  const right = isChart ? 14 : 1;
  const bottom = 1 + (hasTicks(plot.x) ? TICK_ROOM : 0) + (hasName(plot.x) ? NAME_ROOM : 0);
  const innerHeight = Math.max(Math.floor(height - top - bottom), 10);

  let gutter = 1 + (hasName(plot.y) ? NAME_ROOM : 0);
  if (hasTicks(plot.y)) {
    const needed = widest(yTicks(plot.y, plot.y.low, plot.y.high, innerHeight), painter) + TICK_GAP;
    gutter += Math.min(Math.max(needed, isChart ? 0 : LEAST_MAP_GUTTER), MAX_GUTTER_SHARE * width);
  }
  const x = Math.max(Math.ceil(gutter), leastGutter, isChart ? 8 : 0);
  return { x, y: top, width: Math.max(Math.floor(width - x - right), 10), height: innerHeight };
}

/**
 * The ticks' marks, or a chart's grid.
 * @param {Plot} plot
 * @param {Mapping} mapping
 * @param {Painter} painter
 */
export function drawTicks(plot, mapping, painter) {
  const { x: left, y: top, width, height } = mapping.box;
  const bottom = top + height;
  const across = xTicks(plot.x, mapping, painter);
  const up = yTicks(plot.y, mapping.limits[2], mapping.limits[3], height);
  const hasGrid = plot.kind === "Chart";
  const { pen } = painter;

  painter.stroke({ color: hasGrid ? "grid" : "muted", width: 1 }, () => {
    for (const [value] of across) {
      pen.moveTo(mapping.x(value), bottom + 4);
      pen.lineTo(mapping.x(value), hasGrid ? top : bottom);
    }
    for (const [value] of up) {
      pen.moveTo(left - 4, mapping.y(value));
      pen.lineTo(hasGrid ? left + width : left, mapping.y(value));
    }
  });
}

/**
 * The ticks' numbers and the axes' names.
 * @param {Plot} plot
 * @param {Mapping} mapping
 * @param {number} gutter
 * @param {Painter} painter
 */
export function writeAxes(plot, mapping, gutter, painter) {
  const { x: left, y: top, width, height } = mapping.box;
  const bottom = top + height;
  const across = xTicks(plot.x, mapping, painter);
  const up = yTicks(plot.y, mapping.limits[2], mapping.limits[3], height);
  const { pen } = painter;
  const maxWidth = gutter - TICK_GAP - (hasName(plot.y) ? NAME_ROOM : 0);
  // A number at the very end of an axis moves in a little, or the canvas would cut it.
  const canvasWidth = painter.canvas.width / painter.scale;
  for (const [value, text] of across) {
    const half = painter.widthOf(text) / 2;
    painter.write(text, Math.min(Math.max(mapping.x(value), half), canvasWidth - half), bottom + 14, {});
  }
  for (const [value, text] of up) {
    painter.write(text, left - TICK_GAP, Math.max(mapping.y(value), LINE_HEIGHT / 2), { align: "right", maxWidth });
  }

  if (hasName(plot.x)) {
    const y = bottom + 10 + (hasTicks(plot.x) ? TICK_ROOM : 0);
    painter.write(plot.x.name, left + width / 2, y, { color: "ink", size: 14, maxWidth: width });
  }
  if (hasName(plot.y)) {
    pen.save();
    pen.translate(left - gutter + 9, top + height / 2);
    pen.rotate(-Math.PI / 2);
    painter.write(plot.y.name, 0, 0, { color: "ink", size: 14, maxWidth: height });
    pen.restore();
  }
}
