// The vectors of one file ask for different things, and only their input's keys say which.

import {
  Rejection,
  Unsupported,
} from "../../../adapters/typescript/protocol.js";

type Shapes<Input> = [keyof Input, (input: Input) => object][];

/** A handler that runs the first of `shapes` whose key is in the input. */
export function byKey<Input extends object>(shapes: Shapes<Input>) {
  return (input: Input): object => {
    const shape = shapes.find(([key]) => key in input);
    if (!shape) throw new Unsupported("an input of unknown shape");
    try {
      return shape[1](input);
    } catch (error) {
      // The SDK refuses with a plain Error. A TypeError or the like is a crash.
      const refused = error instanceof Error && error.constructor === Error;
      throw refused ? new Rejection(error) : error;
    }
  };
}

/** Runs the one of `operations` that the input names. */
export function byOperation<Input extends { operation: string }>(
  operations: Partial<Record<string, (input: Input) => object>>,
) {
  return (input: Input): object => {
    const operation = operations[input.operation];
    if (!operation) throw new Unsupported(`no operation ${input.operation}`);
    return operation(input);
  };
}
