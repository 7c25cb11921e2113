// The page's data, with positions turned into references.

const { stories, articles, mentions, events } = JSON.parse(byId("data").textContent);
const goldChains = new Map();

for (const story of stories) {
  Object.assign(story, { articles: [], timeline: story.timeline.map((n) => events[n]) });
}

for (const article of articles) {
  const story = stories[article.story];
  Object.assign(article, { story, name: article.title ?? article.id, mentions: [] });
  story.articles.push(article);
}

mentions.forEach((mention, index) => {
  const article = articles[mention.article];
  const trigger = mention.spans.map((span) => article.text.slice(...span)).join(" … ");
  Object.assign(mention, { index, article, trigger, marks: [] });
  mention.arguments ??= [];
  mention.mistakes ??= [];
  article.mentions.push(mention);
  if (mention.gold == null) return;
  if (!goldChains.has(mention.gold)) goldChains.set(mention.gold, []);
  goldChains.get(mention.gold).push(mention);
});

events.forEach((event, index) => {
  event.number = index + 1;
  event.style = event.colour == null ? "lone" : `chain c${event.colour}`;
  event.story = stories[event.story];
  event.mentions = event.mentions.map((n) => Object.assign(mentions[n], { event }));
  event.articles = [...new Set(event.mentions.map((mention) => mention.article))];
  event.mistakes = event.mentions.flatMap((mention) => mention.mistakes);
  for (const role of ["participants", "places", "times"]) event[role] ??= [];
});

/** The mention among its neighbouring words: the text before it, and the text after it. */
function mentionContext({ article, spans }) {
  return around(article.text, spans[0][0], spans.at(-1)[1]);
}

/** Whole words of the same line on both sides of a span, and never half of a character. */
function around(text, start, end, reach = 60) {
  let before = text.slice(Math.max(0, start - reach), start).replace(/[^]*\n/, "");
  let after = text.slice(end, end + reach).replace(/\n[^]*/, "");
  if (before.length === reach) before = `…${before.replace(/^\S{0,20}\s|^\p{Cs}/u, "")}`;
  if (after.length === reach) after = `${after.replace(/\s\S{0,20}$|\p{Cs}$/u, "")}…`;
  return [before, after];
}
