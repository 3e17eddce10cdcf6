//! Validates against JSON Schema 2020-12 with the `boon` crate.

#[path = "../../../../adapters/rust/protocol.rs"]
mod protocol;

use boon::{Compiler, Draft, Schemas, SchemeUrlLoader};
use protocol::{Adapter, Answer, Context, Failure};
use serde_json::{Value, json};

/// The base of a schema that has no `$id`. It is a name, and is never opened.
const BASE: &str = "https://case.invalid/schema.json";

fn validate(input: &Value, _: &mut Context) -> Answer {
    let mut compiler = Compiler::new();
    compiler.set_default_draft(Draft::V2020_12);
    // A loader that knows no scheme: the default one reads `file:` references from disk.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.add_resource(BASE, input["schema"].clone())?;
    let mut schemas = Schemas::new();
    let schema = compiler.compile(BASE, &mut schemas).map_err(Failure::reject)?;
    Ok(json!({"valid": schemas.validate(&input["data"], schema).is_ok()}))
}

fn main() -> std::io::Result<()> {
    Adapter {
        name: "boon",
        version: "0.6.1",
        methods: &[("schema.validate", validate)],
        ..Adapter::default()
    }
    .serve()
}
