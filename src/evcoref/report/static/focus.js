// Scrolling and the keyboard's place.

/** Makes `item` the one place in `region` where the Tab key stops. */
function makeTabStop(region, item) {
  if (region.tabStop) region.tabStop.tabIndex = -1;
  region.tabStop = item;
  if (item) item.tabIndex = 0;
}

/** Scrolls one pane alone: `scrollIntoView` would move a notebook around the page too. */
function reveal(pane, node) {
  const [box, frame] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
  const room = Math.max(0, frame.height - box.height);
  const margin = Math.min(40, room / 3);
  if (box.top < frame.top + margin || box.bottom > frame.bottom - margin) {
    pane.scrollTop += box.top - frame.top - room / 3;
  }
}

/** Brings a row into view, and makes it the pane's Tab stop. Without one, the first row is that. */
function goToRow(pane, row, isOpen) {
  pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
  makeTabStop(pane, row ?? pane.querySelector(".row"));
  if (row && isOpen) row.setAttribute("aria-current", true);
  if (row) reveal(pane, row);
}
