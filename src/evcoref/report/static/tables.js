// The page's data, with positions turned into references.

const { articles, mentions, events } = JSON.parse(byId("data").textContent);
const goldChains = new Map();

for (const article of articles) article.mentions = [];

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
  event.mentions = event.mentions.map((n) => Object.assign(mentions[n], { event }));
  event.articles = new Set(event.mentions.map((mention) => mention.article)).size;
  event.mistakes = event.mentions.flatMap((mention) => mention.mistakes);
  for (const role of ["participants", "places", "times"]) event[role] ??= [];
});

/** The mentions outside `event` that gold puts with it. */
function goldPartners(event) {
  const core = event.mentions.filter((mention) => !mention.mistakes.includes("wrong link"));
  const chains = [...new Set(core.map((mention) => mention.gold))];
  return chains.flatMap((n) => goldChains.get(n) ?? []).filter((other) => other.event !== event);
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The events that have every word of `query`, whatever its case and accents. `#3` is event 3. */
function searched(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const has = (event, word) => {
    if (/^#\d+$/.test(word)) return word === `#${event.number}`;
    const { type, participants, places, times } = event;
    const own = (mention) => [mention.trigger, mention.article.id, mention.cluster];
    event.words ??= folded([type, participants, places, times, event.mentions.map(own)].join());
    return event.words.includes(word);
  };
  return events.filter((event) => words.every((word) => has(event, word)));
}
