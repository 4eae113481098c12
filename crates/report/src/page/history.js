// The calls on a class under test, each as a bar from its start to its return.

/** @param {Timeline} timeline @param {Call[]} calls */
function callsInTime(timeline, calls) {
    const threads = [...new Set(calls.map((call) => call.thread))];
    const events = calls.length + calls.filter((call) => call.end !== null).length;
    const colour = (/** @type {string} */ thread) => timeline.colour(timeline.threadNamed(thread));
    /** @param {HTMLElement} element @param {string} thread @param {string} columns */
    const placed = (element, thread, columns) => {
        Object.assign(element.style, { gridRow: threads.indexOf(thread) + 1, gridColumn: columns });
        return element;
    };
    const bars = calls.map(({ thread, call, result, start, end, unexplained }) => {
        const text = result === null ? `${call} …` : result === "void" ? call : `${call}: ${result}`;
        const bar = el("div", `call ${colour(thread)}${unexplained ? " unexplained" : ""}`, text);
        return placed(bar, thread, `${start + 2} / ${(end ?? events) + 3}`);
    });
    const names = threads.map((thread) => placed(el("span", `chip ${colour(thread)}`, thread), thread, "1"));
    return set(el("div", "history", ...names, ...bars), { id: "history", "aria-label": "The calls, from left to right in time" });
}
