// A story in the list: its title, and a few lines on what happened.

const LINES = 3;

const storyFacts = (story) =>
  dotted(writtenDate(...(story.dates ?? [])), counted(story.articles.length, "article"));

function storyRow(story, terms) {
  const headlines = otherHeadlines(story);
  return row(
    () => goToStory(story),
    element("b", { class: "title" }, ...highlighted(story.title, terms)),
    element("small", {}, storyFacts(story)),
    ...reasons(story, terms, STORY_SEARCH, story.title),
    ...(headlines.length ? headlines : topEvents(story)),
  );
}

function storyLine(date, ...text) {
  return element("span", { class: "line" }, element("time", {}, writtenDate(date)), ...text);
}

/** The first and the last, and others at even steps between them. */
function otherHeadlines(story) {
  // The story's title is one of them, without any site's name at its end.
  const isOther = ({ title }) => title && !`${title} `.startsWith(`${story.title} `);
  const others = story.articles.filter(isOther);
  const distinct = [...new Map(others.map((article) => [article.title, article])).values()];
  const step = Math.max(1, (distinct.length - 1) / (LINES - 1));
  const chosen = distinct.slice(0, LINES).map((_, n) => distinct[Math.round(n * step)]);
  return chosen.map(({ date, title }) => storyLine(date, title));
}

/** The most important events of its timeline, in time order. */
function topEvents({ timeline }) {
  const best = timeline.toSorted((a, b) => a.number - b.number).slice(0, LINES);
  const line = (event) => storyLine(event.reported ? null : event.date, labelOf(event), " ", statusBadge(event));
  return timeline.filter((event) => best.includes(event)).map(line);
}
