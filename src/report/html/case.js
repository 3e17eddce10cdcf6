// One case: its row, and what the row opens into.

import { STATUSES, address, run, statusNamed } from "./data.js";
import { count, duration, element, preformatted, visible } from "./dom.js";

export function badge({ name, sign, earns }, label = name) {
  return element(`span.badge.${earns}`, `${sign} `, label);
}

function excerpt([text, bytes]) {
  const cut = new TextEncoder().encode(text).length < bytes;
  const rest =
    cut && element("span.quiet", ` … (${count(bytes, "byte")} in all)`);
  return element("code", visible(text), rest);
}

/** A character of a string literal, or a whole escape. */
const ESCAPED = /\\u\{\w+\}|\\u\w{4}|\\.|[^]/gu;

/** Both texts, with all marked that lies between their common start and their common end. */
function contrast(texts, units = /[^]/gu) {
  const [left, right] = texts.map((text) => text.match(units) ?? []);
  const shortest = Math.min(left.length, right.length);
  let [start, end] = [0, 0];
  while (start < shortest && left[start] === right[start]) start++;
  while (end < shortest - start && left.at(-1 - end) === right.at(-1 - end))
    end++;
  return [left, right].map((side) => {
    const part = (from, to) => side.slice(from, to).join("");
    const middle = part(start, side.length - end).replaceAll(" ", "␣");
    const marked = middle !== "" && element("mark", visible(middle));
    return element(
      "code",
      visible(part(0, start)),
      marked,
      visible(part(side.length - end)),
    );
  });
}

const pair = (cells, kind = "") =>
  element(
    `tr${kind}`,
    cells.map((cell) => element("td", cell)),
  );

function lineRow(lines) {
  if (!lines[0] && !lines[1]) return pair(["⋯", "⋯"], ".same");
  const texts = lines.map((line) => line?.[1] ?? "");
  const numbered = contrast(texts).map((code, side) => [
    element("span.line", lines[side]?.[0]),
    code,
  ]);
  return pair(numbered, texts[0] === texts[1] ? ".same" : "");
}

function placedRows({ difference, lines }) {
  const { reference, actual } = difference;
  const unit = "hex_offset" in difference ? "character" : "byte";
  const length = (side) =>
    side.length !== undefined &&
    element("span.quiet", ` (${count(side.length, unit)})`);
  const [left, right] = contrast([reference.view, actual.view], ESCAPED);
  return [
    pair([
      [left, length(reference)],
      [right, length(actual)],
    ]),
    lines.length > 0 && pair(["line by line", ""], ".same"),
    lines.map(lineRow),
  ];
}

function sideBySide(sides) {
  return element(
    "table.sides",
    sides.place &&
      element("caption", "First difference: ", visible(sides.place)),
    element(
      "tr",
      sides.who.map((who) => element("th", { scope: "col" }, who)),
    ),
    sides.whole ? pair(sides.whole.map(excerpt)) : placedRows(sides),
  );
}

function findingView({ headline, note, sides }) {
  return [
    element("h3", visible(headline)),
    note && element("p", visible(note)),
    sides.map(sideBySide),
  ];
}

const entry = (term, ...description) => [
  element("dt", term),
  element("dd", description),
];

function answerView(said) {
  const { who, status, text, choice, known, instability, stderr, meta } = said;
  const timed = ([name, micros]) =>
    element("div", name, " ", element("span.quiet", duration(micros / 1e6)));
  return entry(
    [badge(statusNamed(status)), who.map(timed)],
    excerpt(text),
    choice && element("p", `Choice ${choice} of the right answers`),
    meta && element("p.quiet", "meta ", excerpt(meta)),
    known && element("p", "Known: ", visible(known)),
    instability &&
      element("p", `Asked again in a fresh process, it is ${instability}.`),
    stderr && [element("p.quiet", "stderr"), preformatted(stderr)],
  );
}

function stepView({ name, method, input, expected, answers }) {
  return [
    element(
      "h3",
      name && ["Step ", visible(name), ": "],
      element("code", visible(method)),
    ),
    element(
      "dl",
      entry("input", excerpt(input)),
      expected && entry("expected", excerpt(expected)),
      answers.map(answerView),
    ),
  ];
}

function briefView(one) {
  const status = (id, index) =>
    one.on(index) && entry(id, badge(one.on(index)));
  return [
    one.why && element("p", visible(one.why)),
    element("dl", run.implementations.map(status)),
    element(
      "p.quiet",
      "To keep the page small, this case's values are left out. The command shows them.",
    ),
  ];
}

function detailView({ description, reason, changed, findings, steps }) {
  return [
    description && element("p", visible(description[0])),
    reason && element("p", visible(reason)),
    changed && element("p", changed),
    findings.map(findingView),
    steps.map(stepView),
  ];
}

function body(one) {
  const command = element("code.command", one.command);
  const outcome = element("span.quiet.copied", { role: "status" });
  const copy = async () => {
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(one.command);
      outcome.textContent = "✓ Copied";
    } catch {
      outcome.textContent = "✕ Not copied. It is selected: press Ctrl+C";
    }
  };
  return element(
    "div.body",
    element(
      "p.quiet",
      visible(`${one.place.file}:${one.line} · evidence: ${one.evidence} · `),
      element("a", { href: address({ case: one.id }) }, "link to this case"),
    ),
    one.more?.detail ? detailView(one.more.detail) : briefView(one),
    element(
      "p.run",
      command,
      element("button", { onclick: copy }, "Copy"),
      outcome,
    ),
  );
}

/** "Skipped" counts two kinds of case, which a row tells apart. */
function caseBadge(one) {
  if (one.status !== STATUSES.s) return badge(one.status);
  return one.wasAsked ? badge(one.status, "no verdict") : badge(STATUSES.n);
}

/** `status` is that of the chosen implementation, if one is chosen. */
export function caseView(one, open, status) {
  const odd = (id, index) => {
    const status = one.on(index);
    if (!status || status.name === "passed") return null;
    return badge(
      status,
      status.name === "failed" ? id : `${id} ${status.name}`,
    );
  };
  const change =
    one.change && run.changes.sections.find((it) => it.change === one.change);
  const summary = element(
    "summary",
    status ? badge(status) : caseBadge(one),
    element("code.id", visible(one.id)),
    change && element("span.tag", change.title),
    element("span.others", run.implementations.map(odd)),
  );
  const details = element("details.case", { "data-id": one.id }, summary);
  const fill = () => details.children.length === 1 && details.append(body(one));
  details.ontoggle = fill;
  if (open) {
    fill();
    details.open = true;
  }
  return details;
}
