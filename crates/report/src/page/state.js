// The threads, their stacks and the objects that they reach, in the state that the timeline is at.

class StatePanels {
    #locks = el("div", "body");
    #threads = el("div", "body");
    #fields = el("div", "body");
    /** The paths of what has been opened, which stays open from step to step. @type {Set<string>} */
    #opened = new Set();
    /** Where the timeline was at the last drawing. Opening an object must not scroll it away. */
    #position = -1;

    /** @param {Timeline} timeline @param {(thread: number, place: Place) => void} visit Shows a frame's source. */
    constructor(timeline, visit) {
        this.timeline = timeline;
        this.visit = visit;
        const hasLocks = timeline.deltas.some((delta) =>
            Object.values(delta.threads).some((thread) => thread && (thread.on !== null || thread.holds.length)),
        );
        const hasFields = timeline.deltas.some((delta) => delta.roots?.length);
        this.element = el(
            "div",
            "state",
            hasLocks && panel("locks", "Who waits for whom", this.#locks),
            panel("threads", "Threads and their variables", this.#threads),
            hasFields && panel("fields", "Shared variables", this.#fields),
        );
    }

    draw() {
        const { timeline } = this;
        const focused = document.activeElement?.getAttribute("data-path");
        fill(this.#locks, lockGraph(timeline));
        const threads = timeline.cast.flatMap((id) => {
            const thread = timeline.threads.get(id);
            const returned = id === timeline.actor ? timeline.returned : null;
            return thread || returned ? [this.#thread(id, thread, returned)] : [];
        });
        fill(this.#threads, threads.length ? threads : [el("p", "empty", "Every thread has ended.")]);
        if (this.#position !== timeline.position) this.#revealActor();
        this.#position = timeline.position;
        const roots = timeline.roots.map((root) =>
            el("div", "group", el("h3", "", timeline.name(root)), this.#object(root, `root ${root}`)),
        );
        fill(this.#fields, roots.length ? roots : [el("p", "empty", "There are none yet.")]);
        if (!focused) return;
        const controls = [...this.element.querySelectorAll("button")];
        controls.find((control) => control.dataset.path === focused)?.focus({ preventScroll: true });
    }

    #revealActor() {
        const group = this.#threads.querySelector(".acting");
        if (!group) return;
        const [inner, outer] = [group.getBoundingClientRect(), this.#threads.getBoundingClientRect()];
        if (inner.top < outer.top || inner.bottom > outer.bottom) this.#threads.scrollTop += inner.top - outer.top;
    }

    /** @param {number} id @param {ThreadView | undefined} thread None if it has ended. @param {?FrameView} returned */
    #thread(id, thread, returned) {
        const { timeline } = this;
        const heading = el("h3", "", timeline.chip(id), " ", el("span", "doing", thread ? this.#doing(id, thread) : "has ended"));
        const group = el("div", id === timeline.actor ? "group acting" : "group", heading);
        if (returned) {
            const { method } = timeline.check.places[returned.place];
            const caption = el("div", "returned", el("code", "", method), " ", el("span", "location", "before it returned"));
            group.append(caption, this.#variables(returned.locals, undefined, `returned ${id}`));
        }
        if (thread) this.#addStack(group, id, thread.frames);
        return group;
    }

    /** @param {number} id @param {ThreadView} thread */
    #doing(id, thread) {
        const { timeline } = this;
        const holds = thread.holds.length > 0 && `, holds ${thread.holds.map((lock) => timeline.name(lock)).join(", ")}`;
        const stance = timeline.stance(id);
        const doing = /^(fails|throws)/.test(stance) ? stance : timeline.activity(thread);
        return doing + (holds || "");
    }

    /** @param {HTMLElement} group @param {number} id @param {FrameView[]} frames */
    #addStack(group, id, frames) {
        const { places } = this.timeline.check;
        if (!frames.length) group.append(el("p", "muted", "It has not begun to run."));
        for (let depth = 0; depth < frames.length;) {
            const own = frames.findIndex((frame, index) => index >= depth && !places[frame.place].library);
            const start = depth;
            if (own === depth) {
                group.append(this.#frame(id, frames, depth++));
                continue;
            }
            depth = own < 0 ? frames.length : own;
            const folded = frames.slice(start, depth);
            const label = el("span", "muted", count(folded.length, "library frame"));
            const inside = () => el("div", "", ...folded.map((_, index) => this.#frame(id, frames, start + index)));
            group.append(this.#fold(`library ${id} ${frames.length - depth}`, [label], inside));
        }
    }

    /** @param {number} thread @param {FrameView[]} frames @param {number} depth */
    #frame(thread, frames, depth) {
        const place = this.timeline.check.places[frames[depth].place];
        const path = `frame ${thread} ${frames.length - depth}`;
        const location = place.location !== place.method && el("span", "location", place.location);
        const link = button("frame", () => this.visit(thread, place), el("code", "", place.method), " ", location);
        const locals = this.#variables(frames[depth].locals, this.timeline.oldLocals(thread, depth), path);
        return el("div", "", set(link, { "data-path": path, title: "Show this line" }), locals);
    }

    /** @param {number} id @param {string} path */
    #object(id, path) {
        const view = this.timeline.objects.get(id);
        if (!view) return el("p", "muted", "Too far from any variable to have been recorded.");
        const fields = this.#variables(view.fields, this.timeline.oldFields(id), path);
        if (view.more) fields.append(el("div", "line muted", `and ${digits(view.more)} more`));
        return fields;
    }

    /** @param {Variable[]} variables @param {Variable[] | undefined} old @param {string} path @returns {HTMLElement} */
    #variables(variables, old, path) {
        const changes = differences(old, variables, "");
        const lines = variables.map(({ name, value, object }) => {
            const change = changes.find((it) => it.name === name);
            const known = object === undefined ? undefined : this.timeline.check.names[object];
            const alias =
                known && !`.${known}`.endsWith(`.${name}`) && known !== value && el("span", "muted", ` ${known}`);
            const label = [el("span", "assignment", ...(change ? changed(change) : assigned(name, value)), alias)];
            if (object === undefined || this.timeline.objects.get(object)?.fields.length === 0) {
                return el("div", "line", ...label);
            }
            const inner = `${path} ${name}`;
            return this.#fold(inner, label, () => this.#object(object, inner));
        });
        return el("div", "variables", ...lines);
    }

    /** @param {string} path @param {Child[]} label @param {() => HTMLElement} contents */
    #fold(path, label, contents) {
        const isOpen = this.#opened.has(path);
        const toggle = () => {
            if (!this.#opened.delete(path)) this.#opened.add(path);
            this.draw();
        };
        const control = set(button("line", toggle, icon(ICON_FOLD), ...label), {
            "aria-expanded": isOpen,
            "data-path": path,
        });
        return el("div", "", control, isOpen && el("div", "nested", contents()));
    }
}

/** @param {string} name @param {string} value */
function assigned(name, value) {
    return [el("span", "name", name), " = ", value];
}

/** @param {Change} change */
function changed({ name, before, after }) {
    const old = before === null ? [] : [el("del", "", before), " → "];
    return [el("span", "name", name), " = ", ...old, el("ins", "", after)];
}
