"""Parses Gherkin with the gherkin-official package."""

from importlib.metadata import version

from gherkin.stream.gherkin_events import GherkinEvents
from gherkin.stream.source_events import Source
from protocol import Context, Json, serve

OPTIONS = GherkinEvents.Options(print_source=False, print_ast=True, print_pickles=True)


def parse(given: Json, _: Context) -> Json:
    dialect = "markdown" if given["path"].endswith(".md") else "plain"
    source: Source = {
        # Upstream runs each parser in a folder beside `testdata`.
        "uri": f"../testdata/{given['path']}",
        "data": given["text"],
        "mediaType": f"text/x.cucumber.gherkin+{dialect}",
    }
    messages = list(GherkinEvents(OPTIONS).enum({"source": source}))
    if errors := [message for message in messages if "parseError" in message]:
        return {"errors": errors}
    return {
        "ast": [message for message in messages if "gherkinDocument" in message],
        "pickles": [message for message in messages if "pickle" in message],
    }


if __name__ == "__main__":
    serve("gherkin-official", version("gherkin-official"), {"gherkin.parse": parse})
