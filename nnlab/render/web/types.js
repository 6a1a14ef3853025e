// What Python sends. `parts.py` and `layers.py` describe each field.

/** @typedef {number | string} Color */
/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Limits Left, right, bottom and top, in the axes' units. */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {Uint8Array & { shape: [number, number] }} Image Rows and columns of bytes. */
/** @typedef {"light" | "dark"} Mode */

// A layer's `id` is a digest of its content.

/** @typedef {{ kind: "Regions", id: string, codes: Image, window: Limits, veil: Image | null, band: Image | null }} Regions */
/** @typedef {{ kind: "Shades", id: string, strength: Image, window: Limits, color: string | Image }} Shades */
/** @typedef {{ kind: "Borders", id: string, codes: Image, window: Limits, width: number, opacity: number }} Borders */
/** @typedef {{ kind: "Hatching", id: string, marked: Image, window: Limits }} Hatching */

/**
 * @typedef {object} Markers
 * @property {"Markers"} kind
 * @property {string} id
 * @property {Float64Array} xy
 * @property {Int32Array} classes
 * @property {number} size
 * @property {boolean} hollow
 * @property {Color | null} color
 * @property {string | null} shape
 * @property {Float64Array | null} opacity
 * @property {Int32Array | null} rows
 * @property {string} role
 * @property {Int32Array | null} predicted
 * @property {string[] | null} tips
 */

/**
 * @typedef {object} Lines
 * @property {"Lines"} kind
 * @property {string} id
 * @property {Float64Array} xy
 * @property {Color} color
 * @property {number} width
 * @property {string} dash
 * @property {number} opacity
 * @property {number} fill
 */

/**
 * @typedef {object} Spheres
 * @property {"Spheres"} kind
 * @property {string} id
 * @property {Float64Array[]} outlines
 * @property {Float64Array} centres
 * @property {Float64Array} radii
 * @property {Int32Array} classes
 * @property {Int32Array} rows
 * @property {Float64Array} places
 * @property {Float64Array} rivals
 * @property {number} opacity
 * @property {number} fill
 */

/**
 * @typedef {object} Bars
 * @property {"Bars"} kind
 * @property {string} id
 * @property {Float64Array} boxes
 * @property {Color[]} colors
 * @property {Float64Array | number} opacity
 * @property {string[] | null} tips
 * @property {Float64Array | null} spots
 */

/**
 * @typedef {object} Labels
 * @property {"Labels"} kind
 * @property {string} id
 * @property {Float64Array} xy
 * @property {string[]} texts
 * @property {"left" | "center"} align
 * @property {Point} offset
 * @property {number} size
 * @property {boolean} bold
 */

/** @typedef {Regions | Shades | Borders | Hatching | Markers | Lines | Spheres | Bars | Labels} Layer */

/** @typedef {{ text: string, style: string, mark: number | null }} Text */
/** @typedef {{ text: string, color: Color, sample: string }} Key */
/** @typedef {[number, string]} Tick */

/**
 * @typedef {object} Axis
 * @property {number} low
 * @property {number} high
 * @property {string} name
 * @property {Tick[] | null} ticks
 * @property {boolean} is_percent
 * @property {boolean} is_whole
 * @property {boolean} shows_name
 * @property {string[] | null} categories
 */

/** @typedef {{ type: string, [field: string]: unknown }} Gesture What Python's views call an event. */

/**
 * @typedef {object} Plot
 * @property {"Map" | "CloseUp" | "Chart" | "Solid"} kind
 * @property {string} name
 * @property {Text[]} heading
 * @property {Axis} x
 * @property {Axis} y
 * @property {Layer[]} layers
 * @property {Key[]} keys
 * @property {string} [plotly] The figure as JSON, if Plotly is to draw it.
 * @property {number | null} [n_rows]
 * @property {number | null} [aspect]
 * @property {boolean} [fills]
 * @property {string} [room]
 * @property {Gesture | null} [event]
 * @property {string} [obstacle]
 */

/** @typedef {{ text: string, mark: number | null, color: Color, tint: number, image: Image | null, tip: string }} Cell */
/** @typedef {{ kind: "Words", name: string, heading: Text[] }} Words */
/** @typedef {{ kind: "Photo", name: string, heading: Text[], png: Uint8Array<ArrayBuffer> }} Photo */
/** @typedef {{ kind: "Table", name: string, heading: Text[], rows: Cell[][], has_tiles: boolean, zoom: number }} Table */

/**
 * @typedef {object} Grid
 * @property {"Grid"} kind
 * @property {string} name
 * @property {Text[]} heading
 * @property {(Part | null)[]} parts
 * @property {number} columns
 * @property {number} narrow_columns
 */

/** @typedef {(Words | Photo | Table | Grid | Plot) & { is_pending?: boolean }} Part */

/**
 * @typedef {object} Picture
 * @property {Part[]} main
 * @property {Part[]} aside
 * @property {number} main_share
 * @property {Key[]} legend
 * @property {string} caption
 * @property {"edit" | "query" | ""} tools
 * @property {number} progress
 * @property {boolean} is_waiting
 */

/** @typedef {{ path: string, name: string, stops: number[], most: number, ahead: boolean, is_log: boolean, last_name: string }} SliderSpec */
/** @typedef {Record<number, Picture>} Frames The pictures by the slider's stop. −1 is a typed value. */

// A lesson, as `views/teaching/slides.py` describes it. All HTML comes from `lessons/markup.py`.

/** @typedef {{ id: string, title: string, slides: number[], nSteps: number, nMarked: number, questions: { step: number, question: string }[] }} Outline */
/** @typedef {string | number | Point | null} Reply */

/**
 * @typedef {object} Question
 * @property {"text" | "choice" | "number" | "tap"} kind
 * @property {string} html
 * @property {{ text: string, html: string }[]} choices
 * @property {string} unit
 * @property {{ window: Limits, side: number }} grid
 */

/** @typedef {{ right: string, low: number, high: number, text: string, tolerance: number, turns: number[] }} Solution */

/**
 * @typedef {object} Slide
 * @property {number} number
 * @property {"tell" | "ask" | "answer" | "end"} phase
 * @property {string} [text]
 * @property {Question | null} [question]
 * @property {string} [answer]
 * @property {Solution} solution
 * @property {{ label: string, before: string, after: string }[]} [figures]
 */

export {};
