from bsv.merkle_path import MerklePath  # type: ignore[import-untyped]
from protocol import Json
from shapes import by_key, lacking


def describe(path: MerklePath, txid: str | None = None) -> Json:
    """The files have several names for one thing, so each is given."""
    return {
        "block_height": path.block_height,
        "path_levels": len(path.path),
        "path_level0_length": len(path.path[0]),
        "path_leaf_count": len(path.path[0]),
        "toHex": path.to_hex(),
        "bump_hex": path.to_hex(),
        "serialized_bump_hex": path.to_hex(),
        "merkle_root": path.compute_root(txid),
    }


def parse(text: str, txid: str | None = None) -> Json:
    return describe(MerklePath.from_hex(text), txid)


def whole_block(height: int, txids: list[str]) -> MerklePath:
    """Lists each level of the tree, as BRC-74 does; the SDK computes the hashes."""
    levels: list[list[Json]] = []
    width = len(txids)
    while width > 1:
        levels.append([{"offset": width, "duplicate": True}] if width % 2 else [])
        width = (width + 1) // 2
    levels[0][:0] = (
        {"offset": offset, "hash_str": txid, "txid": True}
        for offset, txid in enumerate(txids)
    )
    return MerklePath(height, levels)


def block_root(given: Json) -> Json:
    path = whole_block(given["block_height"], given["txids"])
    return {"merkle_root": path.compute_root()}


def every_root(given: Json) -> Json:
    path = MerklePath.from_hex(given["bump_hex"])
    roots = {
        f"merkle_root_for_tx{index}": path.compute_root(txid)
        for index, txid in enumerate(given["txids_at_level_0"])
    }
    return {**describe(path), **roots}


def find_leaf(given: Json) -> Json:
    # The constructor would refuse the duplicate and the root's level, so they follow.
    path = whole_block(
        given["block_height"], [given["leaf0_hash"], given["leaf1_hash"]]
    )
    path.path[0][1]["duplicate"] = given["leaf1_duplicate"]
    path.path.append([])
    leaf = path.find_or_compute_leaf(given["find_level"], given["find_offset"])
    return {"computed_hash": leaf and leaf["hash_str"]}


extract = lacking("way to extract a proof from a path")

merkle_path = by_key(
    txids_at_level_0=every_root,
    bump_hex=lambda given: parse(given["bump_hex"], given.get("txid")),
    combined_bump_hex=lambda given: parse(given["combined_bump_hex"]),
    txids=block_root,
    height=lacking("constructor for the path of a coinbase"),
    leaf0_hash=find_leaf,
    extract_txid=extract,
    txids_to_extract=extract,
    txid=extract,
)
