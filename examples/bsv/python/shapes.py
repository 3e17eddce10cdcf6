"""The vectors of one file ask for different things, and only their input's keys say which."""

from collections.abc import Callable, Mapping

from protocol import Context, Handler, Json, Rejection, Unsupported

Shape = Callable[[Json], Json]


def by_key(**shapes: Shape) -> Handler:
    """A handler that runs the first of `shapes` whose key is in the input."""

    def handle(given: Json, _: Context) -> Json:
        for key, shape in shapes.items():
            if key in given:
                try:
                    return shape(given)
                # The SDK refuses with these two. A TypeError or the like is a crash.
                except (ValueError, AssertionError) as error:
                    raise Rejection(error) from error
        raise Unsupported("an input of unknown shape")

    return handle


def by_value(key: str, choices: Mapping[str, Shape]) -> Shape:
    """Runs the one of `choices` that the input names under `key`."""

    def handle(given: Json) -> Json:
        return choices.get(given[key], lacking(given[key]))(given)

    return handle


def by_operation(**operations: Shape) -> Shape:
    return by_value("operation", operations)


def lacking(feature: str) -> Shape:
    def decline(_: Json) -> Json:
        raise Unsupported(f"bsv-sdk has no {feature}")

    return decline
