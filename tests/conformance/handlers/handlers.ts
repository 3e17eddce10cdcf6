import { spawnSync } from "node:child_process";
import { readSync, writeSync } from "node:fs";

import { Rejection, serve } from "./protocol.js";

process.stdout.write("loading");

function raise(error: unknown): never {
  throw error;
}

const recurse = (): number => recurse() + 1;

function cycle() {
  const list: unknown[] = [];
  list.push(list);
  return list;
}

function background({ wait }: { wait: boolean }) {
  setTimeout(() => raise(new Error("boom")), 20);
  return wait ? new Promise(() => {}) : true;
}

class Counter {
  count = 1;
  #step = 1;
  add() {
    this.count += this.#step;
  }
}

class Unprintable extends Error {
  override get message(): string {
    throw new Error("no message");
  }
}

await serve({
  name: "conformance",
  version: "1",
  methods: {
    "negative-zero": () => [-0],
    doubles: () => [0.1, Number.MIN_VALUE, 2e23, Number.MAX_VALUE],
    "64-bits": () => 2n ** 64n - 1n,
    "100-bits": () => 2n ** 100n,
    nan: () => ({ mean: NaN }),
    infinity: () => [-Infinity],
    "not-text": () => new Uint8Array([0xff]),
    guarded: () => new Counter(),
    opaque: () => ({ index: new Map([["k", 1]]) }),
    "writes-itself": () => [{ toJSON: () => "1/3" }],
    "invalid-date": () => [new Date(NaN)],
    undefined: () => [undefined],
    cycle,
    "integer-key": () => ({ 1: "one" }),

    copy: (input) => input,
    keys: (input: object) => Object.keys(input),
    integer: ({ n }: { n: bigint }) => n,
    double: ({ n }: { n: number }) => String(n),

    print: () => process.stdout.write("print") || true,
    write: () => writeSync(1, "write") === 5,
    read: () => readSync(0, Buffer.alloc(64)),
    child: (script: string) =>
      spawnSync("sh", ["-c", script], { stdio: "inherit" }).status === 0,

    throw: (message: string) => raise(new Error(message)),
    "throw-not-text": () => raise(new Error("boom \ud800")),
    "reject-not-text": () => raise(new Rejection("\ud800", { name: "bad" })),
    "throw-other": () =>
      raise(Object.assign(Object.create(null), { why: "boom" })),
    "throw-unprintable": () => raise(new Unprintable()),
    recurse,
    exit: () => process.exit(3),
    background,
    "stray-promise": () => Boolean(Promise.reject(new Error("boom"))),
    linger: () => {
      process.exitCode = 1;
      return Boolean(setInterval(() => {}, 1000));
    },
  },
});
