// The search box, the menus and the buttons.

/** Goes to the selected event's next mention, or with -1 to its previous one. */
function stepInEvent(by) {
  const members = view.mention?.event.mentions;
  if (members) stepTo(members.at((members.indexOf(view.mention) + by) % members.length));
}

/** Goes to the next flagged mention in text order, or with -1 to the previous one. */
function stepToFlag(by) {
  const flagged = mentions.filter(isFlagged);
  if (by < 0) flagged.reverse();
  const isBeyond = ({ index }) => view.mention && by * (index - view.mention.index) > 0;
  if (flagged.length) stepTo(flagged.find(isBeyond) ?? flagged[0]);
}

function stepTo(mention) {
  const pane = [reader, eventPane].find((own) => own.contains(document.activeElement));
  goToMention(mention, { replace: Boolean(view.mention) });
  pane?.tabStop.focus({ preventScroll: true });
}

// Back undoes a search as a whole, not a letter at a time.
let isTyping = false;
byId("search").onblur = () => (isTyping = false);
byId("search").oninput = ({ target }) => {
  go({ search: target.value, ...NO_TEXT }, { replace: isTyping });
  isTyping = true;
};
for (const name of ["only", "order"]) {
  byId(name).onchange = ({ target }) => go({ [name]: target.value, ...NO_TEXT });
}
for (const tab of byId("tabs").children) {
  tab.onclick = () => go({ list: tab.value, ...NOTHING_OPEN });
}
for (const button of subjectButtons) {
  const search = subjectSearch(button);
  button.onclick = () => go({ search: view.search === search ? "" : search });
}
for (const button of document.querySelectorAll("#scores .flag")) {
  button.onclick = () => go({ list: "events", only: button.value, search: "", ...NOTHING_OPEN });
}
for (const button of document.querySelectorAll("[data-flag-step]")) {
  button.onclick = () => stepToFlag(Number(button.dataset.flagStep));
}

byId("in-story").onclick = () => goToStory(view.story);
byId("leave-story").onclick = () => go(NOTHING_OPEN);
byId("leave-text").onclick = () => go(NO_TEXT);
byId("close").onclick = () => go({ mention: null });
byId("previous").onclick = () => stepInEvent(-1);
byId("next").onclick = () => stepInEvent(1);

reader.onclick = ({ target }) => {
  if (target.matches(".more")) paintReader();
  if (!target.mention) return;
  target.mention.handle.focus({ preventScroll: true });
  goToMention(target.mention);
};

onpopstate = () => {
  isTyping = false;
  show(viewInAddress());
};
show(viewInAddress());
if (stories.length === 1 && !location.hash) go({ story: stories[0] }, { replace: true });
