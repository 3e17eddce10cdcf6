"""An adapter for a parser of commands, which has 15 planted bugs if it is started with `buggy`.

A command is a verb, up to five words in a fixed order, and a number. For each verb there is a bug
behind each number of words. The verbs differ in what a wrong word gives away.
"""

import re
import sys

from protocol import Context, Json, Rejection, serve

WORDS = {
    # The rejection names the word that it wants.
    "named": ["from", "into", "over", "past", "with"],
    # The rejection says only how far the parser got.
    "staged": ["red", "green", "blue", "black", "white"],
    # Nothing shows until the bug does.
    "silent": ["north", "south", "east", "west", "down"],
}
PLACES = ["first", "second", "third", "fourth", "fifth"]


def parse(text: str, _: Context) -> Json:
    verb, *tokens = re.findall("[a-z]+|[0-9]+", text) or [""]
    if verb not in WORDS:
        return None
    for place, wanted, token, after in zip(
        PLACES, WORDS[verb], tokens, [*tokens[1:], ""], strict=False
    ):
        if token.isdigit() or (token != wanted and verb == "silent"):
            break
        if token != wanted:
            hint = f": expected '{wanted}'" if verb == "named" else ""
            raise Rejection(f"the {place} word is wrong{hint}")
        if after.isdigit() and "buggy" in sys.argv:
            raise Rejection(f"planted bug behind the {place} word of {verb.upper()}")
        if not after and verb != "silent":
            raise Rejection(f"nothing follows the {place} word")
    return verb


if __name__ == "__main__":
    serve("planted", "1", {"parse": parse})
