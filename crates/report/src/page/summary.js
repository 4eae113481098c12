// What does not depend on the step: the verdict above the player, and the details below it.

const ICON_FAILED = "M4.5 4.5l7 7M11.5 4.5l-7 7";
const MAX_CARDS = 6;

/** The icon and the meaning of each verdict. @type {Record<string, [string, string]>} */
const VERDICTS = {
    violation: [ICON_FAILED, "The program can fail."],
    verified: [
        "M3.5 8.5l3 3 6-7",
        "bogorvm covered every order in which the threads can take turns, and the program fails in none of them.",
    ],
    incomplete: [
        "M8 3.5v5.5M8 12.4v.1",
        "Some orders in which the threads can take turns were not tried, so a bug may remain.",
    ],
    unsupported: [
        "M8 3.5v5.5M8 12.4v.1",
        "The program needs something that bogorvm cannot run, so nothing is promised.",
    ],
    skipped: ["M4 8h8", "This test was not checked, so nothing is promised."],
};

/** @type {Record<string, string>} */
const FAILURES = {
    deadlock: "The program can hang.",
    livelock: "The program can stay busy without getting anywhere.",
    race: "A thread can write a variable while another uses it.",
    assertion: "An assertion can fail.",
    exception: "A thread can die of an exception.",
    exit: "The program can exit with an error.",
    invariant: "The model can reach a state that it must not.",
    linearizability: "Calls that overlap can give results that they never give one at a time.",
    blocking: "A suspended thread can hold up the others.",
};

/** @param {Timeline} timeline @param {(thread: number | undefined, place: Place) => void} visit */
function summary(timeline, visit) {
    const { verdict, violation, headline, places, stack, changes, omitted, advice } = timeline.check;
    const [path, meaning] = VERDICTS[verdict] ?? VERDICTS.unsupported;
    const [title, ...more] = headline.split("\n");
    const steps = omitted + timeline.end;
    let lead = verdict === "verified" ? meaning + limitsOfProof(timeline.check) : meaning;
    if (violation) {
        lead = FAILURES[violation.kind] ?? meaning;
        if (timeline.cast.length > 1 && steps) {
            lead += ` Threads can take turns in many orders; the one below gets there in ${count(steps, "step")}.`;
        }
    }
    /** @param {Child[]} heading @param {number[]} frames @param {number} [thread] */
    const card = (heading, frames, thread) => {
        const all = frames.map((place) => places[place]);
        const place = ownPlace(all);
        const link = violation && place ? () => visit(thread, place) : undefined;
        const isThrown = !violation || violation.kind === "exception" || violation.kind === "assertion";
        return el(
            "div",
            `side ${timeline.colour(thread)}`,
            heading.length > 0 && el("p", "", ...heading),
            place && excerpt(place, violation?.kind === "race" ? 1 : 0, link),
            isThrown && all.length > 1 && stackOf(all, !violation),
        );
    };
    const cards = [
        ...(violation?.involved ?? []).map(({ name, activity, stack }) => {
            const thread = timeline.threadNamed(name);
            return card([el("span", `chip ${timeline.colour(thread)}`, name), " ", activity], stack, thread);
        }),
        ...(violation?.causes ?? []).map(({ exception, message, stack }) =>
            card([el("b", "", "Caused by "), exception, message !== null && `: ${message}`], stack),
        ),
        ...(stack.length ? [card([], stack)] : []),
    ];
    const rest = cards.splice(MAX_CARDS);
    return el(
        "section",
        `summary ${verdict}`,
        el(
            "div",
            "verdict",
            el("span", "badge", icon(path)),
            el("div", "", el("h1", "", title, more.length > 0 && " …"), el("p", "lead", lead)),
        ),
        more.length > 0 && el("pre", "message", headline),
        advice.length > 0 &&
            panel("advice", "What to try next", el("ul", "body", ...advice.map((text) => el("li", "", text)))),
        ...(changes ?? []).map((change) => el("p", "notice", `Note: ${change} since this schedule was saved.`)),
        !!violation?.history.length && callsInTime(timeline, violation.history),
        cards.length > 0 && set(el("div", "sides", ...cards), { id: "involved" }),
        rest.length > 0 && el("details", "", el("summary", "", `${rest.length} more`), el("div", "sides", ...rest)),
    );
}

/** What a reader could take a proof to cover, although it does not. @param {Check} check */
function limitsOfProof({ assumptions }) {
    const endless = " It can loop, though, and runs that never end were not looked for: check it with --livelocks.";
    return (
        (assumptions.some((text) => text.includes("--livelocks")) ? endless : "") +
        (assumptions.length ? ` The proof rests on ${count(assumptions.length, "assumption")}, listed below.` : "")
    );
}

/** @param {Place} place @param {number} context Lines on either side. @param {() => void} [visit] */
function excerpt(place, context, visit) {
    const where = place.line === null ? place.method : `${place.location} in ${place.method}`;
    const caption = visit ? button("location", visit, where) : el("span", "location", where);
    if (place.source === null || place.line === null) return el("div", "excerpt", caption);
    const first = Math.max(1, place.line - context);
    const lines = DATA.texts[place.source].slice(first - 1, place.line + context).map(untabbed);
    const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
    const rows = lines.map((line, index) => {
        const number = el("span", "number", String(first + index));
        return el("div", first + index === place.line ? "at" : "near", number, coloured(line.slice(indent)));
    });
    return el("div", "excerpt", ...rows, caption);
}

/** @param {Place[]} stack @param {boolean} isOpen */
function stackOf(stack, isOpen) {
    const lines = stack.map((place) => el("div", place.library ? "muted" : "", `${place.method} (${place.location})`));
    return Object.assign(el("details", "stack", el("summary", "", "Stack trace"), ...lines), { open: isOpen });
}

/** @param {Check} check */
function details(check) {
    const { races, assumptions, notes, outcomes, branching, profile, violation } = check;
    /** @param {string} id @param {string} title @param {string} lead @param {Child[]} contents */
    const part = (id, title, lead, ...contents) =>
        panel(id, title, el("div", "body", el("p", "muted", lead), ...contents));
    return el(
        "div",
        "details",
        !violation && check.stats.states > 0 && figures(check.stats),
        ...check.fixes.map(({ edits, files }, index) =>
            part(`fix-${index + 1}`, `Fix ${index + 1}`, edits.join(", and "), ...files.map(({ diff }) => el("pre", "message", diff))),
        ),
        notes.length > 0 &&
            part("notes", "Notes", "More about this verdict.", el("ul", "", ...notes.map((text) => el("li", "", text)))),
        races.length > 0 &&
            part(
                "races",
                `Warning: ${count(races.length, "data race")}`,
                FAILURES.race,
                ...races.map((race) => raceOf(race, check.places)),
            ),
        assumptions.length > 0 &&
            part(
                "assumptions",
                "Assumptions",
                "The check takes these for granted.",
                el("ul", "", ...assumptions.map((text) => el("li", "", text))),
            ),
        !violation &&
            outcomes &&
            part(
                "outcomes",
                count(outcomes.length, "outcome"),
                "Each different output that a finished run can print.",
                ...outcomes.map((text) => (text ? el("pre", "message", text) : el("p", "", "No output."))),
            ),
        !violation &&
            branching.length > 0 &&
            part(
                "branching",
                "Where the states came from",
                "The lines at which the search most often had to choose a thread." +
                    (check.verdict === "incomplete" ? " Try fewer threads or rounds there, or --preemptions 2." : ""),
                ...branching.map(({ place, share }) => shareOf(check.places[place], share)),
            ),
        profile && part("profile", "Profile", "Where steps end, and what they change.", ...tablesOf(profile)),
    );
}

/** @param {Check["stats"]} stats */
function figures({ states, transitions, seconds, regions, peak_states }) {
    /** @param {string} value @param {string} label */
    const figure = (value, label) => el("div", "panel", el("b", "", value), " ", el("span", "muted", label));
    return el(
        "div",
        "figures",
        figure(digits(states), "states of the program"),
        figure(digits(transitions), "steps between them"),
        regions !== undefined && figure(digits(regions), "regions"),
        peak_states !== undefined && figure(digits(peak_states), "states held at once"),
        figure(`${seconds.toFixed(2)} s`, "to search"),
    );
}

/** @param {Check["races"][number]} race @param {Place[]} places */
function raceOf({ field, accesses }, places) {
    const sides = accesses.map(({ place, writes }, index) => {
        const words = `${index ? "Another" : "One thread"} ${writes ? "writes" : "reads"} it`;
        return el("div", "side", el("p", "", words), excerpt(places[place], 0));
    });
    return el("div", "group", el("h3", "", el("code", "", field)), el("div", "sides", ...sides));
}

/** @param {Place} place @param {number} share */
function shareOf(place, share) {
    const bar = el("span", "");
    bar.style.width = `${100 * share}%`;
    const line = el("div", "", coloured(sourceLine(place)), " ", el("span", "location", place.location));
    return el("div", "share", el("b", "", `${Math.round(100 * share)}%`), el("span", "bar", bar), line);
}

/** @param {Profile} profile */
function tablesOf({ sites, fields }) {
    /** @param {string[]} heads @param {string[][]} rows */
    const table = (heads, rows) =>
        el(
            "table",
            "",
            el("tr", "", ...heads.map((head) => el("th", "", head))),
            ...rows.map((row) => el("tr", "", ...row.map((cell) => el("td", "", cell)))),
        );
    /** @param {Site} site */
    const where = (site) =>
        site.line === null
            ? `${site.class}.${site.method}`
            : `${site.file ?? site.class}:${site.line} in ${site.method}`;
    return [
        table(
            ["Steps", "Stacks", "Where they end"],
            sites.map((it) => [
                digits(it.steps),
                digits(it.stacks),
                where(it) + (it.caller ? `, from ${where(it.caller)}` : ""),
            ]),
        ),
        table(
            ["Changes", "Values", "Field"],
            fields.map((it) => [digits(it.changes), it.values ? digits(it.values) : "objects", it.field]),
        ),
    ];
}
