// The keyboard. Tab stops once in each pane, and the arrows move within it.

function moveFocus(pane, item, by) {
  const stops = [...pane.querySelectorAll(".row, [role=button], article")];
  if (pane === listPane) stops.unshift(byId("search"));
  if (by < 0) stops.reverse();
  const ahead = stops.slice(stops.indexOf(item) + 1);
  ahead.find((stop) => !stop.matches("article"))?.focus();
}

for (const pane of [listPane, storyPane, eventPane, goldPane, reader]) {
  pane.addEventListener("focusin", ({ target }) => {
    if (target.matches("[tabindex]")) makeTabStop(pane, target);
  });
  pane.onkeydown = (key) => {
    const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key.key];
    if (!by || key.altKey || key.ctrlKey || key.metaKey || key.shiftKey) return;
    key.preventDefault();
    moveFocus(pane, key.target, by);
  };
}

/** Closes the event, or else the text or the story. */
function goUp() {
  point(null);
  const buttons = ["close", "leave-text", "leave-story", "in-story"].map(byId);
  const visible = buttons.find((button) => button.checkVisibility());
  if (visible) visible.click();
  else go(NOTHING_OPEN);
}

function startSearch() {
  const search = byId("search");
  if (!search.checkVisibility()) go(NOTHING_OPEN);
  search.focus();
  search.select();
}

/** The focus leaves the search box, so that the next key is a command again. */
function openFirstRow() {
  const first = listPane.querySelector(".row");
  first?.focus();
  first?.click();
}

const KEYS_IN_SEARCH = {
  ArrowDown: () => listPane.querySelector(".row")?.focus(),
  Enter: openFirstRow,
};
const KEYS = {
  "/": startSearch,
  n: () => stepInEvent(1),
  p: () => stepInEvent(-1),
  f: () => stepToFlag(1),
  F: () => stepToFlag(-1),
  Escape: goUp,
};

document.onkeydown = (key) => {
  const { target } = key;
  if (key.altKey || key.ctrlKey || key.metaKey || key.isComposing) return;
  if (byId("help").matches(":popover-open") || target.matches("select")) return;
  const onMention = target.mention && { Enter: () => target.click(), " ": () => target.click() };
  const action = (target === byId("search") ? KEYS_IN_SEARCH : { ...KEYS, ...onMention })[key.key];
  if (!action) return;
  key.preventDefault();
  action();
};
