// The built-in corpus's methods, on Node's standard library.

import { isUtf8 } from "node:buffer";
import { createHash, createHmac, type Hash } from "node:crypto";
import { crc32 } from "node:zlib";

import { type Context, Rejection, serve } from "./protocol.js";

type Bytes = { hex: string };
type Text = { text: string };
type Integer = { value: string };
type Numeric = { number: number | bigint };
type Pair = { a: string; b: string };

const bytes = (hex: string) => Buffer.from(hex, "hex");

/** Reports the errors with which the library refuses an input. */
function rejecting<Input>(handler: (input: Input) => object) {
  return (input: Input) => {
    try {
      return handler(input);
    } catch (error) {
      const refused =
        error instanceof SyntaxError || error instanceof RangeError;
      throw refused ? new Rejection(error) : error;
    }
  };
}

function digest(algorithm: string) {
  return ({ hex }: Bytes) => ({
    hex: createHash(algorithm).update(bytes(hex)).digest("hex"),
  });
}

function mac(algorithm: string) {
  return ({ key, hex }: Bytes & { key: string }) => ({
    hex: createHmac(algorithm, bytes(key)).update(bytes(hex)).digest("hex"),
  });
}

function streamOf({ state }: Context) {
  if (!state.has("stream")) {
    state.set("stream", { hash: createHash("sha256"), length: 0 });
  }
  return state.get("stream") as { hash: Hash; length: number };
}

function streamUpdate(input: Bytes & { repeat: number }, context: Context) {
  const stream = streamOf(context);
  const chunk = bytes(input.hex.repeat(input.repeat));
  stream.hash.update(chunk);
  stream.length += chunk.length;
  return { length: stream.length };
}

const toLittleEndian = (value: bigint, size: number) =>
  bytes(value.toString(16).padStart(2 * size, "0")).reverse();

const fromLittleEndian = (raw: Buffer) =>
  raw.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);

/** A varint's first byte, the width that it announces, and the least value of that width. */
const VARINT_FORMS = [
  { marker: 0xff, width: 8, least: 1n << 32n },
  { marker: 0xfe, width: 4, least: 1n << 16n },
  { marker: 0xfd, width: 2, least: 0xfdn },
];

function varintEncode(input: Integer) {
  const value = BigInt(input.value);
  if (BigInt.asUintN(64, value) !== value) {
    throw new Rejection("not an unsigned 64-bit integer", {
      name: "out-of-range",
    });
  }
  const form = VARINT_FORMS.find(({ least }) => value >= least);
  const body = toLittleEndian(value, form?.width ?? 1).toString("hex");
  return { hex: (form?.marker.toString(16) ?? "") + body };
}

function varintDecode({ hex }: Bytes) {
  const raw = bytes(hex);
  const form = VARINT_FORMS.find(({ marker }) => marker === raw[0]);
  const size = 1 + (form?.width ?? 0);
  if (raw.length < size) {
    throw new Rejection("too few bytes", { name: "truncated" });
  }
  const value = fromLittleEndian(raw.subarray(form ? 1 : 0, size));
  if (form && value < form.least) {
    throw new Rejection("a shorter form exists", { name: "non-minimal" });
  }
  return { value: String(value), size };
}

function scriptnumEncode(input: Integer) {
  const value = BigInt(input.value);
  if (value === 0n) return { hex: "" };
  const magnitude = value < 0n ? -value : value;
  const size = Math.floor(magnitude.toString(2).length / 8) + 1;
  const raw = toLittleEndian(magnitude, size);
  if (value < 0n) raw[size - 1] |= 0x80;
  return { hex: raw.toString("hex") };
}

function scriptnumDecode({ hex }: Bytes) {
  const raw = bytes(hex);
  const top = raw.at(-1);
  if (top === undefined) return { value: "0" };
  if ((top & 0x7f) === 0 && (raw.at(-2) ?? 0) < 0x80) {
    throw new Rejection("a shorter form exists", { name: "non-minimal" });
  }
  raw[raw.length - 1] &= 0x7f;
  return { value: String(fromLittleEndian(raw) * (top & 0x80 ? -1n : 1n)) };
}

/** RFC 8785, whose numbers, strings and key order are ECMAScript's own. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (typeof value === "object" && value !== null) {
    const members = Object.entries(value)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, member]) => `${canonical(key)}:${canonical(member)}`);
    return `{${members.join()}}`;
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError("not a finite number");
  }
  return JSON.stringify(value);
}

await serve({
  name: "Node.js standard library",
  version: process.versions.node,
  methods: {
    "hash.sha256": digest("sha256"),
    "hash.sha512": digest("sha512"),
    "hmac.sha256": mac("sha256"),
    "hmac.sha512": mac("sha512"),
    "stream.update": streamUpdate,
    "stream.finish": (_, context) => ({
      hex: streamOf(context).hash.digest("hex"),
    }),
    "checksum.crc32": ({ hex }: Bytes) => ({ crc: crc32(bytes(hex)) }),
    "hex.encode": (input: { bytes: number[] }) => ({
      text: Buffer.from(input.bytes).toString("hex"),
    }),
    "hex.decode": ({ text }: Text) => ({ bytes: [...bytes(text)] }),
    "base64.encode": ({ hex }: Bytes) => ({
      text: bytes(hex).toString("base64"),
    }),
    "base64.decode": ({ text }: Text) => ({
      hex: Buffer.from(text, "base64").toString("hex"),
    }),
    "varint.encode": varintEncode,
    "varint.decode": varintDecode,
    "scriptnum.encode": scriptnumEncode,
    "scriptnum.decode": scriptnumDecode,
    "bigint.parse": rejecting(({ text }: Text) => ({
      value: String(BigInt(text)),
    })),
    "bigint.add": ({ a, b }: Pair) => ({
      value: String(BigInt(a) + BigInt(b)),
    }),
    "bigint.mul": ({ a, b }: Pair) => ({
      value: String(BigInt(a) * BigInt(b)),
    }),
    "bigint.divmod": rejecting(({ a, b }: Pair) => ({
      quotient: String(BigInt(a) / BigInt(b)),
      remainder: String(BigInt(a) % BigInt(b)),
    })),
    "utf8.validate": ({ hex }: Bytes) => ({ valid: isUtf8(bytes(hex)) }),
    "utf8.decode": ({ hex }: Bytes) => ({ text: bytes(hex).toString() }),
    "json.canonical": rejecting(({ text }: Text) => ({
      text: canonical(JSON.parse(text)),
    })),
    "number.format": ({ number }: Numeric) => ({
      text: String(Number(number)),
    }),
    "number.round": ({ number }: Numeric) => ({
      integer: BigInt(Math.round(Number(number))),
    }),
    "text.lower": ({ text }: Text) => ({ text: text.toLowerCase() }),
    "text.upper": ({ text }: Text) => ({ text: text.toUpperCase() }),
    "text.sort": ({ items }: { items: string[] }) => ({ items: items.sort() }),
    "text.split": ({ text, separator }: Text & { separator: string }) => ({
      items: text.split(separator),
    }),
  },
});
