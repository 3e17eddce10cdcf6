//! What an adapter is sent: one transaction, with the block and the state that it runs in.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::json::Json;

pub const METHOD: &str = "ethereum.transact";

/// The chain of a test that names none.
pub const MAINNET: &str = "0x1";

/// By address.
pub type Accounts = BTreeMap<String, Account>;

#[derive(Serialize)]
pub struct Input<'a> {
    pub fork: &'a str,
    pub env: &'a Env,
    pub pre: &'a Accounts,
    pub transaction: &'a Transaction,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Env {
    pub coinbase: String,
    pub number: String,
    pub timestamp: String,
    pub gas_limit: String,
    pub difficulty: String,
    pub random: String,
    pub base_fee: String,
    pub excess_blob_gas: String,
    /// None for chain 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chain_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot_number: Option<String>,
    /// None where the fork's name says it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blob_schedule: Option<BlobSchedule>,
}

/// As in EIP-7840.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BlobSchedule {
    pub target: String,
    pub max: String,
    pub base_fee_update_fraction: String,
}

#[derive(Serialize)]
pub struct Account {
    pub balance: String,
    pub nonce: String,
    pub code: String,
    /// Only the slots that are not zero.
    pub storage: BTreeMap<String, String>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Transaction {
    /// As in EIP-2718.
    pub r#type: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_key: Option<String>,
    /// Only in place of the key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    /// Only in place of the key: the whole transaction with its signature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub txbytes: Option<String>,
    /// None to take that of the `env`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chain_id: Option<String>,
    /// None to create a contract.
    pub to: Option<String>,
    pub nonce: String,
    pub gas_limit: String,
    pub value: String,
    pub data: String,
    /// The prices that its type has, by their names on the wire.
    #[serde(flatten)]
    pub prices: BTreeMap<&'static str, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access_list: Option<Vec<Access>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blob_versioned_hashes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authorization_list: Option<Vec<Authorization>>,
}

/// As in EIP-7702. It has no signer, which is for the EVM to recover.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Authorization {
    pub chain_id: String,
    pub address: String,
    pub nonce: String,
    pub y_parity: String,
    pub r: String,
    pub s: String,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Access {
    pub address: String,
    pub storage_keys: Vec<String>,
}

impl Default for Env {
    /// What the tools that fill tests assume for a value that is left out.
    fn default() -> Self {
        Self {
            coinbase: "0x2adc25665018aa1fe0e6bc666dac8fc2697ff9ba".into(),
            number: "0x1".into(),
            timestamp: "0x3e8".into(),
            gas_limit: format!("{:#x}", i64::MAX),
            difficulty: "0x20000".into(),
            random: format!("{:#066x}", 0x20000),
            base_fee: "0xa".into(),
            excess_blob_gas: "0x0".into(),
            chain_id: None,
            slot_number: None,
            blob_schedule: None,
        }
    }
}

impl Default for Account {
    fn default() -> Self {
        Self {
            balance: "0x0".into(),
            nonce: "0x0".into(),
            code: "0x".into(),
            storage: BTreeMap::new(),
        }
    }
}

pub fn to_json(value: &impl Serialize) -> Json {
    let text = serde_json::to_string(value).expect("every key is a string");
    Json::parse(text).expect("serde_json writes JSON")
}
