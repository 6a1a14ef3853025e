// Paints layers on a canvas, quickly enough for 60 frames a second.

/** @import { Mapping } from "./mapping.js" */
/** @import { Bars, Borders, Box, Color, Hatching, Image, Labels, Layer, Limits, Lines, Markers, Mode, Regions, Shades, Spheres } from "./types.js" */
import { boundaryOf } from "./boundary.js";
import { fillHatching, fillRegions, fillShades, tintsOf } from "./regions.js";
import { classShape, FONT, THEME } from "./theme.js";

/** @typedef {{ canvas: HTMLCanvasElement, pen: CanvasRenderingContext2D, key?: string, image?: ImageData }} Sheet */

const COSTLY_FROM = 200; // Coordinates in a layer.
const COORDINATES_IN_A_SPHERE = 30;
const DOT_SPACING = 5;
const STRIPE_SPACING = 6;
export const SPILL = 6; // How far a chart's markers may reach past its box.

/**
 * @param {number} width
 * @param {number} height
 * @returns {Sheet}
 */
function newSheet(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return { canvas, pen: /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")) };
}

/**
 * @param {CanvasPath} pen
 * @param {ArrayLike<number>} xy Paths, parted by NaN.
 * @param {(value: number) => number} toX
 * @param {(value: number) => number} toY
 */
export function tracePaths(pen, xy, toX, toY) {
  let isDown = false;
  for (let at = 0; at < xy.length; at += 2) {
    const isGap = Number.isNaN(xy[at]);
    if (!isGap && isDown) pen.lineTo(toX(xy[at]), toY(xy[at + 1]));
    else if (!isGap) pen.moveTo(toX(xy[at]), toY(xy[at + 1]));
    isDown = !isGap;
  }
}

/**
 * A length on the plot, in the pixels of an image that may be finer.
 * @param {number} length
 * @param {Image} image
 * @param {Limits} window
 * @param {Mapping} mapping
 */
function inImage(length, image, [left, right], mapping) {
  return Math.round(length * Math.max(1, image.shape[1] / (mapping.x(right) - mapping.x(left))));
}

/** @param {Layer} layer */
function isCostly(layer) {
  if (layer.kind === "Spheres") return layer.opacity > 0 && COORDINATES_IN_A_SPHERE * layer.classes.length > COSTLY_FROM;
  return "xy" in layer && layer.xy.length > COSTLY_FROM;
}

export class Painter {
  /** @type {Map<string, any>} What this painting has used, and the one before. */
  #kept = new Map();
  /** @type {Map<string, any>} */
  #keptBefore = new Map();
  /** @type {Map<number, Sheet>} By the layer's place in the plot. */
  #sheets = new Map();
  /** @type {Mode} */
  #mode = "light";
  scale = 1; // Of the canvas's own pixels to the plot's.

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  }

  get colors() {
    return THEME.palettes[this.#mode];
  }

  /**
   * Makes the canvas ready for a new painting.
   * @param {{ width: number, height: number, scale: number, mode: Mode }} settings
   */
  begin({ width, height, scale, mode }) {
    const { canvas, pen } = this;
    const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    this.#keptBefore = this.#mode === mode && this.scale === scale ? this.#kept : new Map();
    this.#kept = new Map();
    this.#mode = mode;
    this.scale = scale;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.lineJoin = "round";
  }

  /** @param {Box} box */
  clear({ x, y, width, height }) {
    const { pen, scale } = this;
    // To whole pixels of the canvas, or a faint edge of the old picture would stay.
    const [left, top, right, bottom] = [x, y, x + width, y + height].map((edge) => Math.round(edge * scale) / scale);
    Object.assign(pen, { globalAlpha: 1, fillStyle: this.colors.paper });
    pen.fillRect(left, top, right - left, bottom - top);
  }

  /**
   * Whatever is costly to make is made once, and kept while paintings go on using it.
   * @template Value
   * @param {string} key
   * @param {() => Value} make
   * @returns {Value}
   */
  #keep(key, make) {
    const value = this.#kept.get(key) ?? this.#keptBefore.get(key) ?? make();
    this.#kept.set(key, value);
    return value;
  }

  /**
   * A canvas to draw aside on, which keeps its content while `key` stays.
   * @param {number} place
   * @param {string} key
   * @param {[number, number]} size
   * @param {(sheet: Sheet) => void} draw
   */
  #sheet(place, key, [width, height], draw) {
    let sheet = this.#sheets.get(place);
    if (sheet?.canvas.width !== width || sheet.canvas.height !== height) {
      sheet = newSheet(width, height);
      this.#sheets.set(place, sheet);
    }
    const fullKey = `${key} ${this.#mode} ${this.scale}`;
    if (sheet.key !== fullKey) draw(sheet);
    sheet.key = fullKey;
    return sheet.canvas;
  }

  /**
   * A costly layer that the last painting had too is likely to stay, so it is drawn aside once and then copied.
   * @param {Layer} layer
   * @param {number} place
   * @param {Mapping} mapping
   */
  layer(layer, place, mapping) {
    const { pen, scale } = this;
    pen.globalAlpha = 1;
    const key = `${layer.id} ${mapping.limits} ${Object.values(mapping.box)}`;
    this.#kept.set(key, true);
    if (!isCostly(layer) || !this.#keptBefore.has(key)) return this.#draw(layer, place, mapping);

    const { x, y, width, height } = mapping.box;
    const left = Math.floor((x - SPILL) * scale);
    const top = Math.floor((y - SPILL) * scale);
    const sizeOf = (/** @type {number} */ side) => Math.ceil((side + 2 * SPILL + 1) * scale);
    const copy = this.#sheet(place, key, [sizeOf(width), sizeOf(height)], (sheet) => {
      this.pen = sheet.pen;
      this.pen.reset();
      this.pen.setTransform(scale, 0, 0, scale, -left, -top);
      this.#draw(layer, place, mapping);
      this.pen = pen;
    });
    pen.imageSmoothingEnabled = false;
    pen.drawImage(copy, left / scale, top / scale, copy.width / scale, copy.height / scale);
  }

  /**
   * @param {Layer} layer
   * @param {number} place
   * @param {Mapping} mapping
   */
  #draw(layer, place, mapping) {
    if (layer.kind === "Regions") this.#regions(layer, place, mapping);
    else if (layer.kind === "Shades") this.#shades(layer, place, mapping);
    else if (layer.kind === "Borders") this.#borders(layer, mapping);
    else if (layer.kind === "Hatching") this.#hatching(layer, place, mapping);
    else if (layer.kind === "Markers") this.#markers(layer, mapping);
    else if (layer.kind === "Lines") this.#lines(layer, mapping);
    else if (layer.kind === "Spheres") this.#spheres(layer, mapping);
    else if (layer.kind === "Bars") this.#bars(layer, mapping);
    else this.#labels(layer, mapping);
  }

  /**
   * @param {{ color: Color, width: number, dash?: string, opacity?: number, fill?: number }} style
   * @param {() => void} trace
   */
  stroke({ color, width, dash = "solid", opacity = 1, fill = 0 }, trace) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: this.colors[color], lineWidth: width, globalAlpha: opacity });
    pen.setLineDash(THEME.dashes[dash].map((length) => length * width));
    pen.beginPath();
    trace();
    if (width) pen.stroke();
    pen.setLineDash([]);
    if (fill) {
      Object.assign(pen, { fillStyle: this.colors[color], globalAlpha: fill });
      pen.fill("evenodd");
    }
    pen.globalAlpha = 1;
  }

  /**
   * @param {string} text
   * @param {string} font
   */
  widthOf(text, font = `400 13px ${FONT}`) {
    return this.#keep(`${font} ${text}`, () => {
      this.pen.font = font;
      return this.pen.measureText(text).width;
    });
  }

  /**
   * Text that is too wide ends in an ellipsis. Bold text has a halo, since it stands among points.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {{ color?: Color, align?: CanvasTextAlign, size?: number, bold?: boolean, maxWidth?: number }} style
   */
  write(text, x, y, { color = "muted", align = "center", size = 13, bold = false, maxWidth }) {
    const { pen } = this;
    const font = `${bold ? 700 : 400} ${size}px ${FONT}`;
    let shown = text;
    for (let length = Math.min(text.length, 200) - 1; maxWidth && length > 0 && this.widthOf(shown, font) > maxWidth; length--) {
      shown = `${text.slice(0, length)}…`;
    }
    Object.assign(pen, { font, textAlign: align, textBaseline: "middle", fillStyle: this.colors[color] });
    if (bold) {
      Object.assign(pen, { strokeStyle: this.colors.paper, lineWidth: 3 });
      pen.strokeText(shown, x, y);
    }
    pen.fillText(shown, x, y);
  }

  /**
   * Draws an image, bottom row first, that `fill` writes into an array of pixels.
   * @param {{ id: string, window: Limits }} layer
   * @param {number} place
   * @param {Mapping} mapping
   * @param {[number, number]} shape
   * @param {(pixels: Int32Array) => void} fill
   */
  #image({ id, window: [left, right, bottom, top] }, place, mapping, [rows, columns], fill) {
    const image = this.#sheet(place, id, [columns, rows], (sheet) => {
      sheet.image ??= new ImageData(columns, rows);
      fill(new Int32Array(sheet.image.data.buffer));
      sheet.pen.putImageData(sheet.image, 0, 0);
    });
    const { pen } = this;
    const width = mapping.x(right) - mapping.x(left);
    pen.save();
    pen.imageSmoothingEnabled = Math.abs(width * this.scale - columns) > 0.5;
    pen.transform(1, 0, 0, -1, mapping.x(left), mapping.y(bottom));
    pen.drawImage(image, 0, 0, width, mapping.y(bottom) - mapping.y(top));
    pen.restore();
  }

  /**
   * @param {Regions} layer
   * @param {number} place
   * @param {Mapping} mapping
   */
  #regions(layer, place, mapping) {
    const { colors } = this;
    const tints = this.#keep("tints", () => tintsOf(colors));
    const dotSpacing = inImage(DOT_SPACING, layer.codes, layer.window, mapping);
    this.#image(layer, place, mapping, layer.codes.shape, (pixels) => fillRegions(pixels, layer, { colors, tints, dotSpacing }));
    this.#borders({ ...layer, width: 1.3, opacity: 0.85 }, mapping);
  }

  /**
   * @param {Shades} layer
   * @param {number} place
   * @param {Mapping} mapping
   */
  #shades(layer, place, mapping) {
    this.#image(layer, place, mapping, layer.strength.shape, (pixels) => fillShades(pixels, layer, this.colors));
  }

  /**
   * @param {Omit<Borders, "kind">} layer
   * @param {Mapping} mapping
   */
  #borders({ codes, window: [left, right, bottom, top], width, opacity }, mapping) {
    const [rows, columns] = codes.shape;
    const toX = (/** @type {number} */ x) => mapping.x(left + (x / columns) * (right - left));
    const toY = (/** @type {number} */ y) => mapping.y(bottom + (y / rows) * (top - bottom));
    const boundary = boundaryOf(codes);
    this.stroke({ color: "ink", width, opacity }, () => tracePaths(this.pen, boundary, toX, toY));
  }

  /**
   * @param {Hatching} layer
   * @param {number} place
   * @param {Mapping} mapping
   */
  #hatching(layer, place, mapping) {
    const { marked } = layer;
    const spacing = inImage(STRIPE_SPACING, marked, layer.window, mapping);
    this.#image(layer, place, mapping, marked.shape, (pixels) => fillHatching(pixels, marked, this.colors.ink, spacing));
  }

  /**
   * One marker, on a canvas of its own.
   * @param {Markers} layer
   * @param {number} classNumber
   */
  #sprite({ shape, color, size, hollow, role }, classNumber) {
    const ownShape = shape ?? classShape(classNumber);
    const ownColor = color ?? classNumber;
    return this.#keep(`${ownShape} ${ownColor} ${size} ${hollow} ${role}`, () => {
      const { colors, scale } = this;
      const half = Math.ceil((1.5 * size + 2) * scale);
      const { canvas, pen } = newSheet(2 * half, 2 * half);
      pen.setTransform(scale, 0, 0, scale, half, half);
      tracePaths(pen, THEME.shapes[ownShape].flat(), (x) => x * size, (y) => -y * size);
      pen.closePath();
      pen.lineJoin = "round";
      if (hollow) {
        Object.assign(pen, { fillStyle: colors.paper, strokeStyle: colors[ownColor], lineWidth: Math.min(1.7, size / 2) });
      } else {
        const edge = role === "query" || this.#mode === "light" ? colors.ink : colors.paper;
        Object.assign(pen, { fillStyle: colors[ownColor], strokeStyle: edge, lineWidth: role === "query" ? 1.5 : size / 9 });
      }
      if (role !== "ring") pen.fill();
      pen.stroke();
      return canvas;
    });
  }

  /**
   * Sprites are copied to whole device pixels, which is several times faster than drawing or resampling each.
   * @param {Markers} layer
   * @param {Mapping} mapping
   */
  #markers(layer, mapping) {
    const { pen, scale } = this;
    const { xy, classes, opacity } = layer;
    const [middleX, middleY] = mapping.centre.map((value) => value * scale);
    const reachX = (scale * mapping.box.width) / 2;
    const reachY = (scale * mapping.box.height) / 2;
    /** @type {HTMLCanvasElement[]} */
    const sprites = [];
    const { e: shiftX, f: shiftY } = pen.getTransform();
    pen.save();
    pen.setTransform(1, 0, 0, 1, shiftX, shiftY);
    pen.imageSmoothingEnabled = false;
    for (let n = 0; n < classes.length; n++) {
      const sprite = (sprites[classes[n]] ??= this.#sprite(layer, classes[n]));
      const half = sprite.width / 2;
      const x = Math.round(mapping.x(xy[2 * n]) * scale);
      const y = Math.round(mapping.y(xy[2 * n + 1]) * scale);
      if (Math.abs(x - middleX) > reachX + half || Math.abs(y - middleY) > reachY + half) continue;
      if (opacity) pen.globalAlpha = opacity[n];
      pen.drawImage(sprite, x - half, y - half);
    }
    pen.restore();
  }

  /**
   * @param {Lines} layer
   * @param {Mapping} mapping
   */
  #lines(layer, mapping) {
    this.stroke(layer, () => tracePaths(this.pen, layer.xy, (x) => mapping.x(x), (y) => mapping.y(y)));
  }

  /**
   * @param {Spheres} layer
   * @param {number} n
   * @param {Mapping} mapping
   * @param {{ width: number, opacity?: number, fill?: number }} style
   */
  sphere({ outlines, centres, radii, classes }, n, mapping, style) {
    const toX = (/** @type {number} */ x) => mapping.x(centres[2 * n] + x * radii[2 * n]);
    const toY = (/** @type {number} */ y) => mapping.y(centres[2 * n + 1] + y * radii[2 * n + 1]);
    this.stroke({ color: classes[n], ...style }, () => tracePaths(this.pen, outlines[n % outlines.length], toX, toY));
  }

  /**
   * @param {Spheres} layer
   * @param {Mapping} mapping
   */
  #spheres(layer, mapping) {
    if (!layer.opacity) return;
    const style = { width: layer.fill ? 1.6 : 0.9, opacity: layer.opacity, fill: layer.fill };
    layer.classes.forEach((_, n) => this.sphere(layer, n, mapping, style));
  }

  /**
   * @param {Bars} layer
   * @param {Mapping} mapping
   */
  #bars({ boxes, colors, opacity }, mapping) {
    const { pen } = this;
    colors.forEach((color, n) => {
      const [left, right, bottom, top] = boxes.subarray(4 * n, 4 * n + 4);
      pen.fillStyle = this.colors[color];
      pen.globalAlpha = typeof opacity === "number" ? opacity : opacity[n];
      pen.fillRect(mapping.x(left), mapping.y(top), mapping.x(right) - mapping.x(left), mapping.y(bottom) - mapping.y(top));
    });
  }

  /**
   * @param {Labels} layer
   * @param {Mapping} mapping
   */
  #labels({ xy, texts, offset: [right, down], align, size, bold }, mapping) {
    texts.forEach((text, n) => {
      this.write(text, mapping.x(xy[2 * n]) + right, mapping.y(xy[2 * n + 1]) + down, { color: "ink", align, size, bold });
    });
  }
}
