// The part of a BRC-100 wallet that needs only its root key.
package main

import (
	"context"
	"encoding/json"

	"github.com/bsv-blockchain/go-sdk/wallet"
)

type proto = *wallet.ProtoWallet

// call passes the arguments and the result through the SDK's own JSON forms of them.
func call[Args, Result any](method func(proto, context.Context, Args, string) (*Result, error)) shape {
	return func(in input) (out output) {
		var args Args
		check(json.Unmarshal(in.withArgs(nil)["args"], &args))
		root := wallet.ProtoWalletArgs{Type: wallet.ProtoWalletArgsTypePrivateKey, PrivateKey: in.private("root_key")}
		result := sdk(method(sdk(wallet.NewProtoWallet(root)), context.Background(), args, ""))
		must(0, json.Unmarshal(must(json.Marshal(result)), &out))
		return out
	}
}

// withArgs is the input with some arguments replaced, and with `data` as bytes where it is text.
func (in input) withArgs(replaced output) input {
	args := field[output](in, "args").with(replaced)
	if text, isText := args["data"].(string); isText {
		args["data"] = wallet.BytesList(text)
	}
	return input{"root_key": in["root_key"], "args": must(json.Marshal(args))}
}

var (
	getPublicKey       = call(proto.GetPublicKey)
	decrypt            = call(proto.Decrypt)
	createHMAC         = call(proto.CreateHMAC)
	verifyHMAC         = call(proto.VerifyHMAC)
	createSignature    = call(proto.CreateSignature)
	verifySignature    = call(proto.VerifySignature)
	revealSpecific     = call(proto.RevealSpecificKeyLinkage)
	revealCounterparty = call(proto.RevealCounterpartyKeyLinkage)
)

// encrypt shows the ciphertext by what it decrypts to, since it starts with random bytes.
func encrypt(in input) output {
	plaintext := wallet.BytesList(field[input](in, "args").text("data"))
	sealed := call(proto.Encrypt)(in.withArgs(output{"plaintext": plaintext}))
	opened := decrypt(in.withArgs(sealed))
	return opened.with(sealed).with(output{"length": len(sealed["ciphertext"].([]any))})
}

// fromHex is for BRC-31's file, in which bytes are hex.
func fromHex(in input) input {
	args := field[input](in, "args")
	return in.withArgs(output{
		"data":      wallet.BytesList(args.bytes("data")),
		"signature": wallet.BytesList(args.bytes("signature")),
	})
}

var authrite = byValue("method", map[string]shape{
	"createSignature": func(in input) output {
		var signature []byte
		must(0, json.Unmarshal(must(json.Marshal(createSignature(fromHex(in))["signature"])), &signature))
		return output{"signature": toHex(signature)}
	},
	"verifySignature": func(in input) output { return verifySignature(fromHex(in)) },
})
