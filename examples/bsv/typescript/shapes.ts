// The vectors of one file ask for different things, and only their input's keys say which.

import { Utils } from "@bsv/sdk";
import {
  Rejection,
  Unsupported,
} from "../../../adapters/typescript/protocol.js";

type Shapes<Input> = [keyof Input, (input: Input) => object][];

export const bytes = (hex: string) => Utils.toArray(hex, "hex") as number[];

/** The SDK's own wording, in the few TypeErrors that it throws on purpose. */
const DEMAND = /(is|are) required|must be/;

/** The SDK refuses with an Error, or a class of its own. What the engine throws is a crash. */
export function isRefusal(error: unknown): error is Error & { code?: unknown } {
  if (error instanceof TypeError)
    return !("code" in error) && DEMAND.test(error.message);
  const faults = [RangeError, ReferenceError, Unsupported];
  return error instanceof Error && !faults.some((is) => error instanceof is);
}

/** The same handler, with the SDK's refusals as rejections. */
export function refusing<Input>(handler: (input: Input) => unknown) {
  return async (input: Input): Promise<unknown> => {
    try {
      return await handler(input);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const name = typeof error.code === "string" ? error.code : undefined;
      throw new Rejection(error, { name });
    }
  };
}

/** A handler that runs the first of `shapes` whose key is in the input. */
export function byKey<Input extends object>(shapes: Shapes<Input>) {
  return refusing((input: Input) => {
    const shape = shapes.find(([key]) => key in input);
    if (!shape) throw new Unsupported("an input of unknown shape");
    return shape[1](input);
  });
}

/** Runs the one of `choices` that the input names under `key`. */
export function byValue<Input>(
  key: keyof Input,
  choices: Partial<Record<string, (input: Input) => object>>,
) {
  return (input: Input): object => {
    const name = String(input[key]);
    const choice = choices[name];
    if (!choice) throw new Unsupported(`no ${String(key)} ${name}`);
    return choice(input);
  };
}
