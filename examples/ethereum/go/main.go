// The adapter for go-ethereum.
package main

import (
	"encoding/json"
	"errors"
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
	"github.com/holiman/uint256"
)

type input struct {
	Fork        string
	Env         env
	Pre         accounts
	Transaction transaction
}

type env struct {
	Coinbase                           common.Address
	Number, Difficulty, BaseFee        *hexutil.Big
	Timestamp, GasLimit, ExcessBlobGas hexutil.Uint64
	Random                             common.Hash
}

type transaction struct {
	Type                                                                  int
	SecretKey, Data                                                       hexutil.Bytes
	To                                                                    *common.Address
	Nonce, GasLimit                                                       hexutil.Uint64
	Value, GasPrice, MaxFeePerGas, MaxPriorityFeePerGas, MaxFeePerBlobGas *uint256.Int
	AccessList                                                            types.AccessList
	BlobVersionedHashes                                                   []common.Hash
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

var exceptions = map[error]string{
	core.ErrNonceTooLow:                  "NONCE_MISMATCH_TOO_LOW",
	core.ErrNonceTooHigh:                 "NONCE_MISMATCH_TOO_HIGH",
	core.ErrNonceMax:                     "NONCE_IS_MAX",
	core.ErrGasLimitReached:              "GAS_ALLOWANCE_EXCEEDED",
	core.ErrInsufficientFunds:            "INSUFFICIENT_ACCOUNT_FUNDS",
	core.ErrInsufficientFundsForTransfer: "INSUFFICIENT_ACCOUNT_FUNDS",
	core.ErrIntrinsicGas:                 "INTRINSIC_GAS_TOO_LOW",
	core.ErrFloorDataGas:                 "INTRINSIC_GAS_TOO_LOW",
	core.ErrTipAboveFeeCap:               "PRIORITY_GREATER_THAN_MAX_FEE_PER_GAS",
	core.ErrFeeCapTooLow:                 "INSUFFICIENT_MAX_FEE_PER_GAS",
	core.ErrSenderNoEOA:                  "SENDER_NOT_EOA",
	core.ErrBlobFeeCapTooLow:             "INSUFFICIENT_MAX_FEE_PER_BLOB_GAS",
	core.ErrMissingBlobHashes:            "TYPE_3_TX_ZERO_BLOBS",
	core.ErrBlobTxCreate:                 "TYPE_3_TX_CONTRACT_CREATION",
	vm.ErrMaxInitCodeSizeExceeded:        "INITCODE_SIZE_EXCEEDED",
}

func exceptionName(refusal error) *string {
	name := refusal.Error()
	for known, knownName := range exceptions {
		if errors.Is(refusal, known) {
			name = knownName
		}
	}
	return &name
}

// chainConfig has every fork up to the named one active from genesis.
func chainConfig(fork string) (*params.ChainConfig, error) {
	config := *params.TestChainConfig
	config.BlobScheduleConfig = params.DefaultBlobSchedule
	genesis := new(uint64)
	switch fork {
	case "Prague":
		config.PragueTime = genesis
		fallthrough
	case "Cancun":
		config.CancunTime = genesis
		fallthrough
	case "Shanghai":
		config.ShanghaiTime = genesis
	case "Paris", "London":
	default:
		return nil, protocol.Unsupported("fork " + fork)
	}
	return &config, nil
}

func (e env) blockContext(fork string, config *params.ChainConfig) vm.BlockContext {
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
	if fork == "London" {
		block.Difficulty, block.Random = e.Difficulty.ToInt(), nil
	}
	if config.CancunTime != nil {
		header.ExcessBlobGas = (*uint64)(&e.ExcessBlobGas)
		block.BlobBaseFee = eip4844.CalcBlobFee(config, header)
	}
	return block
}

func (tx transaction) message(baseFee *big.Int) (*core.Message, error) {
	if tx.Type > types.BlobTxType {
		return nil, protocol.Unsupported("transaction type " + strconv.Itoa(tx.Type))
	}
	key, err := crypto.ToECDSA(tx.SecretKey)
	if err != nil {
		return nil, err
	}
	if tx.Type < types.DynamicFeeTxType {
		tx.MaxFeePerGas, tx.MaxPriorityFeePerGas = tx.GasPrice, tx.GasPrice
	}
	price, overflow := new(uint256.Int).AddOverflow(tx.MaxPriorityFeePerGas, uint256.MustFromBig(baseFee))
	if overflow || price.Gt(tx.MaxFeePerGas) {
		price = tx.MaxFeePerGas
	}
	return &core.Message{
		From:          crypto.PubkeyToAddress(key.PublicKey),
		To:            tx.To,
		Nonce:         uint64(tx.Nonce),
		Value:         tx.Value,
		Data:          tx.Data,
		GasLimit:      uint64(tx.GasLimit),
		GasPrice:      price,
		GasFeeCap:     tx.MaxFeePerGas,
		GasTipCap:     tx.MaxPriorityFeePerGas,
		AccessList:    tx.AccessList,
		BlobHashes:    tx.BlobVersionedHashes,
		BlobGasFeeCap: tx.MaxFeePerBlobGas,
	}, nil
}

func transact(raw json.RawMessage, ctx *protocol.Context) (any, error) {
	var in input
	if err := json.Unmarshal(raw, &in); err != nil {
		// A number too wide for go-ethereum's types.
		return nil, protocol.Unsupported(err)
	}
	config, err := chainConfig(in.Fork)
	if err != nil {
		return nil, err
	}
	message, err := in.Transaction.message(in.Env.BaseFee.ToInt())
	if err != nil {
		return nil, err
	}
	db, err := in.Pre.load()
	if err != nil {
		return nil, err
	}
	block := in.Env.blockContext(in.Fork, config)
	rules := config.Rules(block.BlockNumber, block.Random != nil, block.Time)
	tracer := newTracer(ctx, rules)
	evm := vm.NewEVM(block, db, config, vm.Config{Tracer: tracer.hooks()})
	tracer.stop = evm.Cancel

	var out output
	before := db.Snapshot()
	result, refusal := core.ApplyMessage(evm, message, core.NewGasPool(block.GasLimit))
	switch {
	case evm.Cancelled():
		return nil, protocol.LimitReached("too many steps")
	case refusal != nil:
		db.RevertToSnapshot(before)
		out.Exception = exceptionName(refusal)
	default:
		out.Success, out.GasUsed = !result.Failed(), hexutil.Uint64(result.UsedGas)
		if message.To != nil {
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
