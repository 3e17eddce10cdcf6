"""Makes small, valid contracts for `orchestrator fuzz`. A compiler that refuses one is wrong."""

import re
from random import Random

from protocol import Context, Json, Rejection, serve

FILE_NAME = "Drawn.runar.ts"
HEAD = """import { SmartContract, assert, min } from 'runar-lang';
class Drawn extends SmartContract {
  readonly limit: bigint;
  constructor(limit: bigint) { super(limit); this.limit = limit; }
  public check(a: bigint, b: bigint): void {"""
TAIL = "}\n}\n"
GIVEN = ["a", "b", "this.limit"]
RELATIONS = ["===", "!==", "<", ">="]


def number(rng: Random, names: list[str], depth: int) -> str:
    if depth == 0:
        literal = rng.choice([0, 1, 16, 17, 127, 128, 255, 256, 2**31])
        return rng.choice([*names, f"{literal}n"])
    left, right = (number(rng, names, rng.randrange(depth)) for _ in range(2))
    shape = rng.choice(["({} + {})", "({} - {})", "({} * {})", "min({}, {})"])
    return shape.format(left, right)


def generate(draw: Json, _: Context) -> Json:
    rng, names, lines = Random(draw["seed"]), list(GIVEN), []
    for index in range(draw["size"] % 4):
        lines.append(f"const v{index}: bigint = {number(rng, names, 2)};")
        names.append(f"v{index}")
    relation = rng.choice(RELATIONS)
    lines.append(f"assert({number(rng, names, 2)} {relation} {names[-1]});")
    contract = {"file_name": FILE_NAME, "source": f"{HEAD} {' '.join(lines)} {TAIL}"}
    return {"input": contract, "must_accept": True}


def is_number(text: str, names: list[str]) -> bool:
    """Whether it comes down to one `N`, when each number in it is written so."""

    def word(found: re.Match[str]) -> str:
        if found[0] in names or re.fullmatch("(0|[1-9][0-9]*)n", found[0]):
            return "N"
        return "min" if found[0] == "min" else "?"

    text, changes = re.sub(r"[\w.]+", word, text).replace(" ", ""), 1
    while changes:
        text, changes = re.subn(r"min\(N,N\)|(?<!min)\(N\)|N[-+*]N", "N", text)
    return text == "N"


def is_valid(source: str) -> bool:
    body = re.fullmatch(f"{re.escape(HEAD)}(.*); *{re.escape(TAIL)}", source)
    if not body:
        return False
    names = list(GIVEN)
    *constants, last = (statement.strip(" ") for statement in body[1].split(";"))
    for statement in constants:
        constant = re.fullmatch("const (v[0-9]): *bigint *=(.*)", statement)
        if not constant or constant[1] in names or not is_number(constant[2], names):
            return False
        names.append(constant[1])
    claim = re.fullmatch(rf"assert\((.*)(?:{'|'.join(RELATIONS)})(.*)\)", last)
    return claim is not None and all(is_number(it, names) for it in claim.groups())


def expect(asked: Json, _: Context) -> Json:
    """Lets a finding be shrunk, for as long as it stays a contract of this kind."""
    contract = asked["input"]
    if contract["file_name"] != FILE_NAME or not is_valid(contract["source"]):
        raise Rejection("not a contract of this kind")
    return {"must_accept": True}


serve("contracts", "1", {"fuzz.generate": generate, "fuzz.expect": expect})
