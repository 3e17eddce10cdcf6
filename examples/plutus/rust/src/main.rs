//! Evaluates Untyped Plutus Core with Aiken's `uplc` crate.

#[path = "../../../../adapters/rust/protocol.rs"]
mod protocol;

use std::fmt::Display;

use protocol::{Adapter, Answer, Context, Failure};
use serde_json::{Value, json};
use uplc::Language;
use uplc::ast::{DeBruijn, Name, NamedDeBruijn, Program};
use uplc::machine::cost_model::ExBudget;
use uplc::machine::runtime::VAN_ROSSEM_PROTOCOL_VERSION;

/// The corpus counts costs and sets no limit; this is the most that the machine takes.
const BUDGET: ExBudget = ExBudget { cpu: i64::MAX, mem: i64::MAX };

fn evaluate(case: &Value, _: &mut Context) -> Answer {
    let source = case["program"].as_str().ok_or("no program")?;
    let program = uplc::parser::program(source).map_err(parse_error)?;
    let (result, budget) = run(program.try_into().map_err(parse_error)?)?;
    let result = Program::<Name>::try_from(result)?;
    Ok(json!({ "result": join_escaped_bytes(&result.to_pretty())?, "budget": budget }))
}

fn evaluate_flat(case: &Value, _: &mut Context) -> Answer {
    let bytes = hex::decode(case["program"].as_str().ok_or("no program")?)?;
    let program = Program::<DeBruijn>::from_flat(&bytes).map_err(parse_error)?;
    let (result, budget) = run(program.into())?;
    let result = Program::<DeBruijn>::from(result).to_flat()?;
    Ok(json!({ "result": hex::encode(result), "budget": budget }))
}

fn run(program: Program<NamedDeBruijn>) -> Result<(Program<NamedDeBruijn>, String), Failure> {
    let version = program.version;
    let outcome = program.eval_version_with_protocol(
        BUDGET,
        &Language::PlutusV3,
        VAN_ROSSEM_PROTOCOL_VERSION,
    );
    let term =
        outcome.result().map_err(|error| Failure::reject(error).with_name("evaluation-failure"))?;
    let ExBudget { cpu, mem } = outcome.cost();
    Ok((Program { version, term }, format!("({{cpu: {cpu} | mem: {mem}}})")))
}

/// A refusal before the machine starts: bad syntax, or a free variable.
fn parse_error(error: impl Display) -> Failure {
    Failure::reject(error).with_name("parse-error")
}

/// The crate prints each UTF-8 byte of a string as `\xNN`; in Plutus that is a code point.
fn join_escaped_bytes(printed: &str) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    let mut rest = printed;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        if let Some(digits) = escape.strip_prefix('x') {
            bytes.push(u8::from_str_radix(&digits[..2], 16)?);
            rest = &digits[2..];
        } else {
            bytes.extend([b'\\', escape.as_bytes()[0]]);
            rest = &escape[1..];
        }
    }
    bytes.extend(rest.bytes());
    Ok(String::from_utf8(bytes)?)
}

fn main() -> std::io::Result<()> {
    Adapter {
        name: "uplc",
        version: "1.1.24",
        methods: &[("uplc.evaluate", evaluate), ("uplc.evaluate_flat", evaluate_flat)],
        ..Adapter::default()
    }
    .serve()
}
