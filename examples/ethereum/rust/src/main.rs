//! The adapter for revm.

mod input;
#[path = "../../../../adapters/rust/protocol.rs"]
mod protocol;
mod tracer;

use std::collections::BTreeMap;

use alloy_trie::TrieAccount;
use alloy_trie::root::{state_root_unhashed, storage_root_unhashed};
use revm::context::result::{EVMError, ExecutionResult, InvalidTransaction};
use revm::database::{CacheState, PlainAccount, State};
use revm::primitives::{B256, Bytes, U256, keccak256};
use revm::{InspectCommitEvm, MainBuilder, MainContext};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use input::Input;
use protocol::{Adapter, Answer, Context, Failure};
use tracer::Tracer;

fn transact(input: &Value, context: &mut Context) -> Answer {
    // This fails on a number too wide for revm's types.
    let input = Input::deserialize(input).map_err(Failure::unsupported)?;
    let config = input.config()?;
    let block = input.env.block(config.spec, config.blob_base_fee_update_fraction());
    // The empty database behind it gives the block hashes that state tests assume.
    let mut state = State::builder().with_cached_prestate(input.state()).build();
    let mut tracer = Tracer::new(context);

    let outcome = input.transaction.env(config.chain_id)?.map(|transaction| {
        revm::Context::mainnet()
            .with_cfg(config)
            .with_block(block)
            .with_db(&mut state)
            .build_mainnet_with_inspector(&mut tracer)
            .inspect_tx_commit(transaction)
    });
    let (result, exception) = match outcome {
        Err(exception) => (None, Some(exception)),
        Ok(Ok(result)) => (Some(result), None),
        Ok(Err(EVMError::Transaction(refusal))) => (None, Some(exception_name(&refusal))),
        Ok(Err(error)) => return Err(Failure::internal(error)),
    };
    let result = result.as_ref();
    let gas_used = result.map_or(0, ExecutionResult::tx_gas_used);
    tracer.attach(gas_used, context)?;

    let logs = result.map(|result| result.logs().to_vec());
    let returned = input.transaction.to.and(result.and_then(|r| r.output()));
    Ok(json!({
        "exception": exception,
        "success": result.is_some_and(ExecutionResult::is_success),
        "gasUsed": format!("{gas_used:#x}"),
        "returnData": returned.unwrap_or(&Bytes::new()),
        "stateRoot": state_root(&state.cache),
        "logsHash": keccak256(alloy_rlp::encode(logs.unwrap_or_default())),
        "accounts": dump(&state.cache),
    }))
}

fn exception_name(refusal: &InvalidTransaction) -> String {
    use InvalidTransaction::*;
    let name = match refusal {
        PriorityFeeGreaterThanMaxFee => "PRIORITY_GREATER_THAN_MAX_FEE_PER_GAS",
        GasPriceLessThanBasefee => "INSUFFICIENT_MAX_FEE_PER_GAS",
        CallerGasLimitMoreThanBlock => "GAS_ALLOWANCE_EXCEEDED",
        CallGasCostMoreThanGasLimit { .. } => "INTRINSIC_GAS_TOO_LOW",
        GasFloorMoreThanGasLimit { .. } => "INTRINSIC_GAS_BELOW_FLOOR_GAS_COST",
        TxGasLimitGreaterThanCap { .. } => "GAS_LIMIT_EXCEEDS_MAXIMUM",
        InvalidChainId => "INVALID_CHAINID",
        RejectCallerWithCode => "SENDER_NOT_EOA",
        LackOfFundForMaxFee { .. } => "INSUFFICIENT_ACCOUNT_FUNDS",
        OverflowPaymentInTransaction => "GASLIMIT_PRICE_PRODUCT_OVERFLOW",
        NonceOverflowInTransaction => "NONCE_IS_MAX",
        NonceTooHigh { .. } => "NONCE_MISMATCH_TOO_HIGH",
        NonceTooLow { .. } => "NONCE_MISMATCH_TOO_LOW",
        CreateInitCodeSizeLimit => "INITCODE_SIZE_EXCEEDED",
        BlobGasPriceGreaterThanMax { .. } => "INSUFFICIENT_MAX_FEE_PER_BLOB_GAS",
        EmptyBlobs => "TYPE_3_TX_ZERO_BLOBS",
        TooManyBlobs { .. } => "TYPE_3_TX_BLOB_COUNT_EXCEEDED",
        BlobVersionNotSupported => "TYPE_3_TX_INVALID_BLOB_VERSIONED_HASH",
        Eip4844NotSupported => "TYPE_3_TX_PRE_FORK",
        EmptyAuthorizationList => "TYPE_4_EMPTY_AUTHORIZATION_LIST",
        Eip7702NotSupported => "TYPE_4_TX_PRE_FORK",
        other => return other.to_string(),
    };
    name.to_owned()
}

fn slots(account: &PlainAccount) -> impl Iterator<Item = (U256, U256)> {
    let all = account.storage.iter().map(|(slot, value)| (*slot, *value));
    all.filter(|(_, value)| !value.is_zero())
}

fn state_root(state: &CacheState) -> B256 {
    state_root_unhashed(state.trie_account().into_iter().map(|(address, account)| {
        let storage = slots(account).map(|(slot, value)| (slot.into(), value));
        let leaf = TrieAccount {
            nonce: account.info.nonce,
            balance: account.info.balance,
            storage_root: storage_root_unhashed(storage),
            code_hash: account.info.code_hash,
        };
        (address, leaf)
    }))
}

fn dump(state: &CacheState) -> Map<String, Value> {
    let accounts = state.trie_account().into_iter().map(|(address, account)| {
        let info = &account.info;
        let code = info.code.as_ref().or(state.contracts.get(&info.code_hash));
        let fields = json!({
            "balance": info.balance,
            "nonce": format!("{:#x}", info.nonce),
            "code": code.map(|code| code.original_bytes()).unwrap_or_default(),
            "storage": slots(account).collect::<BTreeMap<_, _>>(),
        });
        (format!("{address:#x}"), fields)
    });
    accounts.collect()
}

/// The version that `Cargo.toml` pins.
fn revm_version() -> &'static str {
    let pin = include_str!("../Cargo.toml").split_once("revm = { version = \"=");
    pin.and_then(|(_, rest)| rest.split('"').next()).unwrap_or("unknown")
}

fn main() -> std::io::Result<()> {
    Adapter {
        name: "revm",
        version: revm_version(),
        methods: &[("ethereum.transact", transact)],
        ..Adapter::default()
    }
    .serve()
}
