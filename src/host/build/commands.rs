//! The commands of an implementation's entry in the config.

use crate::config::{Argv, Implementation};

/// The programs that the adapter, or the plain programs, are started with.
pub fn programs(implementation: &Implementation) -> impl Iterator<Item = &Argv> {
    let calls = implementation.exec.values().flat_map(|calls| calls.as_slice());
    implementation.command.iter().chain(calls.map(|call| &call.command.argv))
}

/// The commands that must exist before anything is built.
pub fn toolchain(implementation: &Implementation) -> impl Iterator<Item = &str> {
    let not_built = |program: &&str| implementation.build.is_none() || !program.contains('/');
    let tools = implementation.build.iter().chain(&implementation.toolchain).map(Argv::program);
    let required = implementation.requires.iter().map(String::as_str);
    required.chain(tools).chain(programs(implementation).map(Argv::program).filter(not_built))
}
