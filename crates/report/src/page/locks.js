// Who holds and waits for what, as a graph in two columns. A cycle goes round them clockwise.

/**
 * @typedef {{id: number, isThread: boolean, edges: Edge[], column: number, row: number}} Vertex
 * @typedef {{from: Vertex, to: Vertex, words: string, waits: boolean, blocks: boolean, inCycle?: boolean}} Edge
 */

const BOX = { width: 148, height: 30, across: 232, down: 72 };
/** How many letters fit in a box, in ordinary and in small type. */
const LETTERS = { ordinary: 19, small: 24 };

/** @param {Timeline} timeline */
function lockGraph(timeline) {
    const vertices = waitsAndHolds(timeline);
    if (!vertices.length) return [el("p", "empty", "No thread holds or waits for a lock now.")];
    const cycles = markCycles(vertices);
    const rows = arrange(vertices, cycles);
    const edges = vertices.flatMap((vertex) => vertex.edges);
    const sentences = edges.map(({ from, to, words }) => `${timeline.name(from.id)} ${words} ${timeline.name(to.id)}`);
    const [width, height] = [BOX.across + BOX.width + 4, (rows - 1) * BOX.down + BOX.height + 4];
    const drawing = svg(
        "svg",
        { class: "graph", viewBox: `-2 -2 ${width} ${height}`, width, role: "img", "aria-label": sentences.join("; ") },
        ...edges.map(drawEdge),
        ...vertices.map((vertex) => drawVertex(timeline, vertex)),
    );
    return [drawing, cycles.length > 0 && el("p", "caption", "The red arrows form a cycle: each waits for the next.")];
}

/** @param {Timeline} timeline */
function waitsAndHolds(timeline) {
    /** A thread's object can be a lock too, so the number alone is no key. @type {Map<string, Vertex>} */
    const vertices = new Map();
    /** @param {number} id @param {boolean} isThread */
    const vertex = (id, isThread) => {
        const found = vertices.get(`${id} ${isThread}`) ?? { id, isThread, edges: [], column: -1, row: -1 };
        vertices.set(`${id} ${isThread}`, found);
        return found;
    };
    /** @param {Vertex} from @param {Vertex} to @param {string} words @param {boolean} blocks */
    const join = (from, to, words, blocks) => {
        if (from.edges.some((edge) => edge.to === to)) return;
        from.edges.push({ from, to, words, blocks, waits: from.isThread });
    };
    const threads = [...timeline.threads].sort(([a], [b]) => timeline.cast.indexOf(a) - timeline.cast.indexOf(b));
    for (const [id, { holds }] of threads) {
        for (const lock of holds) {
            const holder = vertex(id, true);
            join(vertex(lock, false), holder, "held by", true);
        }
    }
    for (const [id, { state, on, blocker }] of threads) {
        if (on === null) continue;
        const joins = state === "waits for the end of";
        const [waiter, target] = [vertex(id, true), vertex(on, joins)];
        join(waiter, target, joins ? "joins" : state.endsWith(" on") ? "waits on" : "waits for", blocker !== null);
        // A class that is being initialised, say, has a thread in the way but no holder.
        if (!joins && blocker !== null) join(target, vertex(blocker, true), "needs", true);
    }
    return [...vertices.values()];
}

/** @param {Vertex[]} vertices @returns {Vertex[][]} Cycles that share no vertex. */
function markCycles(vertices) {
    /** @type {Vertex[][]} */
    const cycles = [];
    /** @type {Set<Vertex>} */
    const seen = new Set();
    /** @param {Vertex} vertex @param {Edge[]} path */
    const visit = (vertex, path) => {
        const start = path.findIndex((edge) => edge.from === vertex);
        if (start >= 0) {
            const cycle = path.slice(start);
            cycle.forEach((edge) => (edge.inCycle = true));
            const members = cycle.map((edge) => edge.from);
            if (!cycles.flat().some((it) => members.includes(it))) cycles.push(members);
        }
        if (seen.has(vertex)) return;
        seen.add(vertex);
        vertex.edges.filter((edge) => edge.blocks).forEach((edge) => visit(edge.to, [...path, edge]));
    };
    vertices.filter((vertex) => vertex.isThread).forEach((vertex) => visit(vertex, []));
    return cycles;
}

/** @param {Vertex[]} vertices @param {Vertex[][]} cycles @returns {number} How many rows it takes. */
function arrange(vertices, cycles) {
    let rows = 0;
    for (const cycle of cycles) {
        const height = Math.ceil(cycle.length / 2);
        cycle.forEach((vertex, index) => {
            const isRight = index > 0 && index <= height;
            vertex.column = +isRight;
            vertex.row = rows + (isRight ? index - 1 : (cycle.length - index) % cycle.length);
        });
        rows += height;
    }
    /** @param {Vertex} a @param {Vertex} b */
    const leads = (a, b) => a.edges.some((edge) => edge.to === b);
    const placed = cycles.flat();
    /** @param {Vertex} vertex */
    const spread = (vertex) => {
        for (const next of vertices) {
            if (next.column >= 0 || !(leads(vertex, next) || leads(next, vertex))) continue;
            placed.push(Object.assign(next, freeCell(vertex, placed)));
            spread(next);
        }
    };
    cycles.flat().forEach(spread);
    for (const thread of vertices) {
        if (!thread.isThread || thread.column >= 0) continue;
        placed.push(Object.assign(thread, { column: 0, row: Math.max(-1, ...placed.map((it) => it.row)) + 1 }));
        spread(thread);
    }
    const top = Math.min(...placed.map((vertex) => vertex.row));
    placed.forEach((vertex) => (vertex.row -= top));
    return Math.max(...placed.map((vertex) => vertex.row)) + 1;
}

/** The nearest one, since short edges seldom cross. @param {Vertex} near @param {Vertex[]} placed */
function freeCell(near, placed) {
    const taken = new Set(placed.map(({ column, row }) => 2 * row + column));
    for (let distance = 0; ; distance++) {
        for (const column of distance > 1 ? [1 - near.column] : [near.column, 1 - near.column]) {
            const row = [near.row + distance, near.row - distance].find((row) => !taken.has(2 * row + column));
            if (row !== undefined) return { column, row };
        }
    }
}

/** @param {Timeline} timeline @param {Vertex} vertex */
function drawVertex(timeline, { id, isThread, column, row }) {
    const name = timeline.name(id);
    const letters = [...name];
    // Names tend to differ at their ends.
    const label = letters.length > LETTERS.small ? `…${letters.slice(2 - LETTERS.small).join("")}` : name;
    return svg(
        "g",
        {
            class: isThread ? `vertex thread ${timeline.colour(id)}` : "vertex lock",
            transform: `translate(${column * BOX.across} ${row * BOX.down})`,
        },
        svg("title", {}, name),
        svg("rect", { width: BOX.width, height: BOX.height, rx: isThread ? BOX.height / 2 : 4 }),
        svg(
            "text",
            { x: BOX.width / 2, y: BOX.height / 2, class: letters.length > LETTERS.ordinary ? "long" : "" },
            label,
        ),
    );
}

/** @param {Edge} edge */
function drawEdge({ from, to, words, waits, inCycle }) {
    const isMutual = to.edges.some((edge) => edge.to === from);
    const shift = isMutual ? (2 * from.row + from.column > 2 * to.row + to.column ? 8 : -8) : 0;
    const isUpright = from.column === to.column && Math.abs(from.row - to.row) === 1;
    /** @param {Vertex} at @param {Vertex} other */
    const port = (at, other) =>
        isUpright
            ? [
                  at.column * BOX.across + BOX.width / 2 + 4 * shift,
                  at.row * BOX.down + (at.row < other.row ? BOX.height : 0),
              ]
            : [at.column ? BOX.across : BOX.width, at.row * BOX.down + BOX.height / 2 + shift];
    const [[x1, y1], [x2, y2]] = [port(from, to), port(to, from)];
    // Within a column, an edge bends into the gap so as to pass the boxes between its ends.
    const bend = from.column === to.column && !isUpright ? (from.column ? -70 : 70) : 0;
    const [x, y] = [(x1 + x2) / 2 + bend, (y1 + y2) / 2];
    const angle = (Math.atan2(y2 - y, x2 - x) * 180) / Math.PI;
    // Off the middle, where slanting edges cross.
    const along = y1 === y2 || isUpright || bend ? 0.5 : 0.3;
    const label = { x: x1 + (x2 - x1) * along + bend / 2, y: y1 + (y2 - y1) * along };
    if (y1 === y2) label.y += shift > 0 ? 10 : -10;
    if (isUpright) label.x += shift < 0 ? -30 : 30;
    return svg(
        "g",
        { class: `edge${waits ? " waits" : ""}${inCycle ? " cycle" : ""}` },
        svg("path", { class: "shaft", d: `M${x1} ${y1}Q${x} ${y} ${x2} ${y2}` }),
        svg("path", { class: "tip", d: "M0 0l-9 -4.5v9z", transform: `translate(${x2} ${y2}) rotate(${angle})` }),
        svg("text", label, words),
    );
}
