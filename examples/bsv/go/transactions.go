package main

import (
	"github.com/bsv-blockchain/go-sdk/chainhash"
	"github.com/bsv-blockchain/go-sdk/transaction"
)

func describeTransaction(tx *transaction.Transaction) output {
	return output{
		"inputs_count":      len(tx.Inputs),
		"outputs_count":     len(tx.Outputs),
		"version":           tx.Version,
		"locktime":          tx.LockTime,
		"txid":              tx.TxID().String(),
		"raw_hex_roundtrip": tx.Hex(),
	}
}

func parsing(key string) shape {
	return func(in input) output {
		return describeTransaction(sdk(transaction.NewTransactionFromHex(in.text(key))))
	}
}

func addInput(in input) output {
	tx := transaction.NewTransaction()
	if in["source_txid"] == nil {
		tx.AddInput(&transaction.TransactionInput{})
	} else {
		check(tx.AddInputFrom(in.text("source_txid"), field[uint32](in, "source_output_index"), "", 0, nil))
	}
	return output{"sequence": tx.Inputs[0].SequenceNumber}
}

func feeWithoutSource(in input) output {
	tx := transaction.NewTransaction()
	tx.AddInput(&transaction.TransactionInput{SourceTXID: must(chainhash.NewHashFromHex(in.text("source_txid")))})
	return output{"fee": sdk(tx.GetFee())}
}

func parentRoot(in input) output {
	parent := sdk(transaction.NewTransactionFromBEEFHex(in.text("beef_hex"))).Inputs[0].SourceTransaction
	return output{"merkle_root": root(parent.MerklePath, parent.TxID().String())}
}

var transactionShapes = byKey(keyed{
	{"operation", byValue("operation", map[string]shape{
		"new_transaction": func(input) output { return describeTransaction(transaction.NewTransaction()) },
		// Go's types fix that the first is a string and the second an array.
		"new_transaction_hash_hex": func(input) output {
			return output{"hash_length_chars": len(transaction.NewTransaction().TxID().String()), "hash_type": "string"}
		},
		"new_transaction_id_binary": func(input) output {
			return output{"id_length_bytes": len(transaction.NewTransaction().TxID()), "id_type": "array"}
		},
		"fromAtomicBEEF": func(in input) output {
			_, txid, err := transaction.NewBeefFromAtomicBytes(in.bytes("beef_hex"))
			check(err)
			return output{"txid": txid.String()}
		},
		"addInput":           addInput,
		"addOutput":          lacking("way to write a missing or negative amount"),
		"getFee_no_source":   feeWithoutSource,
		"parseScriptOffsets": lacking("function for the offsets of scripts"),
	})},
	{"raw_hex", parsing("raw_hex")},
	{"ef_hex", parsing("ef_hex")},
	{"beef_hex", parentRoot},
	{"bump_hex", func(in input) output { return describePath(in.text("bump_hex"), "") }},
})
