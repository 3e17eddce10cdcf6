"""Compiles Rúnar contracts with the Python compiler."""

# mypy: disable-error-code="import-untyped"

from importlib.metadata import version

from protocol import Context, Json, Rejection, serve

# What `--emit-ir` prints; the package has no public name for it.
from runar_compiler.__main__ import _anf_to_camel_dict as ir_to_json
from runar_compiler.compiler import compile_from_source_str_with_result
from runar_compiler.frontend.diagnostic import Severity


def compile_contract(case: Json, _: Context) -> Json:
    result = compile_from_source_str_with_result(
        case["source"],
        case["file_name"],
        disable_constant_folding=not case.get("fold", False),
    )
    if not result.success:
        errors = [d for d in result.diagnostics if d.severity == Severity.ERROR]
        raise Rejection("; ".join(error.message for error in errors))
    return {"ir": ir_to_json(result.anf), "script": result.script_hex}


if __name__ == "__main__":
    name = "runar-compiler"
    serve(name, version(name), {"runar.compile": compile_contract})
