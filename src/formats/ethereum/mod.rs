//! `format = "ethereum"`: state tests, filled or as fillers, and the one-liner.

mod abi;
mod assembler;
mod code;
mod compiler;
mod env;
mod expect;
mod filled;
mod filled_files;
mod filler;
mod fork;
mod input;
pub mod oneliner;
mod read;
mod scalar;
mod test;
mod transaction;
mod tree;

pub use read::Ethereum;
