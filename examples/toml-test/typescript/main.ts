// Decodes TOML with smol-toml, into toml-test's tagged JSON.

import { isUtf8 } from "node:buffer";
import { parse, TomlDate, TomlError } from "smol-toml";
import { Rejection, serve } from "../../../adapters/typescript/protocol.js";

function floatText(value: number): string {
  if (Object.is(value, -0)) return "-0";
  return String(value).replace("Infinity", "inf");
}

function timeType(value: TomlDate): string {
  if (value.isDate()) return "date-local";
  if (value.isTime()) return "time-local";
  return value.isLocal() ? "datetime-local" : "datetime";
}

function tagged(value: unknown): unknown {
  switch (typeof value) {
    case "string":
      return { type: "string", value };
    case "boolean":
      return { type: "bool", value: String(value) };
    case "bigint":
      return { type: "integer", value: String(value) };
    case "number":
      return { type: "float", value: floatText(value) };
  }
  if (value instanceof TomlDate) {
    return { type: timeType(value), value: value.toISOString() };
  }
  if (Array.isArray(value)) return value.map(tagged);
  const entries = Object.entries(value as object);
  return Object.fromEntries(entries.map(([key, item]) => [key, tagged(item)]));
}

function decode({ hex }: { hex: string }): unknown {
  const bytes = Buffer.from(hex, "hex");
  // The library takes a string, so its callers refuse other bytes for it.
  if (!isUtf8(bytes)) throw new Rejection("not UTF-8");
  try {
    return tagged(parse(bytes.toString(), { integersAsBigInt: true }));
  } catch (error) {
    throw error instanceof TomlError ? new Rejection(error) : error;
  }
}

await serve({
  name: "smol-toml",
  version: "1.5.2",
  methods: { "toml.decode": decode },
});
