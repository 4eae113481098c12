// Moves through a counterexample, and keeps the panels at the same step.

const PAGE_OF_STEPS = 10;
const MAX_CHANGES = 12;
const SIDEWAYS_PIXELS = 80;

class Player {
    /** @type {Cursor} */
    #cursor = { position: 0, inner: -1 };
    /** A frame that has been picked in place of the step's line. @type {?{thread: number | undefined, place: Place}} */
    #picked = null;
    #counter = set(el("span", "counter"), { id: "counter" });
    #story = set(el("div", "story"), { id: "story", role: "status" });
    #slider = el("input", "");

    /** @param {Timeline} timeline @param {(cursor: Cursor) => void} moved */
    constructor(timeline, moved) {
        this.timeline = timeline;
        this.moved = moved;
        this.lanes = new Lanes(
            timeline,
            (row) => this.go(row.position, row.inner),
            (position) => this.#fold(position),
        );
        this.code = new CodePanel(timeline, () => this.#toggleBir());
        this.state = new StatePanels(timeline, (thread, place) => this.visit(thread, place));
        /** @param {string} id @param {string} title @param {() => void} action @param {Child[]} face */
        const control = (id, title, action, ...face) =>
            set(button("", action, ...face), { id, title, "aria-label": title });
        this.backwards = [
            control("first", "First step (Home)", () => this.go(0), icon("M4 3v10M12 3L7 8l5 5")),
            control("back", "Back (←)", () => this.#move(-1), icon("M10 3L5 8l5 5"), el("span", "", "Back")),
        ];
        this.forwards = [
            control("next", "Next (→)", () => this.#move(1), el("span", "", "Next"), icon("M6 3l5 5-5 5")),
            control("last", "The failure (End)", () => this.go(timeline.end), icon("M12 3v10M4 3l5 5-5 5")),
        ];
        set(this.#slider, { type: "range", min: 0, max: timeline.end, "aria-label": "Step" });
        this.#slider.addEventListener("input", () => this.go(this.#slider.valueAsNumber));
        const buttons = el("div", "buttons", ...this.backwards, ...this.forwards);
        const toolbar = el("div", "toolbar", el("h2", "", "How it happens"), buttons, this.#slider, this.#counter);
        this.stage = el("div", "stage", this.lanes.element, this.code.element, this.#story);
        this.element = el("div", "player", toolbar, this.stage, this.state.element);
    }

    /** Call once the player is in the document, where it can be measured. @param {Cursor} cursor */
    start({ position, inner }) {
        if (inner >= 0) this.lanes.opened.add(position);
        this.lanes.fit();
        this.go(position, inner);
    }

    /** @param {number} position @param {number} inner */
    go(position, inner = -1) {
        const { timeline } = this;
        this.#cursor = { position, inner };
        this.#picked = null;
        timeline.seek(position);
        const atEnd = position === timeline.end;
        const words = atEnd ? "The failure" : `Step ${timeline.number(position)} of ${timeline.number(timeline.end - 1)}`;
        fill(this.#counter, [words]).classList.toggle("failed", atEnd);
        set(this.#slider, { "aria-valuetext": words }).value = String(position);
        // A button that is really disabled would drop the focus.
        this.backwards.forEach((it) => set(it, { "aria-disabled": position === 0 && inner < 0 }));
        this.forwards.forEach((it) => set(it, { "aria-disabled": atEnd && (it.id === "last" || timeline.loop === null) }));
        this.lanes.show(this.#cursor);
        this.#drawCode();
        this.state.draw();
        fill(this.#story, [...(atEnd ? this.#ending() : this.#changes()), this.#values()]);
        this.moved(this.#cursor);
    }

    /** @param {number | undefined} thread @param {Place} place */
    visit(thread, place) {
        this.#picked = { thread, place };
        this.#drawCode();
        this.code.element.scrollIntoView({ block: "nearest" });
    }

    /** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
    action({ key, shiftKey, target }) {
        const isIn = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector) !== null;
        /** @type {Record<string, () => void>} */
        const actions = {
            j: () => this.#move(1),
            k: () => this.#move(-1),
            n: () => this.#switch(1),
            p: () => this.#switch(-1),
            o: () => this.#fold(this.#cursor.position),
            b: () => this.#toggleBir(),
            arrowright: () => this.#move(1),
            arrowleft: () => this.#move(-1),
            home: () => this.go(0),
            end: () => this.go(this.timeline.end),
            ...(shiftKey && target instanceof Element && isIn(".listing") && {
                arrowright: () => target.scrollBy(SIDEWAYS_PIXELS, 0),
                arrowleft: () => target.scrollBy(-SIDEWAYS_PIXELS, 0),
            }),
            ...(isIn(".list") && {
                arrowdown: () => this.#move(1),
                arrowup: () => this.#move(-1),
                pagedown: () => this.#move(PAGE_OF_STEPS),
                pageup: () => this.#move(-PAGE_OF_STEPS),
                enter: () => this.#fold(this.#cursor.position),
            }),
        };
        return actions[key.toLowerCase()];
    }

    /** @param {number} distance */
    #move(distance) {
        const { loop, end } = this.timeline;
        if (distance === 1 && this.#cursor.position === end && loop !== null) return this.go(loop);
        const { position, inner } = this.lanes.neighbour(distance);
        this.go(position, inner);
    }

    /** Goes to the next or previous step at which another thread takes over. @param {number} sign */
    #switch(sign) {
        const { steps } = this.timeline.check;
        let position = this.#cursor.position + sign;
        while (position > 0 && position < steps.length && steps[position].thread === steps[position - 1].thread) {
            position += sign;
        }
        this.go(Math.max(0, Math.min(steps.length, position)));
    }

    /** @param {number} position */
    #fold(position) {
        if (!this.timeline.check.steps[position]?.inside.length) return;
        if (!this.lanes.opened.delete(position)) this.lanes.opened.add(position);
        this.lanes.layOut();
        this.go(position);
    }

    #toggleBir() {
        this.code.wantsBir = this.code.hasBir && !this.code.wantsBir;
        this.stage.classList.toggle("with-bir", this.code.wantsBir);
        this.#drawCode();
    }

    #drawCode() {
        const { timeline, code } = this;
        const { steps, places, violation } = timeline.check;
        const { position, inner } = this.#cursor;
        if (this.#picked) {
            const { thread, place } = this.#picked;
            return code.show(place, thread, timeline.stance(thread));
        }
        if (position < timeline.end) {
            const step = steps[position];
            return code.show(places[inner < 0 ? step.place : step.inside[inner][0]], step.thread, "ran this");
        }
        const culprit = violation?.involved.at(0);
        const last = steps.at(-1);
        if (!culprit) return code.show(last && places[last.place], last?.thread, "ran this last");
        const thread = timeline.threadNamed(culprit.name);
        const view = timeline.threads.get(thread ?? -1);
        const told = ownPlace(culprit.stack.map((place) => places[place]));
        // Only the places of states have BIR.
        const seen = view?.frames.map((frame) => places[frame.place]).find((it) => it.location === told?.location);
        code.show(seen ?? told, thread, timeline.stance(thread));
    }

    #ending() {
        const { end, loop, rewind } = this.timeline;
        let state = loop === null ? "This is the moment of the failure." : "The program keeps coming back to this state.";
        if (rewind !== null) {
            state = `This goes back to the throw, ${this.timeline.during(rewind)}. The program ran on after that.`;
        }
        const hint = [" Press ", el("kbd", "", "←"), " or pick a step to see how it got here."];
        return [el("span", "", el("b", "", state), ...(end ? hint : []))];
    }

    /** Those that the step has changed are already shown as changes. */
    #values() {
        const changes = this.timeline.changedVariables();
        const isShown = (/** @type {Variable} */ { name, value }) =>
            changes.some((change) => `.${change.name}`.endsWith(`.${name}`) && change.after === value);
        const values = this.timeline.valuesAtLine().filter((variable) => !isShown(variable));
        const chips = values.map(({ name, value }) => el("span", "value assignment", ...assigned(name, value)));
        return chips.length > 0 && el("span", "values", el("b", "", "Values:"), ...chips.slice(0, MAX_CHANGES));
    }

    #changes() {
        const { timeline } = this;
        const { position, inner } = this.#cursor;
        const step = timeline.check.steps[position];
        const variables = timeline.changedVariables().map((change) => el("span", "change assignment", ...changed(change)));
        const threads = timeline.changedThreads().map(([id, words]) => el("span", "change", `${timeline.name(id)} ${words}`));
        const all = [...variables, ...threads];
        const words = inner < 0 ? effectsOf(step) : `${step.inside[inner][1]}, inside the JDK`;
        return [
            el(
                "span",
                "told",
                timeline.chip(step.thread),
                " ",
                step.preempts && inner < 0 && words && "cuts in and ",
                words,
            ),
            all.length > 0 && el("b", "", "Changed:"),
            ...all.slice(0, MAX_CHANGES),
            all.length > MAX_CHANGES && el("span", "muted", `and ${digits(all.length - MAX_CHANGES)} more`),
        ];
    }
}
