// The list of stories or of events, with its search box and menus.

const listPane = byId("list");
const subjectButtons = document.querySelectorAll("#subjects button");
const subjectSearch = (button) => `"${button.value}"`;
const ascending = (rank) => (a, b) => rank(a) - rank(b);
const AS_GIVEN = () => 0;
const MOST_ARTICLES = ascending((item) => -item.articles.length);

const LISTS = {
  stories: {
    noun: "story",
    row: storyRow,
    orders: {
      importance: AS_GIVEN,
      newest: byDate((story) => story.dates?.[1], -1),
      oldest: byDate((story) => story.dates?.[0], 1),
      articles: MOST_ARTICLES,
    },
  },
  events: {
    noun: "event",
    row: eventRow,
    orders: {
      importance: AS_GIVEN,
      newest: byDate((event) => event.date, -1),
      oldest: byDate((event) => event.date, 1),
      articles: MOST_ARTICLES,
      mentions: ascending((event) => -event.mentions.length),
      confidence: ascending((event) => event.confidence ?? 2),
      text: ascending((event) => event.mentions[0].index),
    },
  },
};

/** Any other choice in the menu is a kind of mistake. */
const FILTERS = {
  all: () => true,
  main: (event) => event.main,
  repeated: (event) => event.mentions.length > 1,
  shared: (event) => event.articles.length > 1,
};

let results = null;
let listed = null;

/** Whether the mention has the kind of mistake that the list is filtered by, or else any. */
function isFlagged({ mistakes }) {
  return view.only in FILTERS ? mistakes.length > 0 : mistakes.includes(view.only);
}

/** The story to which the list of events is limited. */
const limitingStory = (own) => (own.list === "events" ? own.story : null);

/** What was just closed keeps the list's place. */
function updateList(before) {
  const isNew =
    ["search", "list", "only", "order"].some((name) => view[name] !== before[name]) ||
    limitingStory(view) !== limitingStory(before);
  if (isNew) drawList();
  const chosen = (own) => (view.list === "events" ? own.mention?.event : own.story);
  const item = chosen(view) ?? (isNew ? null : chosen(before));
  goToRow(listPane, listed.elementOf(item), Boolean(chosen(view)));
}

function drawList() {
  if (results?.query !== view.search) results = searchResults(view.search);
  const story = limitingStory(view);
  const wanted = FILTERS[view.only] ?? ((event) => event.mistakes.includes(view.only));
  const inStory = (event) => !story || event.articles.some((article) => article.story === story);
  const found = { stories: results.stories, events: results.events.filter(wanted).filter(inStory) };
  const { orders, row: drawRow } = LISTS[view.list];
  const items = found[view.list].toSorted(orders[view.order]);
  listed = new PagedList(items, (item) => drawRow(item, results.terms));
  listPane.replaceChildren(items.length ? listed.node : hint(`No ${view.list} found.`));
  listPane.scrollTop = 0;
  drawFilters(found, story);
}

function drawFilters(found, story) {
  for (const name of ["search", "only", "order"]) {
    if (byId(name).value !== view[name]) byId(name).value = view[name];
  }
  for (const option of byId("order").options) {
    option.hidden = option.disabled = !(option.value in LISTS[view.list].orders);
  }
  for (const tab of byId("tabs").children) {
    tab.textContent = counted(found[tab.value].length, LISTS[tab.value].noun, tab.value);
    tab.ariaPressed = tab.value === view.list;
  }
  for (const button of subjectButtons) button.ariaPressed = subjectSearch(button) === view.search;
  byId("only").hidden = view.list !== "events";
  byId("partial").hidden = results.wholeWords || !found[view.list].length;
  byId("in-story").hidden = !story;
  byId("in-story").textContent = story && `‹ ${story.title}`;
}
