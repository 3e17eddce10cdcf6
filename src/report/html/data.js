// The report's data, as `mod.rs` and `cases.rs` write it, and links into it.

const read = (id) => JSON.parse(document.getElementById(id).textContent);

export const run = read("head");

/** By letter: the status of an answer, its sign, and what it earns its case. */
export const STATUSES = {
  f: { name: "failed", sign: "✕", earns: "failed" },
  c: { name: "crashed", sign: "!", earns: "failed" },
  t: { name: "timeout", sign: "◷", earns: "failed" },
  k: { name: "known", sign: "≈", earns: "known" },
  p: { name: "passed", sign: "✓", earns: "passed" },
  s: { name: "skipped", sign: "○", earns: "skipped" },
  w: { name: "warned", sign: "△", earns: "skipped" },
  u: { name: "unsupported", sign: "○", earns: "skipped" },
  i: { name: "ignored", sign: "○", earns: "skipped" },
  v: { name: "unverified", sign: "?", earns: "skipped" },
};

export const statusNamed = (name) =>
  Object.values(STATUSES).find((status) => status.name === name);

export const EVIDENCE = {
  a: "absolute",
  v: "vertical",
  h: "horizontal",
  n: "none",
};

export const CHANGES = {
  f: "newly-failing",
  x: "fixed",
  n: "new",
  o: "other",
  u: "uncompared",
};

class Case {
  constructor(place, [name, line, letters, more]) {
    this.id = `${place.group}/${name}`;
    this.place = place;
    this.line = line;
    this.letters = letters;
    this.more = more;
  }

  get status() {
    return STATUSES[this.letters[0]];
  }

  get evidence() {
    return EVIDENCE[this.letters[1]];
  }

  get change() {
    return CHANGES[this.letters[2]];
  }

  /** Its status on the implementation at `index`, if that one answered. */
  on(index) {
    return STATUSES[this.letters[3 + index]];
  }

  /** The same, but a case that nobody was asked is skipped on all. */
  countsOn(index) {
    return (
      this.on(index) ?? (/^s..-*$/.test(this.letters) ? STATUSES.s : undefined)
    );
  }

  get cause() {
    return run.causes[this.more?.cause];
  }

  get command() {
    return this.more?.command ?? `${run.command} --inspect ${this.id}`;
  }
}

function readCases() {
  const all = [];
  let place;
  for (const row of read("rows")) {
    if (Array.isArray(row)) all.push(new Case(place, row));
    else place = row;
  }
  return all;
}

export const cases = readCases();

/** The address of the cases that pass these filters. */
export const address = (filters) => `#${new URLSearchParams(filters)}`;
