"""Validates as Bowtie's harness does: the schema is trusted, and not checked first."""

# mypy: disable-error-code="import-not-found,import-untyped"

from importlib.metadata import version

from jsonschema import Draft202012Validator
from protocol import Context, Json, serve
from referencing import Registry


def validate(given: Json, _: Context) -> Json:
    validator = Draft202012Validator(given["schema"], registry=Registry())
    return {"valid": not list(validator.iter_errors(given["data"]))}


serve("jsonschema", version("jsonschema"), {"schema.validate": validate})
