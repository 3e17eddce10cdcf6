// The panels that sum the run up.

import { badge } from "./case.js";
import { STATUSES, address, blame, cases, run, statusNamed } from "./data.js";
import {
  count,
  duration,
  element,
  number,
  paged,
  panel,
  preformatted,
  table,
  visible,
} from "./dom.js";

const KINDS = ["passed", "failed", "known", "skipped"];

export function heading() {
  const { filter, tags, implementations } = run.selection;
  const facts = [
    run.commit && `commit ${run.commit.slice(0, 10)}`,
    ...run.fetched.map((it) => `corpus ${it.git} at ${it.commit.slice(0, 10)}`),
    `${run.started.slice(0, 16).replace("T", " ")} UTC`,
    `${count(run.tally.total, "case")} on ${count(run.implementations.length, "implementation")} in ${duration(run.seconds)}`,
    run.shard && `shard ${run.shard.index}/${run.shard.count}`,
    filter && `filter ${filter.join(", ")}`,
    tags && `tags ${tags.join(", ")}`,
    implementations && `only ${implementations.join(", ")}`,
    run.reused && count(run.reused, "reused answer"),
  ];
  const tally = (status) =>
    element(
      `a.tally.${run.tally[status] ? status : "skipped"}`,
      { href: address({ status }) },
      element("b", number(run.tally[status])),
      ` ${statusNamed(status).sign} ${status}`,
    );
  const verdict = badge(
    run.word === "Passed" ? STATUSES.p : STATUSES.f,
    run.word,
  );
  return element(
    "header",
    element(
      "div",
      element("h1", verdict, " Suite ", visible(run.suite)),
      element("p.quiet", visible(facts.filter(Boolean).join(" · "))),
    ),
    element("nav", { "aria-label": "cases by status" }, KINDS.map(tally)),
  );
}

export function troublesPanel() {
  const view = ({ title, text }) =>
    element("div", element("h3", "✕ ", title), preformatted(text));
  const list = paged(element("div"), run.failures, 5, view);
  return (
    run.failures.length > 0 && panel("troubles", "Failures of the run", list)
  );
}

export function warningsPanel() {
  const view = (text) => element("p.caveat", text);
  const list = paged(element("div"), run.warnings, 5, view);
  return run.warnings.length > 0 && panel("warnings", "Warnings", list);
}

function changeCard({ change, title, count: total, cases: listed }) {
  const link = (filters, ...text) =>
    element(
      change === "removed" || !total ? "span" : "a",
      { href: address(filters) },
      text,
    );
  const item = ({ id, note, regression }) =>
    element(
      "li",
      link({ case: id }, element("code", visible(id))),
      element(
        regression ? "small.failed" : "small.quiet",
        note.replaceAll("->", "→"),
      ),
    );
  const tone = listed[0]?.regression
    ? "failed"
    : change === "fixed" && total
      ? "passed"
      : "skipped";
  return element(
    `div.card.${tone}`,
    element("h3", link({ change }, element("b", number(total)), ` ${title}`)),
    paged(element("ul"), listed, 3, item),
  );
}

export function changesPanel() {
  if (!run.changes) {
    const none =
      "This folder holds no earlier report of the suite to compare with.";
    return panel("changes", "What changed", element("p.quiet", none));
  }
  const { since, caveats, sections } = run.changes;
  const shown = sections.filter((section, index) => index < 4 || section.count);
  return panel(
    "changes",
    ["What changed ", element("span.quiet", "since ", visible(since))],
    caveats.map((caveat) => element("p.caveat", visible(caveat))),
    element("div.cards", shown.map(changeCard)),
  );
}

const zeros = () => ({ passed: 0, failed: 0, known: 0, skipped: 0 });

/** For each group, how many cases of each kind it has on each implementation. */
function tallyGroups() {
  const groups = new Map();
  for (const one of cases) {
    const { group } = one.place;
    if (!groups.has(group))
      groups.set(group, {
        group,
        all: zeros(),
        on: run.implementations.map(zeros),
      });
    const row = groups.get(group);
    row.all[one.status.name]++;
    row.on.forEach(
      (tally, index) =>
        one.countsOn(index) && tally[one.countsOn(index).earns]++,
    );
  }
  const worstFirst = (a, b) =>
    b.all.failed - a.all.failed || b.all.known - a.all.known;
  return [...groups.values()].sort(worstFirst);
}

function totalsRow(groups) {
  const cell = (impl, index) => {
    const total = zeros();
    for (const { on } of groups)
      for (const kind of KINDS) total[kind] += on[index][kind];
    return matrixCell(total, { impl });
  };
  return element(
    "tr.total",
    element("th", { scope: "row" }, "all groups"),
    run.implementations.map(cell),
  );
}

function matrixCell(tally, filters) {
  const kinds = KINDS.filter((kind) => tally[kind]);
  if (!kinds.length) return element("td.quiet", "–");
  const part = (kind) =>
    element(
      `span.${kind}`,
      `${statusNamed(kind).sign}${number(tally[kind])}`,
      " ",
    );
  const words = kinds.map((kind) => `${tally[kind]} ${kind}`).join(", ");
  const tone = ["failed", "known"].find((kind) => tally[kind]) ?? "plain";
  const href = address(
    tally.failed ? { ...filters, status: "failed" } : filters,
  );
  return element(
    `td.${tone}`,
    element("a", { href, title: words, "aria-label": words }, kinds.map(part)),
  );
}

export function matrixPanel() {
  const row = ({ group, on }) =>
    element(
      "tr",
      element(
        "th",
        { scope: "row" },
        element("a", { href: address({ group }) }, visible(group)),
      ),
      on.map((tally, index) =>
        matrixCell(tally, { group, impl: run.implementations[index] }),
      ),
    );
  const groups = tallyGroups();
  const body = element("tbody", groups.length > 1 && totalsRow(groups));
  const [rows, more] = paged(body, groups, 12, row);
  const legend = KINDS.map((kind) => `${statusNamed(kind).sign} ${kind}`).join(
    "\u2003",
  );
  const title = ["Groups by implementation ", element("span.quiet", legend)];
  return panel(
    "matrix",
    title,
    table(["group", ...run.implementations], rows),
    more,
  );
}

export function causesPanel() {
  const item = ({ id, implementations, summary, cases: total }) =>
    element(
      "li",
      badge(STATUSES.f, number(total)),
      element(
        "span",
        element(
          "a",
          { href: address({ cause: id }) },
          visible(blame(implementations, summary)),
        ),
        " ",
        element("code.quiet", id),
      ),
    );
  const list = paged(element("ul"), run.causes, 5, item);
  return run.causes.length > 0 && panel("causes", "Failures by cause", list);
}

/** A panel of things, each with its count of answers by implementation, the largest first. */
function countsPanel(id, title, entries, filters) {
  const sum = (counts) => Object.values(counts).reduce((a, b) => a + b);
  const item = ([name, counts]) =>
    element(
      "li",
      element("a", { href: address(filters(name)) }, visible(name)),
      " ",
      element(
        "span.quiet",
        Object.entries(counts)
          .map(([impl, total]) => `${impl} ${number(total)}`)
          .join(", "),
      ),
    );
  const largest = entries.toSorted((a, b) => sum(b[1]) - sum(a[1]));
  return (
    entries.length > 0 &&
    panel(id, title, paged(element("ul.counts"), largest, 10, item))
  );
}

export const knownPanel = () =>
  countsPanel("known", "Known divergences by reason", run.known, (known) => ({
    known,
  }));

export const unsupportedPanel = () =>
  countsPanel(
    "unsupported",
    "Unsupported methods",
    run.unsupported,
    (unsupported) => ({ unsupported }),
  );

export function agreementPanel() {
  const ids = run.implementations;
  const worst = Math.max(1, ...run.agreement.flat().map((pair) => pair.differ));
  const cell = ({ compared, differ }) => {
    const title = `they differ on ${number(differ)} of the ${count(compared, "case")} that both answered`;
    const style = `--heat: ${differ && 10 + (50 * differ) / worst}%`;
    return element(
      "td",
      { title, style },
      compared ? (differ ? number(differ) : "=") : "–",
    );
  };
  const row = (pairs, index) =>
    element("tr", element("th", { scope: "row" }, ids[index]), pairs.map(cell));
  const title = [
    "Who agrees ",
    element("span.quiet", "cases on which two differ"),
  ];
  const rows = element("tbody", run.agreement.map(row).slice(1));
  return (
    run.agreement.length > 1 &&
    panel("agreement", title, table(["", ...ids.slice(0, -1)], rows))
  );
}

export function implementationsPanel() {
  const keys = ["name", "version", "language", "tier", "meta"];
  const row = ({ facts, roles, seconds }, index) =>
    element(
      "tr",
      element(
        "th",
        { scope: "row" },
        run.implementations[index],
        roles.map((role) => element("span.tag", visible(role))),
      ),
      keys.map((key) => element("td", visible(facts[key] ?? "–"))),
      element("td", duration(seconds)),
    );
  const unopened = ([reason, files]) =>
    element("p.quiet", `${count(files, "file")} skipped: `, visible(reason));
  return panel(
    "implementations",
    "Implementations",
    table(
      ["id", ...keys, "time answering"],
      element("tbody", run.identities.map(row)),
    ),
    run.skipped_files.map(unopened),
    element("p.quiet", `Corpus ${run.corpus_digest}`),
  );
}

export function coveragePanel() {
  const row = ([what, { declared, observed, observed_by: by }]) => {
    const seen = new Set(observed);
    const share = (some = []) =>
      element("td", `${number(some.length)} of ${number(declared.length)}`);
    return element(
      "tr",
      element("th", { scope: "row" }, what.replaceAll("_", " ")),
      share(observed),
      run.implementations.map((id) =>
        share(Object.hasOwn(by, id) ? by[id] : []),
      ),
      element(
        "td",
        visible(declared.filter((claim) => !seen.has(claim)).join(", ") || "–"),
      ),
    );
  };
  const rows = Object.entries(run.coverage).map(row);
  const headings = [
    "declared",
    "observed",
    ...run.implementations,
    "not observed",
  ];
  return (
    rows.length > 0 &&
    panel("coverage", "Coverage", table(headings, element("tbody", rows)))
  );
}
