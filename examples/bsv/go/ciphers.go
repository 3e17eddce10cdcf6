package main

import (
	"bytes"
	"unicode/utf8"

	ecies "github.com/bsv-blockchain/go-sdk/compat/ecies"
	aesgcm "github.com/bsv-blockchain/go-sdk/primitives/aesgcm"
	ec "github.com/bsv-blockchain/go-sdk/primitives/ec"
)

var aesShapes = byValue("algorithm", map[string]shape{
	"aes-block": func(in input) output {
		return output{"ciphertext": toHex(sdk(aesgcm.AESEncrypt(in.bytes("plaintext"), in.bytes("key"))))}
	},
	"aes-gcm": func(in input) output {
		sealed, tag, err := aesgcm.AESGCMEncrypt(in.bytes("plaintext"), in.bytes("key"), in.bytes("iv"), nil)
		check(err)
		return output{"ciphertext": toHex(sealed), "authentication_tag": toHex(tag)}
	},
	"aes-gcm-symmetrickey": func(in input) output {
		plain := sdk(ec.NewSymmetricKey(in.bytes("key")).Decrypt(in.bytes("ciphertext_hex")))
		return output{"plaintext_utf8": string(plain)}
	},
})

func describePlain(plain []byte) output {
	out := output{"decrypted_message": toHex(plain), "decrypted_message_length_bytes": len(plain)}
	if utf8.Valid(plain) {
		out["decrypted_message_utf8"] = string(plain)
	}
	return out
}

func unseal(in input, sealed []byte) output {
	return describePlain(sdk(ecies.ElectrumDecrypt(sealed, in.private("recipient_private_key"), nil)))
}

func seal(in input) output {
	to, from := in.public("recipient_public_key"), in.private("sender_private_key")
	sealed := sdk(ecies.ElectrumEncrypt(in.bytes("message"), to, from, false))
	opened := unseal(in, sealed)
	same := opened["decrypted_message"] == in.text("message")
	return opened.with(output{"ciphertext_hex": toHex(sealed), "_roundtrip_only": same})
}

func sealWithoutKey(in input) output {
	alice, bob := in.private("alice_private_key"), in.private("bob_private_key")
	there := sdk(ecies.ElectrumEncrypt(in.bytes("message"), bob.PubKey(), alice, true))
	back := sdk(ecies.ElectrumEncrypt(in.bytes("message"), alice.PubKey(), bob, true))
	plain := sdk(ecies.ElectrumDecrypt(there, bob, alice.PubKey()))
	return describePlain(plain).with(output{"ciphertext_symmetric": bytes.Equal(there, back)})
}

var eciesShapes = byKey(keyed{
	{"no_key", sealWithoutKey},
	{"tampered_ciphertext_hex", func(in input) output { return unseal(in, in.bytes("tampered_ciphertext_hex")) }},
	{"ciphertext_hex", func(in input) output { return unseal(in, in.bytes("ciphertext_hex")) }},
	{"message", seal},
})
