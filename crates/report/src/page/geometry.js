// How wide the lanes are, and how many lines a card needs. Rows are placed before they are drawn, so text is measured here.

const NARROWEST_CARD = 170;
const WIDEST_CARD = 340;
/** A card's borders and padding, and a little to spare. */
const CARD_MARGINS = 22;
const CHIP_MARGINS = 20;
/** Room for a heading that is turned on its side. */
const NARROWEST_LANE = 15;
const MAX_TIERS = 3;
const FONT = getComputedStyle(document.body).fontFamily;

class Geometry {
    #pen = document.createElement("canvas").getContext("2d");
    /** @type {Map<string, number>} */
    #widths = new Map();

    /**
     * A row has one card, so a card may be wider than its lane: lanes close up as there are more of them.
     * @param {number} room The width that the lanes have without scrolling.
     * @param {string[]} names Their headings.
     */
    constructor(room, names) {
        const gaps = Math.max(1, names.length - 1);
        const share = names.length > 8 ? 0.45 : 0.7;
        this.card = Math.floor(Math.max(room / Math.max(1, names.length), Math.min(WIDEST_CARD, Math.max(share * room, NARROWEST_CARD))));
        /** From one lane to the next. */
        this.pitch = Math.max(NARROWEST_LANE, (room - this.card) / gaps);
        this.width = this.card + this.pitch * Math.max(0, names.length - 1);
        const widest = Math.max(0, ...names.slice(0, -1).map((name) => this.#width(name, true)));
        /** Headings that are wider than their lanes take turns in so many rows. */
        this.tiers = Math.ceil((widest + CHIP_MARGINS) / this.pitch);
        this.isSideways = this.tiers > MAX_TIERS && names.length > MAX_TIERS;
    }

    /** How many lines a card breaks into. @param {string} name It is bold. @param {string} words */
    lines(name, words) {
        const room = Math.max(1, this.card - CARD_MARGINS);
        const space = this.#width(" ", false);
        const widths = [
            ...name.split(" ").map((word) => this.#width(word, true)),
            ...(words ? words.split(/\s/) : []).map((word) => this.#width(word, false)),
        ];
        let [lines, used] = [1, -space];
        for (const width of widths) {
            if (used > 0 && used + space + width > room) [lines, used] = [lines + 1, -space];
            used += space + width;
            for (; used > room; used -= room) lines++;
        }
        return lines;
    }

    /** In the font of a card. @param {string} text @param {boolean} isBold */
    #width(text, isBold) {
        const key = `${isBold} ${text}`;
        if (this.#pen && !this.#widths.has(key)) {
            this.#pen.font = `${isBold ? "bold " : ""}13px ${FONT}`;
            this.#widths.set(key, this.#pen.measureText(printable(text)).width);
        }
        return this.#widths.get(key) ?? 0;
    }
}
