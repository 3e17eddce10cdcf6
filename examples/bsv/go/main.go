// Answers the BSV conformance vectors with go-sdk. A method is a vector file's id.
package main

import (
	"conformance/adapter/protocol"
)

var methods = map[string]shape{
	"sdk.crypto.sha256":                        sha256,
	"sdk.crypto.ripemd160":                     ripemd160,
	"sdk.crypto.hash160":                       hash160,
	"sdk.crypto.hmac":                          hmac,
	"sdk.crypto.ecdsa":                         ecdsaShapes,
	"sdk.crypto.signature":                     signatureShapes,
	"sdk.crypto.aes":                           aesShapes,
	"sdk.crypto.ecies":                         eciesShapes,
	"sdk.compat.bsm":                           signedMessageShapes,
	"sdk.keys.key-derivation":                  keyShapes,
	"sdk.keys.privatekey":                      keyShapes,
	"sdk.keys.publickey":                       keyShapes,
	"sdk.transactions.merklepath":              merklePathShapes,
	"sdk.transactions.serialization":           transactionShapes,
	"sdk.scripts.evaluation":                   scriptShapes,
	"regressions.beef-isvalid-hydration":       regressionShapes,
	"regressions.beef-v2-txid-panic":           regressionShapes,
	"regressions.fee-model-mismatch":           regressionShapes,
	"regressions.merkle-path-odd-node":         regressionShapes,
	"regressions.privatekey-modular-reduction": regressionShapes,
	"regressions.tx-sequence-zero-sighash":     regressionShapes,
	"regressions.uhrp-url-parity":              regressionShapes,
	"regressions.script-fromasm-numeric-token": scriptShapes,
	"regressions.script-writebin-empty":        scriptShapes,
	"regressions.script-lshift-truncation":     shift,
	"regressions.script-shift-endianness":      shift,
	"broadcast.reply":                          arcReply,
	"messaging.brc31.authrite-signature":       authrite,
	"wallet.brc29.payment-derivation":          getPublicKey,
	"wallet.brc100.getpublickey":               getPublicKey,
	"wallet.brc100.encrypt":                    encrypt,
	"wallet.brc100.decrypt":                    decrypt,
	"wallet.brc100.createhmac":                 createHMAC,
	"wallet.brc100.verifyhmac":                 verifyHMAC,
	"wallet.brc100.createsignature":            createSignature,
	"wallet.brc100.verifysignature":            verifySignature,
	"wallet.brc100.revealspecifickeylinkage":   revealSpecific,

	"wallet.brc100.revealcounterpartykeylinkage": revealCounterparty,
}

func main() {
	handlers := map[string]protocol.Handler{}
	for name, method := range methods {
		handlers[name] = protocol.Typed(method.handle)
	}
	protocol.Serve(protocol.Adapter{Name: "go-sdk", Version: "1.2.21", Methods: handlers})
}
