// What is on show. Every change goes through `go`, and the whole page is drawn from `view`.

let view = {};
const NO_TEXT = { article: null, mention: null };
const NOTHING_OPEN = { story: null, ...NO_TEXT };

/** With `replace`, Back skips the view that is left. */
function go(changes, { replace = false } = {}) {
  const next = { ...view, ...changes };
  if (!(next.order in LISTS[next.list].orders)) next.order = FIRST_VIEW.order;
  show(next);
  writeAddress(next, replace);
}

function goToStory(story) {
  go({ list: "stories", story, ...NO_TEXT });
}

/** An open story stays open, even for a mention in another one. */
function goToMention(mention, options) {
  go({ article: mention.article, mention }, options);
}

function show(next) {
  const [before, focused] = [view, document.activeElement];
  view = next;
  Object.assign(document.body.dataset, {
    side: openStory(view) ? "story" : "list",
    depth: ["mention", "article", "story"].find((name) => view[name]) ?? "list",
  });
  updateList(before);
  if (openStory(view)) updateStory(before);
  if (view.mention) updateEvent(before);
  if (storyInReader(view)) updateReader(before);
  keepFocus(focused);
}

/** A pane may give way to another, and the keyboard's place must not be lost with it. */
function keepFocus(focused) {
  if (focused.checkVisibility()) return;
  const panes = view.mention ? [eventPane] : [storyPane, listPane, reader];
  const pane = panes.find((own) => own.checkVisibility());
  (pane.tabStop ?? byId("search")).focus({ preventScroll: true });
}
