// Evaluates Untyped Plutus Core with Harmonic Labs' machine.

import { CEKError, Machine } from "@harmoniclabs/plutus-machine";
import { parseUPLCText, type UPLCTerm } from "@harmoniclabs/uplc";

import { Rejection, serve } from "../../../adapters/typescript/protocol.js";
import { printValue } from "./print.js";

function parse(program: string): UPLCTerm {
  try {
    return parseUPLCText(program);
  } catch (error) {
    throw new Rejection(error, { name: "parse-error" });
  }
}

/** The parser returns a bare term, so the version is read from the source. */
function versionOf(program: string): string {
  const code = program.replace(/--.*/g, "");
  return /\(\s*program\s+([\d.]+)/.exec(code)?.[1] ?? "";
}

function evaluate({ program }: { program: string }): object {
  const { result, budgetSpent } = new Machine().eval(parse(program));
  if (result instanceof CEKError) {
    throw new Rejection(result.msg ?? "error", { name: "evaluation-failure" });
  }
  const { cpu, mem } = budgetSpent;
  return {
    result: `(program ${versionOf(program)} ${printValue(result, 0)})`,
    budget: `({cpu: ${cpu.toString()} | mem: ${mem.toString()}})`,
  };
}

await serve({
  name: "@harmoniclabs/plutus-machine",
  version: "3.0.2",
  methods: { "uplc.evaluate": evaluate },
});
