//! Runs the commands that a corpus names under `compilers`.

use std::collections::BTreeMap;
use std::time::Duration;

use super::scalar;
use crate::config::{Argv, Config};
use crate::host::Tool;

pub const LANGUAGES: [&str; 4] = ["lll", "yul", "solidity", "abi"];

const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Source<'a> {
    pub language: &'static str,
    pub text: &'a str,
    /// The words between the language's tag and its text, or the name of the contract wanted.
    pub options: &'a str,
}

pub struct Compilers<'a> {
    pub config: &'a Config,
    pub commands: &'a BTreeMap<String, Argv>,
}

impl Compilers<'_> {
    /// None if the language has no command.
    pub fn compile(&self, source: &Source) -> Result<Option<Vec<u8>>, String> {
        let Some(argv) = self.commands.get(source.language) else { return Ok(None) };
        let tool = Tool {
            argv,
            stdin: source.text,
            env: &[("COMPILER_OPTIONS", source.options)],
            timeout: TIMEOUT,
        };
        let stdout = tool.output(self.config).map_err(|cause| format!("the compiler {cause}"))?;
        let code = match String::from_utf8_lossy(&stdout).trim() {
            "" => Err("printed nothing; for empty code, print 0x".to_owned()),
            hex => scalar::bytes(hex).map_err(|cause| format!("must print hex alone: {cause}")),
        };
        code.map(Some).map_err(|cause| format!("the compiler `{argv}` {cause}"))
    }
}
