//! Decodes TOML with the `toml` crate, into toml-test's tagged JSON.

#[path = "../../../../adapters/rust/protocol.rs"]
mod protocol;

use protocol::{Adapter, Answer, Context, Failure};
use serde_json::{Value, json};
use toml::Value as Toml;
use toml::value::Datetime;

fn time_type(time: &Datetime) -> &'static str {
    match (time.date, time.time, time.offset) {
        (_, _, Some(_)) => "datetime",
        (Some(_), Some(_), None) => "datetime-local",
        (Some(_), None, None) => "date-local",
        (None, _, None) => "time-local",
    }
}

fn tagged(value: Toml) -> Value {
    let (kind, text) = match value {
        Toml::Table(table) => return table.into_iter().map(|(k, v)| (k, tagged(v))).collect(),
        Toml::Array(items) => return items.into_iter().map(tagged).collect(),
        Toml::String(text) => ("string", text),
        Toml::Boolean(flag) => ("bool", flag.to_string()),
        Toml::Integer(number) => ("integer", number.to_string()),
        Toml::Float(number) => ("float", format!("{number:e}")),
        Toml::Datetime(time) => (time_type(&time), time.to_string()),
    };
    json!({"type": kind, "value": text})
}

fn decode(input: &Value, _: &mut Context) -> Answer {
    let bytes = hex::decode(input["hex"].as_str().ok_or("no hex in the input")?)?;
    // The crate takes a `str`, so its callers refuse other bytes for it.
    let text = String::from_utf8(bytes).map_err(Failure::reject)?;
    let table = text.parse().map_err(Failure::reject)?;
    Ok(tagged(Toml::Table(table)))
}

fn main() -> std::io::Result<()> {
    Adapter {
        name: "toml",
        version: "0.8.23",
        methods: &[("toml.decode", decode)],
        ..Adapter::default()
    }
    .serve()
}
