// The adapter for go-ethereum.
package main

import (
	"encoding/json"
	"math/big"
	"runtime/debug"
	"strconv"

	"conformance/adapter/protocol"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/consensus/misc/eip4844"
	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/params"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/tests"
)

type input struct {
	Fork        string
	Env         env
	Pre         accounts
	Transaction transaction
}

type env struct {
	Coinbase                             common.Address
	Number, Difficulty, BaseFee, ChainID *hexutil.Big
	Timestamp, GasLimit, ExcessBlobGas   hexutil.Uint64
	Random                               common.Hash
	BlobSchedule, SlotNumber             json.RawMessage
}

type output struct {
	Exception  *string        `json:"exception"`
	Success    bool           `json:"success"`
	GasUsed    hexutil.Uint64 `json:"gasUsed"`
	ReturnData hexutil.Bytes  `json:"returnData"`
	StateRoot  common.Hash    `json:"stateRoot"`
	LogsHash   common.Hash    `json:"logsHash"`
	Accounts   accounts       `json:"accounts"`
}

// chainConfig has every fork up to the named one active from genesis.
func chainConfig(fork string, e env) (*params.ChainConfig, error) {
	if e.BlobSchedule != nil || e.SlotNumber != nil {
		return nil, protocol.Unsupported("another blob schedule, or a slot number")
	}
	known, ok := tests.Forks[fork]
	if !ok {
		return nil, protocol.Unsupported("fork " + fork)
	}
	config := *known
	if e.ChainID != nil {
		config.ChainID = e.ChainID.ToInt()
	}
	return &config, nil
}

func (e env) blockContext(config *params.ChainConfig) vm.BlockContext {
	header := &types.Header{
		Number:     e.Number.ToInt(),
		Time:       uint64(e.Timestamp),
		GasLimit:   uint64(e.GasLimit),
		BaseFee:    e.BaseFee.ToInt(),
		MixDigest:  e.Random,
		Difficulty: new(big.Int),
	}
	block := core.NewEVMBlockContext(header, nil, &e.Coinbase)
	block.GetHash = func(number uint64) common.Hash {
		return crypto.Keccak256Hash([]byte(strconv.FormatUint(number, 10)))
	}
	if config.MergeNetsplitBlock == nil {
		block.Difficulty, block.Random = e.Difficulty.ToInt(), nil
	}
	if config.CancunTime != nil {
		header.ExcessBlobGas = (*uint64)(&e.ExcessBlobGas)
		block.BlobBaseFee = eip4844.CalcBlobFee(config, header)
	}
	return block
}

func transact(raw json.RawMessage, ctx *protocol.Context) (any, error) {
	var in input
	if err := json.Unmarshal(raw, &in); err != nil {
		// A number too wide for go-ethereum's types.
		return nil, protocol.Unsupported(err)
	}
	config, err := chainConfig(in.Fork, in.Env)
	if err != nil {
		return nil, err
	}
	db, err := in.Pre.load()
	if err != nil {
		return nil, err
	}
	block := in.Env.blockContext(config)
	rules := config.Rules(block.BlockNumber, block.Random != nil, block.Time)
	tracer := newTracer(ctx, rules)
	evm := vm.NewEVM(block, db, config, vm.Config{Tracer: tracer.hooks()})
	tracer.stop = evm.Cancel

	var out output
	before := db.Snapshot()
	result, refusal := in.Transaction.apply(evm)
	switch {
	case evm.Cancelled():
		return nil, protocol.LimitReached("too many steps")
	case refusal != nil:
		db.RevertToSnapshot(before)
		name := exceptionName(refusal, in.Transaction.Type)
		out.Exception = &name
	default:
		out.Success, out.GasUsed = !result.Failed(), hexutil.Uint64(result.UsedGas)
		if in.Transaction.To != nil {
			out.ReturnData = result.ReturnData
		}
	}
	tracer.attach(uint64(out.GasUsed))

	logs, err := rlp.EncodeToBytes(db.Logs())
	if err != nil {
		return nil, err
	}
	out.LogsHash = crypto.Keccak256Hash(logs)
	if out.StateRoot, err = db.Commit(rules, block.BlockNumber.Uint64()); err != nil {
		return nil, err
	}
	out.Accounts, err = dump(out.StateRoot, db.Database())
	return out, err
}

func main() {
	adapter := protocol.Adapter{
		Name:    "go-ethereum",
		Methods: map[string]protocol.Handler{"ethereum.transact": transact},
	}
	build, _ := debug.ReadBuildInfo()
	for _, module := range build.Deps {
		if module.Path == "github.com/ethereum/go-ethereum" {
			adapter.Version = module.Version[1:]
		}
	}
	protocol.Serve(adapter)
}
