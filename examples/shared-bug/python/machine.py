"""The stack machine that both compilers target, and the methods that they serve."""

from collections.abc import Callable

from protocol import Context, Json, serve


def execute(code: list[str]) -> int:
    stack: list[int] = []
    for word in code:
        if word in ("+", "-"):
            right, left = stack.pop(), stack.pop()
            stack.append(left + right if word == "+" else left - right)
        else:
            stack.append(int(word))
    return stack.pop()


def serve_compiler(name: str, translate: Callable[[list[str]], list[str]]) -> None:
    def compile_source(given: Json, _: Context) -> Json:
        return {"code": translate(given["source"].split())}

    def run(given: Json, _: Context) -> Json:
        return {"value": execute(translate(given["source"].split()))}

    def deploy(given: Json, context: Context) -> Json:
        """The state that a program leaves, as an SDK will find it."""
        value = run(given, context)["value"]
        return {"hex": value.to_bytes(4, "little", signed=True).hex()}

    serve(name, "1", {"compile": compile_source, "run": run, "deploy": deploy})
