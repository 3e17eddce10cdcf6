"""Evaluates Untyped Plutus Core with OpShin's `uplc`."""

# mypy: disable-error-code="import-untyped"

import re
from collections.abc import Mapping
from importlib.metadata import version

import cbor2

# Without libsecp256k1, `uplc` starts anyway and fails every signature check.
import pysecp256k1  # noqa: F401
from protocol import Context, Json, Rejection, serve
from uplc import ast, tools
from uplc.cost_model import Budget

# The corpus counts costs and sets no limit.
UNLIMITED = 2**256

PYTHON_ESCAPE = re.compile(r"\\(?:x(\w{2})|u(\w{4})|U(\w{8})|.)")


def evaluate(case: Json, _: Context) -> Json:
    try:
        program = tools.parse(case["program"])
    except (SyntaxError, AssertionError, ValueError) as error:
        raise Rejection(error, "parse-error") from error
    result, budget = run(program)
    text = PYTHON_ESCAPE.sub(unescape, tools.dumps(result))
    return {"result": text, "budget": budget}


def evaluate_flat(case: Json, _: Context) -> Json:
    """The library reads and writes flat only inside a CBOR byte string."""
    try:
        program = tools.unflatten(cbor2.dumps(bytes.fromhex(case["program"])))
    except (AssertionError, ValueError) as error:
        raise Rejection(error, "parse-error") from error
    result, budget = run(program)
    return {"result": cbor2.loads(tools.flatten(result)).hex(), "budget": budget}


def run(program: ast.Program) -> tuple[ast.Program, str]:
    outcome = tools.eval(program, budget=Budget(UNLIMITED, UNLIMITED))
    if isinstance(outcome.result, Exception):
        cause = outcome.result.__cause__ or outcome.result
        raise Rejection(repr(cause), "evaluation-failure")
    result = ast.Program(program.version, discharge(outcome.result, {}))
    return result, f"({{cpu: {outcome.cost.cpu} | mem: {outcome.cost.memory}}})"


def discharge(term: ast.AST, bound: Mapping[str, ast.AST]) -> ast.AST:
    """Turns a machine's value into a term, by putting in what its closures hold."""
    match term:
        case ast.Variable(name) if name in bound:
            return discharge(bound[name], {})
        case ast.BoundStateLambda(name, body, state):
            outer = {k: v for k, v in {**bound, **state}.items() if k != name}
            return ast.Lambda(name, discharge(body, outer))
        case ast.BoundStateDelay(body, state):
            return ast.Delay(discharge(body, {**bound, **state}))
        case ast.Force(body):
            return ast.Force(discharge(body, bound))
        case ast.Apply(function, argument):
            return ast.Apply(discharge(function, bound), discharge(argument, bound))
        case ast.ForcedBuiltIn(builtin, forces, arguments):
            partial: ast.AST = ast.BuiltIn(builtin)
            for _ in range(forces):
                partial = ast.Force(partial)
            for argument in arguments:
                partial = ast.Apply(partial, discharge(argument, bound))
            return partial
        case ast.Constr(tag, fields):
            return ast.Constr(tag, [discharge(field, bound) for field in fields])
        case ast.Case(scrutinee, branches):
            branches = [discharge(branch, bound) for branch in branches]
            return ast.Case(discharge(scrutinee, bound), branches)
    return term


def unescape(escape: re.Match[str]) -> str:
    """The library prints Python's numeric escapes, which Plutus reads differently."""
    digits = escape[1] or escape[2] or escape[3]
    return chr(int(digits, 16)) if digits else escape[0]


if __name__ == "__main__":
    methods = {"uplc.evaluate": evaluate, "uplc.evaluate_flat": evaluate_flat}
    serve("uplc", version("uplc"), methods)
