//! The shape of a `*.scenario.json` file. A value that is wrong by itself is refused as it is read.

// Many fields are here only to be checked, since cells reach no backend.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::ops::Deref;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    schema: Schema,
    pub name: Label,
    pub source: String,
    target_profile: TargetProfile,
    pub entry: Entry,
    pub initial_cells: Vec<Cell>,
    pub steps: Vec<Step>,
    pub limits: Limits,
    pub oracle: Option<Oracle>,
}

#[derive(Deserialize)]
enum Schema {
    #[serde(rename = "cellscript-test-scenario-v1")]
    V1,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum TargetProfile {
    Ckb,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub kind: EntryKind,
    pub name: Label,
    pub args: Vec<Argument>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Action,
    Lock,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub name: Label,
    pub ty: ArgumentType,
    pub value: serde_json::Value,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgumentType {
    U8,
    U16,
    U32,
    U64,
    Bool,
    String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    pub name: Label,
    pub capacity: u64,
    data: Hex,
    lock: Script,
    r#type: Option<Script>,
    pub prior_output: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    code_hash: Hash,
    hash_type: HashType,
    args: Hex,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum HashType {
    Data,
    Type,
    Data1,
    Data2,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub name: Label,
    pub consumes: Vec<String>,
    pub outputs: Vec<Cell>,
    pub cell_deps: Vec<CellDep>,
    pub header_deps: Vec<HeaderDep>,
    pub since: BTreeMap<String, u64>,
    pub witnesses: Vec<Witness>,
    pub expectation: Expectation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CellDep {
    pub name: Label,
    tx_hash: Hash,
    index: u32,
    dep_type: DepType,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum DepType {
    Code,
    DepGroup,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeaderDep {
    pub name: Label,
    hash: Hash,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    pub input: String,
    lock: Option<Hex>,
    input_type: Option<Hex>,
    output_type: Option<Hex>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub status: Status,
    pub result: Option<String>,
    pub runtime_error: Option<RuntimeError>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Pass,
    RuntimeError,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuntimeError {
    pub code: u64,
    pub name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub max_steps: NonZeroU64,
    pub max_cycles: NonZeroU64,
    pub max_transaction_bytes: NonZeroU64,
    pub minimum_cell_capacity: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Oracle {
    kind: Label,
    scenario_id: Label,
    pub evidence_path: String,
}

/// A name, which is never empty.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Label(String);

impl TryFrom<String> for Label {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() { Err("a name cannot be empty") } else { Ok(Self(text)) }
    }
}

impl Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Bytes in hex, with or without `0x`. Only their number is kept.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Hex(usize);

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bytes = hex::decode(text.strip_prefix("0x").unwrap_or(&text));
        bytes.map(|bytes| Self(bytes.len())).map_err(|error| format!("not hex: {error}"))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Hex")]
struct Hash;

impl TryFrom<Hex> for Hash {
    type Error = String;

    fn try_from(Hex(length): Hex) -> Result<Self, String> {
        if length == 32 { Ok(Self) } else { Err(format!("a hash has 32 bytes, not {length}")) }
    }
}
