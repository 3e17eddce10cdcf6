package main

import hash "github.com/bsv-blockchain/go-sdk/primitives/hash"

func decoded(in input, key, encodingKey string) []byte {
	if in.text(encodingKey) == "hex" {
		return in.bytes(key)
	}
	return []byte(in.text(key))
}

func message(in input) []byte {
	if in["pubkey"] != nil {
		return in.bytes("pubkey")
	}
	return decoded(in, "message", "encoding")
}

func sha256(in input) output {
	if field[bool](in, "double") {
		return output{"hash": toHex(hash.Sha256d(message(in)))}
	}
	return output{"hash": toHex(hash.Sha256(message(in)))}
}

func ripemd160(in input) output { return output{"hash": toHex(hash.Ripemd160(message(in)))} }

func hash160(in input) output { return output{"hash160": toHex(hash.Hash160(message(in)))} }

func mac(sum func(message, key []byte) []byte) shape {
	return func(in input) output {
		text, key := decoded(in, "message", "message_encoding"), decoded(in, "key", "key_encoding")
		return output{"hmac": toHex(sum(text, key))}
	}
}

var hmac = byValue("algorithm", map[string]shape{
	"hmac-sha256": mac(hash.Sha256HMAC),
	"hmac-sha512": mac(hash.Sha512HMAC),
})
