// Reads what `Packet.pack` in `serialization.py` wrote.

/** @import { Frames } from "./types.js" */

import { boundaryOf } from "./boundary.js";

const ARRAY_TYPES = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };
const LENGTH_BYTES = 8;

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
 * @param {Uint8Array} bytes
 * @returns {Promise<{ frames: Frames } & Record<string, any>>} The frames, and whatever header they came with.
 */
export async function unpack(bytes) {
  const buffer = await inflated(bytes);
  const textLength = new DataView(buffer).getUint32(0, true);
  const packet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, textLength)));
  const arraysStart = LENGTH_BYTES + Math.ceil(textLength / 8) * 8;

  /** @param {{ array: string, type: keyof ARRAY_TYPES, shape: number[] }} pointer */
  function arrayAt({ array, type, shape }) {
    const count = shape.reduce((product, side) => product * side, 1);
    return Object.assign(new ARRAY_TYPES[type](buffer, arraysStart + packet.offsets[array], count), { shape });
  }

  /** @type {(value: any) => any} */
  function withArrays(value) {
    if (Array.isArray(value)) return value.map(withArrays);
    return value?.array ? arrayAt(value) : value;
  }

  /** @param {any} part */
  function complete(part) {
    if (part?.layers) part.layers = part.layers.map((/** @type {string} */ id) => packet.layers[id]);
    for (const cell of part?.rows?.flat() ?? []) cell.image = withArrays(cell.image);
    part?.parts?.forEach(complete);
  }

  for (const [id, layer] of Object.entries(packet.layers)) {
    for (const field in layer) layer[field] = withArrays(layer[field]);
    layer.id = id;
    if (layer.kind === "Regions") boundaryOf(layer.codes); // Now, and not when the hand is on the slider.
  }
  for (const picture of Object.values(packet.frames)) [...picture.main, ...picture.aside].forEach(complete);
  return packet;
}
