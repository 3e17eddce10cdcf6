//! What a case must give, and the normalisers that say how it is compared.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::test::Indexes;
use crate::json::Value;
use crate::model::{Normalise, Normaliser, Rules};

/// A storage value that matches every other.
pub const ANY: &str = "ANY";

/// Where [`Accounts`] gathers the slots that should have been zero.
const UNLISTED: &str = "unlistedStorage";

/// What each case of a test must give, or why it is skipped.
pub type Outcomes = BTreeMap<Indexes, Result<Expected, String>>;

/// The fields of an output that a test pins. The others are cross-checked.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Expected {
    /// Why the transaction is refused: a name, or several with `|` between.
    pub exception: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_root: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logs_hash: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub accounts: BTreeMap<String, Option<ExpectedAccount>>,
}

/// None in its place means that the account must not exist.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ExpectedAccount {
    /// Any of `balance`, `nonce` and `code`.
    #[serde(flatten)]
    pub fields: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<BTreeMap<String, String>>,
}

/// An exception's names, without the prefix that all of them share.
pub fn exception(text: &str) -> Result<String, String> {
    let names: Vec<_> = text
        .split('|')
        .map(|name| name.trim().trim_start_matches("TransactionException."))
        .collect();
    match names.contains(&"") {
        true => Err("an exception needs a name".into()),
        false => Ok(names.join("|")),
    }
}

impl Expected {
    /// `base`, with what it takes to compare an answer with this.
    pub fn rules(self, base: &Arc<Rules>) -> Arc<Rules> {
        let mut rules = Arc::clone(base);
        let mut add = |at: &str, with: Arc<dyn Normaliser>| {
            let at = at.parse().expect("a valid pattern");
            Arc::make_mut(&mut rules).normalise.push(Normalise { at, when: Vec::new(), with });
        };
        if let Some(names) = self.exception.filter(|names| names.contains('|')) {
            add("/exception", Arc::new(Alternatives(names)));
        }
        if !self.accounts.is_empty() {
            add("/accounts", Arc::new(Accounts(self.accounts)));
        }
        rules
    }
}

/// Makes each of `A|B` read as the whole list.
#[derive(Debug)]
struct Alternatives(String);

impl Normaliser for Alternatives {
    fn apply(&self, value: &mut Value) {
        if self.0.split('|').any(|name| value.as_str() == Some(name)) {
            *value = Value::string(self.0.as_str());
        }
    }
}

/// Spells out what a filler says by silence, so that a match by subset can see it.
#[derive(Debug)]
struct Accounts(BTreeMap<String, Option<ExpectedAccount>>);

impl Normaliser for Accounts {
    fn apply(&self, accounts: &mut Value) {
        for (address, expected) in &self.0 {
            match (expected, accounts.get_mut(address)) {
                (None, None) => set(accounts, address, Value::Null),
                (Some(ExpectedAccount { storage: Some(listed), .. }), Some(account)) => {
                    spell_out(account, listed)
                }
                _ => {}
            }
        }
    }
}

/// Gives every listed slot a value, and lists the other slots apart, where none is expected.
fn spell_out(account: &mut Value, listed: &BTreeMap<String, String>) {
    let Some(Value::Object(slots)) = account.get_mut("storage") else { return };
    let mut absent = listed.clone();
    let mut unlisted = Vec::new();
    for (slot, value) in slots.iter_mut() {
        match slot.as_str().and_then(|slot| absent.remove(slot)) {
            Some(expected) if expected == ANY => *value = Value::string(ANY),
            None if value.as_str() != Some("0x0") => {
                unlisted.push(format!("{slot} = {}", value.as_str().unwrap_or("?")))
            }
            _ => {}
        }
    }
    let zero = |expected: &str| Value::string(if expected == ANY { ANY } else { "0x0" });
    slots.extend(absent.iter().map(|(slot, expected)| (slot.as_str().into(), zero(expected))));
    unlisted.sort();
    set(account, UNLISTED, Value::string(unlisted.join(", ").as_str()));
}

fn set(object: &mut Value, key: &str, value: Value) {
    object.merge(&Value::Object(vec![(key.into(), value)]));
}
