"""Makes small, valid contracts for `orchestrator fuzz`. A compiler that refuses one is wrong."""

from random import Random

from protocol import Context, Json, serve


def number(rng: Random, names: list[str], depth: int) -> str:
    if depth == 0:
        literal = rng.choice([0, 1, 16, 17, 127, 128, 255, 256, 2**31])
        return rng.choice([*names, f"{literal}n"])
    left, right = (number(rng, names, rng.randrange(depth)) for _ in range(2))
    shape = rng.choice(["({} + {})", "({} - {})", "({} * {})", "min({}, {})"])
    return shape.format(left, right)


def generate(draw: Json, _: Context) -> Json:
    rng, names, lines = Random(draw["seed"]), ["a", "b", "this.limit"], []
    for index in range(draw["size"] % 4):
        lines.append(f"const v{index}: bigint = {number(rng, names, 2)};")
        names.append(f"v{index}")
    relation = rng.choice(["===", "!==", "<", ">="])
    lines.append(f"assert({number(rng, names, 2)} {relation} {names[-1]});")
    source = f"""import {{ SmartContract, assert, min }} from 'runar-lang';
class Drawn extends SmartContract {{
  readonly limit: bigint;
  constructor(limit: bigint) {{ super(limit); this.limit = limit; }}
  public check(a: bigint, b: bigint): void {{ {" ".join(lines)} }}
}}
"""
    contract = {"file_name": "Drawn.runar.ts", "source": source}
    return {"input": contract, "must_accept": True}


serve("contracts", "1", {"fuzz.generate": generate})
