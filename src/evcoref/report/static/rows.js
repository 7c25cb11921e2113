// How an event, an article and a mention look in a list.

const reach = (event) =>
  `${counted(event.mentions.length, "mention")} in ${counted(event.articles.length, "article")}`;

const tally = (names) =>
  [...new Set(names)].map((name) => counted(names.filter((own) => own === name).length, name));

function titled(name, event, ...text) {
  return element(name, { class: "name" }, tag(event), element("span", {}, ...text));
}

/** The label with its trigger in bold, which tells apart the events of one sentence. */
function labelOf({ label, mentions }, terms = []) {
  const triggers = [...new Set(mentions.map(({ trigger }) => trigger.toLowerCase()))];
  const inLabel = triggers.filter((trigger) => label.toLowerCase().includes(trigger));
  const [start, end] = matchesIn(label, inLabel.map(phraseTerm))[0] ?? [0, 0];
  const part = (from, to) => highlighted(label, terms, from, to);
  const bold = element("b", {}, ...part(start, end));
  return element("span", { class: "label" }, ...part(0, start), bold, ...part(end, label.length));
}

function eventRow(event, terms) {
  const names = [...event.participants.slice(0, 2), ...event.places.slice(0, 1)];
  const about = dotted(...names.filter((name) => !event.label.includes(name)));
  const date = writtenDate(event.date);
  const sure = view.order === "confidence" && percent(event.confidence);
  return row(
    () => goToMention(openingMention(event)),
    titled("span", event, labelOf(event, terms)),
    element("span", { class: "about" }, ...highlighted(about, terms)),
    ...reasons(event, terms, EVENT_SEARCH, `${event.label}\0${about}`),
    element("small", {}, dotted(date, reach(event), sure), " ", statusBadge(event)),
    ...flags(tally(event.mistakes)),
  );
}

/** A row that shows flags opens a mention that has one. Any other stays in the open story. */
function openingMention({ mentions }) {
  const isInStory = ({ article }) => article.story === view.story;
  return mentions.find(isFlagged) ?? mentions.find(isInStory) ?? mentions[0];
}

/** An event has `reported` if it stands at the day of its first report. */
function timelineHeading({ date, reported }) {
  return reported ? `Reported ${writtenDate(reported)}` : writtenDate(date) || "No date given";
}

/** An event on a timeline, under its date if that is a new one. */
function timelineRow(event, previous) {
  const date = timelineHeading(event);
  const isNewDate = !previous || timelineHeading(previous) !== date;
  const count = event.articles.length;
  const sources = count > 1 ? element("small", {}, counted(count, "article")) : "";
  return row(
    () => goToMention(openingMention(event)),
    isNewDate ? element("span", { class: "date" }, date) : "",
    titled("span", event, labelOf(event), " ", statusBadge(event), " ", sources),
    ...flags(tally(event.mistakes)),
  );
}

function articleRow(article) {
  return row(
    () => go({ article, mention: null }),
    article.name,
    element("small", {}, writtenDate(article.date)),
  );
}

/** The mention among its neighbouring words, under its article's name if that is a new one. */
function mentionRow(mention, previous) {
  const { article, event } = mention;
  const [before, after] = mentionContext(mention);
  const source = dotted(writtenDate(article.date), article.name);
  return row(
    () => goToMention(mention),
    element("small", {}, previous?.article === article ? "" : source),
    before,
    element("mark", { class: event.style }, mention.trigger),
    after,
    ...flags(mention.mistakes),
  );
}
