"""Compiles Rúnar contracts with the Python compiler."""

# mypy: disable-error-code="import-untyped"

from protocol import Context, Json, Rejection, serve

# What `--emit-ir` prints; the package has no public name for it.
from runar_compiler.__main__ import _anf_to_camel_dict as ir_to_json
from runar_compiler.compiler import (
    COMPILER_VERSION,
    CompileResult,
    compile_from_source_str_with_result,
)
from runar_compiler.frontend.diagnostic import Severity


def run(case: Json, **options: bool) -> CompileResult:
    result = compile_from_source_str_with_result(
        case["source"], case["file_name"], **options
    )
    if not result.success:
        errors = [d for d in result.diagnostics if d.severity == Severity.ERROR]
        raise Rejection("; ".join(error.message for error in errors))
    return result


def compile_contract(case: Json, _: Context) -> Json:
    result = run(case, disable_constant_folding=not case.get("fold", False))
    return {"ir": ir_to_json(result.anf), "script": result.script_hex}


def parse(case: Json, _: Context) -> Json:
    run(case, validate_only=True)
    return "parser ok\n"  # as `--parse-only` prints


if __name__ == "__main__":
    methods = {"runar.compile": compile_contract, "runar.parse": parse}
    serve("runar-compiler", COMPILER_VERSION, methods)
