// Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.
// Copy this file unchanged, and call `serve` with a table of handlers.

import { createInterface } from "node:readline";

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
  id: number;
  method: string;
  params?: {
    input?: unknown;
    limits?: Cost;
    trace?: boolean;
    session?: number | string;
    session_end?: boolean;
  };
}

// Keep the real stdout to ourselves, so that stray prints go to stderr.
const writeToWire = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

function describe(error: unknown): object {
  if (error instanceof Refusal) {
    return { code: error.rpcCode, message: error.message, data: error.data };
  }
  console.error(error);
  return { code: -32603, message: String(error) };
}

/** Answers requests, one at a time and in order, until stdin closes. */
export async function serve({ methods, ...about }: Adapter): Promise<void> {
  const echo: Handler = (input) => input;
  const handlers = new Map(Object.entries({ echo, ...methods }));
  let session: Context["session"];
  let state = new Map<string, unknown>();

  async function answer({ method, params = {} }: Request): Promise<object> {
    if (method === "initialize") {
      const names = [...handlers.keys()];
      return { protocol: 1, language: "typescript", ...about, methods: names };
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
    const output = await handler(params.input as never, context);
    return { output, ...context.attached };
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line) as Request;
    const head = { jsonrpc: "2.0", id: request.id };
    let reply: string;
    try {
      reply = JSON.stringify({ ...head, result: await answer(request) });
    } catch (error) {
      reply = JSON.stringify({ ...head, error: describe(error) });
    }
    // Wait until it is all written, or a hang in the next case would hold it back.
    await new Promise((written) => writeToWire(`${reply}\n`, written));
  }
}
