// From the class of each pixel to its colour: tints, dots on ties, and a line on the boundary.

const TIED = 128;

const channelsOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const pixelOf = ([r, g, b]) => (255 << 24) | (b << 16) | (g << 8) | r;
const mixed = (from, to, share) => from.map((value, n) => Math.round(value + (to[n] - value) * share));

function blend(pixel, channels, share) {
  const keep = 1 - share, r = channels[0], g = channels[1], b = channels[2];
  return (255 << 24) | ((((pixel >> 16) & 255) * keep + b * share) << 16) |
    ((((pixel >> 8) & 255) * keep + g * share) << 8) | ((pixel & 255) * keep + r * share);
}

/** Tints each pixel, and returns those next to another class. */
function fillRegions(pixels, codes, columns, tints) {
  const edges = [], last = codes.length - columns;
  for (let start = 0; start < codes.length; start += columns) {
    const up = start < last ? columns : 0, end = start + columns - 1;
    for (let at = start; at <= end; at++) {
      const code = codes[at], right = at < end ? at + 1 : at;
      pixels[at] = tints[code];
      if (((code ^ codes[right]) | (code ^ codes[at + up])) & (TIED - 1)) edges.push(at, right, at + up);
    }
  }
  return new Set(edges);
}

function fade(pixels, rows, columns, veil, paper) {
  const [veilRows, veilColumns] = veil.shape;
  for (let row = 0, at = 0; row < rows; row++) {
    const start = Math.floor(row * veilRows / rows) * veilColumns;
    for (let column = 0; column < columns; column++, at++) {
      pixels[at] = blend(pixels[at], paper, veil[start + Math.floor(column * veilColumns / columns)] / 255);
    }
  }
}

function dotTies(pixels, codes, columns, spacing, ink) {
  const size = Math.round(0.4 * spacing);
  for (let start = 0, row = 0; start < codes.length; start += columns, row++) {
    for (let column = 0; row % spacing < size && column < columns; column++) {
      if (codes[start + column] >= TIED && column % spacing < size) pixels[start + column] = blend(pixels[start + column], ink, 0.4);
    }
  }
}

/** The more of its eight neighbours differ, the darker a pixel: a smooth line, exactly on the boundary. */
function drawBoundary(pixels, codes, columns, edges, ink) {
  for (const at of edges) {
    const column = at % columns, left = column > 0 ? 1 : 0, right = column < columns - 1 ? 1 : 0;
    let count = 0;
    for (let row = at - columns; row <= at + columns; row += columns) {
      for (let other = row - left; other <= row + right && other >= 0 && other < codes.length; other++) {
        if ((codes[other] ^ codes[at]) & (TIED - 1)) count++;
      }
    }
    if (count) pixels[at] = blend(pixels[at], ink, Math.min(0.21 * count - 0.06, 0.85));
  }
}
