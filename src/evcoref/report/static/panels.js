// What the list, the selected event's panel and the tooltip say.

const CONTEXT = 60;
const firstFew = (names, n) => names.slice(0, n).join(", ") + (names.length > n ? ", …" : "");
const reach = (event) =>
  `${counted(event.mentions.length, "mention")} in ${counted(event.articles, "article")}`;

const tally = (names) =>
  [...new Set(names)].map((name) => counted(names.filter((own) => own === name).length, name));

function title(name, event, text, ...more) {
  return element(name, { class: "name" }, tag(event), element("b", {}, text), ...more);
}

function eventRow(event) {
  const about = [event.participants, event.places, event.times].flatMap((all) => all.slice(0, 1));
  const size = [event.type, reach(event)].filter(Boolean).join(" · ");
  const sure = element("small", { title: "Confidence" }, percent(event.confidence));
  event.row = element(
    "button",
    { class: "row", tabindex: -1 },
    title("span", event, event.name, sure),
    element("span", { class: "about" }, about.join(" · ")),
    element("small", {}, size),
    ...flags(tally(event.mistakes)),
  );
  return Object.assign(event.row, { target: event.mentions[0] });
}

/** The mention among its neighbouring words, under its article's id if that is a new one. */
function mentionRow(mention, previous) {
  const { article, spans, event } = mention;
  const [start, end] = [spans[0][0], spans.at(-1)[1]];
  // Whole words of the same line, and never half of a character.
  let before = article.text.slice(Math.max(0, start - CONTEXT), start).replace(/[^]*\n/, "");
  let after = article.text.slice(end, end + CONTEXT).replace(/\n[^]*/, "");
  if (before.length === CONTEXT) before = `…${before.replace(/^\S{0,20}\s|^\p{Cs}/u, "")}`;
  if (after.length === CONTEXT) after = `${after.replace(/\s\S{0,20}$|\p{Cs}$/u, "")}…`;
  mention.row = element(
    "button",
    { class: "row", tabindex: -1 },
    element("small", {}, previous?.article === article ? "" : article.id),
    before,
    element("mark", { class: event.style }, mention.trigger),
    after,
    ...flags(mention.mistakes),
  );
  return Object.assign(mention.row, { target: mention });
}

function eventPanel(event) {
  const section = (heading, members) => {
    if (!members.length) return [];
    const rows = element("div", {});
    appendRows(rows, members, mentionRow);
    return [element("h3", {}, heading), rows];
  };
  const partners = goldPartners(event);
  return [
    title("h2", event, event.name),
    facts([
      ["type", event.type],
      ["who", firstFew(event.participants, 6)],
      ["where", firstFew(event.places, 4)],
      ["when", firstFew(event.times, 4)],
      ["confidence", percent(event.confidence)],
      ["cluster", event.mentions[0].cluster],
    ]),
    ...section(reach(event), event.mentions),
    ...section(`Gold adds ${counted(partners.length, "mention")}`, partners),
  ];
}

function tipContent(mention) {
  const { article, event } = mention;
  const isAlone = event.mentions.length === 1;
  return [
    title("p", event, mention.trigger),
    facts([
      ["type", mention.type],
      ...mention.arguments.map(([start, end, role]) => [role, article.text.slice(start, end)]),
      ["confidence", percent(mention.confidence)],
      ["event", isAlone ? "mentioned once" : `“${event.name}”, ${reach(event)}`],
      ["mistakes", mention.mistakes.join(", ")],
      ["id", mention.id],
    ]),
  ];
}
