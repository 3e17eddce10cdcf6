//! A case's input, and its parts in revm's types.

use std::collections::BTreeMap;

use alloy_primitives::{Address, B256, Bytes, U8, U64, U256};
use k256::ecdsa::SigningKey;
use revm::context::transaction::{AccessList, AccessListItem, Authorization, SignedAuthorization};
use revm::context::{BlockEnv, CfgEnv, TxEnv};
use revm::context_interface::block::BlobExcessGasAndPrice;
use revm::database::CacheState;
use revm::primitives::hardfork::SpecId;
use revm::state::{AccountInfo, Bytecode};
use serde::Deserialize;
use serde::de::IgnoredAny;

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
    chain_id: Option<U64>,
    blob_schedule: Option<IgnoredAny>,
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
    secret_key: Option<B256>,
    sender: Option<Address>,
    chain_id: Option<U64>,
    pub to: Option<Address>,
    nonce: U64,
    gas_limit: U64,
    /// Text, since one test has a value that no word holds.
    value: String,
    data: Bytes,
    #[serde(alias = "maxFeePerGas")]
    gas_price: U256,
    max_priority_fee_per_gas: Option<U256>,
    access_list: Vec<Access>,
    max_fee_per_blob_gas: U256,
    blob_versioned_hashes: Vec<B256>,
    authorization_list: Vec<Delegation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Delegation {
    chain_id: U256,
    address: Address,
    nonce: U64,
    y_parity: U8,
    r: U256,
    s: U256,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Access {
    address: Address,
    storage_keys: Vec<B256>,
}

impl Input {
    pub fn config(&self) -> Result<CfgEnv, Failure> {
        if self.env.blob_schedule.is_some() {
            return Err(Failure::unsupported("another blob schedule"));
        }
        // revm leaves it to its user to say how many blobs a transaction may have.
        let (spec, blobs) = match self.fork.as_str() {
            "Frontier" => (SpecId::FRONTIER, 0),
            "Homestead" => (SpecId::HOMESTEAD, 0),
            "EIP150" => (SpecId::TANGERINE, 0),
            "EIP158" => (SpecId::SPURIOUS_DRAGON, 0),
            "Byzantium" => (SpecId::BYZANTIUM, 0),
            "ConstantinopleFix" => (SpecId::PETERSBURG, 0),
            "Istanbul" => (SpecId::ISTANBUL, 0),
            "Berlin" => (SpecId::BERLIN, 0),
            "London" => (SpecId::LONDON, 0),
            "Paris" => (SpecId::MERGE, 0),
            "Shanghai" => (SpecId::SHANGHAI, 0),
            "Cancun" => (SpecId::CANCUN, 6),
            "Prague" => (SpecId::PRAGUE, 9),
            "Osaka" => (SpecId::OSAKA, 6),
            other => return Err(Failure::unsupported(format!("fork {other}"))),
        };
        let chain_id = self.env.chain_id.map_or(1, |id| id.to());
        Ok(CfgEnv::new_with_spec(spec).with_chain_id(chain_id).with_max_blobs_per_tx(blobs))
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
    pub fn block(&self, spec: SpecId, blob_fee_fraction: u64) -> BlockEnv {
        let blob_gas = BlobExcessGasAndPrice::new(self.excess_blob_gas.to(), blob_fee_fraction);
        BlockEnv {
            number: self.number,
            beneficiary: self.coinbase,
            timestamp: self.timestamp,
            gas_limit: self.gas_limit.to(),
            // revm holds a price to the base fee on every fork.
            basefee: if spec.is_enabled_in(SpecId::LONDON) { self.base_fee.to() } else { 0 },
            difficulty: self.difficulty,
            prevrandao: Some(self.random),
            blob_excess_gas_and_price: Some(blob_gas),
            ..BlockEnv::default()
        }
    }
}

impl Transaction {
    /// revm checks no signature, and takes the sender on trust.
    fn caller(&self) -> Result<Address, Failure> {
        let Some(key) = self.secret_key else {
            return self.sender.ok_or_else(|| Failure::unsupported("a transaction with no sender"));
        };
        let key = SigningKey::from_slice(key.as_slice()).map_err(Failure::internal)?;
        Ok(Address::from_private_key(&key))
    }

    /// The transaction, or the name of the exception if revm does not take it.
    pub fn env(&self, chain_id: u64) -> Result<Result<TxEnv, String>, Failure> {
        let Ok(value) = self.value.parse() else { return Ok(Err("RLP_INVALID_VALUE".into())) };
        let access_list = self.access_list.iter().map(|access| AccessListItem {
            address: access.address,
            storage_keys: access.storage_keys.clone(),
        });
        // revm holds prices in 128 bits, so a higher one reaches it as the highest that fits.
        let mut env = TxEnv {
            tx_type: self.r#type,
            caller: self.caller()?,
            chain_id: Some(self.chain_id.map_or(chain_id, |id| id.to())),
            kind: self.to.into(),
            nonce: self.nonce.to(),
            gas_limit: self.gas_limit.to(),
            value,
            data: self.data.clone(),
            gas_price: self.gas_price.saturating_to(),
            gas_priority_fee: self.max_priority_fee_per_gas.map(|fee| fee.saturating_to()),
            access_list: AccessList(access_list.collect()),
            max_fee_per_blob_gas: self.max_fee_per_blob_gas.saturating_to(),
            blob_hashes: self.blob_versioned_hashes.clone(),
            ..TxEnv::default()
        };
        env.set_signed_authorization(
            self.authorization_list.iter().map(Delegation::signed).collect(),
        );
        // Only here does revm check that a type which needs a target has one.
        Ok(match env.clone().derive_tx_type() {
            Ok(()) => Ok(env),
            Err(_) => Err(format!("TYPE_{}_TX_CONTRACT_CREATION", self.r#type)),
        })
    }
}

impl Delegation {
    fn signed(&self) -> SignedAuthorization {
        let Self { chain_id, address, nonce, y_parity, r, s } = *self;
        let authorization = Authorization { chain_id, address, nonce: nonce.to() };
        SignedAuthorization::new_unchecked(authorization, y_parity.to(), r, s)
    }
}
