"""Parses YAML with PyYAML, into the test suite's notation for events."""

import yaml
from protocol import Context, Json, Rejection, serve

ESCAPES = str.maketrans(
    {"\\": r"\\", "\b": r"\b", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
)


def properties(event: yaml.ScalarEvent | yaml.CollectionStartEvent) -> str:
    anchor = f" &{event.anchor}" if event.anchor else ""
    return anchor + (f" <{event.tag}>" if event.tag else "")


def line(event: yaml.Event) -> str:
    match event:
        case yaml.StreamStartEvent():
            return "+STR"
        case yaml.StreamEndEvent():
            return "-STR"
        case yaml.DocumentStartEvent():
            return "+DOC ---" if event.explicit else "+DOC"
        case yaml.DocumentEndEvent():
            return "-DOC ..." if event.explicit else "-DOC"
        case yaml.MappingStartEvent():
            return ("+MAP {}" if event.flow_style else "+MAP") + properties(event)
        case yaml.MappingEndEvent():
            return "-MAP"
        case yaml.SequenceStartEvent():
            return ("+SEQ []" if event.flow_style else "+SEQ") + properties(event)
        case yaml.SequenceEndEvent():
            return "-SEQ"
        case yaml.AliasEvent():
            return f"=ALI *{event.anchor}"
        case yaml.ScalarEvent():
            text = event.value.translate(ESCAPES)
            return f"=VAL{properties(event)} {event.style or ':'}{text}"
    raise TypeError(f"PyYAML returned {event!r}")


def events(given: Json, _: Context) -> str:
    try:
        return "".join(f"{line(event)}\n" for event in yaml.parse(given["text"]))
    except yaml.YAMLError as error:
        raise Rejection(error) from error


if __name__ == "__main__":
    serve("PyYAML", yaml.__version__, {"yaml.events": events})
