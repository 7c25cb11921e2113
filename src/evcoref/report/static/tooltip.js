// What pointing at a mention shows.

const tip = byId("tip");
let pointed = null;

function tipContent(mention) {
  const { article, event } = mention;
  const isAlone = event.mentions.length === 1;
  return [
    titled("p", event, element("b", {}, mention.trigger)),
    facts([
      ["type", mention.type],
      ["status", statusBadge(mention)],
      ...mention.arguments.map(([start, end, role]) => [role, article.text.slice(start, end)]),
      ["confidence", percent(mention.confidence)],
      ["event", isAlone ? "mentioned once" : `“${event.label}”, ${reach(event)}`],
      ["mistakes", mention.mistakes.join(", ")],
      ["id", mention.id],
    ]),
  ];
}

/** Shows a mention's tooltip, and marks its arguments in the text. */
function point(mention) {
  for (const mark of pointed?.marks ?? []) mark.classList.remove("pointed");
  pointed = mention;
  tip.hidden = !mention;
  const ranges = mention?.arguments.map(([start, end]) => rangeOf(mention.article, start, end));
  CSS.highlights.set("arguments", new Highlight(...(ranges ?? [])));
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

// A tap selects the event. A tooltip would then cover the text, and no tap would close it.
reader.onpointerover = ({ target, pointerType }) => {
  if (pointerType === "mouse") point(target.mention);
};
reader.onpointerleave = () => point(null);
reader.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) point(target.mention);
});
reader.addEventListener("focusout", () => point(null));
reader.onscroll = () => point(document.activeElement === pointed?.handle ? pointed : null);
