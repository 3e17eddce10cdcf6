"""Reads and writes Package URLs with the packageurl-python package."""

from importlib.metadata import version

from packageurl import PackageURL
from protocol import Context, Json, Rejection, serve


def read(text: str) -> PackageURL:
    try:
        return PackageURL.from_string(text)
    except ValueError as error:
        raise Rejection(error) from error


def parse(text: str, _: Context) -> Json:
    return read(text).to_dict()


def validate(text: str, _: Context) -> str:
    return read(text).to_string()


def build(parts: Json, _: Context) -> str:
    try:
        return PackageURL(**parts).to_string()
    except ValueError as error:
        raise Rejection(error) from error


if __name__ == "__main__":
    methods = {"purl.parse": parse, "purl.validate": validate, "purl.build": build}
    serve("packageurl-python", version("packageurl-python"), methods)
