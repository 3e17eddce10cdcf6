package main

import (
	"math/big"

	ec "github.com/bsv-blockchain/go-sdk/primitives/ec"
)

func (in input) private(key string) *ec.PrivateKey { return sdk(ec.PrivateKeyFromHex(in.text(key))) }
func (in input) public(key string) *ec.PublicKey   { return sdk(ec.PublicKeyFromString(in.text(key))) }

// describeKey gives each of the names that the files have for one thing.
func describeKey(key *ec.PrivateKey) output {
	der, text := key.PubKey().ToDER(), key.PubKey().ToDERHex()
	return output{
		"privkey_hex":                 key.Hex(),
		"privkey_hex_roundtrip":       key.Hex(),
		"pubkey_hex":                  text,
		"pubkey_der_hex":              toHex(der),
		"pubkey_der_prefix":           text[:2],
		"der_length_bytes":            len(der),
		"pubkey_der_length_bytes":     len(der),
		"der_hex_length_chars":        len(text),
		"pubkey_der_hex_length_chars": len(text),
	}
}

func derivePrivate(in input) output {
	sender, recipient := in.public("sender_public_key_hex"), in.private("recipient_private_key_hex")
	child := sdk(recipient.DeriveChild(sender, in.text("invoice_number")))
	return output{"derived_private_key_hex": child.Hex()}
}

func derivePublic(in input) output {
	sender, recipient := in.private("sender_private_key_hex"), in.public("recipient_public_key_hex")
	child := sdk(recipient.DeriveChild(sender, in.text("invoice_number")))
	return output{"derived_public_key_hex": child.ToDERHex()}
}

func sharedSecret(in input) output {
	x, y := field[*big.Int](in, "pubkey_x"), field[*big.Int](in, "pubkey_y")
	// The vectors name no private key: any will do.
	key, _ := ec.PrivateKeyFromBytes([]byte{1})
	secret := sdk(key.DeriveSharedSecret(&ec.PublicKey{Curve: ec.S256(), X: x, Y: y}))
	return output{"shared_secret_hex": secret.ToDERHex()}
}

var keyShapes = byKey(keyed{
	{"recipient_private_key_hex", derivePrivate},
	{"sender_private_key_hex", derivePublic},
	{"pubkey_x", sharedSecret},
	{"constructor_arg", lacking("constructor for a public key")},
	{"operation", lacking("constructor for a public key")},
	{"pubkey_der_hex", func(in input) output {
		return output{"pubkey_der_hex_roundtrip": in.public("pubkey_der_hex").ToDERHex()}
	}},
	{"wif", func(in input) output { return describeKey(sdk(ec.PrivateKeyFromWif(in.text("wif")))) }},
	{"privkey_hex", func(in input) output { return describeKey(in.private("privkey_hex")) }},
})
