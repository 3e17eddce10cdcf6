// Evaluates Untyped Plutus Core with Harmonic Labs' machine.

import { CEKError, Machine } from "@harmoniclabs/plutus-machine";
import {
  compileUPLC,
  parseUPLC,
  parseUPLCText,
  UPLCProgram,
  type UPLCTerm,
} from "@harmoniclabs/uplc";

import { Rejection, serve } from "../../../adapters/typescript/protocol.js";
import { discharge } from "./discharge.js";
import { printTerm } from "./print.js";

function parsed<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw new Rejection(error, { name: "parse-error" });
  }
}

/** The parser returns a bare term, so the version is read from the source. */
function versionOf(program: string): string {
  const code = program.replace(/--.*/g, "");
  return /\(\s*program\s+([\d.]+)/.exec(code)?.[1] ?? "";
}

function run(term: UPLCTerm): { result: UPLCTerm; budget: string } {
  const { result, budgetSpent } = new Machine().eval(term);
  if (result instanceof CEKError) {
    throw new Rejection(result.msg ?? "error", { name: "evaluation-failure" });
  }
  const { cpu, mem } = budgetSpent;
  return {
    result: discharge(result),
    budget: `({cpu: ${cpu.toString()} | mem: ${mem.toString()}})`,
  };
}

function evaluate({ program }: { program: string }): object {
  const { result, budget } = run(parsed(() => parseUPLCText(program)));
  return {
    result: `(program ${versionOf(program)} ${printTerm(result)})`,
    budget,
  };
}

function evaluateFlat({ program }: { program: string }): object {
  const bytes = Uint8Array.from(Buffer.from(program, "hex"));
  const { version, body } = parsed(() => parseUPLC(bytes, "flat"));
  const { result, budget } = run(body);
  const flat = compileUPLC(new UPLCProgram(version, result));
  return { result: Buffer.from(flat).toString("hex"), budget };
}

await serve({
  name: "@harmoniclabs/plutus-machine",
  version: "3.0.2",
  methods: { "uplc.evaluate": evaluate, "uplc.evaluate_flat": evaluateFlat },
});
