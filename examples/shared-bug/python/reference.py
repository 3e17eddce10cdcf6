"""The oracle: Python's own parser says what an expression means."""

import ast

from protocol import Context, Json, Rejection, serve


def evaluate(node: ast.expr) -> int:
    match node:
        case ast.Constant(int(value)):
            return value
        case ast.BinOp(left, ast.Add(), right):
            return evaluate(left) + evaluate(right)
        case ast.BinOp(left, ast.Sub(), right):
            return evaluate(left) - evaluate(right)
    raise Rejection("only sums and differences of integers")


def run(given: Json, _: Context) -> Json:
    return {"value": evaluate(ast.parse(given["source"], mode="eval").body)}


serve("reference", "1", {"run": run})
