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

function validate({ schema, data }: { schema: Schema; data: unknown }) {
  return { valid: compile(schema)(data) };
}

await serve({
  name: "ajv",
  version: "8.20.0",
  methods: { "schema.validate": validate },
});
