// The state at any point of a trace. Moving costs as much as the distance, since each delta leaves its inverse behind.

/** @typedef {{name: string, before: ?string, after: string}} Change */

class Timeline {
    /** @type {Map<number, ThreadView>} */
    threads = new Map();
    /** @type {Map<number, ObjectView>} */
    objects = new Map();
    /** @type {number[]} */
    roots = [];
    /** The state is the one after this step; at `end`, the failing state. */
    position = -1;
    /** @type {Delta[]} */
    #inverses = [];

    /** @param {Check} check */
    constructor(check) {
        this.check = check;
        this.end = check.steps.length;
        this.deltas = [...check.steps.map((step) => step.changes), check.ending];
        const seen = check.steps.flatMap((step) => [step.thread, ...Object.keys(step.changes.threads).map(Number)]);
        /** Every thread, in order of appearance. */
        this.cast = [...new Set([...seen, ...Object.keys(check.ending.threads).map(Number)])];
    }

    /** @param {number} position */
    seek(position) {
        while (this.position < position) {
            this.position++;
            this.#inverses[this.position] = this.#apply(this.deltas[this.position]);
        }
        while (this.position > position) this.#apply(this.#inverses[this.position--]);
    }

    /** @param {Delta} delta @returns {Delta} Its inverse. */
    #apply(delta) {
        /** @template V @param {Map<number, V>} views @param {Record<string, ?V>} changes */
        const swap = (views, changes) => {
            /** @type {Record<string, ?V>} */
            const old = {};
            for (const [id, view] of Object.entries(changes)) {
                old[id] = views.get(+id) ?? null;
                if (view) views.set(+id, view);
                else views.delete(+id);
            }
            return old;
        };
        const roots = this.roots;
        this.roots = delta.roots ?? roots;
        return { threads: swap(this.threads, delta.threads), objects: swap(this.objects, delta.objects), roots };
    }

    /** What the current step replaced. The first has no state before it, and the failure is not a step. */
    get #replaced() {
        return this.position > 0 && this.position < this.end ? this.#inverses[this.position] : undefined;
    }

    /** The fields before this step, if it may have changed them. @param {number} object */
    oldFields(object) {
        return this.#replaced?.objects[object]?.fields;
    }

    /** The same for a frame's locals. @param {number} thread @param {number} depth */
    oldLocals(thread, depth) {
        const frames = this.threads.get(thread)?.frames ?? [];
        // Calls and returns shift the top of a stack, so frames are paired from the bottom.
        const old = this.#replaced?.threads[thread]?.frames.at(depth - frames.length);
        const { places } = this.check;
        return old && places[old.place].method === places[frames[depth].place].method ? old.locals : undefined;
    }

    /** @returns {Change[]} */
    changedVariables() {
        const paths = this.#paths();
        const fields = [...paths].flatMap(([id, path]) =>
            differences(this.oldFields(id), this.objects.get(id)?.fields ?? [], path),
        );
        const locals = [...this.threads].flatMap(([id, { frames }]) =>
            frames.flatMap((frame, depth) => differences(this.oldLocals(id, depth), frame.locals, "")),
        );
        return [...fields, ...locals];
    }

    /** @returns {[number, string][]} Each a thread, and the rest of a sentence. */
    changedThreads() {
        return Object.entries(this.#replaced?.threads ?? {}).flatMap(([id, old]) => {
            const now = this.threads.get(+id);
            if (!old || !now) return [[+id, now ? "has started" : "has ended"]];
            const taken = now.holds.filter((lock) => !old.holds.includes(lock));
            const released = old.holds.filter((lock) => !now.holds.includes(lock));
            const news = [
                ...taken.map((lock) => `now holds ${this.name(lock)}`),
                ...released.map((lock) => `no longer holds ${this.name(lock)}`),
                ...(this.activity(old) === this.activity(now) ? [] : [`now ${this.activity(now)}`]),
            ];
            return news.map((words) => /** @type {[number, string]} */ ([+id, words]));
        });
    }

    /** The shortest way to each object from a variable. */
    #paths() {
        const paths = new Map(this.roots.map((root) => [root, this.name(root)]));
        /** @param {Variable[]} variables @param {string} path */
        const reach = (variables, path) => {
            for (const { name, object } of variables) {
                if (object !== undefined && !paths.has(object)) paths.set(object, member(path, name));
            }
        };
        for (const { frames } of this.threads.values()) frames.forEach((frame) => reach(frame.locals, ""));
        for (const [id, path] of paths) reach(this.objects.get(id)?.fields ?? [], path);
        return paths;
    }

    /** @param {number} id */
    name(id) {
        return this.check.names[id] ?? `#${id}`;
    }

    /** @param {ThreadView} thread */
    activity(thread) {
        return thread.on === null ? thread.state : `${thread.state} ${this.name(thread.on)}`;
    }

    /** What to write beside the line at which a thread stands. @param {number | undefined} thread */
    stance(thread) {
        const part = this.check.violation?.involved.find(({ name }) => this.threadNamed(name) === thread);
        if (this.position === this.end && part?.activity.endsWith(" here")) return part.activity;
        return (this.threads.get(thread ?? -1)?.state ?? "can run") === "can run" ? "is here" : "waits here";
    }

    /** The number that the text report gives a step. @param {number} position */
    number(position) {
        return digits(this.check.omitted + position + 1);
    }

    /** Where a livelock's loop starts, or the part of it that the page has. */
    get loop() {
        const stem = this.check.violation?.stem ?? null;
        return stem === null ? null : Math.min(this.end, Math.max(0, stem - this.check.omitted));
    }

    /** The step that the failure goes back to, if other steps have followed the throw. */
    get rewind() {
        const { thrown } = this.check;
        return thrown !== null && thrown < this.end - 1 ? thrown : null;
    }

    /** When the throw of a `rewind` was. The page may no longer have its step. @param {number} position */
    during(position) {
        return `${position === 0 && this.check.omitted ? "in or before" : "in"} step ${this.number(position)}`;
    }

    /** The frame of the current step's line, if it has returned and so is on no stack. */
    get returned() {
        const { steps, places } = this.check;
        const step = steps.at(this.position);
        return step?.returned && places[step.returned.place].method === places[step.place].method ? step.returned : null;
    }

    /** The thread that takes the current step, or that fails. */
    get actor() {
        const { steps, violation } = this.check;
        return steps.at(this.position)?.thread ?? this.threadNamed(violation?.involved.at(0)?.name ?? "");
    }

    /** The locals of the current line, and the fields that it names. @returns {Variable[]} */
    valuesAtLine() {
        const { steps, places } = this.check;
        const step = steps.at(this.position);
        const frames = this.threads.get(this.actor ?? -1)?.frames ?? [];
        const isAtLine = (/** @type {FrameView} */ { place }) =>
            step ? places[place].method === places[step.place].method : !places[place].library;
        const frame = this.returned ?? frames.find(isAtLine);
        const place = step?.place ?? frame?.place;
        const words = new Set(place === undefined ? [] : sourceLine(places[place]).match(/[\p{L}\p{N}_$]+/gu));
        const locals = frame?.locals ?? [];
        const owners = [...locals.filter(({ name }) => name === "this").map(({ object }) => object ?? -1), ...this.roots];
        const fields = owners.flatMap((id) => this.objects.get(id)?.fields ?? []).filter(({ name }) => words.has(name));
        // A reference says little by itself, so only the panels below have those.
        return [...locals, ...fields].filter(({ object }) => object === undefined);
    }

    /** The class that gives a thread its colour. @param {number | undefined} thread */
    colour(thread) {
        return thread === undefined ? "" : `t${this.cast.indexOf(thread) % THREAD_COLOURS}`;
    }

    /** @param {number} thread */
    chip(thread) {
        return el("span", `chip ${this.colour(thread)}`, this.name(thread));
    }

    /** @param {string} name */
    threadNamed(name) {
        return this.cast.find((id) => this.name(id) === name);
    }
}

/** @param {string} path @param {string} name */
function member(path, name) {
    return !path || name.startsWith("[") ? path + name : `${path}.${name}`;
}

/**
 * @param {Variable[] | undefined} old
 * @param {Variable[]} now
 * @param {string} path
 * @returns {Change[]}
 */
function differences(old, now, path) {
    if (!old) return [];
    return now.flatMap(({ name, value }) => {
        const before = old.find((it) => it.name === name)?.value ?? null;
        return before === value ? [] : [{ name: member(path, name), before, after: value }];
    });
}
