// Small pieces of the page. Users' text enters it only as text nodes and attribute values.

const byId = (id) => document.getElementById(id);
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const percent = (share) => (share == null ? "" : `${Math.round(100 * share)}%`);

function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value != null) node.setAttribute(key, value);
  }
  node.append(...children);
  return node;
}

const tag = (event, label = event.number) =>
  element("span", { class: `tag ${event.style}`, "data-label": label });

const flags = (mistakes) =>
  mistakes.map((mistake) => element("span", { class: "flag", "data-label": mistake }));

/** A list of [name, value] pairs, without those that have no value. */
function facts(pairs) {
  const stated = pairs.filter(([, value]) => value);
  const cells = stated.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  return element("dl", {}, ...cells.flat());
}

/** Adds a row for each of the first items, and a button that adds more. */
function appendRows(parent, items, row, from = 0) {
  const to = from + 100;
  const rows = items.slice(from, to).map((item, n) => row(item, items[from + n - 1]));
  if (to < items.length) {
    const label = `Show more (${(items.length - to).toLocaleString("en")} left)`;
    const more = element("button", { class: "row more", tabindex: -1 }, label);
    more.onclick = () => {
      appendRows(parent, items, row, to)[0].focus();
      more.remove();
    };
    rows.push(more);
  }
  parent.append(...rows);
  return rows;
}

/** Makes `item` the one place in `region` where the Tab key stops. */
function makeTabStop(region, item) {
  if (region.tabStop) region.tabStop.tabIndex = -1;
  region.tabStop = item;
  if (item) item.tabIndex = 0;
}
