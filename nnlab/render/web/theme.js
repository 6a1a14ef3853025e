// The colours, shapes and dashes of `theme.py`, which fills them in.

/** @import { Color, Mode, Point } from "./types.js" */

/**
 * @type {{
 *   palettes: Record<Mode, Record<Color, string>>,
 *   shapes: Record<string, Point[]>,
 *   classShapes: string[],
 *   dashes: Record<string, number[]>,
 *   samples: Record<string, [string, number, boolean][]>,
 *   regionOpacity: number,
 *   shadeSteps: number[],
 *   ramp: string[],
 *   bandColors: string[],
 * }}
 */
export const THEME = JSON.parse("@THEME@");

export const FONT = '"Source Sans", "Source Sans 3", system-ui, sans-serif';

/** @param {number} number */
export function classShape(number) {
  return THEME.classShapes[number % THEME.classShapes.length];
}

/**
 * Gives an element the theme's colours, as CSS variables.
 * @param {HTMLElement} target
 * @param {Mode} mode
 */
export function applyPalette(target, mode) {
  target.dataset.mode = mode;
  target.style.colorScheme = mode;
  for (const [name, color] of Object.entries(THEME.palettes[mode])) target.style.setProperty(`--nn-${name}`, color);
}
