package main

import (
	stdecdsa "crypto/ecdsa"
	"fmt"
	"math/big"
	"strings"

	ec "github.com/bsv-blockchain/go-sdk/primitives/ec"
	ecdsa "github.com/bsv-blockchain/go-sdk/primitives/ecdsa"
)

var curve = ec.S256()

func number(text string) *big.Int {
	value, ok := new(big.Int).SetString(strings.TrimPrefix(text, "0x"), 16)
	if !ok {
		panic("not a number: " + text)
	}
	return value
}

// digest is the big-endian bytes, at least 32, of the number that a vector signs.
func digest(message *big.Int) []byte {
	return message.FillBytes(make([]byte, max(32, len(message.Bytes()))))
}

func (in input) digest(key string) []byte { return digest(number(in.text(key))) }

func oversized(in input) []byte {
	return digest(new(big.Int).Lsh(big.NewInt(1), field[uint](in, "message_bits")-1))
}

func sign(in input, message []byte) *ec.Signature {
	key := in.private("privkey_hex")
	if k := in.text("k"); k != "" && k != "drbg" {
		return sdk(ecdsa.SignWithCustomK(message, (*stdecdsa.PrivateKey)(key), true, number(k)))
	}
	return sdk(key.Sign(message))
}

func verify(in input, message []byte, signed *ec.Signature) output {
	return output{"verify": signed.Verify(message, in.private("privkey_hex").PubKey())}
}

func isLow(signed *ec.Signature) bool { return signed.S.Cmp(new(big.Int).Rsh(curve.N, 1)) <= 0 }

func signAndVerify(in input, message []byte) output {
	signed := sign(in, message)
	der := sdk(signed.ToDER())
	return verify(in, message, signed).with(output{
		"s_lte_half_n":         isLow(signed),
		"der_length_bytes":     len(der),
		"der_hex_length_chars": len(toHex(der)),
		"roundtrip_r_s_equal":  sdk(ec.FromDER(der)).IsEqual(signed),
	})
}

func verifyWith(in input, x, y *big.Int) output {
	message := in.digest("message_hex")
	return output{"verify": sign(in, message).Verify(message, &ec.PublicKey{Curve: curve, X: x, Y: y})}
}

func times(in input, key string) (x, y *big.Int) {
	return curve.ScalarBaseMult(number(in.text(key)).Bytes())
}

// infinity tells of a point as the SDK writes it, in which (0, 0) is the point at infinity.
func infinity(x, y *big.Int) output { return output{"is_infinity": x.Sign() == 0 && y.Sign() == 0} }

var ecdsaShapes = byKey(keyed{
	{"operation", byValue("operation", map[string]shape{
		"point_add_negation": func(in input) output {
			x, y := times(in, "k_hex")
			return infinity(curve.Add(x, y, x, new(big.Int).Sub(curve.P, y)))
		},
		"scalar_mul_zero": func(in input) output { return infinity(times(in, "k_hex")) },
	})},
	{"signature_r", func(in input) output {
		given := ec.Signature{R: number(in.text("signature_r")), S: number(in.text("signature_s"))}
		return verify(in, in.digest("message_hex"), &given)
	}},
	{"signed_message_hex", func(in input) output {
		return verify(in, in.digest("verify_message_hex"), sign(in, in.digest("signed_message_hex")))
	}},
	{"wrong_pubkey_scalar", func(in input) output {
		x, y := times(in, "wrong_pubkey_scalar")
		return verifyWith(in, x, y)
	}},
	{"pubkey", func(in input) output { return verifyWith(in, new(big.Int), new(big.Int)) }},
	{"use_valid_signature", func(in input) output {
		return verify(in, oversized(in), sign(in, digest(big.NewInt(1))))
	}},
	{"message_bits", func(in input) output { return signAndVerify(in, oversized(in)) }},
	{"messages", func(in input) output {
		low := true
		for _, text := range field[[]string](in, "messages") {
			low = low && isLow(sign(in, digest(number(text))))
		}
		return output{"all_s_lte_half_n": low}
	}},
	{"k_function", lacking("callback for the nonce")},
	{"message_hex", func(in input) output { return signAndVerify(in, in.digest("message_hex")) }},
})

func parts(signed *ec.Signature) output {
	return output{"r_hex": fmt.Sprintf("%064x", signed.R), "s_hex": fmt.Sprintf("%064x", signed.S)}
}

func toDER(in input) output {
	signed := sign(in, in.digest("message_hex"))
	der := sdk(signed.ToDER())
	return parts(signed).with(output{"der_hex": toHex(der), "der_length_bytes": len(der)})
}

func recoverFrom(compact []byte) output {
	// The SDK reads the compact form only to recover a key, and the vectors name no digest: any will do.
	key, _, err := ec.RecoverCompact(compact, digest(big.NewInt(1)))
	check(err)
	return output{"recovered_pubkey_hex": key.ToDERHex()}
}

var signatureShapes = byKey(keyed{
	{"recovery", lacking("compact form with a given recovery id")},
	{"privkey_hex", toDER},
	{"der_hex", func(in input) output { return parts(sdk(ec.FromDER(in.bytes("der_hex")))) }},
	{"der_bytes_hex", func(in input) output { return parts(sdk(ec.FromDER(in.bytes("der_bytes_hex")))) }},
	{"compact_hex", lacking("reader for the r and s of the compact form")},
	{"byte_count", func(in input) output { return recoverFrom(make([]byte, field[int](in, "byte_count"))) }},
	{"first_byte", func(in input) output {
		// With a real r and s, only the first byte can be refused.
		key, _ := ec.PrivateKeyFromBytes([]byte{1})
		compact := must(ec.SignCompact(curve, key, digest(big.NewInt(1)), true))
		compact[0] = field[byte](in, "first_byte")
		return recoverFrom(compact)
	}},
})
