// Running scripts.
package main

import (
	"errors"
	"slices"

	"github.com/bsv-blockchain/go-sdk/chainhash"
	"github.com/bsv-blockchain/go-sdk/script"
	"github.com/bsv-blockchain/go-sdk/script/interpreter"
	"github.com/bsv-blockchain/go-sdk/script/interpreter/debug"
	"github.com/bsv-blockchain/go-sdk/script/interpreter/scriptflag"
	"github.com/bsv-blockchain/go-sdk/transaction"
)

const final = 0xffffffff

// flagsByName has the names that a node's tests use.
var flagsByName = map[string]scriptflag.Flag{
	"NONE":                       0,
	"GENESIS":                    0, // the SDK knows only the age of the coin
	"P2SH":                       scriptflag.Bip16,
	"STRICTENC":                  scriptflag.VerifyStrictEncoding,
	"DERSIG":                     scriptflag.VerifyDERSignatures,
	"LOW_S":                      scriptflag.VerifyLowS,
	"NULLDUMMY":                  scriptflag.StrictMultiSig,
	"NULLFAIL":                   scriptflag.VerifyNullFail,
	"SIGPUSHONLY":                scriptflag.VerifySigPushOnly,
	"MINIMALDATA":                scriptflag.VerifyMinimalData,
	"MINIMALIF":                  scriptflag.VerifyMinimalIf,
	"CLEANSTACK":                 scriptflag.VerifyCleanStack,
	"DISCOURAGE_UPGRADABLE_NOPS": scriptflag.DiscourageUpgradableNops,
	"CHECKLOCKTIMEVERIFY":        scriptflag.VerifyCheckLockTimeVerify,
	"CHECKSEQUENCEVERIFY":        scriptflag.VerifyCheckSequenceVerify,
	"SIGHASH_FORKID":             scriptflag.EnableSighashForkID,
	"UTXO_AFTER_GENESIS":         scriptflag.UTXOAfterGenesis,
	"UTXO_AFTER_CHRONICLE":       scriptflag.UTXOAfterChronicle,
}

// spending is a transaction with one input.
func spending(source *chainhash.Hash, index uint32, unlocking []byte) *transaction.Transaction {
	tx := transaction.NewTransaction()
	tx.AddInput(&transaction.TransactionInput{
		SourceTXID:       source,
		SourceTxOutIndex: index,
		UnlockingScript:  script.NewFromBytes(unlocking),
		SequenceNumber:   final,
	})
	return tx
}

func coin(in input) *transaction.TransactionOutput {
	lock := script.NewFromBytes(in.bytes("script_pubkey_hex"))
	return &transaction.TransactionOutput{LockingScript: lock, Satoshis: field[uint64](in, "amount_satoshis")}
}

func spend(tx *transaction.Transaction, index int, spent input, names []string) error {
	var flags scriptflag.Flag
	for _, name := range names {
		flag, found := flagsByName[name]
		if !found {
			lacking("flag " + name)(spent)
		}
		flags |= flag
	}
	return interpreter.NewEngine().Execute(interpreter.WithTx(tx, index, coin(spent)), interpreter.WithFlags(flags))
}

// verdict gives the SDK's reason as `result`, which is shown and not compared.
func verdict(err error) output {
	if err != nil {
		return output{"valid": false, "result": err.Error()}
	}
	return output{"valid": true}
}

// pair makes the two transactions over which the signatures in a node's script tests are.
func pair(in input) output {
	credit := spending(&chainhash.Hash{}, final, []byte{0, 0})
	credit.AddOutput(coin(in))
	tx := spending(credit.TxID(), 0, in.bytes("script_sig_hex"))
	tx.AddOutput(&transaction.TransactionOutput{LockingScript: &script.Script{}, Satoshis: coin(in).Satoshis})
	tx.Version = max(1, field[uint32](in, "tx_version"))
	flags := field[[]string](in, "flags")
	if in["isRelaxed"] != nil {
		flags = []string{"UTXO_AFTER_GENESIS"}
		if !field[bool](in, "isRelaxed") {
			flags = append(flags, "P2SH", "SIGPUSHONLY", "MINIMALDATA", "CLEANSTACK")
		}
	}
	return verdict(spend(tx, 0, in, flags))
}

func spendAll(in input) output {
	coins := field[[]input](in, "prevouts")
	for _, flags := range field[[][]string](in, "flag_sets") {
		tx, err := transaction.NewTransactionFromHex(in.text("tx_hex"))
		if err != nil {
			return verdict(err)
		}
		for index, spender := range tx.Inputs {
			at := slices.IndexFunc(coins, func(it input) bool {
				sameIndex := uint32(field[int64](it, "vout")) == spender.SourceTxOutIndex
				return sameIndex && it.text("txid") == spender.SourceTXID.String()
			})
			if at < 0 {
				return verdict(errors.New("an input spends none of the coins"))
			}
			if err := spend(tx, index, coins[at], flags); err != nil {
				return verdict(err)
			}
		}
	}
	return verdict(nil)
}

func shift(in input) output {
	lock := push(in.bytes("value_hex"))
	check(lock.AppendPushData([]byte{field[byte](in, "shift_bits")}))
	opcodes := map[string]byte{"op_lshift": script.OpLSHIFT, "op_rshift": script.OpRSHIFT}
	check(lock.AppendOpcodes(opcodes[in.text("operation")], script.OpTRUE))
	var result []byte
	debugger := debug.NewDebugger()
	debugger.AttachAfterExecuteOpcode(func(state *interpreter.State) { result = state.DataStack[0] })
	scripts := interpreter.WithScripts(lock, &script.Script{})
	check(interpreter.NewEngine().Execute(scripts, interpreter.WithAfterGenesis(), interpreter.WithDebugger(debugger)))
	return output{"result_hex": toHex(result), "result_length_bytes": len(result)}
}
