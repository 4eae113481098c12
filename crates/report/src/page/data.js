// The data that mod.rs writes, and the only ways in which it gets into the document.
"use strict";

/**
 * @typedef {object} Place
 * @property {string} location
 * @property {string} method
 * @property {?number} line
 * @property {boolean} library
 * @property {?number} source A position in `texts`, as is `bir`.
 * @property {?number} bir
 * @property {?string} label
 *
 * @typedef {{name: string, value: string, object?: number}} Variable
 * @typedef {{place: number, locals: Variable[]}} FrameView
 * @typedef {{state: string, on: ?number, blocker: ?number, holds: number[], frames: FrameView[]}} ThreadView
 * @typedef {{fields: Variable[], more: number}} ObjectView
 * @typedef {{threads: Record<string, ?ThreadView>, objects: Record<string, ?ObjectView>, roots?: number[]}} Delta
 *
 * @typedef {object} Step
 * @property {number} thread
 * @property {number} place
 * @property {string[]} effects
 * @property {boolean} preempts
 * @property {[number, string][]} inside
 * @property {?FrameView} returned The frame that has acted, if its method has returned by the end of the step.
 * @property {Delta} changes
 *
 * @typedef {object} Call
 * @property {string} thread
 * @property {string} call
 * @property {?string} result
 * @property {number} start
 * @property {?number} end
 * @property {boolean} unexplained
 *
 * @typedef {object} Violation
 * @property {Call[]} history
 * @property {string} kind
 * @property {?number} stem
 * @property {number} preemptions
 * @property {{name: string, activity: string, stack: number[]}[]} involved
 * @property {{exception: string, message: ?string, stack: number[]}[]} causes
 *
 * @typedef {{class: string, method: string, file: ?string, line: ?number}} Site
 * @typedef {object} Profile
 * @property {(Site & {caller: ?Site, steps: number, stacks: number})[]} sites
 * @property {{field: string, changes: number, values: number}[]} fields
 *
 * @typedef {object} Check One report.
 * @property {{edits: string[], files: {diff: string}[]}[]} fixes
 * @property {?string} name
 * @property {string} verdict
 * @property {string} headline
 * @property {?Violation} violation
 * @property {number[]} stack
 * @property {number} omitted
 * @property {Step[]} steps
 * @property {Delta} ending
 * @property {?number} thrown The position of the step in which the ending lies, if that is the moment of a throw.
 * @property {Record<string, string>} names
 * @property {Place[]} places
 * @property {{field: string, accesses: {place: number, writes: boolean}[]}[]} races
 * @property {{place: number, share: number}[]} branching
 * @property {string[]} assumptions
 * @property {string[]} notes
 * @property {string[]} advice What to try next, for a check that has come to no result.
 * @property {?string[]} outcomes
 * @property {?Profile} profile
 * @property {?string[]} changes
 * @property {{states: number, transitions: number, seconds: number, regions?: number, peak_states?: number}} stats
 *
 * @typedef {Node | string | null | undefined | false} Child
 */

/** @type {{first: ?number, texts: string[][], reports: Check[]}} */
const DATA = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** As many as the style sheet has. */
const THREAD_COLOURS = 8;

/** Spells out the characters that would hide or reorder the text around them. @param {string} text */
function printable(text) {
    const steering = /[\0-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g;
    return text.replace(steering, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * Strings become text nodes, never markup.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
function fill(element, children) {
    const all = document.createDocumentFragment();
    for (const child of children) {
        if (child) all.append(typeof child === "string" ? printable(child) : child);
    }
    element.replaceChildren(all);
    return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number | boolean>} attributes
 */
function set(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} classes
 * @param {Child[]} children
 */
function el(tag, classes, ...children) {
    const element = document.createElement(tag);
    if (classes) element.className = classes;
    return fill(element, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
    return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @param {string} path Strokes in a square of 16. */
function icon(path) {
    return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: path }));
}

/** @param {string} classes @param {() => void} action @param {Child[]} children */
function button(classes, action, ...children) {
    const element = el("button", classes, ...children);
    element.addEventListener("click", action);
    return element;
}

/** @param {string} id @param {string} title @param {Child[]} children */
function panel(id, title, ...children) {
    const heading = el("header", "", el("h2", "", title));
    return set(el("section", "panel", heading, ...children), { id, "aria-label": title });
}

/** @param {number} number */
function digits(number) {
    return number.toLocaleString("en");
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
    return `${digits(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {Place} place */
function sourceLine(place) {
    return place.source === null || place.line === null ? "" : (DATA.texts[place.source][place.line - 1] ?? "").trim();
}

/** The innermost place in the program's own code, failing that the innermost. @param {Place[]} stack */
function ownPlace(stack) {
    return stack.find((place) => !place.library) ?? stack.at(0);
}

/** As the rest of a sentence that starts with the thread's name. @param {Step} step */
function effectsOf(step) {
    /** @param {string} effect */
    const withVerb = (effect) => {
        // Quoted strings are the program's, and stay as they are.
        const write = /^([^":]+): ((?:"(?:[^"\\]|\\.)*"|[^"])*?) -> ([^]*)$/.exec(effect);
        if (write) return `sets ${write[1]}: ${write[2]} → ${write[3]}`;
        if (/^[^":]+: now /.test(effect)) return `changes ${effect}`;
        return /^(\S+'s )?\S+ is /.test(effect) ? `sees ${effect}` : effect;
    };
    return step.effects.map(withVerb).join(", ");
}
