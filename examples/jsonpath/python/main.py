"""Evaluates JSONPath with the jsonpath-rfc9535 package."""

from importlib.metadata import version

import jsonpath_rfc9535 as jsonpath
from protocol import Context, Json, Rejection, serve


def query(given: Json, _: Context) -> Json:
    try:
        compiled = jsonpath.compile(given["selector"])
    except jsonpath.JSONPathError as error:
        raise Rejection(error) from error
    nodes = compiled.find(given.get("document"))
    return {"values": nodes.values(), "paths": nodes.paths()}


if __name__ == "__main__":
    serve("jsonpath-rfc9535", version("jsonpath-rfc9535"), {"jsonpath.query": query})
