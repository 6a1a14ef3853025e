// Reads what `Packet.pack` in `serialization.py` wrote.

/** @import { Frames } from "./types.js" */

import { boundaryOf } from "./boundary.js";

/** @typedef {keyof typeof ARRAY_TYPES} ArrayType */
/** @typedef {{ start: number, type: ArrayType, shape: number[], runs?: number, name?: string }} Pointer To an array. */

const ARRAY_TYPES = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };
const LENGTH_BYTES = 8;
const GAP = 2 ** 28;
const SHARP = 127;
const MAX_KNOWN = 400;
/** @type {WeakMap<object, string>} Of large arrays. */
const names = new WeakMap();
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
 * @param {ArrayLike<number>} bends Those of x, and then those of y.
 * @param {ArrayLike<number>} sharp Those that a byte cannot hold.
 * @param {{ low: number[], step: number[] }} scale
 */
function curveOf(bends, sharp, { low, step }) {
  const count = bends.length / 2;
  const xy = new Float64Array(2 * count);
  let nSharp = 0;
  for (const axis of [0, 1]) {
    for (let n = 0, slope = 0, steps = 0; n < count; n++) {
      const bend = bends[axis * count + n] - SHARP;
      slope += bend === SHARP ? sharp[nSharp++] : bend;
      steps += slope;
      xy[2 * n + axis] = steps === GAP ? NaN : low[axis] + steps * step[axis];
    }
  }
  return Object.assign(xy, { shape: [count, 2] });
}

/**
 * What Python need not send again, by name: these layers, and their large arrays.
 * @param {{ id: string }[]} layers
 * @returns {Record<string, object>}
 */
export function byName(layers) {
  const arrays = layers.flatMap(Object.values).filter((value) => names.has(value));
  const named = [...layers.map((layer) => [layer.id, layer]), ...arrays.map((array) => [names.get(array), array])];
  return Object.fromEntries(named.slice(0, MAX_KNOWN));
}

/** @param {string} text */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

/**
 * @param {Uint8Array} bytes
 * @param {Record<string, object>} known What Python was told not to send. See `byName`.
 * @returns {Promise<{ frames: Frames } & Record<string, any>>}
 *   The frames and whatever header they came with. `framesAt(place)` gives those with the query at another place.
 */
export async function unpack(bytes, known = {}) {
  const buffer = await inflated(bytes);
  const textLength = new DataView(buffer).getUint32(0, true);
  const packet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, textLength)));
  const arraysStart = LENGTH_BYTES + Math.ceil(textLength / 8) * 8;

  /** @type {Map<string, ArrayLike<number>>} Many frames may point to one. */
  const namedArrays = new Map();

  /** @param {Pointer} pointer */
  function read({ start, type, shape, runs }) {
    const at = arraysStart + start;
    const count = shape.reduce((product, side) => product * side, 1);
    const array = runs ? pixelsOf(new Uint8Array(buffer, at, 3 * runs), count) : new ARRAY_TYPES[type](buffer, at, count);
    return Object.assign(array, { shape });
  }

  /** @param {Pointer} pointer */
  function arrayAt(pointer) {
    const { name } = pointer;
    if (!name) return read(pointer);
    const array = namedArrays.get(name) ?? read(pointer);
    namedArrays.set(name, array);
    names.set(array, name);
    return array;
  }

  /** @param {{ list: (number | null)[], type: ArrayType, shape: number[] }} listed */
  function arrayOf({ list, type, shape }) {
    return Object.assign(new ARRAY_TYPES[type](list.map((value) => value ?? NaN)), { shape });
  }

  /** @type {(value: any) => any} */
  function withArrays(value) {
    if (Array.isArray(value)) return value.map(withArrays);
    if (value?.known) return known[value.known];
    if (value?.bends) return curveOf(withArrays(value.bends), withArrays(value.sharp), value);
    if (value?.list) return arrayOf(value);
    return value?.shape ? arrayAt(value) : value;
  }

  /** @param {any} layer */
  function completeLayer(layer) {
    if (layer.known) return known[layer.known];
    for (const field in layer) layer[field] = withArrays(layer[field]);
    if (layer.codes) boundaryOf(layer.codes); // Now, and not when the hand is on the slider.
    layer.id ??= `${nNamedHere++}`;
    return layer;
  }

  /** @param {any} part */
  function complete(part) {
    const layerOf = (/** @type {any} */ own) => (typeof own === "number" ? packet.layers[own] : completeLayer(own));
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

  packet.layers = packet.layers.map(completeLayer);
  completed(packet.frames);
  /** @type {Frames[]} */
  const byPlace = [];
  packet.framesAt = (/** @type {number} */ place) => {
    const stops = Object.keys(packet.variants).filter((stop) => place in packet.variants[stop]);
    return (byPlace[place] ??= completed(Object.fromEntries(stops.map((stop) => [stop, packet.variants[stop][place]]))));
  };
  return packet;
}
