//! The parts that filled tests and fillers share: `env`, `pre` and `transaction`.

use std::collections::BTreeMap;

use super::code::{Code, Place, split_label};
use super::fork::Fork;
use super::input::{Access, Account, Accounts, Env, Input, Transaction, to_json};
use super::scalar::{address, brief, quantity, secret_key, word};
use super::tree::{Parsed, Tree};
use crate::json::Json;

const MAX_COMBINATIONS: usize = 100_000;

const PRICES: [&str; 4] = ["gasPrice", "maxFeePerGas", "maxPriorityFeePerGas", "maxFeePerBlobGas"];

/// The names of a transaction's three lists, as `indexes` spells them.
pub const AXES: [&str; 3] = ["data", "gas", "value"];

/// A position in each of the [`AXES`].
pub type Indexes = [usize; 3];

pub struct Test {
    env: Env,
    pre: Accounts,
    /// All but what the lists give.
    transaction: Transaction,
    pub data: Vec<Data>,
    gas_limits: Vec<String>,
    values: Vec<String>,
    /// Why none of its cases can run.
    unusable: Option<String>,
}

pub struct Data {
    pub label: Option<String>,
    /// The bytes, or why there are none.
    bytes: Result<String, String>,
    access_list: Option<Vec<Access>>,
}

impl Test {
    pub fn read(tree: &Tree, code: &mut Code) -> Parsed<Self> {
        let mut unusable = None;
        let (env, pre) = (env(tree.need("env")?)?, pre(tree.need("pre")?, code, &mut unusable)?);
        let lists = tree.need("transaction")?;
        if lists.get("authorizationList").is_some() {
            unusable = Some("transactions with an `authorizationList` are not read".into());
        }
        let quantities = |key| each(filled_list(lists, key)?, |item| item.parse(quantity));
        let test = Self {
            env,
            pre,
            transaction: transaction(lists)?,
            data: data(lists, code)?,
            gas_limits: quantities("gasLimit")?,
            values: quantities("value")?,
            unusable,
        };
        if test.sizes().into_iter().fold(1, usize::saturating_mul) > MAX_COMBINATIONS {
            return Err(lists
                .flaw(format!("its lists give more than the limit of {MAX_COMBINATIONS} cases")));
        }
        Ok(test)
    }

    pub fn sizes(&self) -> Indexes {
        [self.data.len(), self.gas_limits.len(), self.values.len()]
    }

    /// Reads a position in one of the [`AXES`].
    pub fn index(&self, axis: usize, text: &str) -> Result<usize, String> {
        let size = self.sizes()[axis];
        let index = text.trim().parse().ok().filter(|index| *index < size);
        index.ok_or_else(|| {
            format!(
                "{} is not an index of `{}`, whose last is {}",
                brief(text),
                AXES[axis],
                size - 1
            )
        })
    }

    pub fn combinations(&self) -> impl Iterator<Item = Indexes> {
        let [data, gas, value] = self.sizes();
        (0..data).flat_map(move |d| (0..gas).flat_map(move |g| (0..value).map(move |v| [d, g, v])))
    }

    /// What follows the test's name in a case's.
    pub fn suffix(&self, [data, gas, value]: Indexes) -> String {
        let label =
            self.data[data].label.as_ref().map(|label| format!("({label})")).unwrap_or_default();
        format!("_d{data}{label}_g{gas}_v{value}")
    }

    /// A case's input, or why it has none.
    pub fn input(&self, fork: Fork, [data, gas, value]: Indexes) -> Result<Json, String> {
        self.unusable.clone().map_or(Ok(()), Err)?;
        let data = &self.data[data];
        let r#type = self.transaction.r#type.max(data.access_list.is_some().into());
        let transaction = Transaction {
            r#type,
            data: data.bytes.clone()?,
            gas_limit: self.gas_limits[gas].clone(),
            value: self.values[value].clone(),
            access_list: (r#type > 0).then(|| data.access_list.clone().unwrap_or_default()),
            ..self.transaction.clone()
        };
        Ok(to_json(&Input {
            fork: fork.name(),
            env: &self.env,
            pre: &self.pre,
            transaction: &transaction,
        }))
    }
}

fn each<T>(items: &[Tree], read: impl FnMut(&Tree) -> Parsed<T>) -> Parsed<Vec<T>> {
    items.iter().map(read).collect()
}

fn filled_list<'a>(tree: &'a Tree, key: &str) -> Parsed<&'a [Tree]> {
    let list = tree.need(key)?;
    Some(list.items())
        .filter(|items| !items.is_empty())
        .ok_or_else(|| list.flaw(format!("`{key}` lists nothing")))
}

fn env(tree: &Tree) -> Parsed<Env> {
    type Reader = fn(&str) -> Result<String, String>;
    let mut env = Env::default();
    let fields: [(&str, Reader, &mut String); 8] = [
        ("currentCoinbase", address, &mut env.coinbase),
        ("currentNumber", quantity, &mut env.number),
        ("currentTimestamp", quantity, &mut env.timestamp),
        ("currentGasLimit", quantity, &mut env.gas_limit),
        ("currentDifficulty", quantity, &mut env.difficulty),
        ("currentRandom", word, &mut env.random),
        ("currentBaseFee", quantity, &mut env.base_fee),
        ("currentExcessBlobGas", quantity, &mut env.excess_blob_gas),
    ];
    // These describe the block, and no transaction can see them.
    let mut keys = vec!["previousHash", "currentBeaconRoot", "currentWithdrawalsRoot"];
    for (key, read, field) in fields {
        keys.push(key);
        if let Some(value) = tree.get(key) {
            *field = value.parse(read)?;
        }
    }
    tree.allow(&keys)?;
    Ok(env)
}

/// A map's members by what their keys mean, since `1` and `0x01` are one key.
pub fn keyed(
    tree: &Tree,
    read: fn(&str) -> Result<String, String>,
) -> Parsed<BTreeMap<String, &Tree>> {
    let mut members = BTreeMap::new();
    for (key, value) in tree.members()? {
        if members.insert(key.parse(read)?, value).is_some() {
            return Err(
                key.flaw(format!("`{}` is another spelling of an earlier key", key.text()?))
            );
        }
    }
    Ok(members)
}

fn pre(tree: &Tree, code: &mut Code, unusable: &mut Option<String>) -> Parsed<Accounts> {
    let mut accounts = Accounts::new();
    for (address, fields) in keyed(tree, address)? {
        fields.allow(&["balance", "nonce", "code", "storage"])?;
        let mut account = Account::default();
        for (key, value) in fields.members()? {
            match key.text()? {
                "balance" => account.balance = value.parse(quantity)?,
                "nonce" => account.nonce = value.parse(quantity)?,
                "storage" => account.storage = storage(value)?,
                _ => match code.bytes(value, value.text()?, Place::Account(&address))? {
                    Ok(bytes) => account.code = bytes,
                    Err(reason) => *unusable = Some(reason),
                },
            }
        }
        accounts.insert(address, account);
    }
    Ok(accounts)
}

fn storage(tree: &Tree) -> Parsed<BTreeMap<String, String>> {
    let slots =
        keyed(tree, quantity)?.into_iter().map(|(slot, value)| Ok((slot, value.parse(quantity)?)));
    slots.filter(|slot| !matches!(slot, Ok((_, value)) if value == "0x0")).collect()
}

fn transaction(tree: &Tree) -> Parsed<Transaction> {
    let always = ["data", "gasLimit", "value", "nonce", "to", "secretKey", "sender", "chainId"];
    let by_type = ["accessLists", "blobVersionedHashes", "authorizationList"];
    tree.allow(&[&always[..], &by_type, &PRICES].concat())?;
    let blobs =
        tree.get("blobVersionedHashes").map(|hashes| each(hashes.items(), |hash| hash.parse(word)));
    let (r#type, prices) = match (&blobs, tree.get("maxFeePerGas")) {
        (Some(_), _) => (3, &PRICES[1..]),
        (None, Some(_)) => (2, &PRICES[1..3]),
        (None, None) => (0, &PRICES[..1]),
    };
    let to = tree.need("to")?;
    Ok(Transaction {
        r#type,
        secret_key: tree.need("secretKey")?.parse(secret_key)?,
        to: if to.text()?.is_empty() { None } else { Some(to.parse(address)?) },
        nonce: tree.need("nonce")?.parse(quantity)?,
        prices: prices
            .iter()
            .map(|key| Ok((*key, tree.need(key)?.parse(quantity)?)))
            .collect::<Parsed<_>>()?,
        blob_versioned_hashes: blobs.transpose()?,
        ..Transaction::default()
    })
}

/// A filled test keeps access lists beside `data`, and a filler inside its items.
fn data(transaction: &Tree, code: &mut Code) -> Parsed<Vec<Data>> {
    let beside = transaction.get("accessLists").map_or(&[][..], Tree::items);
    let read = |(index, item): (usize, &Tree)| {
        let (source, list) = match item.is_map() {
            true => item
                .allow(&["data", "accessList"])
                .and(item.need("data"))
                .map(|d| (d, item.get("accessList")))?,
            false => (item, beside.get(index)),
        };
        let (label, text) = split_label(source.text()?);
        Ok(Data {
            label: label.map(str::to_owned),
            bytes: code.bytes(source, text, Place::Data(index))?,
            access_list: list
                .filter(|list| !list.is_null())
                .map(|list| each(list.items(), access))
                .transpose()?,
        })
    };
    filled_list(transaction, "data")?.iter().enumerate().map(read).collect()
}

fn access(tree: &Tree) -> Parsed<Access> {
    Ok(Access {
        address: tree.need("address")?.parse(address)?,
        storage_keys: each(tree.need("storageKeys")?.items(), |key| key.parse(word))?,
    })
}
