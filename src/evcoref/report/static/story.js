// One story: its timeline, and its articles.

const storyPane = byId("story");
let storyLists = null;

/** The story that takes the place of the list. */
const openStory = (own) => (own.list === "stories" ? own.story : null);

/** What was just closed keeps the pane's place. */
function updateStory(before) {
  const isNew = view.story !== openStory(before);
  if (isNew) drawStory(view.story);
  const isClosed = !isNew && !view.mention && [null, before.article].includes(view.article);
  const { article, mention } = isClosed ? before : view;
  const chosen = mention
    ? storyLists.timeline.elementOf(mention.event)
    : storyLists.articles.elementOf(article);
  goToRow(storyPane, chosen, !isClosed);
}

function drawStory(story) {
  storyLists = {
    timeline: new PagedList(story.timeline, timelineRow),
    articles: new PagedList(story.articles, articleRow),
  };
  storyLists.timeline.node.id = "timeline";
  storyLists.articles.node.id = "sources";
  const listEvents = () => go({ list: "events", search: "", only: "all", mention: null });
  const allEvents = row(listEvents, "All its events");
  allEvents.classList.add("more");
  storyPane.replaceChildren(
    element("h2", { dir: "auto" }, story.title),
    element("small", {}, storyFacts(story)),
    element("h3", {}, "Timeline"),
    story.timeline.length ? storyLists.timeline.node : hint("No main events."),
    allEvents,
    element("h3", {}, "Articles"),
    storyLists.articles.node,
  );
  storyPane.scrollTop = 0;
}
