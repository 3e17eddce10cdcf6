// Writes a term in the syntax of Plutus. The library's own printer has a dialect:
// `boolean`, unescaped strings, and a map's keys in place of its values.

import {
  DataConstr,
  DataList,
  DataMap,
  type Data,
} from "@harmoniclabs/plutus-data";
import * as uplc from "@harmoniclabs/uplc";

const { ConstTyTag } = uplc;

const form = (...parts: string[]): string => `(${parts.join(" ")})`;
const list = (items: string[]): string => `[${items.join(", ")}]`;
const variable = (depth: number): string => `v${depth.toString()}`;

/** `depth` counts the binders around the term, which name its own. */
export function printTerm(term: uplc.UPLCTermObj, depth = 0): string {
  const inner = (part: uplc.UPLCTermObj) => printTerm(part, depth);
  if (term instanceof uplc.UPLCVar) {
    return term.deBruijn < depth ? variable(depth - 1 - term.deBruijn) : "free";
  }
  if (term instanceof uplc.Lambda) {
    return form("lam", variable(depth), printTerm(term.body, depth + 1));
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
  if (term instanceof uplc.Builtin) {
    return form("builtin", uplc.builtinTagToString(term.builtinTag));
  }
  return form("error");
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
