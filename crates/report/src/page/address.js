// The test and the step in the page's address, so that a reload or a link comes back to them.

/** Browsers refuse a page that changes its address much more often, as holding down a key would. */
const ADDRESS_MILLISECONDS = 150;

class Address {
    /** @type {?string} */
    #waiting = null;
    #isResting = false;

    /** The report that the address names, if it is on this page. */
    get check() {
        const name = Address.#parts().get("test");
        return DATA.reports.find((check) => name !== null && check.name === name);
    }

    /** The step that the address names, or the failure if there is no such step. @param {Check} check @returns {Cursor} */
    cursor({ steps, omitted }) {
        const parts = Address.#parts();
        const position = Number(parts.get("step")) - omitted - 1;
        const inner = Number(parts.get("inside")) - 1;
        if (!steps[position]) return { position: steps.length, inner: -1 };
        return { position, inner: steps[position].inside[inner] ? inner : -1 };
    }

    /** It replaces the present address, so that the browser's Back leaves the page. @param {Check} check @param {Cursor} [cursor] */
    write({ name, steps, omitted }, cursor) {
        const parts = new URLSearchParams();
        if (DATA.reports.length > 1 && name !== null) parts.set("test", name);
        if (cursor && cursor.position < steps.length) parts.set("step", String(omitted + cursor.position + 1));
        if (cursor && cursor.inner >= 0) parts.set("inside", String(cursor.inner + 1));
        this.#waiting = String(parts);
        if (!this.#isResting) this.#flush();
    }

    #flush() {
        const wanted = this.#waiting;
        this.#waiting = null;
        this.#isResting = wanted !== null && wanted !== location.hash.slice(1);
        if (!this.#isResting) return;
        history.replaceState(null, "", `#${wanted}`);
        setTimeout(() => this.#flush(), ADDRESS_MILLISECONDS);
    }

    static #parts() {
        return new URLSearchParams(location.hash.slice(1));
    }
}
