// A long list, of which only a stretch is in the page. Buttons at its ends make the stretch longer.

class PagedList {
  /** `draw(item, previousItem)` makes an item's element. */
  constructor(items, draw, size = 100) {
    Object.assign(this, { items, draw, size, node: element("div", { class: "paged" }) });
    this.startAt(0);
  }

  /** The element of `item`, which is drawn now if it lies outside the stretch. */
  elementOf(item) {
    const index = this.items.indexOf(item);
    if (index < 0) return null;
    if (!this.drawn.has(index)) this.startAt(index - (index % this.size));
    return this.drawn.get(index);
  }

  startAt(start) {
    this.drawn = new Map();
    this.node.replaceChildren(...this.before(start), ...this.page(start), ...this.after(start));
  }

  page(start) {
    return this.items.slice(start, start + this.size).map((item, n, own) => {
      this.drawn.set(start + n, this.draw(item, own[n - 1]));
      return this.drawn.get(start + n);
    });
  }

  before(start) {
    const earlier = start - this.size;
    const replacement = () => [...this.before(earlier), ...this.page(earlier)];
    return start > 0 ? [this.button("earlier", start, replacement, start - 1)] : [];
  }

  after(start) {
    const next = start + this.size;
    const left = this.items.length - next;
    const replacement = () => [...this.page(next), ...this.after(next)];
    return left > 0 ? [this.button("more", left, replacement, next)] : [];
  }

  /** A button that gives way to `replacement()`, and hands the focus to the item at `nearest`. */
  button(word, left, replacement, nearest) {
    const extend = () => {
      button.replaceWith(...replacement());
      this.drawn.get(nearest).focus();
    };
    const button = row(extend, `Show ${word} (${left.toLocaleString("en")} left)`);
    button.classList.add("more");
    return button;
  }
}
