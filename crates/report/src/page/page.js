// Puts the page together: the bar at the top, the chosen report, and the keys.

/** @type {[string[], string][]} */
const KEYS = [
    [["←", "→"], "Step back and forward; also K and J"],
    [["Home", "End"], "Go to the first step, or to the failure"],
    [["P", "N"], "Go to the previous or next change of thread"],
    [["↑", "↓"], "In the list of steps: move by one; Page Up and Page Down move by ten"],
    [["Shift", "→"], "In the code: scroll sideways; also with ←"],
    [["O"], "Open or fold what the JDK did in this step; also Enter in the list"],
    [["B"], "Show or hide the BIR"],
    [["T"], "Switch between light and dark"],
    [["?"], "Show this help"],
];

const TERMS = [
    ["Step", "What one thread did at one line. Time runs down the list, and each thread has a lane."],
    ["Preemption", "A thread is paused although it could go on. A real machine may do that at any moment."],
    ["BIR", "The language that bogorvm checks. Java bytecode is translated into it."],
];

class Page {
    #main = el("main", "");
    #help = Page.#helpDialog();
    /** @type {?Player} */
    #player = null;
    #address = new Address();
    #tests = set(el("select", ""), { id: "tests", "aria-label": "Test" });

    constructor() {
        const first = DATA.first ?? 0;
        const theme = button("small", Page.#switchTheme, icon("M8 2a6 6 0 100 12A6 6 0 008 2v12M8 5h5M8 8h6M8 11h5"));
        const bar = el(
            "header",
            "top",
            el("span", "brand", "bogorvm"),
            DATA.reports.length > 1
                ? this.#selector()
                : el("span", "subject", el("span", "", DATA.reports[first]?.name)),
            set(
                button("small", () => this.#help.showModal(), "Help and keys"),
                { id: "help" },
            ),
            set(theme, { id: "theme", title: "Light or dark (T)", "aria-label": "Switch between light and dark" }),
        );
        document.body.append(bar, this.#main, this.#help);
        document.addEventListener("keydown", (event) => this.#press(event));
        if (!DATA.reports.length) return;
        const follow = () => {
            const check = this.#address.check ?? DATA.reports[first];
            this.#show(check, this.#address.cursor(check));
        };
        addEventListener("hashchange", follow);
        follow();
    }

    /** @param {Check} check @param {Cursor} cursor */
    #show(check, cursor) {
        const timeline = new Timeline(check);
        const player = check.violation && new Player(timeline, (cursor) => this.#address.write(check, cursor));
        this.#player = player;
        const verdict = summary(timeline, (thread, place) => {
            player?.go(timeline.end);
            player?.visit(thread, place);
        });
        fill(this.#main, [verdict, player?.element, details(check)]);
        document.title = [check.name, check.violation?.kind ?? check.verdict, "bogorvm"].filter(Boolean).join(" · ");
        this.#tests.selectedIndex = DATA.reports.indexOf(check);
        if (player) player.start(cursor);
        else this.#address.write(check);
    }

    #selector() {
        const options = DATA.reports.map((it) => el("option", "", `${it.name} (${it.violation?.kind ?? it.verdict})`));
        const select = fill(this.#tests, options);
        select.addEventListener("change", () => {
            const check = DATA.reports[select.selectedIndex];
            this.#show(check, { position: check.steps.length, inner: -1 });
        });
        const failed = DATA.reports.filter((check) => check.violation).length;
        return el("span", "subject", select, el("span", "muted", `${failed} of ${DATA.reports.length} failed`));
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement;
        if (isTaken || this.#help.open) return;
        /** @type {Record<string, () => void>} */
        const own = { t: Page.#switchTheme, "?": () => this.#help.showModal() };
        const action = own[event.key.toLowerCase()] ?? this.#player?.action(event);
        if (!action) return;
        event.preventDefault();
        action();
    }

    static #switchTheme() {
        const { style } = document.documentElement;
        const isDark = style.colorScheme
            ? style.colorScheme === "dark"
            : matchMedia("(prefers-color-scheme: dark)").matches;
        style.colorScheme = isDark ? "light" : "dark";
    }

    static #helpDialog() {
        const terms = TERMS.flatMap(([term, meaning]) => [el("dt", "", term), el("dd", "", meaning)]);
        const keys = KEYS.flatMap(([keys, meaning]) => [
            el("dt", "", ...keys.map((key) => el("kbd", "", key))),
            el("dd", "", meaning),
        ]);
        const dialog = el("dialog", "");
        return fill(set(dialog, { "aria-label": "Help and keys" }), [
            el(
                "header",
                "",
                el("h2", "", "Reading this page"),
                button("small", () => dialog.close(), "Close"),
            ),
            el(
                "p",
                "",
                "bogorvm runs a program in the different orders in which its threads can take turns, until one fails.",
            ),
            el("dl", "", ...terms),
            el("h2", "", "Keys"),
            el("dl", "", ...keys),
        ]);
    }
}

new Page();
