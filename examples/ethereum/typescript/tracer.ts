import type { EVM, EVMResult, InterpreterStep } from "@ethereumjs/evm";
import { bigIntToHex } from "@ethereumjs/util";

import {
  type Context,
  LimitReached,
} from "../../../adapters/typescript/protocol.js";

const STACK_SHOWN = 7;
const CALL = /^(CALL|CALLCODE|DELEGATECALL|STATICCALL|CREATE2?)$/;

interface Step {
  depth: number;
  pc: number;
  opName: string;
  gas: string;
  gasCost?: string | undefined;
  memSize: number;
  stack: string[];
  error?: string;
}

/** Counts the steps and, if asked, records them. */
export class Tracer {
  private readonly context: Context;
  private count = 0;
  private readonly steps: Step[] = [];
  /** The latest step of each open frame. */
  private readonly latest: (Step | undefined)[] = [];

  constructor(evm: EVM, context: Context) {
    this.context = context;
    // With a listener, ethereumjs copies the memory at every step.
    if (!context.traceWanted && !context.limits.steps) return;
    evm.events.on("beforeMessage", () => this.latest.push(undefined));
    evm.events.on("step", (step) => this.onStep(step));
    evm.events.on("afterMessage", (result) => this.onExit(result));
  }

  private onStep(event: InterpreterStep): void {
    if (++this.count > (this.context.limits.steps ?? Infinity)) {
      throw new LimitReached("too many steps");
    }
    if (!this.context.traceWanted) return;
    const { name, fee, dynamicFee = BigInt(fee) } = event.opcode;
    const step = {
      depth: event.depth + 1,
      pc: event.pc,
      opName: name === "DIFFICULTY" ? "PREVRANDAO" : name,
      gas: bigIntToHex(event.gasLeft),
      gasCost: CALL.test(name) ? undefined : bigIntToHex(dynamicFee),
      memSize: Number(event.memoryWordCount) * 32,
      stack: event.stack.slice(-STACK_SHOWN).map(bigIntToHex),
    };
    this.steps.push(step);
    this.latest[event.depth] = step;
  }

  private onExit({ execResult: { exceptionError } }: EVMResult): void {
    const last = this.latest.pop();
    if (last && exceptionError && exceptionError.error !== "revert") {
      last.gasCost = undefined;
      last.error = "halt";
    }
  }

  attach(gas: number): void {
    const { attached, traceWanted } = this.context;
    attached.usage = { gas, ...(this.count > 0 && { steps: this.count }) };
    if (traceWanted) attached.trace = this.steps;
  }
}
