// The list of cases. Its filters live in the address, so that every view has a link.

import { caseView } from "./case.js";
import {
  EVIDENCE,
  STATUSES,
  address,
  blame,
  cases,
  coveredBy,
  run,
} from "./data.js";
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
  return run.implementations.map((_, index) => one.countsOn(index));
}

/** For each filter, a test of a case made from the filter's value. */
const TESTS = {
  case: (id) => (one) => one.id === id,
  group: (group) => (one) => one.place.group === group,
  cause: (id) => (one) => one.symptoms.some(coveredBy(id)),
  known: (reason) => (one) => one.known.includes(reason),
  unsupported: (method) => (one) => one.unsupported.includes(method),
  change: (change) => (one) => one.change === change,
  evidence: (evidence) => (one) => one.evidence === evidence,
  impl: (id) => (one) => one.countsOn(run.implementations.indexOf(id)),
  status: (name) => (one) =>
    statusesOf(one).some((it) => it?.name === name || it?.earns === name),
  q: (query) => {
    searchable ??= cases.map((one) =>
      `${one.id} ${one.why ?? ""}`.toLowerCase(),
    );
    const words = query.toLowerCase().split(" ");
    return (_, index) =>
      words.every((word) => searchable[index].includes(word));
  },
};

/** The status of the chosen implementation, if one is chosen. */
const chosenStatus = (one) => filters.impl && statusesOf(one)[0];

function matching() {
  if (filters.impl && !run.implementations.includes(filters.impl)) return [];
  const tests = Object.entries(filters).map(([name, value]) =>
    TESTS[name](value),
  );
  const chosen = cases.filter((one, index) =>
    tests.every((test) => test(one, index)),
  );
  return ORDER.flatMap((status) =>
    chosen.filter((one) => (chosenStatus(one) || one.status).earns === status),
  );
}

function chip(name) {
  const cause =
    name === "cause" && run.causes.find((it) => it.id === filters.cause);
  const value = cause
    ? blame(cause.implementations, cause.summary)
    : filters[name];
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

function whyEmpty() {
  if (filters.impl && !run.implementations.includes(filters.impl))
    return `This run has no implementation “${filters.impl}”. It has ${run.implementations.join(", ")}. `;
  if (filters.cause && !cases.some(TESTS.cause(filters.cause)))
    return "No answer of this run fails for that cause. ";
  return "No case passes these filters. ";
}

/** `place` is what `rememberPlace` kept. */
function draw(place) {
  const shown = matching();
  const open = new Set(place?.open);
  const view = (one) =>
    caseView(one, shown.length === 1 || open.has(one.id), chosenStatus(one));
  found.textContent = `${number(shown.length)} of ${count(cases.length, "case")}`;
  chips.replaceChildren(
    ...["group", "cause", "known", "unsupported", "case"]
      .filter((name) => filters[name])
      .map(chip),
  );
  const everything = element("a", { href: "#all" }, "Show all cases");
  results.replaceChildren(
    ...(shown.length || !cases.length
      ? paged(element("div"), shown, Math.max(PAGE, place?.rows ?? 0), view)
      : [element("p.empty", visible(whyEmpty()), everything)]),
  );
}

/** Keeps the list as it is now in this entry of the history, for Back. */
export function rememberPlace() {
  const rows = [...results.querySelectorAll(".case")];
  const open = rows.filter((row) => row.open).map((row) => row.dataset.id);
  history.replaceState({ rows: rows.length, open, top: scrollY }, "");
}

function setFilter(name, value) {
  // A search is one step of the history, not one a letter.
  const goesOn = name === "q" && filters.q;
  rememberPlace();
  filters[name] = value;
  if (!value) delete filters[name];
  delete filters.case;
  history[goesOn ? "replaceState" : "pushState"](null, "", address(filters));
  draw();
}

export function goToCases() {
  document.getElementById("cases").scrollIntoView();
  (results.querySelector("summary") ?? controls[0]).focus({
    preventScroll: true,
  });
}

/** Shows what the address asks for: at the `place` where it was left, or else from its start. */
export function followAddress(place) {
  const asked = [...new URLSearchParams(location.hash.slice(1))];
  filters = Object.fromEntries(
    asked.filter(([name, value]) => Object.hasOwn(TESTS, name) && value),
  );
  for (const control of controls) control.value = filters[control.name] ?? "";
  draw(place);
  if (place) scrollTo(0, place.top);
  else if (asked.length) goToCases();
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
  const statuses = Object.values(STATUSES).map((status) => status.name);
  const bar = element(
    "div.filters",
    search,
    choice(
      "status",
      "status",
      statuses,
      statuses.map((name) =>
        name === "skipped" ? "skipped: any below" : name,
      ),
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
