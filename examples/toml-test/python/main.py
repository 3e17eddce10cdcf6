"""Decodes TOML with the standard library's tomllib, into toml-test's tagged JSON."""

import datetime
import io
import platform
import tomllib

from protocol import Context, Json, Rejection, serve


def scalar(value: object) -> tuple[str, str]:
    match value:
        case str():
            return "string", value
        case bool():
            return "bool", str(value).lower()
        case int():
            return "integer", str(value)
        case float():
            return "float", repr(value)
        case datetime.datetime():
            return "datetime" if value.tzinfo else "datetime-local", value.isoformat()
        case datetime.date():
            return "date-local", value.isoformat()
        case datetime.time():
            return "time-local", value.isoformat()
    raise TypeError(f"tomllib returned {value!r}")


def tagged(value: object) -> Json:
    if isinstance(value, dict):
        return {key: tagged(item) for key, item in value.items()}
    if isinstance(value, list):
        return [tagged(item) for item in value]
    kind, text = scalar(value)
    return {"type": kind, "value": text}


def decode(given: Json, _: Context) -> Json:
    document = io.BytesIO(bytes.fromhex(given["hex"]))
    try:
        table = tomllib.load(document)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Rejection(error) from error
    return tagged(table)


if __name__ == "__main__":
    serve("tomllib", platform.python_version(), {"toml.decode": decode})
