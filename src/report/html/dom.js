// Building elements. Text only ever becomes text nodes, never markup.

/** `element("a.quiet", { href }, ...children)`. The attributes can be left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes =
    children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  const shown = (child) => child !== false && child != null;
  for (const child of children.flat(Infinity).filter(shown)) node.append(child);
  return node;
}

const INVISIBLE = /((?! )[\p{C}\p{Z}\p{M}\p{Default_Ignorable_Code_Point}])/u;
const ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** `text` with a label in place of each character that shows nothing of its own. */
export function visible(text) {
  const label = (character) => {
    const hex = character.codePointAt(0).toString(16).toUpperCase();
    return element(
      "span.unseen",
      ESCAPES[character] ?? `U+${hex.padStart(4, "0")}`,
    );
  };
  return text.split(INVISIBLE).map((part, at) => (at % 2 ? label(part) : part));
}

/** Like `visible`, for text whose line ends are only that. */
export function preformatted(text) {
  const lines = text.replaceAll("\t", "    ").split("\n");
  return element(
    "pre",
    lines.map((line) => [visible(line), "\n"]),
  );
}

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) =>
  `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export function duration(seconds) {
  if (seconds < 0.001) return `${Math.round(seconds * 1e6)} µs`;
  return seconds < 1
    ? `${Math.round(seconds * 1e3)} ms`
    : `${seconds.toFixed(1)} s`;
}

export function panel(id, title, ...children) {
  return element("section", { id }, element("h2", title), ...children);
}

export function table(headings, rows) {
  const cells = headings.map((heading) =>
    element("th", { scope: "col" }, heading),
  );
  const whole = element("table", element("thead", element("tr", cells)), rows);
  return element("div.scroll", whole);
}

/** Draws the first few `items` into `parent`, with a button for more. Returns both. */
export function paged(parent, items, first, draw) {
  let drawn = 0;
  const more = element("button.more");
  const extend = (step) => {
    const nodes = items.slice(drawn, drawn + step).map(draw);
    parent.append(...nodes);
    drawn += nodes.length;
    more.textContent = `Show more (${number(items.length - drawn)} left)`;
    more.hidden = drawn === items.length;
    return nodes[0];
  };
  more.onclick = () => extend(200).querySelector("a, summary")?.focus();
  extend(first);
  return [parent, more];
}
