"""Compiles sums and differences with a stack of waiting operators."""

from machine import serve_compiler


def translate(tokens: list[str]) -> list[str]:
    code: list[str] = []
    waiting: list[str] = []
    for token in tokens:
        if token in ("+", "-"):
            while waiting:
                code.append(waiting.pop())
            waiting.append(token)
        else:
            code.append(token)
    return code + waiting[::-1]


serve_compiler("yard-compiler", translate)
