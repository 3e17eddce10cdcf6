// Validates against JSON Schema 2020-12 with Ajv.

import { Ajv2020, type Schema, type ValidateFunction } from "ajv/dist/2020.js";
import { Rejection, serve } from "../../../adapters/typescript/protocol.js";

// Strict mode refuses some valid schemas, and 2020-12 makes `format` an annotation.
// With no `loadSchema`, Ajv cannot download a reference.
const ajv = new Ajv2020({ strict: false, validateFormats: false });

function compile(schema: Schema): ValidateFunction {
  // Forgets all but the meta-schemas, since the suite's groups reuse `$id`s.
  ajv.removeSchema();
  try {
    return ajv.compile(schema);
  } catch (error) {
    const ownFault = error instanceof RangeError || error instanceof TypeError;
    throw ownFault ? error : new Rejection(error);
  }
}

// A long integer arrives as a BigInt, which Ajv takes for no number at all. Its users have JSON.parse's doubles.
function withDoubles(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (Array.isArray(value)) return value.map(withDoubles);
  if (value === null || typeof value !== "object") return value;
  const members = Object.entries(value);
  return Object.fromEntries(members.map(([key, it]) => [key, withDoubles(it)]));
}

function validate({ schema, data }: { schema: Schema; data: unknown }) {
  return { valid: compile(withDoubles(schema) as Schema)(withDoubles(data)) };
}

await serve({
  name: "ajv",
  version: "8.20.0",
  methods: { "schema.validate": validate },
});
