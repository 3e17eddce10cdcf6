"""The toml-test example's parser, as the decoder that toml-test's own runner starts for each case.

It imports no more than such a decoder would, since starting is what is measured.
"""

import datetime
import json
import sys
import tomllib


def tagged(value: object) -> object:
    if isinstance(value, dict):
        return {key: tagged(item) for key, item in value.items()}
    if isinstance(value, list):
        return [tagged(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        local = "" if getattr(value, "tzinfo", None) else "-local"
        return {"type": type(value).__name__ + local, "value": value.isoformat()}
    kind = {str: "string", bool: "bool", int: "integer", float: "float"}[type(value)]
    return {"type": kind, "value": value if kind == "string" else str(value).lower()}


try:
    print(json.dumps(tagged(tomllib.load(sys.stdin.buffer))))
except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
    sys.exit(str(error))
