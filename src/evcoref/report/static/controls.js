// Selecting, searching, pointing and keys.

const [list, panel, reader, tip] = ["list", "event", "articles", "tip"].map(byId);
const [search, only, order] = ["search", "only", "order"].map(byId);
const FILTERS = {
  all: () => true,
  repeated: (event) => event.mentions.length > 1,
  shared: (event) => event.articles > 1,
};
const RANKS = {
  mentions: (event) => event.number,
  articles: (event) => -event.articles,
  confidence: (event) => event.confidence ?? 2,
  text: (event) => event.mentions[0].index,
};
let current = null;
let pointed = null;

function listEvents() {
  const wanted = FILTERS[only.value] ?? ((event) => event.mistakes.includes(only.value));
  const rank = RANKS[order.value];
  const found = searched(search.value).filter(wanted).sort((a, b) => rank(a) - rank(b));
  byId("found").textContent = counted(found.length, "event");
  list.replaceChildren(found.length ? "" : element("p", { class: "hint" }, "No events found."));
  list.scrollTop = 0;
  makeTabStop(list, appendRows(list, found, eventRow)[0]);
  paint(current, true);
}

function paint(mention, on) {
  if (!mention) return;
  const { event } = mention;
  const all = event.mentions.flatMap((own) => own.marks);
  for (const mark of all) mark.classList.toggle("selected", on);
  for (const mark of mention.marks) mark.classList.toggle("current", on);
  for (const row of [event.row, mention.row]) row?.setAttribute("aria-current", on);
}

/** Selects a mention and its event, or with null nothing. */
function select(mention) {
  const [before, focused] = [current, document.activeElement];
  paint(before, false);
  current = mention;
  document.body.classList.toggle("chosen", Boolean(mention));
  if (mention) {
    const members = mention.event.mentions;
    if (mention.event !== before?.event) {
      panel.replaceChildren(...eventPanel(mention.event));
      panel.scrollTop = 0;
    }
    paint(mention, true);
    byId("position").textContent = `${members.indexOf(mention) + 1} of ${members.length}`;
    makeTabStop(panel, mention.row?.isConnected ? mention.row : panel.querySelector(".row"));
    makeTabStop(reader, mention.handle);
    if (mention.event === before?.event) reveal(panel, panel.tabStop);
  }
  // A narrow page hides one panel to show the other, and the focus must not be lost with it.
  if (!focused.checkVisibility()) {
    const row = before?.event.row?.isConnected ? before.event.row : search;
    (mention ? panel.tabStop : row).focus({ preventScroll: Boolean(mention) });
  }
}

/** Scrolls one pane alone: `scrollIntoView` would move a notebook around the page too. */
function reveal(pane, node) {
  const [box, frame] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box.top < frame.top + 40 || box.bottom > frame.bottom - 20) {
    pane.scrollTop += box.top - frame.top - frame.height / 3;
  }
}

function visit(mention) {
  select(mention);
  // Articles have a guessed height until they come into view, which can move the mention again.
  const settle = (frames) => {
    if (mention !== current) return;
    reveal(reader, mention.handle);
    if (frames) requestAnimationFrame(() => settle(frames - 1));
  };
  settle(5);
  const region = [reader, panel].find((own) => own.contains(document.activeElement));
  region?.tabStop.focus({ preventScroll: true });
}

function step(by) {
  const members = current?.event.mentions;
  if (members) visit(members.at((members.indexOf(current) + by) % members.length));
}

/** Shows a mention's tooltip, and marks its arguments in the text. */
function point(mention) {
  for (const mark of pointed?.marks ?? []) mark.classList.remove("pointed");
  pointed = mention;
  tip.hidden = !mention;
  const ranges = mention?.arguments.map(([start, end]) => rangeOf(mention.article, start, end));
  CSS.highlights?.set("arguments", new Highlight(...(ranges ?? [])));
  if (!mention) return;
  for (const mark of mention.marks) mark.classList.add("pointed");
  mention.handle.setAttribute("aria-describedby", "tip");
  tip.replaceChildren(...tipContent(mention));
  const { left, top, bottom } = mention.handle.getBoundingClientRect();
  const { width, height } = tip.getBoundingClientRect();
  const fitsBelow = bottom + height + 16 < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(left - width / 2, innerWidth - width - 8))}px`;
  tip.style.top = `${fitsBelow ? bottom + 12 : Math.max(0, top - height - 8)}px`;
}

function moveFocus(region, item, by) {
  if (region === reader) return mentions[item.mention?.index + by]?.handle.focus();
  const rows = [search, ...region.querySelectorAll(".row")];
  rows[rows.indexOf(item) + by]?.focus();
}

for (const region of [list, panel, reader]) {
  region.addEventListener("focusin", ({ target }) => {
    if (target !== region) makeTabStop(region, target);
  });
  region.onkeydown = (key) => {
    const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key.key];
    if (!by || key.altKey || key.ctrlKey || key.metaKey || key.shiftKey) return;
    key.preventDefault();
    moveFocus(region, key.target, by);
  };
}
list.onclick = panel.onclick = ({ target }) => {
  const mention = target.closest(".row")?.target;
  if (mention) visit(mention);
};
reader.onclick = ({ target: { mention } }) => {
  mention?.handle.focus({ preventScroll: true });
  if (mention) select(mention);
};
reader.onpointerover = ({ target }) => point(target.mention);
reader.addEventListener("focusin", ({ target }) => point(target.mention));
reader.onpointerleave = () => point(null);
reader.addEventListener("focusout", () => point(null));
reader.onscroll = () => point(document.activeElement === pointed?.handle ? pointed : null);

search.oninput = only.onchange = order.onchange = listEvents;
byId("close").onclick = () => select(null);
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
for (const button of document.querySelectorAll("#scores button")) {
  button.onclick = () => {
    [only.value, search.value] = [button.value, ""];
    select(null);
    listEvents();
  };
}

document.onkeydown = (key) => {
  if (key.altKey || key.ctrlKey || key.metaKey || byId("help").matches(":popover-open")) return;
  const { mention } = key.target;
  const toList = () => list.querySelector(".row")?.focus();
  const whileTyping = { ArrowDown: toList, Enter: () => list.querySelector(".row")?.click() };
  const otherwise = {
    "/": () => {
      if (!search.checkVisibility()) select(null);
      search.focus();
      search.select();
    },
    n: () => step(1),
    p: () => step(-1),
    Escape: () => [point, select].forEach((clear) => clear(null)),
    ...(mention && { Enter: () => select(mention), " ": () => select(mention) }),
  };
  const action = (key.target === search ? whileTyping : otherwise)[key.key];
  if (!action || key.isComposing || key.target.matches("select")) return;
  key.preventDefault();
  action();
};

for (const article of articles) reader.append(articleElement(article));
if (!articles.length) reader.append(element("p", { class: "hint" }, "No articles."));
makeTabStop(reader, mentions[0]?.handle);
listEvents();
