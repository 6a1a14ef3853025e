// Taking hold of the line on a map: by one of its ends, or anywhere between them to move it whole.

/** @import { CanvasPlot } from "../../render/web/canvas_plot.js" */
/** @import { Mapping } from "../../render/web/mapping.js" */
/** @import { Point } from "../../render/web/types.js" */
import { distance } from "../../render/web/mapping.js";

/** @typedef {{ line: Point[], ends: number[] }} Grip The line in pixels, and which of its two ends move. */

const END_SIZE = 4; // How much further than the line an end can be reached.

/**
 * @param {Point} point
 * @param {Point[]} line
 */
function distanceToLine(point, [from, to]) {
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const along = ((point[0] - from[0]) * across + (point[1] - from[1]) * down) / (across ** 2 + down ** 2);
  const share = Math.min(Math.max(along, 0), 1);
  return distance(point, [from[0] + share * across, from[1] + share * down]);
}

/**
 * @param {CanvasPlot} map
 * @param {Point} point
 * @param {number} reach
 * @returns {Grip | undefined}
 */
export function gripAt(map, point, reach) {
  const { mapping } = map;
  const [nearest] = map.markersAt(point, Infinity, (layer) => layer.role === "handle");
  if (!mapping || !nearest) return undefined;
  const { xy } = nearest.layer;
  const line = [0, 2].map((at) => /** @type {Point} */ ([mapping.x(xy[at]), mapping.y(xy[at + 1])]));
  if (nearest.distance <= reach + END_SIZE) return { line, ends: [nearest.n] };
  return distanceToLine(point, line) <= reach ? { line, ends: [0, 1] } : undefined;
}

/**
 * The line's ends as x, y, x, y on the map's axes, once the hand has gone from one pixel to another.
 * @param {Grip} grip
 * @param {Point} from
 * @param {Point} to
 * @param {Mapping} mapping
 */
export function movedLine({ line, ends }, from, to, mapping) {
  return line.flatMap(([x, y], end) => {
    return mapping.place(ends.includes(end) ? mapping.clamp([x + to[0] - from[0], y + to[1] - from[1]]) : [x, y]);
  });
}
