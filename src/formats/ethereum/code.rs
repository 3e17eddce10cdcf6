//! From what a test writes as code or calldata to its bytes.

use std::collections::HashMap;

use super::compiler::{Compilers, Source};
use super::scalar::{self, brief, prefixed};
use super::tree::{Parsed, Tree};
use super::{abi, assembler};

/// Where a filled test keeps the compiled form of a source.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Account(&'a str),
    Data(usize),
    /// A filled test keeps no expected code.
    Nowhere,
}

/// Reads the code of one test.
pub struct Code<'a> {
    compilers: &'a Compilers<'a>,
    /// Finds the filled test of the test. It is asked only if some code needs compiling.
    filled_test: &'a dyn Fn() -> Option<&'a Tree>,
    /// The test's `solidity` section, whose contracts `:solidity NAME` refers to.
    contracts: Option<&'a str>,
    compiled: HashMap<String, String>,
}

/// A text's first word, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Hex that may be laid out with blanks, hyphens and `#` comments.
fn raw(text: &str) -> Result<Vec<u8>, String> {
    let code = text.lines().map(|line| line.split_once('#').map_or(line, |(code, _)| code));
    let digits: String =
        code.flat_map(str::chars).filter(|c| !c.is_whitespace() && *c != '-').collect();
    scalar::bytes(&digits)
}

/// The name after `:label`, if there is one, and the rest.
pub fn split_label(text: &str) -> (Option<&str>, &str) {
    match first_word(text) {
        (":label", rest) => (Some(first_word(rest).0), first_word(rest).1),
        _ => (None, text),
    }
}

impl<'a> Code<'a> {
    pub fn new(
        test: &'a Tree,
        compilers: &'a Compilers<'a>,
        filled_test: &'a dyn Fn() -> Option<&'a Tree>,
    ) -> Self {
        let contracts = test.get("solidity").and_then(|source| source.text().ok());
        Self { compilers, filled_test, contracts, compiled: HashMap::new() }
    }

    /// The bytes of `text`, which is written at `tree`, as hex; or why the case must be skipped.
    pub fn bytes(
        &mut self,
        tree: &Tree,
        text: &str,
        place: Place,
    ) -> Parsed<Result<String, String>> {
        let bytes = match first_word(text) {
            (":raw", hex) => raw(hex),
            (":asm", source) => assembler::assemble(source).map_err(|flaw| flaw.cause),
            (":abi", call) if !call.contains('[') => abi::encode(call),
            _ => match self.source(text) {
                Some(source) => {
                    return self.compile(text, &source, place).map_err(|cause| tree.flaw(cause));
                }
                None if text.starts_with(':') => Err(format!(
                    "{} is not one of :raw, :asm, :abi, :yul and :solidity",
                    brief(first_word(text).0)
                )),
                None => scalar::bytes(text),
            },
        };
        Ok(Ok(prefixed(&bytes.map_err(|cause| tree.flaw(cause))?)))
    }

    fn source<'t>(&self, text: &'t str) -> Option<Source<'t>>
    where
        'a: 't,
    {
        let plain = |language, text| Source { language, text, options: "" };
        Some(match first_word(text) {
            (":abi", call) => plain("abi", call),
            (":yul", rest) => {
                let body =
                    rest.find(['{', '/']).into_iter().chain(rest.find("object")).min().unwrap_or(0);
                Source { language: "yul", text: &rest[body..], options: rest[..body].trim() }
            }
            (":solidity", rest) => match self.contracts.filter(|_| !rest.contains('{')) {
                Some(contracts) => Source { language: "solidity", text: contracts, options: rest },
                None => plain("solidity", rest),
            },
            _ if text.contains("pragma solidity") => plain("solidity", text),
            _ if text.starts_with(['{', '(', ';']) => plain("lll", text),
            _ => return None,
        })
    }

    fn compile(
        &mut self,
        written: &str,
        source: &Source,
        place: Place,
    ) -> Result<Result<String, String>, String> {
        let bytes = match self.in_filled_test(place).or_else(|| self.compiled.get(written).cloned())
        {
            Some(bytes) => bytes,
            None => match self.compilers.compile(source)? {
                Some(bytes) => prefixed(&bytes),
                None => {
                    let language = source.language;
                    return Ok(Err(format!(
                        "its code needs a compiler: no filled test has it, and the corpus has no `compilers.{language}`"
                    )));
                }
            },
        };
        self.compiled.insert(written.to_owned(), bytes.clone());
        Ok(Ok(bytes))
    }

    fn in_filled_test(&self, place: Place) -> Option<String> {
        let code = match place {
            Place::Account(address) => {
                (self.filled_test)()?.get("pre")?.get(address)?.get("code")?
            }
            Place::Data(index) => {
                (self.filled_test)()?.get("transaction")?.get("data")?.items().get(index)?
            }
            Place::Nowhere => return None,
        };
        Some(prefixed(&code.parse(scalar::bytes).ok()?))
    }
}
