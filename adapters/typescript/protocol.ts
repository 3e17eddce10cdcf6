// Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.
// Copy this file unchanged, and call `serve` with a table of handlers.

import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { setImmediate, setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import { isMainThread } from "node:worker_threads";

/** An answer other than an output. Anything else thrown counts as a crash. */
class Refusal extends Error {
  readonly rpcCode: number;
  readonly data: object | undefined;

  constructor(rpcCode: number, cause: unknown, data?: object) {
    super(cause instanceof Error ? cause.message : String(cause));
    this.rpcCode = rpcCode;
    this.data = data;
  }
}

/** The implementation refused the input. `cause` is a message or an error. */
export class Rejection extends Refusal {
  constructor(cause: unknown, data?: { name?: string; code?: number }) {
    super(1, cause, data);
  }
}

/** The implementation lacks what this input needs. */
export class Unsupported extends Refusal {
  constructor(cause: unknown) {
    super(2, cause);
  }
}

/** The work went past one of `Context.limits`. */
export class LimitReached extends Refusal {
  constructor(cause: unknown) {
    super(3, cause);
  }
}

export interface Cost {
  steps?: number;
  gas?: number;
}

/** What a handler may know besides its input. */
export interface Context {
  readonly method: string;
  /** The most to spend; a missing key is no limit. */
  readonly limits: Cost;
  readonly traceWanted: boolean;
  readonly session: number | string | undefined;
  readonly sessionEnd: boolean;
  /** Kept from one step of a session to the next. */
  readonly state: Map<string, unknown>;
  /** Sent beside the output, and never compared. */
  readonly attached: { usage?: Cost; trace?: unknown; meta?: unknown };
}

/** Returns the output, or a promise of it. Each declares its own input type. */
export type Handler = (input: never, context: Context) => unknown;

export interface Adapter {
  name: string;
  version: string;
  tier?: string;
  meta?: unknown;
  methods: Record<string, Handler>;
}

interface Request {
  method: string;
  params?: {
    input?: unknown;
    limits?: Cost;
    trace?: boolean;
    session?: number | string;
    session_end?: boolean;
  };
}

/** Moves stdin and stdout to descriptors of our own. The library's are empty, and stderr. */
function takeWire(): number[] {
  if (process.platform === "win32") return [0, 1]; // It has no /dev/fd.
  const open = (fd: number) => openSync(`/dev/fd/${fd}`, fd ? "a" : "r");
  let wire: number[];
  try {
    wire = [0, 1, 2].map(open);
  } catch {
    return [0, 1]; // A socket, or another user's pipe, cannot be opened again.
  }
  // Node has no dup2, but a new file gets the lowest free number.
  closeSync(0);
  openSync("/dev/null", "r");
  closeSync(1);
  open(2);
  return wire;
}

const [requestsFd, repliesFd] = isMainThread ? takeWire() : [];
process.stdout.write = process.stderr.write.bind(process.stderr);
Object.defineProperty(process, "stdin", { value: Readable.from([]) });

/** Repeats a read or a write until its descriptor is ready. */
function blocking(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function* lines(): Generator<string> {
  const [buffer, decoder] = [Buffer.alloc(1 << 16), new StringDecoder()];
  let line = "";
  for (let size; (size = blocking(() => readSync(requestsFd, buffer)));) {
    const [first, ...rest] = decoder
      .write(buffer.subarray(0, size))
      .split("\n");
    line += first;
    for (const next of rest) {
      yield line;
      line = next;
    }
  }
  if (line) yield line;
}

function send(line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  for (let sent = 0; sent < bytes.length;) {
    sent += blocking(() => writeSync(repliesFd, bytes, sent));
  }
}

function readNumber(text: string): number | bigint {
  const number = Number(text);
  if (!Number.isSafeInteger(number) && /^-?\d+$/.test(text)) {
    const exact = String(number) === text && BigInt(number) === BigInt(text);
    return exact ? number : BigInt(text);
  }
  if (Number.isFinite(number)) return number;
  throw new RangeError(`a number cannot hold ${text}`);
}

/** JSON.parse, which by itself rounds large integers and drops a repeated key. */
function decode(line: string): unknown {
  let keys = 0;
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|(:)|(-?\d[\d.eE+-]*)/g;
  const spelled = line.replace(tokens, (token, colon, number) => {
    if (colon) keys++;
    return number ? `"${number}"` : token;
  });
  function restore(value: unknown, spelling: never): unknown {
    if (typeof value === "number") return readNumber(spelling);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value))
      return value.map((v, i) => restore(v, spelling[i]));
    const members = Object.entries(value);
    keys -= members.length;
    return Object.fromEntries(
      members.map(([k, v]) => [k, restore(v, spelling[k])]),
    );
  }
  const request = restore(JSON.parse(line), JSON.parse(spelled) as never);
  if (keys > 0) throw new SyntaxError("the input repeats a key");
  return request;
}

/** JSON.stringify, which by itself writes 0 for -0, null for NaN and {} for a Map. */
function encode(value: unknown): string {
  if (Object.is(value, -0)) return "-0";
  if (typeof value === "bigint") return String(value);
  const simple = typeof value === "string" || typeof value === "boolean";
  if (simple || value === null || Number.isFinite(value))
    return JSON.stringify(value);
  if (typeof value === "object" && !(value instanceof Date && isNaN(+value))) {
    const own =
      "toJSON" in value && typeof value.toJSON === "function"
        ? value.toJSON()
        : value;
    if (own !== value) return encode(own);
    if (Array.isArray(value)) return `[${Array.from(value, encode).join()}]`;
    const members = Object.entries(value);
    const plain =
      (Object.getPrototypeOf(value)?.constructor?.name ?? "Object") ===
      "Object";
    const ordinary =
      Object.prototype.toString.call(value) === "[object Object]";
    if (plain || (ordinary && members.length > 0)) {
      const present = members.filter(([, v]) => v !== undefined);
      return `{${present.map(([k, v]) => `${JSON.stringify(k)}:${encode(v)}`).join()}}`;
    }
  }
  throw new TypeError(`JSON cannot hold ${inspect(value)}`);
}

function describe(error: unknown): string {
  try {
    if (error instanceof Refusal) {
      return encode({
        code: error.rpcCode,
        message: error.message,
        data: error.data,
      });
    }
    console.error(error);
    const message = error instanceof Error ? String(error) : inspect(error);
    return encode({ code: -32603, message });
  } catch {
    const message = `${Object(error).constructor?.name}, which cannot be printed`;
    return encode({ code: -32603, message });
  }
}

/** How many more milliseconds this process may wait for what handlers leave running. */
let patience = 1000;

/** Counts the timers, requests and the like that are under way, less the one that `serve` keeps. */
function running(): number {
  const kinds = process.getActiveResourcesInfo();
  return kinds.filter((kind) => !/Pipe|TTY/.test(kind)).length - 1;
}

/** Runs a handler, and fails if one of its timers, callbacks or promises does. */
async function contain(work: () => Promise<string>): Promise<string> {
  const [before, strays] = [running(), [] as unknown[]];
  let interrupt: (value: unknown) => void;
  const catchStray = (error: unknown) => interrupt(strays.push(error));
  // While older work runs, an error may be anyone's. It then ends the process, as is usual,
  // and the orchestrator looks for its case.
  if (before === 0) process.on("uncaughtException", catchStray);
  const result = work();
  await new Promise((resolve) => {
    interrupt = resolve;
    result.then(resolve, resolve);
  });
  await setImmediate();
  const least = Math.max(patience - 250, 0);
  while (running() > before && patience > least) {
    await setTimeout(2);
    patience -= 2;
  }
  process.off("uncaughtException", catchStray);
  if (strays.length > 0) throw strays[0];
  return result;
}

/** Answers requests, one at a time and in order, until stdin closes. */
export async function serve({ methods, ...about }: Adapter): Promise<void> {
  const echo: Handler = (input) => input;
  const handlers = new Map(Object.entries({ echo, ...methods }));
  let session: Context["session"];
  let state = new Map<string, unknown>();

  async function answer(line: string): Promise<string> {
    const { method, params = {} } = decode(line) as Request;
    if (method === "initialize") {
      const hello = { protocol: 1, language: "typescript", ...about };
      return JSON.stringify({ ...hello, methods: [...handlers.keys()] });
    }
    const handler = handlers.get(method);
    if (!handler) throw new Refusal(-32601, `no method ${method}`);
    if (session === undefined || session !== params.session) state = new Map();
    session = params.session_end ? undefined : params.session;
    const context: Context = {
      method,
      limits: params.limits ?? {},
      traceWanted: params.trace ?? false,
      session: params.session,
      sessionEnd: params.session_end ?? false,
      state,
      attached: {},
    };
    const output = encode(await handler(params.input as never, context));
    const attached = JSON.stringify(context.attached).slice(1, -1);
    return `{"output":${output}${attached && ","}${attached}}`;
  }

  // Without it, Node would exit while a handler awaits something that is unref'd.
  const alive = setInterval(() => {}, 1e9);
  send(""); // Ends a line that the library began as it loaded.
  for (const line of lines()) {
    const id = /"id":\s*(\d+)/.exec(line)?.[1];
    const body = await contain(() => answer(line)).then(
      (result) => `"result":${result}`,
      (error) => `"error":${describe(error)}`,
    );
    send(`{"jsonrpc":"2.0","id":${id},${body}}`);
  }
  clearInterval(alive);
  // The library may have set an exit code, or left work that never ends.
  process.exitCode = 0;
  void setTimeout(500, null, { ref: false }).then(() => process.exit());
}
