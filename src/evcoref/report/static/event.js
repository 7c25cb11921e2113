// The selected event: what is known of it, its mentions, and what the gold file says.

const [eventPane, goldPane] = ["event", "gold"].map(byId);
let eventMentions = null;

function updateEvent(before) {
  const { mention } = view;
  const members = mention.event.mentions;
  const isNew = mention.event !== before.mention?.event;
  if (isNew) drawEvent(mention.event);
  byId("position").textContent = `${members.indexOf(mention) + 1} of ${members.length}`;
  drawGold(mention);
  goToRow(eventPane, eventMentions.elementOf(mention), true);
  if (isNew) eventPane.scrollTop = 0;
}

function drawEvent(event) {
  eventMentions = new PagedList(event.mentions, mentionRow);
  const story = element("button", { class: "link" }, event.story.title);
  story.onclick = () => goToStory(event.story);
  eventPane.replaceChildren(
    titled("h2", event, labelOf(event)),
    facts([
      ["date", writtenDate(event.date)],
      ["status", statusBadge(event)],
      ["who", event.participants.join("; ")],
      ["where", event.places.join("; ")],
      ["when", event.times.join("; ")],
      ["story", event.story !== openStory(view) && story],
    ]),
    element("h3", {}, reach(event)),
    eventMentions.node,
    facts([
      ["type", event.type],
      ["confidence", percent(event.confidence)],
      ["cluster", event.cluster],
    ]),
  );
}

/** A wrong link shows its own gold chain. Any other mention shows what its event lacks. */
function drawGold(mention) {
  const isWrong = mention.mistakes.includes("wrong link");
  const chain = goldChains.get(mention.gold) ?? [];
  const isApart = (other) => other.event !== mention.event;
  const others = chain.filter((other) => (isWrong ? other !== mention : isApart(other)));
  const count = counted(others.length, "mention");
  const chainHeading = others.length
    ? `Gold puts “${mention.trigger}” with ${count}`
    : `In gold, “${mention.trigger}” stands alone`;
  goldPane.hidden = !isWrong && !others.length;
  goldPane.replaceChildren(
    element("h3", {}, isWrong ? chainHeading : `Gold adds ${count}`),
    new PagedList(others, mentionRow).node,
  );
  goToRow(goldPane, null);
}
