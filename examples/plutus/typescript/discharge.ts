// Turns a machine's value into a term, by putting in what its closures hold.

import {
  CEKConst,
  CEKConstr,
  CEKDelay,
  CEKLambda,
  lookupEnv,
  PartialBuiltin,
  type CEKEnv,
  type CEKValueObj,
} from "@harmoniclabs/plutus-machine";
import * as uplc from "@harmoniclabs/uplc";

export function discharge(value: CEKValueObj): uplc.UPLCTerm {
  if (value instanceof CEKConst) {
    return new uplc.UPLCConst(value.type, value.value as never);
  }
  if (value instanceof CEKLambda) {
    return new uplc.Lambda(close(value.body, value.env, 1));
  }
  if (value instanceof CEKDelay) {
    return new uplc.Delay(close(value.delayedTerm, value.env, 0));
  }
  if (value instanceof CEKConstr) {
    return new uplc.Constr(value.index, value.values.map(discharge));
  }
  if (value instanceof PartialBuiltin) {
    let term: uplc.UPLCTerm = new uplc.Builtin(value.builtinTag);
    for (let n = 0; n < value.forces; n++) term = new uplc.Force(term);
    for (const x of value.args) term = new uplc.Application(term, discharge(x));
    return term;
  }
  return new uplc.ErrorUPLC();
}

/** A closure's body: a variable past its `own` binders is taken from `env`. */
function close(
  term: uplc.UPLCTermObj,
  env: CEKEnv,
  own: number,
): uplc.UPLCTerm {
  const inner = (part: uplc.UPLCTermObj) => close(part, env, own);
  if (term instanceof uplc.UPLCVar && term.deBruijn >= own) {
    const value = lookupEnv(env, term.deBruijn - own);
    return value ? discharge(value) : term;
  }
  if (term instanceof uplc.Lambda) {
    return new uplc.Lambda(close(term.body, env, own + 1));
  }
  if (term instanceof uplc.Application) {
    return new uplc.Application(inner(term.func), inner(term.arg));
  }
  if (term instanceof uplc.Delay)
    return new uplc.Delay(inner(term.delayedTerm));
  if (term instanceof uplc.Force) return new uplc.Force(inner(term.forced));
  if (term instanceof uplc.Constr) {
    return new uplc.Constr(term.index, term.terms.map(inner));
  }
  if (term instanceof uplc.Case) {
    return new uplc.Case(inner(term.constrTerm), term.continuations.map(inner));
  }
  return term as uplc.UPLCTerm;
}
