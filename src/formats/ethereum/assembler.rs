//! EVM assembly, such as `PUSH1(0),SLOAD` or `PUSH1 0 SLOAD`.

use super::scalar::{self, brief};
use super::tree::{Flaw, Parsed};
use crate::model::nearest;

const PUSH0: u8 = 0x5f;

/// Runs of consecutive opcodes, each with the code of its first.
const NAMED: [(u8, &str); 11] = [
    (0x00, "STOP ADD MUL SUB DIV SDIV MOD SMOD ADDMOD MULMOD EXP SIGNEXTEND"),
    (0x10, "LT GT SLT SGT EQ ISZERO AND OR XOR NOT BYTE SHL SHR SAR"),
    (0x20, "KECCAK256"),
    (0x20, "SHA3"),
    (
        0x30,
        "ADDRESS BALANCE ORIGIN CALLER CALLVALUE CALLDATALOAD CALLDATASIZE CALLDATACOPY CODESIZE CODECOPY \
         GASPRICE EXTCODESIZE EXTCODECOPY RETURNDATASIZE RETURNDATACOPY EXTCODEHASH BLOCKHASH COINBASE \
         TIMESTAMP NUMBER PREVRANDAO GASLIMIT CHAINID SELFBALANCE BASEFEE BLOBHASH BLOBBASEFEE",
    ),
    (0x44, "DIFFICULTY"),
    (
        0x50,
        "POP MLOAD MSTORE MSTORE8 SLOAD SSTORE JUMP JUMPI PC MSIZE GAS JUMPDEST TLOAD TSTORE MCOPY PUSH0",
    ),
    (0xa0, "LOG0 LOG1 LOG2 LOG3 LOG4"),
    (0xf0, "CREATE CALL CALLCODE RETURN DELEGATECALL CREATE2"),
    (0xfa, "STATICCALL"),
    (0xfd, "REVERT INVALID SELFDESTRUCT"),
];

/// Families numbered from 1: the name, the code of the first, and how many there are.
const NUMBERED: [(&str, u8, u8); 3] = [("PUSH", 0x60, 32), ("DUP", 0x80, 16), ("SWAP", 0x90, 16)];

fn named() -> impl Iterator<Item = (&'static str, u8)> {
    NAMED.iter().flat_map(|(first, names)| names.split(' ').zip(*first..=u8::MAX))
}

/// The code of an opcode, named in any letter case.
pub fn opcode(name: &str) -> Option<u8> {
    let name = name.to_ascii_uppercase();
    let numbered = |(family, first, count): &(&str, u8, u8)| {
        let number: u8 = name.strip_prefix(family)?.parse().ok()?;
        (1..=*count).contains(&number).then(|| first + number - 1)
    };
    named()
        .find(|(known, _)| *known == name)
        .map(|(_, code)| code)
        .or_else(|| NUMBERED.iter().find_map(numbered))
}

/// The words of a source with their offsets, less punctuation and `//` comments.
fn words(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let code = source.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    code.flat_map(|line| {
        line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '(' | ')'))
    })
    .filter(|word| !word.is_empty())
    .map(move |word| (word.as_ptr().addr() - source.as_ptr().addr(), word))
}

pub fn assemble(source: &str) -> Parsed<Vec<u8>> {
    let mut code = Vec::new();
    let mut words = words(source);
    while let Some((offset, name)) = words.next() {
        let width = match opcode(name) {
            Some(push @ 0x60..=0x7f) => Some(usize::from(push - PUSH0)),
            Some(other) => {
                code.push(other);
                continue;
            }
            None if name.eq_ignore_ascii_case("PUSH") => None,
            None => return Err(Flaw::new(offset, unknown(name))),
        };
        let missing = || Flaw::new(offset, format!("{name} needs a value, as in {name}(1)"));
        let (offset, value) =
            words.next().filter(|(_, word)| opcode(word).is_none()).ok_or_else(missing)?;
        push(value, width, &mut code).map_err(|cause| Flaw::new(offset, cause))?;
    }
    Ok(code)
}

/// Appends a push of `width` bytes, or else of as few as the value needs.
fn push(text: &str, width: Option<usize>, code: &mut Vec<u8>) -> Result<(), String> {
    let value = scalar::number(text)?;
    let width = width.unwrap_or(value.byte_len().max(1));
    if value.byte_len() > width {
        return Err(format!("{} does not fit in PUSH{width}", brief(text)));
    }
    code.push(PUSH0 + width as u8);
    code.extend(&value.to_be_bytes::<32>()[32 - width..]);
    Ok(())
}

fn unknown(name: &str) -> String {
    let near = nearest(name, named().map(|(name, _)| name));
    let hint = near.first().map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    format!("{} is not an opcode{hint}", brief(name))
}
