// Each handler takes a case's input, calls your library, and returns the output.

import { Rejection, serve } from "./protocol.js";

function textUpper({ text }: { text: string }) {
  return { text: text.toUpperCase() };
}

function mathDivide({ a, b }: { a: number; b: number }) {
  if (b === 0) {
    // Only a Rejection meets an expected error. Anything else thrown is a crash.
    throw new Rejection("b is zero", { name: "division-by-zero" });
  }
  return { quotient: Math.trunc(a / b) };
}

await serve({
  name: "my-library",
  version: "0.1.0",
  methods: { "text.upper": textUpper, "math.divide": mathDivide },
});
