// From the class of each pixel to its colour: tints, the swept band, and dots on ties.
// These loops run for every pixel of every frame, so a pixel is one 32-bit number: alpha, blue, green, red.

/** @import { Color, Image, Regions, Shades } from "./types.js" */
import { THEME } from "./theme.js";

/** @typedef {number[]} Channels Red, green and blue. */

const TIED = 128; // Added to a pixel's class where a tie was broken.
const OPAQUE = 255 << 24;
const STRIPE_OPACITY = 150;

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
 * @param {Int32Array} pixels
 * @param {Image} band
 * @param {Record<Color, string>} colors
 */
function colorBand(pixels, band, colors) {
  const own = THEME.bandColors.map((name) => pixelOf(channelsOf(colors[name])));
  for (let at = 0; at < pixels.length; at++) {
    if (band[at]) pixels[at] = own[band[at] - 1];
  }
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
 * @param {Int32Array} pixels
 * @param {Regions} regions
 * @param {{ colors: Record<Color, string>, tints: Int32Array, dotSpacing: number }} style
 */
export function fillRegions(pixels, { codes, veil, band }, { colors, tints, dotSpacing }) {
  for (let at = 0; at < pixels.length; at++) pixels[at] = tints[codes[at]];
  if (veil) fade(pixels, codes.shape, veil, channelsOf(colors.paper));
  if (band) colorBand(pixels, band, colors);
  dotTies(pixels, codes, dotSpacing, channelsOf(colors.ink));
}

/**
 * @param {Int32Array} pixels
 * @param {Shades} shades
 * @param {Record<Color, string>} colors
 */
export function fillShades(pixels, { strength, color }, colors) {
  const paper = pixelOf(channelsOf(colors.paper));
  const shadesOf = (/** @type {Color} */ name) => {
    const channels = channelsOf(colors[name] ?? colors.muted);
    return Int32Array.from({ length: 256 }, (_, level) => blend(paper, channels, level / 255));
  };
  /** @type {Int32Array[]} */
  const byClass = [];
  const only = typeof color === "string" ? shadesOf(color) : null;
  for (let at = 0; at < pixels.length; at++) {
    const shades = only ?? (byClass[/** @type {number} */ (color[at])] ??= shadesOf(color[at]));
    pixels[at] = shades[strength[at]];
  }
}

/**
 * @param {Int32Array} pixels
 * @param {Image} marked
 * @param {string} color
 * @param {number} spacing
 */
export function fillHatching(pixels, marked, color, spacing) {
  const columns = marked.shape[1];
  const stripe = (pixelOf(channelsOf(color)) & ~OPAQUE) | (STRIPE_OPACITY << 24);
  pixels.fill(0);
  for (let at = 0; at < pixels.length; at++) {
    if (!marked[at]) continue;
    const diagonal = (at % columns) - Math.floor(at / columns) + marked.shape[0];
    if (diagonal % spacing < spacing / 6) pixels[at] = stripe;
  }
}
