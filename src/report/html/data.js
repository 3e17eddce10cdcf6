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
  n: { name: "not run", sign: "○", earns: "skipped" },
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
  w: "worse",
  d: "different",
};

const symptoms = run.symptoms.map(([implementation, what, digest]) => ({
  implementation,
  what,
  digest,
}));

/** Such as "go, zig: wrong /hex in hash.sha256". */
export const blame = (implementations, what) =>
  [implementations.join(", "), what].filter(Boolean).join(": ");

/** A test for the symptoms that a cause's id stands for, in this run or any other. */
export function coveredBy(id) {
  const [digest, ids] = [id.slice(0, 8), id.slice(9)];
  return (symptom) =>
    symptom.digest === digest &&
    (!ids || ids.split(",").includes(symptom.implementation));
}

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

  get wasAsked() {
    return !/^s..-*$/.test(this.letters);
  }

  /** The same, but a case that nobody was asked is "not run" on all. */
  countsOn(index) {
    return this.on(index) ?? (this.wasAsked ? undefined : STATUSES.n);
  }

  /** The reasons that excuse its answers. */
  get known() {
    return (this.more?.known ?? []).map((index) => run.known[index][0]);
  }

  /** Its methods that some implementation lacks. */
  get unsupported() {
    return (this.more?.unsupported ?? []).map(
      (index) => run.unsupported[index][0],
    );
  }

  get symptoms() {
    return (this.more?.symptoms ?? []).map((index) => symptoms[index]);
  }

  /** Why it is known or skipped. */
  get reason() {
    return run.reasons[this.more?.reason];
  }

  /** Why it did not pass, in words. */
  get why() {
    const told = this.symptoms.map((it) => blame([it.implementation], it.what));
    return told.join("; ") || this.reason;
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
