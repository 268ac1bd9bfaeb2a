"use strict";

const rowHeight = 20;

/**
 * A list box that puts only its visible rows in the document.
 * @template Item
 */
class List {
  /** @type {Item[]} */
  items = [];
  current = 0;
  #firstDrawn = 0;
  #isRenderDue = false;

  /**
   * @param {string} id
   * @param {(item: Item, index: number) => HTMLElement} draw
   * @param {(index: number, isClick: boolean) => void} choose
   */
  constructor(id, draw, choose) {
    this.box = byId(id);
    this.draw = draw;
    this.choose = choose;
    this.spacer = element("div", "");
    this.rows = element("div", "rows");
    this.box.role = "listbox";
    this.box.tabIndex = 0;
    this.box.append(this.rows, this.spacer);
    this.box.addEventListener("scroll", () => this.#firstToDraw === this.#firstDrawn || this.render());
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.box.addEventListener("click", (event) => {
      const row = /** @type {Element} */ (event.target).closest(".row");
      if (row && getSelection()?.isCollapsed) this.go(Number(row.ariaPosInSet) - 1, true);
    });
    new ResizeObserver(() => this.render()).observe(this.box);
  }

  get page() {
    return Math.max(1, Math.floor(this.box.clientHeight / rowHeight));
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    this.current = clamp(this.current, items.length - 1);
    this.spacer.style.height = `${items.length * rowHeight}px`;
    this.render();
  }

  get #firstToDraw() {
    return clamp(Math.floor(this.box.scrollTop / rowHeight) - 5, this.items.length - 1);
  }

  /** One action asks many times, so the rows are drawn once it has ended. */
  render() {
    if (!this.#isRenderDue) queueMicrotask(() => this.#drawRows());
    this.#isRenderDue = true;
  }

  #drawRows() {
    this.#isRenderDue = false;
    const first = (this.#firstDrawn = this.#firstToDraw);
    const end = first + this.page + 10;
    this.rows.style.top = `${first * rowHeight}px`;
    this.box.removeAttribute("aria-activedescendant");
    const drawn = this.items.slice(first, end).map((item, offset) => {
      const index = first + offset;
      const row = this.draw(item, index);
      Object.assign(row, { id: `${this.box.id}-${index}`, role: "option", ariaSelected: index === this.current });
      Object.assign(row, { ariaPosInSet: index + 1, ariaSetSize: this.items.length });
      if (row.classList.toggle("current", index === this.current))
        this.box.setAttribute("aria-activedescendant", row.id);
      return row;
    });
    this.rows.replaceChildren(...drawn);
  }

  /**
   * Makes a row current and brings it into view.
   * @param {number} index
   * @param {number} rowsBelow How many more must show.
   */
  reveal(index, rowsBelow = 0) {
    const isNear = Math.abs(index - this.current) <= 1;
    this.current = clamp(index, this.items.length - 1);
    const top = this.current * rowHeight;
    const lowest = top + (1 + rowsBelow) * rowHeight - this.box.clientHeight;
    const isHidden = this.box.scrollTop > top || this.box.scrollTop < lowest;
    const isJustOutside =
      Math.abs(this.box.scrollTop - top) < rowHeight * 2 || Math.abs(this.box.scrollTop - lowest) < rowHeight * 2;
    if (isNear && isJustOutside) this.box.scrollTop = Math.max(lowest, Math.min(this.box.scrollTop, top));
    else if (isHidden) this.box.scrollTop = top - this.box.clientHeight / 3;
    this.render();
  }

  /** @param {number} index */
  go(index, isClick = false) {
    this.reveal(index);
    this.choose(this.current, isClick);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, number>} */
    const moves = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -this.page,
      PageDown: this.page,
      Home: -Infinity,
      End: Infinity,
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    this.go(this.current + moves[event.key]);
  }
}
