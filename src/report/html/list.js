// The list of cases. Its filters live in the address, so that every view has a link.

import { caseView } from "./case.js";
import { EVIDENCE, STATUSES, address, cases, run } from "./data.js";
import { count, element, number, paged, panel, visible } from "./dom.js";

const PAGE = 25;
const ORDER = ["failed", "known", "skipped", "passed"];

let filters = {};
let searchable;

const controls = [];
const chips = element("span.chips");
const found = element("span.quiet", { id: "found", role: "status" });
const results = element("div");

/** The statuses of a case that the status filter looks at. */
function statusesOf(one) {
  if (filters.impl)
    return [one.countsOn(run.implementations.indexOf(filters.impl))];
  if (ORDER.includes(filters.status)) return [one.status];
  return run.implementations.map((_, index) => one.on(index));
}

/** For each filter, a test of a case made from the filter's value. */
const TESTS = {
  case: (id) => (one) => one.id === id,
  group: (group) => (one) => one.place.group === group,
  cause: (index) => (one) => one.more?.cause === Number(index),
  change: (change) => (one) => one.change === change,
  evidence: (evidence) => (one) => one.evidence === evidence,
  impl: (id) => (one) => one.countsOn(run.implementations.indexOf(id)),
  status: (name) => (one) =>
    statusesOf(one).some((it) => it?.name === name || it?.earns === name),
  q: (query) => {
    searchable ??= cases.map((one) =>
      `${one.id} ${one.cause ?? ""}`.toLowerCase(),
    );
    const words = query.toLowerCase().split(" ");
    return (_, index) =>
      words.every((word) => searchable[index].includes(word));
  },
};

function matching() {
  const tests = Object.entries(filters).map(([name, value]) =>
    TESTS[name](value),
  );
  const chosen = cases.filter((one, index) =>
    tests.every((test) => test(one, index)),
  );
  return ORDER.flatMap((status) =>
    chosen.filter((one) => one.status.name === status),
  );
}

function chip(name) {
  const value = name === "cause" ? run.causes[filters.cause] : filters[name];
  const onclick = () => {
    setFilter(name, "");
    controls[0].focus();
  };
  return element(
    "button",
    { onclick, title: "Remove this filter" },
    `${name}: `,
    visible(value ?? ""),
    " ✕",
  );
}

function draw() {
  const shown = matching();
  const view = (one) => caseView(one, shown.length === 1);
  found.textContent = `${number(shown.length)} of ${count(cases.length, "case")}`;
  chips.replaceChildren(
    ...["group", "cause", "case"].filter((name) => filters[name]).map(chip),
  );
  results.replaceChildren(...paged(element("div"), shown, PAGE, view));
}

function setFilter(name, value) {
  filters[name] = value;
  if (!value) delete filters[name];
  delete filters.case;
  history.replaceState(null, "", address(filters));
  draw();
}

/** Shows what the address asks for, and goes there if it asks for anything. */
export function followAddress() {
  const asked = [...new URLSearchParams(location.hash.slice(1))];
  filters = Object.fromEntries(
    asked.filter(([name, value]) => Object.hasOwn(TESTS, name) && value),
  );
  for (const control of controls) control.value = filters[control.name] ?? "";
  draw();
  if (asked.length) {
    document.getElementById("cases").scrollIntoView();
    results.querySelector("summary")?.focus({ preventScroll: true });
  }
}

function control(tag, name, label, ...options) {
  const oninput = (event) => setFilter(name, event.target.value);
  const node = element(tag, { name, oninput, "aria-label": label }, options);
  controls.push(node);
  return node;
}

function choice(name, label, values, titles = values) {
  const options = values.map((value, at) =>
    element("option", { value }, titles[at]),
  );
  return control(
    "select",
    name,
    label,
    element("option", { value: "" }, `Any ${label}`),
    options,
  );
}

export function listPanel() {
  const search = control("input", "q", "search");
  Object.assign(search, {
    type: "search",
    placeholder: "Search ids and causes  ( / )",
  });
  const changes = run.changes?.sections.filter((it) => it.change !== "removed");
  const bar = element(
    "div.filters",
    search,
    choice(
      "status",
      "status",
      Object.values(STATUSES).map((status) => status.name),
    ),
    choice("impl", "implementation", run.implementations),
    choice("evidence", "evidence", Object.values(EVIDENCE)),
    changes &&
      choice(
        "change",
        "change",
        changes.map((it) => it.change),
        changes.map((it) => it.title),
      ),
  );
  return panel("cases", ["Cases ", found], bar, chips, results);
}
