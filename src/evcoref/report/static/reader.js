// The text of one story's articles. Each is laid out whole, so a place in it never moves.

const reader = byId("articles");
const ARTICLES_AT_ONCE = 10;
let reading = null;

const storyInReader = (own) => own.article?.story ?? own.story;

/** Closing an event leaves the text where it is. */
function updateReader(before) {
  if (storyInReader(view) !== storyInReader(before)) drawReader(storyInReader(view));
  const isClosed = before.mention && !view.mention && view.article === before.article;
  if (!isClosed) placeReader(view);
  paintReader();
}

function drawReader(story) {
  const draw = (article) => (article.node ??= articleElement(article));
  reading = new PagedList(story.articles, draw, ARTICLES_AT_ONCE);
  reader.replaceChildren(reading.node);
}

/** Goes to the mention, or else to the article, or else to the first one that the search finds. */
function placeReader({ article, mention }) {
  const firstMatch = (own) => matchesIn(own.text, results.terms)[0];
  const target = article ?? reading.items.find(firstMatch) ?? reading.items[0];
  const node = reading.elementOf(target);
  makeTabStop(reader, (mention ?? target.mentions[0])?.handle ?? node);
  if (mention) return reveal(reader, mention.handle);
  reader.scrollTop += node.getBoundingClientRect().top - reader.getBoundingClientRect().top - 16;
  const match = firstMatch(target);
  if (match) reveal(reader, rangeOf(target, ...match));
}

/** Marks the selected event and the search's matches in the articles that are drawn. */
function paintReader() {
  for (const mark of reader.querySelectorAll(".selected"))
    mark.classList.remove("selected", "current");
  for (const mark of view.mention?.event.mentions.flatMap((own) => own.marks) ?? []) {
    if (mark.isConnected) mark.classList.add("selected");
  }
  for (const mark of view.mention?.marks ?? []) mark.classList.add("current");
  const matches = new Highlight();
  for (const article of reading.items.filter(({ node }) => node?.isConnected)) {
    for (const span of matchesIn(article.text, results.terms))
      matches.add(rangeOf(article, ...span));
  }
  CSS.highlights.set("matches", matches);
}
