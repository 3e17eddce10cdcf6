import { MerklePath } from "@bsv/sdk";
import { byKey } from "./shapes.js";

interface Input {
  block_height: number;
  height: number;
  bump_hex: string;
  combined_bump_hex: string;
  txid: string;
  txids: string[];
  txids_at_level_0: string[];
  full_block_txids: string[];
  extract_txid: string;
  txids_to_extract: string[];
  leaf0_hash: string;
  leaf1_hash: string;
  leaf1_duplicate: boolean;
  find_level: number;
  find_offset: number;
}

/** The files have several names for one thing, so each is given. */
export function describe(path: MerklePath, txid?: string) {
  return {
    block_height: path.blockHeight,
    path_levels: path.path.length,
    path_level0_length: path.path[0].length,
    path_leaf_count: path.path[0].length,
    toHex: path.toHex(),
    bump_hex: path.toHex(),
    serialized_bump_hex: path.toHex(),
    merkle_root: path.computeRoot(txid),
  };
}

function wholeBlock(height: number, txids: string[]): MerklePath {
  const leaves = txids.map((hash, offset) => ({ offset, hash, txid: true }));
  const odd = txids.length % 2 === 1;
  const filler = odd ? [{ offset: txids.length, duplicate: true }] : [];
  return new MerklePath(height, [[...leaves, ...filler]]);
}

function blockRoot({ block_height, txids }: Input) {
  return { merkle_root: wholeBlock(block_height, txids).computeRoot() };
}

function everyRoot(input: Input) {
  const path = MerklePath.fromHex(input.bump_hex);
  const roots = input.txids_at_level_0.map((txid, index): [string, string] => [
    `merkle_root_for_tx${String(index)}`,
    path.computeRoot(txid),
  ]);
  return { ...describe(path), ...Object.fromEntries(roots) };
}

function findLeaf(input: Input) {
  // The constructor would refuse this pair, since its leaves give different roots.
  const path = wholeBlock(input.block_height, [input.leaf0_hash]);
  const duplicate = input.leaf1_duplicate;
  path.path[0][1] = { offset: 1, hash: input.leaf1_hash, duplicate };
  const leaf = path.findOrComputeLeaf(input.find_level, input.find_offset);
  return { computed_hash: leaf?.hash };
}

function extractOne(input: Input) {
  const block = wholeBlock(input.block_height, input.full_block_txids);
  const proof = block.extract([input.extract_txid]);
  return {
    merkle_root: proof.computeRoot(input.extract_txid),
    extracted_smaller_than_full: proof.toHex().length < block.toHex().length,
  };
}

/** For the vectors that name no path to extract from: any will do. */
function extractFromAny(txids: string[]) {
  const block = wholeBlock(1, ["11".repeat(32), "22".repeat(32)]);
  return describe(block.extract(txids));
}

function fromCoinbase({ txid, height }: Input) {
  return describe(MerklePath.fromCoinbaseTxidAndHeight(txid, height), txid);
}

const parse = (hex: string, txid?: string) =>
  describe(MerklePath.fromHex(hex), txid);

export const merklePath = byKey<Input>([
  ["txids_at_level_0", everyRoot],
  ["bump_hex", (input) => parse(input.bump_hex, input.txid)],
  ["combined_bump_hex", (input) => parse(input.combined_bump_hex)],
  ["txids", blockRoot],
  ["height", fromCoinbase],
  ["leaf0_hash", findLeaf],
  ["extract_txid", extractOne],
  ["txids_to_extract", (input) => extractFromAny(input.txids_to_extract)],
  ["txid", (input) => extractFromAny([input.txid])],
]);
