// Small pieces of the page. Users' text enters it only as text nodes and attribute values.

const byId = (id) => document.getElementById(id);
const percent = (share) => (share == null ? "" : `${Math.round(100 * share)}%`);
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const counted = (n, noun, plural = `${noun}s`) =>
  `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;

function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value != null) node.setAttribute(key, value);
  }
  node.append(...children);
  return node;
}

const hint = (text) => element("p", { class: "hint" }, text);

/** A button in a list. `open` is what a click on it does. */
function row(open, ...children) {
  const node = element("button", { class: "row", tabindex: -1, dir: "auto" }, ...children);
  return Object.assign(node, { onclick: open });
}

const tag = (event, label = event.number) =>
  element("span", { class: `tag ${event.style}`, "data-label": label });

const flags = (mistakes) =>
  mistakes.map((mistake) => element("span", { class: "flag", "data-label": mistake }));

/** Says that an event is planned, hypothetical or negated. */
const statusBadge = ({ status }) =>
  status && status !== "happened" ? element("span", { class: "status" }, status) : "";

/** A list of [name, value] pairs, without those that have no value. */
function facts(pairs) {
  const stated = pairs.filter(([, value]) => value);
  const cells = stated.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  return element("dl", {}, ...cells.flat());
}

/** A link to a web address. Any other kind of url stays text. */
function sourceLink(url) {
  const address = /^https?:\/\//i.test(url) && URL.canParse(url) && new URL(url);
  if (!address) return url;
  return element("a", { href: address, target: "_blank", rel: "noreferrer" }, address.host);
}
