// The files under regressions/ that are about neither scripts nor spends.
package main

import (
	"github.com/bsv-blockchain/go-sdk/chainhash"
	"github.com/bsv-blockchain/go-sdk/script"
	"github.com/bsv-blockchain/go-sdk/storage"
	"github.com/bsv-blockchain/go-sdk/transaction"
	feemodel "github.com/bsv-blockchain/go-sdk/transaction/fee_model"
	sighash "github.com/bsv-blockchain/go-sdk/transaction/sighash"
)

// Where the one input's sequence number lies, when its script is empty.
const inTransaction, inPreimage = 42, 113

func withSequence(in input) *transaction.Transaction {
	tx := spending(&chainhash.Hash{}, 0, nil)
	tx.Inputs[0].SequenceNumber = field[uint32](in, "input_sequence")
	tx.Inputs[0].SetSourceTxOutput(&transaction.TransactionOutput{LockingScript: &script.Script{}})
	return tx
}

func fee(in input) output {
	tx, padding := transaction.NewTransaction(), &script.Script{}
	tx.AddOutput(&transaction.TransactionOutput{LockingScript: padding})
	for tx.Size() < field[int](in, "size_bytes") {
		*padding = append(*padding, script.OpNOP)
	}
	model := feemodel.SatoshisPerKilobyte{Satoshis: field[uint64](in, "satoshis_per_kb")}
	return output{"fee_satoshis": sdk(model.ComputeFee(tx))}
}

var regressionOperation = byValue("operation", map[string]shape{
	"NewBeefFromBytes_IsValid": func(in input) output {
		beef := sdk(transaction.NewBeefFromBytes(in.bytes("beef_hex")))
		return output{"parse_error": nil, "is_valid": beef.IsValid(true)}
	},
	"NewTransactionFromBEEFHex_TxID": func(in input) output {
		tx := sdk(transaction.NewTransactionFromBEEFHex(in.text("beef_hex")))
		return output{"parse_error": nil, "txid_non_null": tx.TxID() != nil}
	},
	"compute_fee": fee,
	"merkle_tree_parent": func(in input) output {
		left, right := must(chainhash.NewHash(in.bytes("left_hex"))), must(chainhash.NewHash(in.bytes("right_hex")))
		return output{"parent_hex": toHex(transaction.MerkleTreeParent(left, right)[:])}
	},
	"sighash_preimage": func(in input) output {
		preimage := sdk(withSequence(in).CalcInputPreimage(0, sighash.AllForkID))
		return output{"preimage_sequence_field_hex": toHex(preimage[inPreimage:][:4])}
	},
	"serialise_input_sequence": func(in input) output {
		return output{"serialised_sequence_hex": toHex(withSequence(in).Bytes()[inTransaction:][:4])}
	},
})

var regressionShapes = byKey(keyed{
	{"operation", regressionOperation},
	{"format", func(in input) output {
		_, _, txid, err := transaction.ParseBeef(in.bytes("beef_hex"))
		return output{"parse_succeeds": err == nil, "txid_non_null": txid != nil}
	}},
	{"scalar_hex", func(in input) output { return output{"wif": in.private("scalar_hex").Wif()} }},
	{"hash_hex", func(in input) output { return output{"url": sdk(storage.GetURLForHash(in.bytes("hash_hex")))} }},
	{"url", func(in input) output {
		if !storage.IsValidURL(in.text("url")) {
			return output{"valid": false}
		}
		return output{"valid": true, "hash_hex": toHex(sdk(storage.GetHashFromURL(in.text("url"))))}
	}},
})
