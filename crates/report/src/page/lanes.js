// The steps, in a lane for each thread. Only the rows in sight are in the document.

/**
 * @typedef {{position: number, inner: number}} Cursor `inner` is a position in the step's `inside`, or -1.
 * @typedef {Cursor & {top: number, height: number, note?: [string, string]}} Row A note has a class and words.
 */

const STEP_HEIGHT = 44;
const CARD_LINE_HEIGHT = 18;
const SMALL_HEIGHT = 24;
const OVERSCAN = 200;
const ICON_FOLD = "M6 4l4 4-4 4";

class Lanes {
    /** @type {Row[]} */
    #rows = [];
    /** The positions of the steps whose insides are shown. @type {Set<number>} */
    opened = new Set();
    /** @type {Cursor} */
    #cursor = { position: 0, inner: -1 };
    #canvas = el("div", "canvas");
    /** @type {Map<Row, HTMLElement>} */
    #drawn = new Map();
    #geometry = new Geometry(0, []);
    /** The width that the rows were laid out for. */
    #width = -1;

    /** @param {Timeline} timeline @param {(cursor: Cursor) => void} choose @param {(position: number) => void} fold */
    constructor(timeline, choose, fold) {
        this.timeline = timeline;
        this.choose = choose;
        this.fold = fold;
        const moving = new Set(timeline.check.steps.map((step) => step.thread));
        timeline.check.violation?.involved.forEach(({ name }) => moving.add(timeline.threadNamed(name) ?? -1));
        this.threads = timeline.cast.filter((thread) => moving.has(thread));
        this.heads = this.threads.map((thread) => this.#inLane(thread, el("div", "head", timeline.chip(thread))));
        const rails = this.threads.map((thread) => this.#inLane(thread, el("div", "rail")));
        this.list = el("div", "list", el("div", "sheet", el("div", "rails", ...rails), this.#canvas));
        set(this.list, { role: "listbox", tabindex: 0, "aria-label": "Steps" });
        this.list.addEventListener("scroll", () => this.#draw());
        // Fitting changes the list's size, which an observer may not do while it is being told.
        new ResizeObserver(() => requestAnimationFrame(() => this.#resized())).observe(this.list);
        this.header = set(el("div", "heads", el("div", "names", ...this.heads)), { "aria-hidden": true });
        this.element = set(el("section", "panel", this.header, this.list), { id: "lanes", "aria-label": "Schedule" });
        this.gutter = timeline.number(timeline.end).length * 7 + 20;
    }

    #resized() {
        if (!this.list.isConnected) return;
        if (this.list.clientWidth !== this.#width) this.fit();
        this.show(this.#cursor);
    }

    /** Lays out the lanes, their headings and the rows for the width that the list has. */
    fit() {
        const { gutter } = this;
        this.#width = this.list.clientWidth;
        const room = this.#width - gutter - 8;
        this.#geometry = new Geometry(room, this.threads.map((thread) => this.timeline.name(thread)));
        const { card, pitch, width, tiers, isSideways } = this.#geometry;
        for (const [name, pixels] of Object.entries({ gutter, room, card, pitch, width })) {
            this.element.style.setProperty(`--${name}`, `${pixels}px`);
        }
        this.header.classList.toggle("sideways", isSideways);
        this.heads.forEach((head, lane) => (head.style.gridRow = String(isSideways ? 1 : (lane % tiers) + 1)));
        this.layOut();
    }

    /** Call when `opened` has changed. */
    layOut() {
        const { timeline } = this;
        const { steps, omitted } = timeline.check;
        let top = 4;
        /** @param {number} position @param {number} inner @param {number} height @param {[string, string]} [note] */
        const add = (position, inner, height, note) => {
            this.#rows.push({ position, inner, top, height, note });
            top += height;
        };
        /** @param {number} position @param {string} kind @param {string} words */
        const note = (position, kind, words) => add(position, -1, SMALL_HEIGHT, [kind, words]);
        this.#rows = [];
        if (omitted) note(0, "omitted", `${count(omitted, "earlier step")} left out; the JSON report has them all`);
        steps.forEach((step, position) => {
            if (position === timeline.loop) note(position, "loop", "From here on, the steps repeat for ever");
            if (step.preempts) note(position, "preemption", this.#preemption(position));
            const lines = this.#geometry.lines(timeline.name(step.thread), effectsOf(step));
            add(position, -1, STEP_HEIGHT + (lines - 1) * CARD_LINE_HEIGHT);
            if (this.opened.has(position)) step.inside.forEach((_, inner) => add(position, inner, SMALL_HEIGHT));
        });
        const { rewind } = timeline;
        if (rewind !== null) note(timeline.end, "rewind", `Back to the throw, ${timeline.during(rewind)}`);
        add(timeline.end, -1, STEP_HEIGHT);
        this.#canvas.style.height = `${top + 4}px`;
        this.#canvas.replaceChildren();
        this.#drawn.clear();
    }

    /** @param {number} position */
    #preemption(position) {
        const { steps } = this.timeline.check;
        const [last, next] = [steps[position - 1]?.thread, steps[position].thread];
        const who = last === undefined || last === next ? "another thread" : this.timeline.name(last);
        return `Preemption: ${who} is paused here`;
    }

    /** The cursor so many rows away, as far as there are any. @param {number} distance */
    neighbour(distance) {
        let found = this.#current();
        const sign = Math.sign(distance);
        for (let at = found + sign, left = Math.abs(distance); left && this.#rows[at]; at += sign) {
            if (!this.#rows[at].note) [found, left] = [at, left - 1];
        }
        return this.#rows[found];
    }

    /** @param {Cursor} cursor */
    show(cursor) {
        this.#cursor = cursor;
        const { top, height } = this.#rows[this.#current()];
        const { scrollTop, clientHeight } = this.list;
        const margin = Math.max(0, Math.min(STEP_HEIGHT + SMALL_HEIGHT, (clientHeight - height) / 2));
        this.list.scrollTop = Math.min(top - margin, Math.max(scrollTop, top + height + margin - clientHeight));
        this.#revealLane();
        this.#draw();
    }

    #revealLane() {
        const step = this.timeline.check.steps.at(this.#cursor.position);
        if (!step) return;
        const { pitch, card } = this.#geometry;
        const left = this.threads.indexOf(step.thread) * pitch;
        const least = this.gutter + left + card + 8 - this.list.clientWidth;
        this.list.scrollLeft = Math.min(left, Math.max(this.list.scrollLeft, least));
    }

    #current() {
        const { position, inner } = this.#cursor;
        return this.#first((row) =>
            row.position === position ? !row.note && row.inner >= inner : row.position > position,
        );
    }

    /** @param {(row: Row) => boolean} holds False up to some row, and true from there on. */
    #first(holds) {
        let [low, high] = [0, this.#rows.length];
        while (low < high) {
            const middle = (low + high) >> 1;
            if (holds(this.#rows[middle])) high = middle;
            else low = middle + 1;
        }
        return low;
    }

    #draw() {
        const { scrollTop, scrollLeft, clientHeight } = this.list;
        this.element.style.setProperty("--scrolled", `${scrollLeft}px`);
        const from = this.#first((row) => row.top > scrollTop - OVERSCAN);
        const to = this.#first((row) => row.top > scrollTop + clientHeight + OVERSCAN);
        const current = this.#rows[this.#current()];
        // The list names the current row to screen readers, so that one stays even when it is out of sight.
        const wanted = [...new Set([...this.#rows.slice(from, to), current])].sort((a, b) => a.top - b.top);
        for (const [row, element] of this.#drawn) {
            if (wanted.includes(row)) continue;
            element.remove();
            this.#drawn.delete(row);
        }
        // Rows that stay are not moved: that would lose a click that has begun on one.
        let next = this.#canvas.firstElementChild;
        for (const row of wanted) {
            const element = this.#drawn.get(row) ?? this.#row(row);
            this.#drawn.set(row, element);
            if (element === next) next = next.nextElementSibling;
            else this.#canvas.insertBefore(element, next);
            if (!row.note) set(element, { "aria-selected": row === current });
            if (row === current) set(this.list, { "aria-activedescendant": element.id });
        }
    }

    /** @param {Row} row */
    #row(row) {
        const { position, inner, note } = row;
        const element = note ? el("div", `row note ${note[0]}`, el("span", "", note[1])) : this.#option(row);
        if (note) {
            set(element, { "aria-hidden": true });
        } else {
            set(element, { role: "option", id: `step-${position}${inner < 0 ? "" : `-${inner}`}` });
            if (inner < 0) set(element, { "aria-posinset": position + 1, "aria-setsize": this.timeline.end + 1 });
            element.addEventListener("click", ({ target }) =>
                target instanceof Element && target.closest(".fold") ? this.fold(position) : this.choose(row),
            );
        }
        element.classList.toggle("looping", position >= (this.timeline.loop ?? Infinity));
        Object.assign(element.style, { top: `${row.top}px`, height: `${row.height}px` });
        return element;
    }

    /** @param {Cursor} cursor */
    #option({ position, inner }) {
        const { timeline } = this;
        const { steps, places, headline, violation, omitted } = timeline.check;
        if (position === timeline.end) {
            const stem = violation?.stem ?? null;
            const again = stem !== null && stem < omitted + timeline.end;
            const words = again ? `Back to step ${digits(stem + 1)}, again and again` : headline;
            return el(
                "div",
                "row failure",
                el("div", "track", el("div", "card", icon(ICON_FAILED), el("b", "", words))),
            );
        }
        const step = steps[position];
        if (inner >= 0) {
            const [place, words] = step.inside[inner];
            const card = el("div", "card", words, " ", el("code", "", places[place].method));
            set(card, { title: `${places[place].location}: ${words}` });
            return el("div", "row inner", el("div", "track", this.#inLane(step.thread, card)));
        }
        const place = places[step.place];
        const fold = el("span", `fold${this.opened.has(position) ? " open" : ""}`, icon(ICON_FOLD), "JDK");
        const card = el(
            "div",
            "card",
            el("div", "what", el("b", "", timeline.name(step.thread)), " ", effectsOf(step)),
            el("div", "where", el("code", "", sourceLine(place) || place.location), step.inside.length > 0 && fold),
        );
        set(card, { title: `${place.location}: ${effectsOf(step)}` });
        const number = el("span", "number", timeline.number(position));
        return el("div", "row step", number, el("div", "track", this.#inLane(step.thread, card)));
    }

    /** @param {number} thread @param {HTMLElement} element */
    #inLane(thread, element) {
        element.classList.add(this.timeline.colour(thread));
        element.style.setProperty("--lane", String(this.threads.indexOf(thread)));
        return element;
    }
}
