"""Validates against JSON Schema 2020-12 with the jsonschema package."""

from importlib.metadata import version

from jsonschema import Draft202012Validator
from referencing import Registry

from protocol import Context, Json, serve


def validate(given: Json, _: Context) -> Json:
    # Without a registry of its own, a validator downloads unknown references.
    validator = Draft202012Validator(given["schema"], registry=Registry())
    return {"valid": validator.is_valid(given["data"])}


if __name__ == "__main__":
    serve("jsonschema", version("jsonschema"), {"schema.validate": validate})
