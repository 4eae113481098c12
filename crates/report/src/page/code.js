// Source and BIR, with marks where the threads are.

/** @typedef {{line: number, colour: string, words: string, current: boolean}} Mark Lines count from 1. */

const LINE_HEIGHT = 20;
const MAX_COLOURED_LINES = 4000;
const KEYWORDS =
    "abstract active assert assume atomic boolean break byte case catch char choose class const continue default do " +
    "double else end enum extends false final finally float for fun function goto if implements import instanceof " +
    "int interface invoke loc long new null package private protected public record return returns short static " +
    "super switch synchronized system this throw throws true try var void volatile when while";
const TOKENS = new RegExp(
    String.raw`(?<comment>//.*|/\*[^]*?\*/)|(?<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)')|` +
        String.raw`(?<![\w$.])(?:(?<literal>\d[\w.]*)|(?<keyword>${KEYWORDS.replaceAll(" ", "|")})(?![\w$]))`,
    "g",
);

/** Java and BIR are alike enough for one colouring. @param {string} text */
function coloured(text) {
    /** @type {Child[]} */
    const parts = [];
    let done = 0;
    for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
        parts.push(text.slice(done, index), el("span", Object.keys(groups).find((kind) => groups[kind]) ?? "", token));
        done = index + token.length;
    }
    return fill(el("code", ""), [...parts, text.slice(done)]);
}

/** @param {string} line */
function untabbed(line) {
    return line.replaceAll("\t", "    ");
}

class Listing {
    /** @type {Map<number, HTMLElement>} */
    #made = new Map();
    #marks = el("div", "marks");

    /** @param {string} id @param {string} label */
    constructor(id, label) {
        this.element = set(el("div", "listing"), { id, tabindex: 0, role: "group", "aria-label": label });
    }

    /** @param {Child[]} words Why there is nothing to show. */
    excuse(...words) {
        fill(this.element, [el("p", "empty", ...words)]);
    }

    /** @param {number} text @param {Mark[]} marks The first is brought into sight. */
    show(text, marks) {
        const lines = DATA.texts[text];
        const sheet = this.#made.get(text) ?? Listing.#sheet(lines);
        this.#made.set(text, sheet);
        const isNew = sheet.parentNode !== this.element;
        if (isNew) fill(this.element, [sheet]);
        sheet.style.setProperty("--digits", String(String(lines.length).length));
        sheet.prepend(this.#marks);
        const bars = [...new Set(marks.map((mark) => mark.line))].map((line) => {
            const here = marks.filter((mark) => mark.line === line);
            const flags = here.map((mark) => mark.words && el("span", `flag ${mark.colour}`, mark.words));
            // An unseen copy of the line puts the flags just after it.
            const spacer = el("span", "spacer", untabbed(lines[line - 1] ?? ""));
            const bar = el("div", `mark ${here[0].colour}${here[0].current ? " current" : ""}`, spacer, ...flags);
            bar.style.top = `${(line - 1) * LINE_HEIGHT}px`;
            return set(bar, { "data-line": line });
        });
        fill(this.#marks, bars);
        if (marks.length) this.#reveal(marks, isNew);
    }

    /** @param {Mark[]} marks @param {boolean} isNew */
    #reveal(marks, isNew) {
        const { scrollTop, clientHeight } = this.element;
        const tops = marks.map((mark) => (mark.line - 1) * LINE_HEIGHT);
        const margin = 2 * LINE_HEIGHT;
        if (!isNew && tops[0] >= scrollTop + margin && tops[0] <= scrollTop + clientHeight - margin) return;
        const [low, high] = [Math.min(...tops), Math.max(...tops)];
        const middle = high - low < clientHeight - 2 * margin - LINE_HEIGHT ? (low + high) / 2 : tops[0];
        this.element.scrollTop = Math.round((middle - clientHeight / 2) / LINE_HEIGHT + 1) * LINE_HEIGHT;
    }

    /** @param {string[]} lines */
    static #sheet(lines) {
        const text = untabbed(lines.join("\n"));
        const numbers = el("pre", "numbers", lines.map((_, index) => index + 1).join("\n"));
        const code = el("pre", "text", lines.length > MAX_COLOURED_LINES ? text : coloured(text));
        return el("div", "sheet", set(numbers, { "aria-hidden": true }), code);
    }
}

class CodePanel {
    #source = new Listing("source", "Source");
    #bir = new Listing("bir", "BIR");
    #title = el("h2", "");
    wantsBir = false;

    /** @param {Timeline} timeline @param {() => void} toggleBir */
    constructor(timeline, toggleBir) {
        this.timeline = timeline;
        this.hasBir = timeline.check.places.some((place) => place.bir !== null);
        this.toggle = set(button("small", toggleBir, "Show BIR"), {
            id: "show-bir",
            title: "The instructions that the checker runs for this method (B)",
        });
        const header = el("header", "", this.#title, this.hasBir && this.toggle);
        const both = el("div", "listings", this.#source.element, this.#bir.element);
        this.element = set(el("section", "panel", header, both), { id: "code", "aria-label": "Code" });
    }

    /** @param {Place | undefined} place @param {number | undefined} thread @param {string} words What it does there. */
    show(place, thread, words) {
        const { timeline } = this;
        set(this.toggle, { "aria-pressed": this.wantsBir });
        this.#bir.element.hidden = !this.wantsBir;
        fill(this.#title, place ? [place.location, el("span", "muted", ` in ${place.method}`)] : ["Source"]);
        if (!place) {
            [this.#source, this.#bir].forEach((listing) => listing.excuse("No line of the program runs here."));
            return;
        }
        const colour = timeline.colour(thread);
        if (place.source !== null && place.line !== null) {
            const flag = thread === undefined ? "" : `${timeline.name(thread)} ${words}`;
            const mark = { line: place.line, colour, words: flag, current: true };
            this.#source.show(place.source, [mark, ...this.#others(place.source, thread)]);
        } else if (place.library) {
            const hint = place.bir !== null && !this.wantsBir && " Show BIR has its instructions.";
            this.#source.excuse(el("code", "", place.method), " is library code, whose source is not here.", hint);
        } else {
            this.#source.excuse(
                "The source was not found. Name its folder with ",
                el("code", "", "--source-path"),
                ".",
            );
        }
        if (!this.wantsBir) return;
        if (place.bir === null) return this.#bir.excuse("This method has no BIR.");
        const line = DATA.texts[place.bir].findIndex((text) => text.trimStart().startsWith(`loc ${place.label}:`)) + 1;
        this.#bir.show(place.bir, line ? [{ line, colour, words: "", current: true }] : []);
    }

    /** @param {number} source @param {number | undefined} except @returns {Mark[]} */
    #others(source, except) {
        const { timeline } = this;
        return [...timeline.threads].flatMap(([id, thread]) => {
            const at = ownPlace(thread.frames.map((frame) => timeline.check.places[frame.place]));
            if (id === except || at?.source !== source || at.line === null) return [];
            return [
                {
                    line: at.line,
                    colour: timeline.colour(id),
                    words: `${timeline.name(id)} ${timeline.stance(id)}`,
                    current: false,
                },
            ];
        });
    }
}
