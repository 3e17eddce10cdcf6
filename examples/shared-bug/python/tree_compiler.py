"""Compiles sums and differences by splitting them at an operator."""

from machine import serve_compiler


def translate(tokens: list[str]) -> list[str]:
    operators = [index for index, token in enumerate(tokens) if token in ("+", "-")]
    if not operators:
        return tokens
    at = operators[-1]
    return [*translate(tokens[:at]), *translate(tokens[at + 1 :]), tokens[at]]


serve_compiler("tree-compiler", translate)
