"""Validates against JSON Schema 2020-12 with the jsonschema package."""

from importlib.metadata import version

from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from protocol import Context, Json, Rejection, serve
from referencing import Registry
from referencing.exceptions import Unresolvable

# In 2020-12, `format` is an annotation, in the meta-schema too.
NO_FORMATS = FormatChecker(formats=())


def validate(given: Json, _: Context) -> Json:
    # A validator trusts its schema, so its callers check it first.
    try:
        Draft202012Validator.check_schema(given["schema"], format_checker=NO_FORMATS)
    except SchemaError as error:
        raise Rejection(error.message) from error
    # Without a registry of its own, a validator downloads unknown references.
    validator = Draft202012Validator(given["schema"], registry=Registry())
    try:
        return {"valid": validator.is_valid(given["data"])}
    except Unresolvable as error:
        raise Rejection(error) from error


if __name__ == "__main__":
    serve("jsonschema", version("jsonschema"), {"schema.validate": validate})
