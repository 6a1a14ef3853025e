// Reads what `Packet.pack` in `serialization.py` wrote.

/** @import { Frames } from "./types.js" */

import { boundaryOf } from "./boundary.js";

/** @typedef {keyof typeof ARRAY_TYPES} ArrayType */

const ARRAY_TYPES = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };
const LENGTH_BYTES = 8;
const GAP = 2 ** 28;
let nNamedHere = 0;

/** @param {Uint8Array} bytes */
function inflated(bytes) {
  const source = new ReadableStream({
    start(stream) {
      stream.enqueue(bytes);
      stream.close();
    },
  });
  return new Response(source.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/**
 * @param {Uint8Array} runs Their values, the low bytes of their lengths, and the high bytes.
 * @param {number} nPixels
 */
function pixelsOf(runs, nPixels) {
  const count = runs.length / 3;
  const pixels = new Uint8Array(nPixels);
  for (let run = 0, at = 0; run < count; run++) {
    const end = at + runs[count + run] + 256 * runs[2 * count + run];
    pixels.fill(runs[run], at, end);
    at = end;
  }
  return pixels;
}

/**
 * Undoes `_curve`: summing the bends twice gives whole steps.
 * @param {Int32Array} bends Those of x, and then those of y.
 * @param {{ low: number[], step: number[] }} scale
 */
function curveOf(bends, { low, step }) {
  const count = bends.length / 2;
  const xy = new Float64Array(2 * count);
  for (const axis of [0, 1]) {
    for (let n = 0, slope = 0, steps = 0; n < count; n++) {
      slope += bends[axis * count + n];
      steps += slope;
      xy[2 * n + axis] = steps === GAP ? NaN : low[axis] + steps * step[axis];
    }
  }
  return Object.assign(xy, { shape: [count, 2] });
}

/** @param {string} text */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

/**
 * @param {Uint8Array} bytes
 * @param {Record<string, object>} knownLayers Those that Python was told not to send, by name.
 * @returns {Promise<{ frames: Frames } & Record<string, any>>}
 *   The frames and whatever header they came with. `framesAt(place)` gives those with the query at another place.
 */
export async function unpack(bytes, knownLayers = {}) {
  const buffer = await inflated(bytes);
  const textLength = new DataView(buffer).getUint32(0, true);
  const packet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, textLength)));
  const arraysStart = LENGTH_BYTES + Math.ceil(textLength / 8) * 8;

  /** @param {{ array: string, type: ArrayType, shape: number[], runs?: number }} pointer */
  function arrayAt({ array, type, shape, runs }) {
    const start = arraysStart + packet.offsets[array];
    const count = shape.reduce((product, side) => product * side, 1);
    return runs ? pixelsOf(new Uint8Array(buffer, start, 3 * runs), count) : new ARRAY_TYPES[type](buffer, start, count);
  }

  /** @param {{ list: (number | null)[], type: ArrayType }} listed */
  function arrayOf({ list, type }) {
    return new ARRAY_TYPES[type](list.map((value) => value ?? NaN));
  }

  /** @type {(value: any) => any} */
  function withArrays(value) {
    if (Array.isArray(value)) return value.map(withArrays);
    if (value?.bends) return curveOf(withArrays(value.bends), value);
    if (!value?.array && !value?.list) return value;
    return Object.assign(value.list ? arrayOf(value) : arrayAt(value), { shape: value.shape });
  }

  /**
   * @param {any} layer
   * @param {string} id
   */
  function completeLayer(layer, id) {
    for (const field in layer) layer[field] = withArrays(layer[field]);
    if (layer.codes) boundaryOf(layer.codes); // Now, and not when the hand is on the slider.
    return Object.assign(layer, { id });
  }

  /** @param {any} part */
  function complete(part) {
    const layerOf = (/** @type {any} */ own) => (typeof own === "string" ? packet.layers[own] : completeLayer(own, `${nNamedHere++}`));
    if (part?.layers) part.layers = part.layers.map(layerOf);
    if (part?.png) part.png = withArrays(part.png);
    for (const cell of part?.rows?.flat() ?? []) cell.image = withArrays(cell.image);
    part?.parts?.forEach(complete);
  }

  /** @param {Frames} frames */
  function completed(frames) {
    for (const picture of Object.values(frames)) [...picture.main, ...picture.aside].forEach(complete);
    return frames;
  }

  for (const [id, layer] of Object.entries(packet.layers)) completeLayer(layer, id);
  Object.assign(packet.layers, knownLayers);
  completed(packet.frames);
  /** @type {Frames[]} */
  const byPlace = [];
  packet.framesAt = (/** @type {number} */ place) => {
    const stops = Object.keys(packet.variants).filter((stop) => place in packet.variants[stop]);
    return (byPlace[place] ??= completed(Object.fromEntries(stops.map((stop) => [stop, packet.variants[stop][place]]))));
  };
  return packet;
}
