// What is under the pointer: its tip, and what lights up.

/** @import { CanvasPlot, Highlight, Hit } from "./canvas_plot.js" */
/** @import { Axis, Key, Plot, Point, Spheres } from "./types.js" */
import { pointAt } from "./mapping.js";
import { tracePaths } from "./painter.js";

/** @typedef {{ text: string, highlight: Highlight | null }} Tip */

const REACH = 8;
const MAGNIFIED = 100; // A path of size 1 is too small for the browser to tell inside from outside.
const tester = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * With enough digits to tell neighbouring pixels apart.
 * @param {Axis} axis
 * @param {number} value
 */
function valueOn(axis, value) {
  const extraDigits = Math.max(Math.floor(Math.log10(Math.abs(value) / (axis.high - axis.low))), 0);
  return axis.categories?.[Math.round(value)] ?? Number(value.toPrecision(5 + extraDigits));
}

/**
 * @param {Plot} plot
 * @param {Hit} hit
 * @param {Key[]} legend It starts with the classes.
 */
function describeMarker(plot, { layer, n, row }, legend) {
  if (layer.tips) return layer.tips[n];
  const heldOut = layer.role === "test" ? ", held out" : "";
  const lines = [`${legend[layer.classes[n]].text}  (row ${row}${heldOut})`];
  if (layer.predicted) lines.push(`the map says: ${legend[layer.predicted[n]].text}`);
  const [x, y] = pointAt(layer.xy, n);
  lines.push(`${plot.x.name}: ${valueOn(plot.x, x)}`, `${plot.y.name}: ${valueOn(plot.y, y)}`);
  return lines.join("\n");
}

/**
 * The number of the smallest sphere around a place, or −1. Traced spheres have no size to compare.
 * @param {Spheres} layer
 * @param {Point} place
 */
function smallestSphereAround({ outlines, centres, radii, rows }, [x, y]) {
  if (outlines.length !== 1) return -1;
  const unitSphere = new Path2D();
  tracePaths(unitSphere, outlines[0], (value) => MAGNIFIED * value, (value) => MAGNIFIED * value);
  let smallest = -1;
  for (let n = 0; n < rows.length; n++) {
    const across = (x - centres[2 * n]) / radii[2 * n];
    const up = (y - centres[2 * n + 1]) / radii[2 * n + 1];
    const isSmaller = smallest < 0 || radii[2 * n] < radii[2 * smallest];
    const isNear = Math.abs(across) < 1 && Math.abs(up) < 1;
    if (isSmaller && isNear && tester.isPointInPath(unitSphere, MAGNIFIED * across, MAGNIFIED * up)) smallest = n;
  }
  return smallest;
}

/**
 * The sphere of the point under the pointer or, if there is no point, the smallest visible sphere around it.
 * @param {Plot} plot
 * @param {Point} place
 * @param {number | undefined} row
 * @returns {Highlight | null}
 */
function sphereAt(plot, place, row) {
  for (const layer of plot.layers) {
    if (layer.kind !== "Spheres" || layer.fill || (row === undefined && !layer.opacity)) continue;
    const n = row === undefined ? smallestSphereAround(layer, place) : layer.rows.indexOf(row);
    if (n >= 0) return { spot: pointAt(layer.rivals, n), sphere: { layer, n } };
  }
  return null;
}

/**
 * @param {Plot} plot
 * @param {Point} place
 * @returns {Tip | null}
 */
function barAt(plot, [x, y]) {
  for (const layer of plot.layers) {
    if (layer.kind !== "Bars" || !layer.tips) continue;
    const n = layer.tips.findIndex((_, own) => {
      const [left, right, bottom, top] = layer.boxes.subarray(4 * own, 4 * own + 4);
      return (x - left) * (x - right) <= 0 && (y - bottom) * (y - top) <= 0;
    });
    if (n >= 0) return { text: layer.tips[n], highlight: layer.spots && { spot: pointAt(layer.spots, n) } };
  }
  return null;
}

/**
 * @param {CanvasPlot} shown
 * @param {Point} point
 * @param {Key[]} legend
 * @returns {Tip | null}
 */
export function tipAt(shown, point, legend) {
  const { plot, mapping } = shown;
  if (!mapping?.contains(point)) return null;
  const place = mapping.place(point);
  const hit = shown.markersAt(point, REACH, (layer) => layer.rows || layer.tips).at(0);
  const highlight = sphereAt(plot, place, hit?.row);
  if (!hit) return barAt(plot, place) ?? { text: "", highlight };
  const aboutRadius = highlight ? "\nThe ringed point sets its radius." : "";
  return { text: describeMarker(plot, hit, legend) + aboutRadius, highlight };
}
