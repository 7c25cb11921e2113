// The view as the part of the address after `#`, so that it can be sent, reloaded and gone back to.

const FIRST_VIEW = {
  search: "",
  list: "stories",
  only: "all",
  order: "importance",
  story: null,
  article: null,
  mention: null,
};

/** A value that the page does not have is ignored. */
function viewInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const choice = (name, choices) =>
    choices.find((own) => own === given.get(name)) ?? FIRST_VIEW[name];
  const options = (id) => [...byId(id).options].map((option) => option.value);
  const article = articles.find(({ id }) => id === given.get("article")) ?? null;
  const list = choice("list", Object.keys(LISTS));
  return {
    search: given.get("search") ?? "",
    list,
    only: choice("only", options("only")),
    order: choice("order", Object.keys(LISTS[list].orders)),
    story: stories.find(({ id }) => id === given.get("story")) ?? null,
    article,
    mention: article?.mentions.find(({ id }) => id === given.get("mention")) ?? null,
  };
}

function writeAddress(view, replace) {
  const changed = Object.entries(view).filter(([name, value]) => value !== FIRST_VIEW[name]);
  const address = new URL(location.href);
  address.hash = new URLSearchParams(changed.map(([name, own]) => [name, own.id ?? own]));
  if (address.href === location.href) return;
  // In a notebook, Back belongs to the notebook.
  if (replace || window !== top) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
}
