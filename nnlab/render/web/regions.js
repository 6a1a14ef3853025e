// From the class of each pixel to its colour: tints, dots on ties, and a line on the boundary.
// These loops run for every pixel of every frame, so a pixel is one 32-bit number: alpha, blue, green, red.

/** @import { Color, Image, Regions } from "./types.js" */
import { THEME } from "./theme.js";

/** @typedef {number[]} Channels Red, green and blue. */

const TIED = 128; // Added to a pixel's class where a tie was broken.
const CLASS_BITS = TIED - 1;
const OPAQUE = 255 << 24;
const STRIPE_SPACING = 6;
const STRIPE_OPACITY = 190;

/** @param {string} hex */
function channelsOf(hex) {
  return [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
}

/** @param {Channels} channels */
function pixelOf([red, green, blue]) {
  return OPAQUE | (blue << 16) | (green << 8) | red;
}

/**
 * @param {number} pixel
 * @param {Channels} channels
 * @param {number} share How much of these channels to mix in.
 */
function blend(pixel, channels, share) {
  const keep = 1 - share;
  const red = (pixel & 255) * keep + channels[0] * share;
  const green = ((pixel >> 8) & 255) * keep + channels[1] * share;
  const blue = ((pixel >> 16) & 255) * keep + channels[2] * share;
  return OPAQUE | (blue << 16) | (green << 8) | red;
}

/**
 * The pale colour of each code.
 * @param {Record<Color, string>} colors
 */
export function tintsOf(colors) {
  const paper = channelsOf(colors.paper);
  return Int32Array.from({ length: 2 * TIED }, (_, code) => {
    const own = channelsOf(colors[code % TIED] ?? colors.muted);
    return pixelOf(paper.map((value, channel) => Math.round(value + (own[channel] - value) * THEME.regionOpacity)));
  });
}

/**
 * Tints each pixel, and returns those next to another class.
 * @param {Int32Array} pixels
 * @param {Image} codes
 * @param {Int32Array} tints
 */
function tint(pixels, codes, tints) {
  const columns = codes.shape[1];
  const lastRow = codes.length - columns;
  const edges = [];
  for (let start = 0; start < codes.length; start += columns) {
    const up = start < lastRow ? columns : 0;
    const end = start + columns - 1;
    for (let at = start; at <= end; at++) {
      const code = codes[at];
      const right = at < end ? at + 1 : at;
      pixels[at] = tints[code];
      if (((code ^ codes[right]) | (code ^ codes[at + up])) & CLASS_BITS) edges.push(at, right, at + up);
    }
  }
  return new Set(edges);
}

/**
 * @param {Int32Array} pixels
 * @param {[number, number]} shape
 * @param {Image} veil It is coarser than the pixels.
 * @param {Channels} paper
 */
function fade(pixels, [rows, columns], veil, paper) {
  const [veilRows, veilColumns] = veil.shape;
  for (let row = 0; row < rows; row++) {
    const veilStart = Math.floor((row * veilRows) / rows) * veilColumns;
    for (let column = 0; column < columns; column++) {
      const at = row * columns + column;
      pixels[at] = blend(pixels[at], paper, veil[veilStart + Math.floor((column * veilColumns) / columns)] / 255);
    }
  }
}

/**
 * @param {Int32Array} pixels
 * @param {Image} codes
 * @param {number} spacing
 * @param {Channels} ink
 */
function dotTies(pixels, codes, spacing, ink) {
  const [rows, columns] = codes.shape;
  const dotSize = Math.round(0.4 * spacing);
  for (let row = 0; row < rows; row++) {
    if (row % spacing >= dotSize) continue;
    for (let column = 0; column < columns; column++) {
      const at = row * columns + column;
      if (codes[at] >= TIED && column % spacing < dotSize) pixels[at] = blend(pixels[at], ink, 0.4);
    }
  }
}

/**
 * The more of its eight neighbours differ, the darker a pixel: a smooth line, exactly on the boundary.
 * @param {Int32Array} pixels
 * @param {Image} codes
 * @param {Set<number>} edges
 * @param {Channels} ink
 */
function drawBoundary(pixels, codes, edges, ink) {
  const columns = codes.shape[1];
  for (const at of edges) {
    const column = at % columns;
    const left = column > 0 ? 1 : 0;
    const right = column < columns - 1 ? 1 : 0;
    let nDifferent = 0;
    for (let middle = at - columns; middle <= at + columns; middle += columns) {
      if (middle < 0 || middle >= codes.length) continue;
      for (let other = middle - left; other <= middle + right; other++) {
        if ((codes[other] ^ codes[at]) & CLASS_BITS) nDifferent++;
      }
    }
    if (nDifferent) pixels[at] = blend(pixels[at], ink, Math.min(0.21 * nDifferent - 0.06, 0.85));
  }
}

/**
 * @param {Int32Array} pixels
 * @param {Regions} regions
 * @param {{ colors: Record<Color, string>, tints: Int32Array, dotSpacing: number }} style
 */
export function fillRegions(pixels, { codes, veil }, { colors, tints, dotSpacing }) {
  const ink = channelsOf(colors.ink);
  const edges = tint(pixels, codes, tints);
  if (veil) fade(pixels, codes.shape, veil, channelsOf(colors.paper));
  dotTies(pixels, codes, dotSpacing, ink);
  drawBoundary(pixels, codes, edges, ink);
}

/**
 * @param {Int32Array} pixels
 * @param {Image} marked
 * @param {string} color
 */
export function fillHatching(pixels, marked, color) {
  const columns = marked.shape[1];
  const stripe = (pixelOf(channelsOf(color)) & ~OPAQUE) | (STRIPE_OPACITY << 24);
  pixels.fill(0);
  for (let at = 0; at < pixels.length; at++) {
    if (!marked[at]) continue;
    const diagonal = (at % columns) - Math.floor(at / columns);
    if (diagonal % STRIPE_SPACING === 0) pixels[at] = stripe;
  }
}
