//! Compiles Rúnar contracts with the Rust compiler.

#[path = "../../../../../adapters/rust/protocol.rs"]
mod protocol;

use protocol::{Adapter, Answer, Context, Failure};
use runar_compiler_rust::frontend::diagnostic::Severity;
use runar_compiler_rust::{CompileOptions, compile_from_source_str_with_result};
use serde_json::{Value, json};

fn compile(case: &Value, _: &mut Context) -> Answer {
    let source = case["source"].as_str().ok_or("no source")?;
    let options = CompileOptions {
        disable_constant_folding: case["fold"] != true,
        ..CompileOptions::default()
    };
    let result = compile_from_source_str_with_result(source, case["file_name"].as_str(), &options);
    if !result.success {
        let errors: Vec<&str> = result
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Error)
            .map(|error| error.message.as_str())
            .collect();
        return Err(Failure::reject(errors.join("; ")));
    }
    Ok(json!({"ir": result.anf, "script": result.script_hex}))
}

fn main() -> std::io::Result<()> {
    Adapter {
        name: "runar-compiler-rust",
        version: "0.4.6",
        methods: &[("runar.compile", compile)],
        ..Adapter::default()
    }
    .serve()
}
