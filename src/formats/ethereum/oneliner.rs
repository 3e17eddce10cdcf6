//! One transaction in one line: `call|create[;calldata[;value[;gas]]]`, then accounts, each
//! `address[;code[;balance[;slot:value]...]]`.

use std::sync::Arc;

use super::assembler::{assemble, opcode};
use super::fork::Fork;
use super::input::{Account, Accounts, Env, Input, METHOD, Transaction, to_json};
use super::read::Ethereum;
use super::scalar::{self, brief, is_hex, prefixed, quantity};
use super::tree::{Flaw, Parsed};
use crate::config::Config;
use crate::formats::{Format, normalise};
use crate::json::{Json, Node};
use crate::model::{Case, Diagnostic, Origin, Parity, Rules, SourceFile, Step};

/// The key that Ethereum's own tests sign with, and its address.
const SECRET_KEY: &str = "0x45a915e4d060149eb4365960e6a7a45f334393093061116b197e3240065ff2d8";
const SENDER: &str = "0xa94f5374fce5edbc8e2a8697c15331677e6ebf0b";

/// 2^128 wei.
const SENDER_BALANCE: &str = "0x100000000000000000000000000000000";
const DEFAULT_GAS: u64 = 10_000_000;

const OUTCOME_KEYS: [&str; 6] =
    ["exception", "success", "gasUsed", "returnData", "stateRoot", "logsHash"];

/// How many characters an error shows on each side of the place.
const AROUND_FLAW: usize = 50;

/// A part of the spec, and where it starts.
#[derive(Clone, Copy)]
struct Part<'a> {
    offset: usize,
    text: &'a str,
}

impl<'a> Part<'a> {
    fn split(self, at: impl Fn(char) -> bool) -> impl Iterator<Item = Part<'a>> {
        let start = self.text.as_ptr().addr();
        self.text
            .split(at)
            .map(move |text| Part { offset: self.offset + text.as_ptr().addr() - start, text })
    }

    fn parse<T>(self, parse: impl FnOnce(&str) -> Result<T, String>) -> Parsed<T> {
        parse(self.text).map_err(|cause| self.flaw(cause))
    }

    fn flaw(self, cause: impl std::fmt::Display) -> Flaw {
        Flaw::new(self.offset, cause)
    }

    /// Hex or assembly. `ADD` is both, and is taken as the opcode.
    fn code(self) -> Parsed<String> {
        let bytes =
            match self.text.starts_with("0x") || is_hex(self.text) && opcode(self.text).is_none() {
                true => self.parse(scalar::bytes)?,
                false => assemble(self.text).map_err(|flaw| flaw.after(self.offset))?,
            };
        Ok(prefixed(&bytes))
    }
}

/// The case that `spec` describes, for the EVMs and the fork of the config's first such corpus.
pub fn case(config: &Config, spec: &str) -> Result<Case, Diagnostic> {
    let corpus = config.corpora.iter().find(|corpus| corpus.format == Ethereum.name());
    let fork = Fork::of(corpus)
        .map_err(|cause| Diagnostic::error(cause).in_file(config.file.display()))?;
    let input = input(spec, fork).map_err(|flaw| pointed(spec, &flaw))?;
    let method = corpus.and_then(|corpus| corpus.method.clone()).unwrap_or(METHOD.into());
    let file = Arc::new(SourceFile { shown: "--oneliner".into(), ..SourceFile::default() });
    let steps = vec![Step::new(method, input, None)];
    let rules = corpus.map(|corpus| normalise::rules(corpus, Rules::default())).unwrap_or_default();
    let mut case = Case::new("oneliner", "transaction", Origin { file, line: 1 }, steps, rules);
    case.implementations =
        corpus.and_then(|corpus| corpus.implementations.as_deref()).map(Into::into);
    // A config may also hold implementations that are not EVMs.
    case.parity = Parity::Intended;
    Ok(case)
}

/// An error that shows the spec around the flaw, with a caret under it.
fn pointed(spec: &str, flaw: &Flaw) -> Diagnostic {
    let plain: Vec<char> =
        spec.chars().map(|c| if c.is_ascii_graphic() { c } else { ' ' }).collect();
    let column = spec[..flaw.offset].chars().count();
    let start = column.saturating_sub(AROUND_FLAW);
    let shown: String = plain[start..].iter().take(2 * AROUND_FLAW).collect();
    let indent = " ".repeat(column - start);
    Diagnostic::error(format!(
        "--oneliner, column {}: {}\n{shown}\n{indent}^",
        column + 1,
        flaw.cause
    ))
}

/// An answer as rows of a label and a value: how the transaction ended, then each account.
pub fn describe(output: Node<'_>) -> Vec<[String; 2]> {
    let mut rows = rows_of(output, "", &OUTCOME_KEYS);
    for (address, account) in sorted(output.get("accounts")) {
        rows.push(["account".into(), address.to_plain().into()]);
        rows.extend(rows_of(account, "  ", &["balance", "nonce", "code"]));
        for (slot, value) in sorted(account.get("storage")) {
            rows.push([format!("  slot {}", slot.to_plain()), value.to_plain().into()]);
        }
    }
    if rows.is_empty() { vec![["output".into(), output.compact()]] } else { rows }
}

/// A row for each of `keys` that has something to show.
fn rows_of(object: Node<'_>, indent: &str, keys: &[&str]) -> Vec<[String; 2]> {
    let row = |key: &&str| Some([format!("{indent}{key}"), object.get(key)?.to_plain().into()]);
    keys.iter()
        .filter_map(row)
        .filter(|[_, value]| !matches!(value.as_str(), "null" | "0x"))
        .collect()
}

/// An object's members, with its hex keys in the order of their values.
fn sorted(object: Option<Node<'_>>) -> Vec<(Node<'_>, Node<'_>)> {
    let mut members: Vec<_> = object.into_iter().flat_map(Node::members).collect();
    members.sort_by_key(|(key, _)| (key.text().len(), key.text()));
    members
}

fn input(spec: &str, fork: Fork) -> Parsed<Json> {
    let mut words = Part { offset: 0, text: spec }
        .split(char::is_whitespace)
        .filter(|word| !word.text.is_empty());
    let env = Env::default();
    let (is_call, mut transaction) =
        transaction(words.next().unwrap_or(Part { offset: 0, text: "" }))?;
    transaction.prices.insert("gasPrice", env.base_fee.clone());

    let mut pre = Accounts::new();
    for word in words {
        let (address, account) = account(word)?;
        if is_call && pre.is_empty() {
            transaction.to = Some(address.clone());
        }
        if pre.insert(address, account).is_some() {
            return Err(word.flaw("this account is given twice"));
        }
    }
    if is_call && pre.is_empty() {
        return Err(Flaw::new(
            spec.len(),
            "a call needs an account to call, as in `call 12;60016002`",
        ));
    }
    pre.entry(SENDER.into())
        .or_insert(Account { balance: SENDER_BALANCE.into(), ..Account::default() });
    Ok(to_json(&Input { fork: fork.name(), env: &env, pre: &pre, transaction: &transaction }))
}

/// Whether it is a call, and the transaction, as yet with no receiver.
fn transaction(word: Part) -> Parsed<(bool, Transaction)> {
    let mut transaction = Transaction {
        secret_key: Some(SECRET_KEY.into()),
        nonce: "0x0".into(),
        gas_limit: format!("{DEFAULT_GAS:#x}"),
        value: "0x0".into(),
        data: "0x".into(),
        ..Transaction::default()
    };
    let mut is_call = false;
    for (position, part) in word.split(|c| c == ';').enumerate() {
        match (position, part.text) {
            (0, "call" | "create") => is_call = part.text == "call",
            (0, other) => {
                return Err(part.flaw(format!("expected `call` or `create`, not {}", brief(other))));
            }
            (1..=3, "") => {}
            (1, _) => transaction.data = part.code()?,
            (2, _) => transaction.value = part.parse(quantity)?,
            (3, _) => transaction.gas_limit = part.parse(gas)?,
            _ => return Err(part.flaw("nothing follows the gas; put a space before an account")),
        }
    }
    Ok((is_call, transaction))
}

fn gas(text: &str) -> Result<String, String> {
    match i64::try_from(scalar::number(text)?) {
        Ok(gas) => Ok(format!("{gas:#x}")),
        Err(_) => Err(format!("a block holds at most {} gas", i64::MAX)),
    }
}

fn account(word: Part) -> Parsed<(String, Account)> {
    let (mut address, mut account) = (String::new(), Account::default());
    for (position, part) in word.split(|c| c == ';').enumerate() {
        match position {
            0 => address = part.parse(scalar::address)?,
            1 => account.code = part.code()?,
            2 => account.balance = part.parse(quantity)?,
            _ => {
                let halves: Vec<_> = part.split(|c| c == ':').collect();
                let [slot, value] = halves[..] else {
                    return Err(part.flaw(format!("expected slot:value, not {}", brief(part.text))));
                };
                if account.storage.insert(slot.parse(quantity)?, value.parse(quantity)?).is_some() {
                    return Err(part.flaw("this slot is given twice"));
                }
            }
        }
    }
    account.storage.retain(|_, value| value != "0x0");
    Ok((address, account))
}
