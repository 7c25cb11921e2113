// Finding whole words and quoted phrases, whatever their case and accents.

const WORD_CHARACTER = "[\\p{L}\\p{N}]";
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Without accents, ligatures, soft hyphens and curly apostrophes. */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\u00ad]/gu, "")
    .replace(/[‘’]/g, "'");

/** For each offset in `folded(text)`, and for its end, the offset in `text`. */
function unfoldedOffsets(text) {
  const offsets = [];
  let offset = 0;
  for (const character of text) {
    const size = character < "\x80" ? 1 : folded(character).length;
    for (let n = 0; n < size; n++) offsets.push(offset);
    offset += character.length;
  }
  offsets.push(offset);
  return offsets;
}

/** A word or phrase. Unless it `isWhole`, it also matches the start of a longer word. */
function searchTerm(text, isPhrase, isWhole) {
  const plain = folded(text);
  const body = plain.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const isUnspaced = UNSPACED_SCRIPT.test(plain);
  const start = isUnspaced ? "" : `(?<!${WORD_CHARACTER})`;
  const end = isUnspaced || !isWhole ? "" : `(?!${WORD_CHARACTER})`;
  return { text, isPhrase, pattern: new RegExp(start + body + end, "giu") };
}

const phraseTerm = (text) => searchTerm(text, true, true);

function searchTerms(query, wholeWords) {
  const parts = [...query.matchAll(/["“„]([^"“”]*)["“”]?|[^\s"“”]+/g)];
  return parts.flatMap(([word, phrase]) => {
    const text = (phrase ?? word).trim();
    if (!folded(text)) return [];
    return [phrase ? phraseTerm(text) : searchTerm(text, false, wholeWords)];
  });
}

/** The start and end of every match in `text`, in order and without overlap. */
function matchesIn(text, terms) {
  const plain = terms.length ? folded(text) : "";
  const all = terms.flatMap(({ pattern }) => [...plain.matchAll(pattern)]);
  const offsets = all.length ? unfoldedOffsets(text) : [];
  const spans = [];
  for (const { index, 0: words } of all.sort((a, b) => a.index - b.index)) {
    const span = [offsets[index], offsets[index + words.length]];
    if (span[0] >= (spans.at(-1)?.[1] ?? 0)) spans.push(span);
  }
  return spans;
}

/** `text`, or the part of it between two offsets, as nodes with the matches marked. */
function highlighted(text, terms, from = 0, to = text.length) {
  let done = from;
  const inside = matchesIn(text, terms).filter(([start, end]) => end > from && start < to);
  const nodes = inside.flatMap((span) => {
    const [start, end] = [Math.max(span[0], from), Math.min(span[1], to)];
    const before = text.slice(done, start);
    done = end;
    return [before, element("mark", { class: "match" }, text.slice(start, end))];
  });
  return [...nodes, text.slice(done, to)];
}

// What is searched in a story or an event. `fields` are [name, text] pairs that hold words.
// `quotes` are searched for phrases alone, and `ids` match only as a whole.

const STORY_SEARCH = {
  fields: (story) => [
    ["title", story.title],
    ...story.articles.map((article) => ["article", article.title ?? ""]),
    ...story.articles.map((article) => ["text", article.text]),
  ],
  quotes: () => [],
  ids: (story) => story.articles.map((article) => article.id),
};

const EVENT_SEARCH = {
  fields: (event) => [
    ["label", event.label],
    ...event.participants.map((name) => ["who", name]),
    ...event.places.map((name) => ["where", name]),
    ...[...event.times, event.date ?? ""].map((time) => ["when", time]),
    ...event.mentions.map((mention) => ["trigger", mention.trigger]),
    ["type", event.type ?? ""],
    ["status", event.status ?? ""],
  ],
  quotes: (event) =>
    event.mentions.map((mention) => ["text", mentionContext(mention).join(mention.trigger)]),
  ids: (event) => [`#${event.number}`, event.cluster, ...event.articles.map(({ id }) => id)],
};

const hasTerm = (plain, term) => plain.search(term.pattern) >= 0;

/** The items that have every term. Each keeps its folded text for the next search. */
function searched(items, terms, { fields, quotes, ids }) {
  const joined = (pairs) => folded(pairs.map(([, text]) => text).join("\0"));
  const has = (item, term) =>
    hasTerm((item.foldedFields ??= joined(fields(item))), term) ||
    (term.isPhrase && hasTerm((item.foldedQuotes ??= joined(quotes(item))), term)) ||
    ids(item).includes(term.text);
  return items.filter((item) => terms.every((term) => has(item, term)));
}

/** Where `item` has each term that is not in the text which its row has `shown` already. */
function reasons(item, terms, { fields, quotes }, shown) {
  return terms.flatMap((term) => {
    if (hasTerm(folded(shown), term)) return [];
    const candidates = [...fields(item), ...(term.isPhrase ? quotes(item) : [])];
    const found = candidates.find(([, text]) => hasTerm(folded(text), term));
    const [name, text] = found ?? ["id", term.text];
    const [start, end] = matchesIn(text, [term])[0] ?? [0, text.length];
    const excerpt = around(text, start, end).join(text.slice(start, end));
    shown += `\0${excerpt}`;
    return [element("small", { class: "reason" }, `${name}: `, ...highlighted(excerpt, terms))];
  });
}

/** A match in the title comes first, then one in another headline, then one in the text. */
function headlinedFirst(found, terms) {
  const isHeadlined = ({ title }) => terms.every((term) => hasTerm(folded(title ?? ""), term));
  const rank = (story) => (isHeadlined(story) ? 0 : story.articles.some(isHeadlined) ? 1 : 2);
  const ranks = new Map(found.map((story) => [story, rank(story)]));
  return found.toSorted((a, b) => ranks.get(a) - ranks.get(b));
}

/** Whole words are tried first. If none match, the words may be half typed. */
function searchResults(query) {
  const attempt = (wholeWords) => {
    const terms = searchTerms(query, wholeWords);
    return {
      query,
      terms,
      wholeWords,
      stories: headlinedFirst(searched(stories, terms, STORY_SEARCH), terms),
      events: searched(events, terms, EVENT_SEARCH),
    };
  };
  const whole = attempt(true);
  return whole.stories.length || whole.events.length ? whole : attempt(false);
}
