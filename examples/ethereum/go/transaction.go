package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/consensus/misc/eip4844"
	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"
)

type transaction struct {
	Type                                                           int
	SecretKey, TxBytes, Data                                       hexutil.Bytes
	Sender                                                         common.Address
	To                                                             *common.Address
	ChainID                                                        *hexutil.Big
	Nonce, GasLimit                                                hexutil.Uint64
	GasPrice, MaxFeePerGas, MaxPriorityFeePerGas, MaxFeePerBlobGas *uint256.Int
	AccessList                                                     types.AccessList
	BlobVersionedHashes                                            []common.Hash
	AuthorizationList                                              []types.SetCodeAuthorization
	// Text, since one test has a value that no word holds.
	Value string
}

var exceptions = map[error]string{
	core.ErrNonceTooLow:                  "NONCE_MISMATCH_TOO_LOW",
	core.ErrNonceTooHigh:                 "NONCE_MISMATCH_TOO_HIGH",
	core.ErrNonceMax:                     "NONCE_IS_MAX",
	core.ErrGasLimitReached:              "GAS_ALLOWANCE_EXCEEDED",
	core.ErrGasLimitTooHigh:              "GAS_LIMIT_EXCEEDS_MAXIMUM",
	core.ErrInsufficientFunds:            "INSUFFICIENT_ACCOUNT_FUNDS",
	core.ErrInsufficientFundsForTransfer: "INSUFFICIENT_ACCOUNT_FUNDS",
	core.ErrIntrinsicGas:                 "INTRINSIC_GAS_TOO_LOW",
	core.ErrFloorDataGas:                 "INTRINSIC_GAS_BELOW_FLOOR_GAS_COST",
	core.ErrTipAboveFeeCap:               "PRIORITY_GREATER_THAN_MAX_FEE_PER_GAS",
	core.ErrFeeCapTooLow:                 "INSUFFICIENT_MAX_FEE_PER_GAS",
	core.ErrSenderNoEOA:                  "SENDER_NOT_EOA",
	core.ErrBlobFeeCapTooLow:             "INSUFFICIENT_MAX_FEE_PER_BLOB_GAS",
	core.ErrMissingBlobHashes:            "TYPE_3_TX_ZERO_BLOBS",
	core.ErrTooManyBlobs:                 "TYPE_3_TX_BLOB_COUNT_EXCEEDED",
	core.ErrBlobTxCreate:                 "TYPE_3_TX_CONTRACT_CREATION",
	core.ErrEmptyAuthList:                "TYPE_4_EMPTY_AUTHORIZATION_LIST",
	core.ErrSetCodeTxCreate:              "TYPE_4_TX_CONTRACT_CREATION",
	vm.ErrMaxInitCodeSizeExceeded:        "INITCODE_SIZE_EXCEEDED",
	types.ErrInvalidChainId:              "INVALID_CHAINID",
	types.ErrInvalidSig:                  "INVALID_SIGNATURE_VRS",
	uint256.ErrBig256Range:               "RLP_INVALID_VALUE",
}

func exceptionName(refusal error, kind int) string {
	for known, name := range exceptions {
		if errors.Is(refusal, known) {
			return name
		}
	}
	switch {
	case errors.Is(refusal, core.ErrTxTypeNotSupported):
		return fmt.Sprintf("TYPE_%d_TX_PRE_FORK", kind)
	case strings.Contains(refusal.Error(), "invalid hash version"):
		return "TYPE_3_TX_INVALID_BLOB_VERSIONED_HASH"
	}
	return refusal.Error()
}

// go-ethereum's types cannot hold every invalid transaction, so an empty one carries the signature.
var empty = []types.TxData{
	&types.LegacyTx{}, &types.AccessListTx{}, &types.DynamicFeeTx{}, &types.BlobTx{}, &types.SetCodeTx{},
}

// sender has go-ethereum recover it from a signature, which also checks the type and the chain id.
func (tx transaction) sender(fork types.Signer) (common.Address, error) {
	if tx.TxBytes != nil {
		signed := new(types.Transaction)
		if err := signed.UnmarshalBinary(tx.TxBytes); err != nil {
			return common.Address{}, err
		}
		return types.Sender(fork, signed)
	}
	if tx.SecretKey == nil {
		return tx.Sender, nil
	}
	key, err := crypto.ToECDSA(tx.SecretKey)
	if err != nil {
		return common.Address{}, err
	}
	signer := fork
	if tx.ChainID != nil {
		signer = types.LatestSignerForChainID(tx.ChainID.ToInt())
	}
	signed, err := types.SignNewTx(key, signer, empty[tx.Type])
	if err != nil {
		return common.Address{}, err
	}
	return types.Sender(fork, signed)
}

// apply returns the result, or why the transaction is invalid.
func (tx transaction) apply(evm *vm.EVM) (*core.ExecutionResult, error) {
	config, block := evm.ChainConfig(), evm.Context
	from, err := tx.sender(types.MakeSigner(config, block.BlockNumber, block.Time))
	if err != nil {
		return nil, err
	}
	value, err := uint256.FromHex(tx.Value)
	if err != nil {
		return nil, err
	}
	// go-ethereum checks this for the block, as its own runner of state tests does.
	if config.CancunTime != nil && len(tx.BlobVersionedHashes) > eip4844.MaxBlobsPerBlock(config, block.Time) {
		return nil, core.ErrTooManyBlobs
	}
	if tx.Type < types.DynamicFeeTxType {
		tx.MaxFeePerGas, tx.MaxPriorityFeePerGas = tx.GasPrice, tx.GasPrice
	}
	price, overflow := new(uint256.Int).AddOverflow(tx.MaxPriorityFeePerGas, uint256.MustFromBig(block.BaseFee))
	if overflow || price.Gt(tx.MaxFeePerGas) {
		price = tx.MaxFeePerGas
	}
	return core.ApplyMessage(evm, &core.Message{
		From:                  from,
		To:                    tx.To,
		Nonce:                 uint64(tx.Nonce),
		Value:                 value,
		Data:                  tx.Data,
		GasLimit:              uint64(tx.GasLimit),
		GasPrice:              price,
		GasFeeCap:             tx.MaxFeePerGas,
		GasTipCap:             tx.MaxPriorityFeePerGas,
		AccessList:            tx.AccessList,
		BlobHashes:            tx.BlobVersionedHashes,
		BlobGasFeeCap:         tx.MaxFeePerBlobGas,
		SetCodeAuthorizations: tx.AuthorizationList,
	}, core.NewGasPool(block.GasLimit))
}
