// Evaluates JSONPath with json-p3.

import { compile, JSONPathError, type JSONValue } from "json-p3";
import { Rejection, serve } from "../../../adapters/typescript/protocol.js";

function compiled(selector: string) {
  try {
    return compile(selector);
  } catch (error) {
    throw error instanceof JSONPathError ? new Rejection(error) : error;
  }
}

function query(input: { selector: string; document?: JSONValue }) {
  const nodes = compiled(input.selector).query(input.document);
  return { values: nodes.values(), paths: nodes.paths({ form: "canonical" }) };
}

await serve({
  name: "json-p3",
  version: "2.3.1",
  methods: { "jsonpath.query": query },
});
