// An article's text, cut wherever a mention or a labelled region starts or ends, so that mentions
// can nest, overlap and share a span.

const HEADINGS = { header: "h3", subheader: "h4", subsection_title: "h4" };

function articleElement(article) {
  const cuts = new Map();
  const at = (offset) =>
    cuts.get(offset) ?? cuts.set(offset, { opens: [], closes: [] }).get(offset);
  const add = ([start, end], mention) => {
    const piece = { start, end, mention };
    at(start).opens.push(piece);
    at(end).closes.push(piece);
  };
  for (const [start, end] of article.blocks) [start, end].forEach(at);
  for (const region of article.labelled) add(region, null);
  for (const mention of article.mentions) for (const span of mention.spans) add(span, mention);

  const node = element("article", { tabindex: -1 }, ...articleHead(article));
  const blocks = new Map(article.blocks.map((block) => [block[0], block]));
  const offsets = [...cuts.keys()].sort((a, b) => a - b);
  const open = new Set();
  let blockEnd = 0;
  article.runs = [];
  offsets.forEach((start, n) => {
    const { opens, closes } = cuts.get(start);
    for (const piece of opens) open.add(piece);
    // A tag tells apart the mentions that share words, even those that stand alone.
    const covering = [...open].filter((piece) => piece.mention && piece.end > start);
    if (covering.length > 1) for (const piece of covering) piece.mention.crowded = true;
    for (const piece of closes.sort((a, b) => b.start - a.start)) {
      open.delete(piece);
      if (piece.mention) node.lastChild.append(...labels(piece));
    }
    if (blocks.has(start)) {
      const [, end, kind] = blocks.get(start);
      const attributes = { class: kind, lang: article.language, dir: "auto" };
      node.append(element(HEADINGS[kind] ?? "p", attributes));
      blockEnd = end;
    }
    if (start >= blockEnd) return;
    const text = new Text(article.text.slice(start, offsets[n + 1]));
    article.runs.push({ start, text });
    if (covering.length) node.lastChild.append(markElement(text, covering));
    else node.lastChild.append(open.size ? text : element("span", { class: "unlabelled" }, text));
  });
  return node;
}

/** Its date and link, which stay in view, and its title unless the text starts with that. */
function articleHead({ name, title, date, url, text }) {
  const day = element("time", {}, writtenDate(date));
  const source = element("header", {}, day, element("span", { class: "source" }, name));
  if (url) source.append(element("span", { class: "url" }, sourceLink(url)));
  const isInText = !title || text.replace(/^[\s\ufeff#]*/, "").startsWith(title);
  return isInText ? [source] : [source, element("h2", { dir: "auto" }, title)];
}

/** The shortest mention gives the colour. A double line says that there are more. */
function markElement(text, pieces) {
  const { mention } = pieces.reduce((a, b) => (b.end - b.start < a.end - a.start ? b : a));
  const node = element("mark", { class: mention.event.style }, text);
  if (pieces.length > 1) node.classList.add("shared");
  for (const piece of pieces) piece.mention.marks.push(node);
  return Object.assign(node, { mention });
}

/** What follows a piece of a mention. The last piece's tag takes the keyboard's focus. */
function labels({ end, mention }) {
  const { event, spans } = mention;
  const isLast = spans.every((span) => span[1] <= end);
  const isPlain = event.mentions.length === 1 && spans.length === 1 && !mention.crowded;
  const nodes = [tag(event, isPlain ? null : `${event.number}${isLast ? "" : "…"}`)];
  if (isLast) {
    const name = [mention.trigger, `event ${event.number}`, ...mention.mistakes].join(", ");
    mention.handle = Object.assign(nodes[0], { role: "button", tabIndex: -1, ariaLabel: name });
    nodes.push(...flags(mention.mistakes));
  }
  return nodes.map((node) => Object.assign(node, { mention }));
}

/** The last run that starts at or before `offset`, or else the first. */
function runAt(runs, offset) {
  let [low, high] = [0, runs.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (runs[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return runs[low];
}

function rangeOf(article, start, end) {
  const point = (offset) => {
    const run = runAt(article.runs, offset);
    return [run.text, Math.max(0, Math.min(offset - run.start, run.text.length))];
  };
  const range = new Range();
  range.setStart(...point(start));
  range.setEnd(...point(end));
  return range;
}
