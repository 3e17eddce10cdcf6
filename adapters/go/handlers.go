// The built-in corpus's methods, on Go's standard library.
package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"hash/crc32"
	"math"
	"math/big"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"conformance/adapter/protocol"
)

type object = map[string]any

// hexBytes is hex in JSON.
type hexBytes []byte

func (b hexBytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, b), nil }

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

// integer is a decimal string in JSON.
type integer struct{ *big.Int }

func (n *integer) UnmarshalJSON(quoted []byte) error {
	n.Int = new(big.Int)
	return n.UnmarshalText(bytes.Trim(quoted, `"`))
}

// input has the fields of every method; each reads its own.
type input struct {
	Hex, Key                             hexBytes
	Bytes                                []byte
	Text, Separator                      string
	Items                                []string
	Value, A, B, Base, Exponent, Modulus integer
	Number                               float64
	Repeat                               int
}

// total makes a handler of a function that refuses no input.
func total(field string, compute func(input) any) protocol.Handler {
	return partial(func(in input) (any, error) { return object{field: compute(in)}, nil })
}

// partial makes a handler of a function that may refuse its input.
func partial(compute func(input) (any, error)) protocol.Handler {
	return protocol.Typed(func(in input, _ *protocol.Context) (any, error) { return compute(in) })
}

func sum(h hash.Hash, data []byte) hexBytes {
	h.Write(data)
	return h.Sum(nil)
}

type stream struct {
	hash.Hash
	length int
}

func streamOf(ctx *protocol.Context) *stream {
	if ctx.State["stream"] == nil {
		ctx.State["stream"] = &stream{Hash: sha256.New()}
	}
	return ctx.State["stream"].(*stream)
}

func streamUpdate(in input, ctx *protocol.Context) (any, error) {
	s := streamOf(ctx)
	written, err := s.Write(bytes.Repeat(in.Hex, in.Repeat))
	s.length += written
	return object{"length": s.length}, err
}

func streamFinish(_ input, ctx *protocol.Context) (any, error) {
	return object{"hex": sum(streamOf(ctx), nil)}, nil
}

func hexDecode(in input) (any, error) {
	raw, err := hex.DecodeString(in.Text)
	if err != nil {
		return nil, protocol.Reject(err)
	}
	numbers := make([]int, len(raw)) // encoding/json would write a []byte as base64
	for i, b := range raw {
		numbers[i] = int(b)
	}
	return object{"bytes": numbers}, nil
}

func base64Decode(in input) (any, error) {
	raw, err := base64.StdEncoding.DecodeString(in.Text)
	if err != nil {
		return nil, protocol.Reject(err)
	}
	return object{"hex": hexBytes(raw)}, nil
}

// A varint's first byte, the width that it announces, and the least value of that width.
var varintForms = []struct {
	marker byte
	width  int
	least  uint64
}{{0xff, 8, 1 << 32}, {0xfe, 4, 1 << 16}, {0xfd, 2, 0xfd}}

func varintEncode(in input) (any, error) {
	if !in.Value.IsUint64() {
		return nil, protocol.Reject("not an unsigned 64-bit integer").WithName("out-of-range")
	}
	value := in.Value.Uint64()
	for _, form := range varintForms {
		if value >= form.least {
			raw := binary.LittleEndian.AppendUint64([]byte{form.marker}, value)
			return object{"hex": hexBytes(raw[:1+form.width])}, nil
		}
	}
	return object{"hex": hexBytes{byte(value)}}, nil
}

func varintDecode(in input) (any, error) {
	if len(in.Hex) == 0 {
		return nil, protocol.Reject("no bytes").WithName("truncated")
	}
	for _, form := range varintForms {
		if in.Hex[0] != form.marker {
			continue
		}
		var body [8]byte
		if copy(body[:form.width], in.Hex[1:]) < form.width {
			return nil, protocol.Reject("too few bytes").WithName("truncated")
		}
		value := binary.LittleEndian.Uint64(body[:])
		if value < form.least {
			return nil, protocol.Reject("a shorter form exists").WithName("non-minimal")
		}
		return object{"value": strconv.FormatUint(value, 10), "size": 1 + form.width}, nil
	}
	return object{"value": strconv.Itoa(int(in.Hex[0])), "size": 1}, nil
}

func scriptnumEncode(in input) any {
	if in.Value.Sign() == 0 {
		return ""
	}
	raw := in.Value.FillBytes(make([]byte, in.Value.BitLen()/8+1))
	if in.Value.Sign() < 0 {
		raw[0] |= 0x80
	}
	slices.Reverse(raw)
	return hexBytes(raw)
}

func scriptnumDecode(in input) (any, error) {
	raw := in.Hex
	if len(raw) == 0 {
		return object{"value": "0"}, nil
	}
	slices.Reverse(raw)
	negative := raw[0] >= 0x80
	raw[0] &= 0x7f
	if raw[0] == 0 && (len(raw) == 1 || raw[1] < 0x80) {
		return nil, protocol.Reject("a shorter form exists").WithName("non-minimal")
	}
	value := new(big.Int).SetBytes(raw)
	if negative {
		value.Neg(value)
	}
	return object{"value": value.String()}, nil
}

func bigintParse(in input) (any, error) {
	value, ok := new(big.Int).SetString(in.Text, 10)
	if !ok {
		return nil, protocol.Reject("not a decimal integer")
	}
	return object{"value": value.String()}, nil
}

// bigintDivmod uses QuoRem, which divides as Go's / and % do.
func bigintDivmod(in input) (any, error) {
	if in.B.Sign() == 0 {
		return nil, protocol.Reject("division by zero")
	}
	quotient, remainder := new(big.Int).QuoRem(in.A.Int, in.B.Int, new(big.Int))
	return object{"quotient": quotient.String(), "remainder": remainder.String()}, nil
}

func round(number float64) *big.Int {
	integer, _ := big.NewFloat(math.Round(number)).Int(nil)
	return integer
}

// canonical is RFC 8785. encoding/json lays out numbers as ECMAScript does, but for -0.
func canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, canonical(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case object:
		for key := range value {
			parts = append(parts, key)
		}
		slices.SortFunc(parts, func(a, b string) int {
			return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
		})
		for i, key := range parts {
			parts[i] = canonical(key) + ":" + canonical(value[key])
		}
		return "{" + strings.Join(parts, ",") + "}"
	case float64:
		if value == 0 {
			return "0"
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // it was read from JSON
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func jsonCanonical(in input) (any, error) {
	var value any
	if err := json.Unmarshal([]byte(in.Text), &value); err != nil {
		return nil, protocol.Reject(err)
	}
	return object{"text": canonical(value)}, nil
}

var methods = map[string]protocol.Handler{
	"hash.sha256":      total("hex", func(in input) any { return sum(sha256.New(), in.Hex) }),
	"hash.sha512":      total("hex", func(in input) any { return sum(sha512.New(), in.Hex) }),
	"hmac.sha256":      total("hex", func(in input) any { return sum(hmac.New(sha256.New, in.Key), in.Hex) }),
	"hmac.sha512":      total("hex", func(in input) any { return sum(hmac.New(sha512.New, in.Key), in.Hex) }),
	"stream.update":    protocol.Typed(streamUpdate),
	"stream.finish":    protocol.Typed(streamFinish),
	"checksum.crc32":   total("crc", func(in input) any { return crc32.ChecksumIEEE(in.Hex) }),
	"hex.encode":       total("text", func(in input) any { return hex.EncodeToString(in.Bytes) }),
	"hex.decode":       partial(hexDecode),
	"base64.encode":    total("text", func(in input) any { return base64.StdEncoding.EncodeToString(in.Hex) }),
	"base64.decode":    partial(base64Decode),
	"varint.encode":    partial(varintEncode),
	"varint.decode":    partial(varintDecode),
	"scriptnum.encode": total("hex", scriptnumEncode),
	"scriptnum.decode": partial(scriptnumDecode),
	"bigint.parse":     partial(bigintParse),
	"bigint.add":       total("value", func(in input) any { return in.A.Add(in.A.Int, in.B.Int).String() }),
	"bigint.mul":       total("value", func(in input) any { return in.A.Mul(in.A.Int, in.B.Int).String() }),
	"bigint.divmod":    partial(bigintDivmod),
	"bigint.modpow": total("value", func(in input) any {
		return new(big.Int).Exp(in.Base.Int, in.Exponent.Int, in.Modulus.Int).String()
	}),
	"utf8.validate":  total("valid", func(in input) any { return utf8.Valid(in.Hex) }),
	"utf8.decode":    total("text", func(in input) any { return string(bytes.Runes(in.Hex)) }),
	"json.canonical": partial(jsonCanonical),
	"number.format":  total("text", func(in input) any { return fmt.Sprint(in.Number) }),
	"number.round":   total("integer", func(in input) any { return round(in.Number) }),
	"text.lower":     total("text", func(in input) any { return strings.ToLower(in.Text) }),
	"text.upper":     total("text", func(in input) any { return strings.ToUpper(in.Text) }),
	"text.sort":      total("items", func(in input) any { slices.Sort(in.Items); return in.Items }),
	"text.split":     total("items", func(in input) any { return strings.Split(in.Text, in.Separator) }),
}

func main() {
	protocol.Serve(protocol.Adapter{Name: "Go standard library", Version: runtime.Version(), Methods: methods})
}
