// Between a plot's own units and its pixels. Axes and layers go through one mapping, so they cannot drift apart.

/** @import { Box, Limits, Point } from "./types.js" */

export class Mapping {
  /**
   * @param {Box} box
   * @param {Limits} limits
   */
  constructor(box, limits) {
    this.box = box;
    this.limits = limits;
    const [left, right, bottom, top] = limits;
    this.xScale = box.width / (right - left);
    this.yScale = -box.height / (top - bottom);
  }

  /** @param {number} value */
  x(value) {
    return this.box.x + (value - this.limits[0]) * this.xScale;
  }

  /** @param {number} value */
  y(value) {
    return this.box.y + (value - this.limits[3]) * this.yScale;
  }

  /**
   * The place under a pixel.
   * @param {Point} point
   * @returns {Point}
   */
  place([x, y]) {
    return [this.limits[0] + (x - this.box.x) / this.xScale, this.limits[3] + (y - this.box.y) / this.yScale];
  }

  /** @param {Point} point */
  contains([x, y]) {
    const { box } = this;
    return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
  }

  /**
   * The nearest pixel inside the box.
   * @param {Point} point
   * @param {number} margin How far inside.
   * @returns {Point}
   */
  clamp([x, y], margin = 0) {
    const { box } = this;
    const across = Math.min(Math.max(x, box.x + margin), box.x + box.width - margin);
    const down = Math.min(Math.max(y, box.y + margin), box.y + box.height - margin);
    return [across, down];
  }

  /** @returns {Point} */
  get centre() {
    return [this.box.x + this.box.width / 2, this.box.y + this.box.height / 2];
  }
}

/**
 * The n-th point of a flat array x, y, x, y …
 * @param {Float64Array} xy
 * @param {number} n
 * @returns {Point}
 */
export function pointAt(xy, n) {
  return [xy[2 * n], xy[2 * n + 1]];
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}
