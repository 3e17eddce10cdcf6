// Writes a machine's value in the syntax of Plutus. The library's own printer
// takes only terms, and has a dialect of its own: `boolean`, unescaped strings,
// and a map's keys in place of its values.

import {
  DataConstr,
  DataList,
  DataMap,
  type Data,
} from "@harmoniclabs/plutus-data";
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

const { ConstTyTag } = uplc;

const form = (...parts: string[]): string => `(${parts.join(" ")})`;
const list = (items: string[]): string => `[${items.join(", ")}]`;
const variable = (depth: number): string => `v${depth.toString()}`;

/** `depth` counts the binders around the value, which name its own. */
export function printValue(value: CEKValueObj, depth: number): string {
  const inner = (part: CEKValueObj) => printValue(part, depth);
  if (value instanceof CEKConst) return printConstant(value.type, value.value);
  if (value instanceof CEKLambda) {
    const body = printTerm(value.body, value.env, depth + 1, 1);
    return form("lam", variable(depth), body);
  }
  if (value instanceof CEKDelay) {
    return form("delay", printTerm(value.delayedTerm, value.env, depth, 0));
  }
  if (value instanceof CEKConstr) {
    return form("constr", value.index.toString(), ...value.values.map(inner));
  }
  if (value instanceof PartialBuiltin) {
    const builtin = form("builtin", uplc.builtinTagToString(value.builtinTag));
    const forced =
      "(force ".repeat(value.forces) + builtin + ")".repeat(value.forces);
    return value.args.reduce((f, x) => `[${f} ${inner(x)}]`, forced);
  }
  return form("error");
}

/** A closure's body: a variable past its `own` binders is taken from `env`. */
function printTerm(
  term: uplc.UPLCTermObj,
  env: CEKEnv,
  depth: number,
  own: number,
): string {
  const inner = (part: uplc.UPLCTermObj) => printTerm(part, env, depth, own);
  if (term instanceof uplc.UPLCVar) {
    if (term.deBruijn < own) return variable(depth - 1 - term.deBruijn);
    const value = lookupEnv(env, term.deBruijn - own);
    return value ? printValue(value, depth) : "free";
  }
  if (term instanceof uplc.Lambda) {
    const body = printTerm(term.body, env, depth + 1, own + 1);
    return form("lam", variable(depth), body);
  }
  if (term instanceof uplc.Application) {
    return `[${inner(term.func)} ${inner(term.arg)}]`;
  }
  if (term instanceof uplc.Delay) return form("delay", inner(term.delayedTerm));
  if (term instanceof uplc.Force) return form("force", inner(term.forced));
  if (term instanceof uplc.Constr) {
    return form("constr", term.index.toString(), ...term.terms.map(inner));
  }
  if (term instanceof uplc.Case) {
    return form("case", ...[term.constrTerm, ...term.continuations].map(inner));
  }
  if (term instanceof uplc.UPLCConst) {
    return printConstant(term.type, term.value);
  }
  return uplc.showUPLC(term as uplc.UPLCTerm);
}

function printConstant(type: uplc.ConstType, value: uplc.ConstValue): string {
  const text = printLiteral(value);
  const literal = type[0] === ConstTyTag.data ? form(text) : text;
  return form("con", takeType([...type]), literal);
}

/** A type is a list of tags in prefix order; this takes one type off its front. */
function takeType(tags: uplc.ConstTyTag[]): string {
  const tag = tags.shift();
  switch (tag) {
    case undefined:
      throw new Error("the machine returned an incomplete type");
    case ConstTyTag.bool:
      return "bool";
    case ConstTyTag.list:
      return form("list", takeType(tags));
    case ConstTyTag.array:
      return form("array", takeType(tags));
    case ConstTyTag.pair:
      return form("pair", takeType(tags), takeType(tags));
    default:
      return uplc.showConstType([tag]);
  }
}

function printLiteral(value: uplc.ConstValue | Data): string {
  if (typeof value === "string") return `"${value.replace(/["\\]/g, "\\$&")}"`;
  if (Array.isArray(value)) return list(value.map(printLiteral));
  if (value instanceof DataList) return `List ${printLiteral(value.list)}`;
  if (value instanceof DataMap) return `Map ${printLiteral(value.map)}`;
  if (value instanceof DataConstr) {
    return `Constr ${value.constr.toString()} ${printLiteral(value.fields)}`;
  }
  if (uplc.isPair(value)) {
    const { fst, snd } = value as uplc.Pair<uplc.ConstValue, uplc.ConstValue>;
    return `(${printLiteral(fst)}, ${printLiteral(snd)})`;
  }
  return uplc.showUPLCConstValue(value);
}
