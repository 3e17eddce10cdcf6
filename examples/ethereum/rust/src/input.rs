//! A case's input, and its parts in revm's types.

use std::collections::BTreeMap;

use alloy_primitives::{Address, B256, Bytes, U64, U256};
use k256::ecdsa::SigningKey;
use revm::context::transaction::{AccessList, AccessListItem};
use revm::context::{BlockEnv, CfgEnv, TxEnv};
use revm::context_interface::block::BlobExcessGasAndPrice;
use revm::database::CacheState;
use revm::primitives::hardfork::SpecId;
use revm::state::{AccountInfo, Bytecode};
use serde::Deserialize;

use crate::protocol::Failure;

#[derive(Deserialize)]
pub struct Input {
    fork: String,
    pub env: Env,
    pre: BTreeMap<Address, Account>,
    pub transaction: Transaction,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Env {
    coinbase: Address,
    number: U256,
    timestamp: U256,
    gas_limit: U64,
    difficulty: U256,
    random: B256,
    base_fee: U64,
    excess_blob_gas: U64,
}

#[derive(Deserialize)]
struct Account {
    balance: U256,
    nonce: U64,
    code: Bytes,
    storage: BTreeMap<U256, U256>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Transaction {
    r#type: u8,
    secret_key: B256,
    pub to: Option<Address>,
    nonce: U64,
    gas_limit: U64,
    value: U256,
    data: Bytes,
    #[serde(alias = "maxFeePerGas")]
    gas_price: U256,
    max_priority_fee_per_gas: Option<U256>,
    access_list: Vec<Access>,
    max_fee_per_blob_gas: U256,
    blob_versioned_hashes: Vec<B256>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Access {
    address: Address,
    storage_keys: Vec<B256>,
}

impl Input {
    pub fn config(&self) -> Result<CfgEnv, Failure> {
        Ok(CfgEnv::new_with_spec(match self.fork.as_str() {
            "London" => SpecId::LONDON,
            "Paris" => SpecId::MERGE,
            "Shanghai" => SpecId::SHANGHAI,
            "Cancun" => SpecId::CANCUN,
            "Prague" => SpecId::PRAGUE,
            other => return Err(Failure::unsupported(format!("fork {other}"))),
        }))
    }

    pub fn state(&self) -> CacheState {
        let mut state = CacheState::new();
        for (address, account) in &self.pre {
            let code = Bytecode::new_raw_checked(account.code.clone())
                .unwrap_or_else(|_| Bytecode::new_legacy(account.code.clone()));
            let info =
                AccountInfo::new(account.balance, account.nonce.to(), code.hash_slow(), code);
            let storage = account.storage.clone().into_iter().collect();
            state.insert_account_with_storage(*address, info, storage);
        }
        state
    }
}

impl Env {
    pub fn block(&self, blob_fee_fraction: u64) -> BlockEnv {
        let blob_gas = BlobExcessGasAndPrice::new(self.excess_blob_gas.to(), blob_fee_fraction);
        BlockEnv {
            number: self.number,
            beneficiary: self.coinbase,
            timestamp: self.timestamp,
            gas_limit: self.gas_limit.to(),
            basefee: self.base_fee.to(),
            difficulty: self.difficulty,
            prevrandao: Some(self.random),
            blob_excess_gas_and_price: Some(blob_gas),
            ..BlockEnv::default()
        }
    }
}

impl Transaction {
    pub fn env(&self) -> Result<TxEnv, Failure> {
        if self.r#type > 3 {
            return Err(Failure::unsupported("this transaction type"));
        }
        let key = SigningKey::from_slice(self.secret_key.as_slice()).map_err(Failure::internal)?;
        let access_list = self.access_list.iter().map(|access| AccessListItem {
            address: access.address,
            storage_keys: access.storage_keys.clone(),
        });
        // revm holds prices in 128 bits, so a higher one reaches it as the highest that fits.
        Ok(TxEnv {
            tx_type: self.r#type,
            caller: Address::from_private_key(&key),
            kind: self.to.into(),
            nonce: self.nonce.to(),
            gas_limit: self.gas_limit.to(),
            value: self.value,
            data: self.data.clone(),
            gas_price: self.gas_price.saturating_to(),
            gas_priority_fee: self.max_priority_fee_per_gas.map(|fee| fee.saturating_to()),
            access_list: AccessList(access_list.collect()),
            max_fee_per_blob_gas: self.max_fee_per_blob_gas.saturating_to(),
            blob_hashes: self.blob_versioned_hashes.clone(),
            ..TxEnv::default()
        })
    }
}
