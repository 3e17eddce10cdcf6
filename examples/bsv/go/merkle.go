package main

import (
	"fmt"

	"github.com/bsv-blockchain/go-sdk/chainhash"
	"github.com/bsv-blockchain/go-sdk/transaction"
)

func root(path *transaction.MerklePath, txid string) string {
	if txid == "" {
		return sdk(path.ComputeRootHex(nil))
	}
	return sdk(path.ComputeRootHex(&txid))
}

// describePath gives each of the names that the files have for one thing.
func describePath(text, txid string) output {
	path := sdk(transaction.NewMerklePathFromHex(text))
	return output{
		"block_height":        path.BlockHeight,
		"path_levels":         len(path.Path),
		"path_level0_length":  len(path.Path[0]),
		"path_leaf_count":     len(path.Path[0]),
		"toHex":               path.Hex(),
		"bump_hex":            path.Hex(),
		"serialized_bump_hex": path.Hex(),
		"merkle_root":         root(path, txid),
	}
}

// wholeBlock lists each level of the tree, as BRC-74 does; the SDK computes the hashes.
func wholeBlock(in input, txids []string) *transaction.MerklePath {
	yes := true
	var levels [][]*transaction.PathElement
	for width := uint64(len(txids)); width > 1; width = (width + 1) / 2 {
		var level []*transaction.PathElement
		if width%2 == 1 {
			level = append(level, &transaction.PathElement{Offset: width, Duplicate: &yes})
		}
		levels = append(levels, level)
	}
	var leaves []*transaction.PathElement
	for offset, txid := range txids {
		hash := must(chainhash.NewHashFromHex(txid))
		leaves = append(leaves, &transaction.PathElement{Offset: uint64(offset), Hash: hash, Txid: &yes})
	}
	levels[0] = append(leaves, levels[0]...)
	return transaction.NewMerklePath(field[uint32](in, "block_height"), levels)
}

func everyRoot(in input) output {
	out := describePath(in.text("bump_hex"), "")
	path := sdk(transaction.NewMerklePathFromHex(in.text("bump_hex")))
	for index, txid := range field[[]string](in, "txids_at_level_0") {
		out[fmt.Sprint("merkle_root_for_tx", index)] = root(path, txid)
	}
	return out
}

func findLeaf(in input) output {
	leaves := wholeBlock(in, []string{in.text("leaf0_hash"), in.text("leaf1_hash")}).Path[0]
	leaves[1].Duplicate = field[*bool](in, "leaf1_duplicate")
	levels := transaction.IndexedPath{{0: leaves[0], 1: leaves[1]}, {}}
	leaf := levels.GetOffsetLeaf(field[int](in, "find_level"), field[uint64](in, "find_offset"))
	return output{"computed_hash": leaf.Hash.String()}
}

var merklePathShapes = byKey(keyed{
	{"txids_at_level_0", everyRoot},
	{"bump_hex", func(in input) output { return describePath(in.text("bump_hex"), in.text("txid")) }},
	{"combined_bump_hex", func(in input) output { return describePath(in.text("combined_bump_hex"), "") }},
	{"txids", func(in input) output {
		return output{"merkle_root": root(wholeBlock(in, field[[]string](in, "txids")), "")}
	}},
	{"height", lacking("constructor for the path of a coinbase")},
	{"leaf0_hash", findLeaf},
	{"extract_txid", extract},
	{"txids_to_extract", extract},
	{"txid", extract},
})

var extract = lacking("way to extract a proof from a path")
