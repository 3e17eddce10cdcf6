package main

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/rawdb"
	"github.com/ethereum/go-ethereum/core/state"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/params"
	"github.com/ethereum/go-ethereum/triedb"
	"github.com/holiman/uint256"
)

type accounts map[common.Address]account

type account struct {
	Balance hexutil.U256      `json:"balance"`
	Nonce   hexutil.Uint64    `json:"nonce"`
	Code    hexutil.Bytes     `json:"code"`
	Storage map[string]string `json:"storage"`
}

// load commits the accounts, so that SSTORE is priced against their storage.
func (all accounts) load() (*state.StateDB, error) {
	// Preimages let dump turn hashed keys back into addresses and slots.
	tries := triedb.NewDatabase(rawdb.NewMemoryDatabase(), &triedb.Config{Preimages: true})
	db, err := state.New(types.EmptyRootHash, state.NewDatabase(tries, nil))
	if err != nil {
		return nil, err
	}
	for address, a := range all {
		db.SetBalance(address, (*uint256.Int)(&a.Balance), tracing.BalanceChangeUnspecified)
		db.SetNonce(address, uint64(a.Nonce), tracing.NonceChangeUnspecified)
		db.SetCode(address, a.Code, tracing.CodeChangeUnspecified)
		for slot, value := range a.Storage {
			db.SetState(address, common.HexToHash(slot), common.HexToHash(value))
		}
	}
	root, err := db.Commit(params.Rules{}, 0)
	if err != nil {
		return nil, err
	}
	return state.New(root, db.Database())
}

func dump(root common.Hash, database state.Database) (accounts, error) {
	db, err := state.New(root, database)
	if err != nil {
		return nil, err
	}
	all := accounts{}
	for _, a := range db.RawDump(nil).Accounts {
		storage := map[string]string{}
		for slot, value := range a.Storage {
			storage[hexutil.EncodeBig(slot.Big())] = hexutil.EncodeBig(common.HexToHash(value).Big())
		}
		balance := hexutil.U256(*db.GetBalance(*a.Address))
		all[*a.Address] = account{balance, hexutil.Uint64(a.Nonce), a.Code, storage}
	}
	return all, nil
}
