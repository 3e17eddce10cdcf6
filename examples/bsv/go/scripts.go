// Reading and writing scripts.
package main

import (
	"bytes"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/bsv-blockchain/go-sdk/script"
	"github.com/bsv-blockchain/go-sdk/transaction/template/p2pkh"
	"github.com/bsv-blockchain/go-sdk/wallet"
)

// describeScript gives each of the names that the files have for one thing.
func describeScript(s *script.Script) output {
	chunks := sdk(s.Chunks())
	return output{
		"hex":           s.String(),
		"hex_roundtrip": s.String(),
		"chunks_count":  len(chunks),
		"chunk_0_op":    chunks[0].Op,
		"chunk_0_data":  wallet.BytesList(append([]byte{}, chunks[0].Data...)),
	}
}

func push(data []byte) *script.Script {
	s := &script.Script{}
	check(s.AppendPushData(data))
	return s
}

func pushNumber(value int64) *script.Script {
	s := &script.Script{}
	check(s.AppendBigInt(*big.NewInt(value)))
	return s
}

func (in input) asm(key string) *script.Script { return sdk(script.NewFromASM(in.text(key))) }

func payToKeyHash(in input) output {
	lock := sdk(p2pkh.Lock(sdk(script.NewAddressFromPublicKeyHash(in.bytes("pubkey_hash_hex"), true))))
	words := strings.Fields(lock.ToASM())
	return output{
		"hex":         lock.String(),
		"byte_length": len(*lock),
		"asm_prefix":  strings.Join(words[:2], " "),
		"asm_suffix":  strings.Join(words[len(words)-2:], " "),
	}
}

func replaceOpcode(in input) output {
	index, chunks := field[int](in, "index"), sdk(in.asm("script_asm").Chunks())
	chunks[index].Op = field[byte](in, "new_op")
	reread := sdk(sdk(script.NewScriptFromScriptOps(chunks)).Chunks())
	return output{fmt.Sprintf("chunk_%d_op", index): reread[index].Op}
}

var scriptOperation = byValue("operation", map[string]shape{
	"writeBn": func(in input) output { return describeScript(pushNumber(field[int64](in, "value"))) },
	"writeBn_range": func(in input) output {
		var opcodes wallet.BytesList
		for _, value := range field[[]int64](in, "values") {
			opcodes = append(opcodes, pushNumber(value).Bytes()[0])
		}
		return output{"opcodes": opcodes}
	},
	"fromASM_toHex":         func(in input) output { return output{"hex": in.asm("asm").String()} },
	"script_writeBin_toASM": func(in input) output { return output{"asm": push(in.bytes("data_hex")).ToASM()} },
	"script_writeBin_toHex": func(in input) output { return output{"hex": push(in.bytes("data_hex")).String()} },
})

var scriptShapes = byKey(keyed{
	{"fixture_type", byValue("fixture_type", map[string]shape{"node-script": pair, "node-transaction": spendAll})},
	{"script_pubkey_hex", pair},
	{"operation", scriptOperation},
	{"hex", func(in input) output { return describeScript(sdk(script.NewFromHex(in.text("hex")))) }},
	{"binary", func(in input) output { return describeScript(script.NewFromBytes(field[[]byte](in, "binary"))) }},
	{"pubkey_hash_hex", payToKeyHash},
	{"data_fill_byte", func(in input) output {
		fill := byte(must(strconv.ParseUint(in.text("data_fill_byte"), 0, 8)))
		return describeScript(push(bytes.Repeat([]byte{fill}, field[int](in, "data_length_bytes"))))
	}},
	{"append_asm", func(in input) output {
		whole := append(*in.asm("script_asm"), *in.asm("append_asm")...)
		return output{"result_asm": whole.ToASM()}
	}},
	{"new_op", replaceOpcode},
})
