"""Each handler takes a case's input, calls your library, and returns the output."""

from protocol import Context, Json, Rejection, serve


def text_upper(args: Json, _: Context) -> Json:
    return {"text": args["text"].upper()}


def math_divide(args: Json, _: Context) -> Json:
    if args["b"] == 0:
        # Only a Rejection meets an expected error. Any other exception is a crash.
        raise Rejection("b is zero", name="division-by-zero")
    return {"quotient": args["a"] // args["b"]}


serve("my-library", "0.1.0", {"text.upper": text_upper, "math.divide": math_divide})
