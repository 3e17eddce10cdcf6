// Bitcoin Signed Messages.
package main

import (
	"math/big"

	bsm "github.com/bsv-blockchain/go-sdk/compat/bsm"
	ec "github.com/bsv-blockchain/go-sdk/primitives/ec"
)

func signMessage(in input) output {
	key, text := in.private("privkey_hex"), in.bytes("message_hex")
	// The SDK signs only in the compact form: a header byte, r and s.
	compact := sdk(bsm.SignMessage(key, text))
	signed := ec.Signature{R: new(big.Int).SetBytes(compact[1:33]), S: new(big.Int).SetBytes(compact[33:])}
	der := sdk(signed.ToDER())
	return output{
		"der_hex":            toHex(der),
		"der_length_bytes":   len(der),
		"base64_compact_sig": sdk(bsm.SignMessageString(key, text)),
	}
}

func recoverSigner(in input) output {
	compact := in.bytes("compact_sig_hex")
	key, _, err := bsm.PubKeyFromSignature(compact, in.bytes("message_hex"))
	check(err)
	return output{
		"valid":                key.IsEqual(in.public("pubkey_hex")),
		"recovered_pubkey_hex": key.ToDERHex(),
		"recovery_factor":      (compact[0] - 27) % 4,
	}
}

var signedMessageShapes = byKey(keyed{
	{"compact_sig_hex", recoverSigner},
	{"encoding", signMessage},
	{"message_hex", lacking("function for a message's magic hash")},
})
