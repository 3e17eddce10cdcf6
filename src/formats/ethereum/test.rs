//! The parts that filled tests and fillers share: `env`, `pre` and `transaction`.

use std::collections::BTreeMap;

use super::code::{Code, Place, split_label};
use super::fork::Fork;
use super::input::{Access, Account, Accounts, Env, Input, Transaction, to_json};
use super::scalar::{address, brief, word, written};
use super::tree::{Parsed, Tree};
use super::{env, transaction};
use crate::json::Json;

const MAX_COMBINATIONS: usize = 100_000;

/// The names of a transaction's three lists, as `indexes` spells them.
pub const AXES: [&str; 3] = ["data", "gas", "value"];

/// A position in each of the [`AXES`].
pub type Indexes = [usize; 3];

pub struct Test {
    pub fork: Fork,
    env: Env,
    pre: Accounts,
    /// All but what the lists give.
    transaction: Transaction,
    pub data: Vec<Data>,
    gas_limits: Vec<String>,
    values: Vec<String>,
    /// What a filled test gives as each transaction's `txbytes`, if it has no key to sign with.
    pub signed: BTreeMap<Indexes, String>,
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
    pub fn read(tree: &Tree, fork: Fork, code: &mut Code) -> Parsed<Self> {
        let env = env::read(tree, fork)?;
        let mut unusable = env::unusable(tree.need("env")?);
        let pre = pre(tree.need("pre")?, code, &mut unusable)?;
        let lists = tree.need("transaction")?;
        let quantities = |key| filled_list(lists, key)?.each(|item| item.parse(written));
        let test = Self {
            fork,
            transaction: transaction::read(lists, &env)?,
            env,
            pre,
            data: data(lists, code)?,
            gas_limits: quantities("gasLimit")?,
            values: quantities("value")?,
            signed: BTreeMap::new(),
            unusable: unusable.or(transaction::unusable(lists)),
        };
        if test.sizes().into_iter().fold(1, usize::saturating_mul) > MAX_COMBINATIONS {
            return Err(lists
                .flaw(format!("its lists give more than the limit of {MAX_COMBINATIONS} cases")));
        }
        Ok(test)
    }

    pub fn has_key(&self) -> bool {
        self.transaction.secret_key.is_some()
    }

    pub fn sizes(&self) -> Indexes {
        [self.data.len(), self.gas_limits.len(), self.values.len()]
    }

    /// Reads a position in one of the [`AXES`].
    pub fn index(&self, axis: usize, text: &str) -> Result<usize, String> {
        let index = text.trim().parse().ok().filter(|index| *index < self.sizes()[axis]);
        index.ok_or_else(|| self.no_index(axis, text))
    }

    pub fn no_index(&self, axis: usize, text: &str) -> String {
        let last = self.sizes()[axis] - 1;
        format!("{} is not an index of `{}`, whose last is {last}", brief(text), AXES[axis])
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
    pub fn input(&self, indexes @ [data, gas, value]: Indexes) -> Result<Json, String> {
        self.unusable.clone().map_or(Ok(()), Err)?;
        let data = &self.data[data];
        let r#type = self.transaction.r#type.max(data.access_list.is_some().into());
        let transaction = Transaction {
            r#type,
            txbytes: self.signed.get(&indexes).cloned(),
            data: data.bytes.clone()?,
            gas_limit: self.gas_limits[gas].clone(),
            value: self.values[value].clone(),
            access_list: (r#type > 0).then(|| data.access_list.clone().unwrap_or_default()),
            ..self.transaction.clone()
        };
        Ok(to_json(&Input {
            fork: self.fork.name(),
            env: &self.env,
            pre: &self.pre,
            transaction: &transaction,
        }))
    }
}

fn filled_list<'a>(tree: &'a Tree, key: &str) -> Parsed<&'a Tree> {
    let list = tree.need(key)?;
    Some(list)
        .filter(|list| !list.items().is_empty())
        .ok_or_else(|| list.flaw(format!("`{key}` lists nothing")))
}

/// A map's members by address, since `c0de` and `0xC0DE` are one.
pub fn by_address(tree: &Tree) -> Parsed<BTreeMap<String, &Tree>> {
    let mut members = BTreeMap::new();
    for (key, value) in tree.members()? {
        if members.insert(key.parse(address)?, value).is_some() {
            return Err(
                key.flaw(format!("`{}` is another spelling of an earlier key", key.text()?))
            );
        }
    }
    Ok(members)
}

/// An account's storage. A slot may stand as both `12` and `0x0c`, if the values agree.
pub fn slots(
    tree: &Tree,
    read: fn(&str) -> Result<String, String>,
) -> Parsed<BTreeMap<String, String>> {
    let mut slots = BTreeMap::new();
    for (key, value) in tree.members()? {
        let value = value.parse(read)?;
        if slots.insert(key.parse(written)?, value.clone()).is_some_and(|earlier| earlier != value)
        {
            let slot = key.text()?;
            return Err(key.flaw(format!(
                "`{slot}` is another spelling of an earlier slot, with another value"
            )));
        }
    }
    Ok(slots)
}

fn pre(tree: &Tree, code: &mut Code, unusable: &mut Option<String>) -> Parsed<Accounts> {
    let mut accounts = Accounts::new();
    for (address, fields) in by_address(tree)? {
        fields.allow(&["balance", "nonce", "code", "storage"])?;
        let mut account = Account::default();
        for (key, value) in fields.members()? {
            match key.text()? {
                "balance" => account.balance = value.parse(written)?,
                "nonce" => account.nonce = value.parse(written)?,
                "storage" => account.storage = slots(value, written)?,
                _ => match code.bytes(value, value.text()?, Place::Account(&address))? {
                    Ok(bytes) => account.code = bytes,
                    Err(reason) => *unusable = Some(reason),
                },
            }
        }
        account.storage.retain(|_, value| value != "0x0");
        accounts.insert(address, account);
    }
    Ok(accounts)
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
                .map(|list| list.each(access))
                .transpose()?,
        })
    };
    filled_list(transaction, "data")?.items().iter().enumerate().map(read).collect()
}

fn access(tree: &Tree) -> Parsed<Access> {
    Ok(Access {
        address: tree.need("address")?.parse(address)?,
        storage_keys: tree.need("storageKeys")?.each(|key| key.parse(word))?,
    })
}
