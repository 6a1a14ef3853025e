// From the class of each pixel to smooth lines between the classes.

/** @import { Image } from "./types.js" */

const CLASS_BITS = 127; // The remaining bit says that a tie was broken.

const SMOOTHING_REACH = 4; // Points to each side. `contours.py` smooths in the same way.
const KEPT_STRIDE = 3;

// A crack is the side that two pixels of different classes share. Each corner of a pixel has a bit for each crack
// that leaves it: to the right, up, to the left and down.
const [RIGHT, UP, LEFT, DOWN] = [1, 2, 4, 8];
const N_CRACKS = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/**
 * @param {Image} codes
 * @returns {Map<number, number>} The cracks of each corner that has any. Corners are numbered row by row.
 */
function cracksOf(codes) {
  const [rows, columns] = codes.shape;
  const width = columns + 1;
  const cracks = new Map();
  const add = (/** @type {number} */ corner, /** @type {number} */ bit) => cracks.set(corner, cracks.get(corner) | bit);
  for (let row = 0; row < rows; row++) {
    const start = row * columns;
    const toAbove = row < rows - 1 ? columns : 0;
    for (let column = 0; column < columns; column++) {
      const at = start + column;
      const fromRight = column < columns - 1 ? codes[at] ^ codes[at + 1] : 0;
      const fromAbove = codes[at] ^ codes[at + toAbove];
      if (!((fromRight | fromAbove) & CLASS_BITS)) continue;
      const topRight = (row + 1) * width + column + 1;
      if (fromRight & CLASS_BITS) {
        add(topRight, DOWN);
        add(topRight - width, UP);
      }
      if (fromAbove & CLASS_BITS) {
        add(topRight, LEFT);
        add(topRight - 1, RIGHT);
      }
    }
  }
  return cracks;
}

/**
 * Follows cracks from a corner until they fork, end or come round, and uses them up.
 * @param {number} start
 * @param {Map<number, number>} cracks
 * @param {Set<number>} ends
 * @param {number} width
 * @returns {number[][]} The x and the y of the middle of each crack, and of the ends if the path has any.
 */
function follow(start, cracks, ends, width) {
  const steps = { [RIGHT]: [1, LEFT], [UP]: [width, DOWN], [LEFT]: [-1, RIGHT], [DOWN]: [-width, UP] };
  const corners = [start];
  let corner = start;
  do {
    const bits = cracks.get(corner) ?? 0;
    const lowestBit = bits & -bits;
    const [step, wayBack] = steps[lowestBit];
    cracks.set(corner, bits - lowestBit);
    corner += step;
    cracks.set(corner, (cracks.get(corner) ?? 0) - wayBack);
    corners.push(corner);
  } while (corner !== start && !ends.has(corner));

  return [corners.map((own) => own % width), corners.map((own) => Math.floor(own / width))].map((values) => {
    const middles = values.slice(1).map((value, before) => (value + values[before]) / 2);
    return ends.has(start) ? [values[0], ...middles, values[values.length - 1]] : middles;
  });
}

/**
 * An open path is mirrored through its ends, which therefore stay where they are.
 * @param {number[]} values
 * @param {boolean} isClosed
 */
function runningMean(values, isClosed) {
  const last = values.length - 1;
  const reach = Math.min(SMOOTHING_REACH, last);
  const valueAt = (/** @type {number} */ at) => {
    if (at >= 0 && at <= last) return values[at];
    if (isClosed) return values[(at + values.length) % values.length];
    return at < 0 ? 2 * values[0] - values[-at] : 2 * values[last] - values[2 * last - at];
  };
  return values.map((_, middle) => {
    let sum = 0;
    for (let at = middle - reach; at <= middle + reach; at++) sum += valueAt(at);
    return sum / (2 * reach + 1);
  });
}

/**
 * Rounds off the stairs of the pixel grid. No point moves by more than half a pixel along either axis.
 * @param {number[]} stairs
 * @param {boolean} isClosed
 */
function smoothed(stairs, isClosed) {
  const smooth = runningMean(runningMean(stairs, isClosed), isClosed);
  return smooth.map((value, at) => Math.min(Math.max(value, stairs[at] - 0.5), stairs[at] + 0.5));
}

/**
 * @param {Image} codes
 * @returns {number[]} Paths x, y, x, y …, parted by NaN, in pixels from the image's first corner.
 */
function traced(codes) {
  const cracks = cracksOf(codes);
  const ends = new Set([...cracks.keys()].filter((corner) => N_CRACKS[cracks.get(corner) ?? 0] !== 2));
  const paths = [];
  for (const start of [...ends, ...cracks.keys()]) {
    while (cracks.get(start)) {
      const isClosed = !ends.has(start);
      const [x, y] = follow(start, cracks, ends, codes.shape[1] + 1).map((stairs) => smoothed(stairs, isClosed));
      const stride = x.length > 4 * SMOOTHING_REACH ? KEPT_STRIDE : 1;
      for (let at = 0; at < x.length; at += stride) paths.push(x[at], y[at]);
      const last = isClosed ? 0 : x.length - 1;
      paths.push(x[last], y[last], NaN, NaN);
    }
  }
  return paths;
}

/** @type {WeakMap<Image, number[]>} */
const known = new WeakMap();

/**
 * The same, worked out once for each image. A slider comes back to its frames again and again.
 * @param {Image} codes
 */
export function boundaryOf(codes) {
  const paths = known.get(codes) ?? traced(codes);
  known.set(codes, paths);
  return paths;
}
