//! The block and the chain that a test runs in: its `env` and its `config`.

use super::fork::Fork;
use super::input::{BlobSchedule, Env, MAINNET};
use super::scalar::{address, word, written};
use super::tree::{Parsed, Tree};

/// These describe the block or its parent, and no transaction can see them.
const UNSEEN: [&str; 11] = [
    "previousHash",
    "currentBeaconRoot",
    "currentWithdrawalsRoot",
    "currentBlobGasUsed",
    "parentDifficulty",
    "parentTimestamp",
    "parentBaseFee",
    "parentGasUsed",
    "parentGasLimit",
    "parentBlobGasUsed",
    "parentExcessBlobGas",
];

/// A value of the block, and the parent's from which a client derives it if it is left out.
const DERIVED: [(&str, &str); 3] = [
    ("currentDifficulty", "parentDifficulty"),
    ("currentBaseFee", "parentBaseFee"),
    ("currentExcessBlobGas", "parentExcessBlobGas"),
];

pub fn read(test: &Tree, fork: Fork) -> Parsed<Env> {
    type Reader = fn(&str) -> Result<String, String>;
    let tree = test.need("env")?;
    let mut env = Env::default();
    let fields: [(&str, Reader, &mut String); 7] = [
        ("currentCoinbase", address, &mut env.coinbase),
        ("currentNumber", written, &mut env.number),
        ("currentTimestamp", written, &mut env.timestamp),
        ("currentGasLimit", written, &mut env.gas_limit),
        ("currentDifficulty", written, &mut env.difficulty),
        ("currentBaseFee", written, &mut env.base_fee),
        ("currentExcessBlobGas", written, &mut env.excess_blob_gas),
    ];
    let mut keys = [&UNSEEN[..], &["currentRandom", "slotNumber"]].concat();
    for (key, read, field) in fields {
        keys.push(key);
        if let Some(value) = tree.optional(key, read)? {
            *field = value;
        }
    }
    tree.allow(&keys)?;
    // The opcode that gives it gave the difficulty before Paris, and fillers still rely on that.
    if let Some(random) = tree.get("currentRandom").or(tree.get("currentDifficulty")) {
        env.random = random.parse(word)?;
    }
    env.slot_number = tree.optional("slotNumber", written)?;
    if let Some(config) = test.get("config") {
        env.chain_id = config.optional("chainid", written)?.filter(|id| id != MAINNET);
        let schedule = config.get("blobSchedule").and_then(|all| all.get(fork.name()));
        env.blob_schedule = schedule.map(blob_schedule).transpose()?;
        env.blob_schedule.take_if(|schedule| Some(&*schedule) == usual_schedule(fork).as_ref());
    }
    Ok(env)
}

/// Why a test with this `env` cannot run: a default would stand in for another value.
pub fn unusable(env: &Tree) -> Option<String> {
    let (own, parents) = DERIVED
        .iter()
        .find(|(own, parents)| env.get(own).is_none() && env.get(parents).is_some())?;
    Some(format!("its `env` has no `{own}`, which is not derived from `{parents}`"))
}

fn blob_schedule(tree: &Tree) -> Parsed<BlobSchedule> {
    let number = |key| tree.need(key)?.parse(written);
    Ok(BlobSchedule {
        target: number("target")?,
        max: number("max")?,
        base_fee_update_fraction: number("baseFeeUpdateFraction")?,
    })
}

/// From EIP-4844 and EIP-7691. A test's schedule for any later fork is always sent.
fn usual_schedule(fork: Fork) -> Option<BlobSchedule> {
    let numbers = match fork.name() {
        "Cancun" => [3, 6, 3_338_477],
        "Prague" | "Osaka" => [6, 9, 5_007_716],
        _ => return None,
    };
    let [target, max, base_fee_update_fraction] = numbers.map(|number| format!("{number:#x}"));
    Some(BlobSchedule { target, max, base_fee_update_fraction })
}
