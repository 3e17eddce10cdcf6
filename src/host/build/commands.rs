//! The commands of an implementation's entry in the config.

use crate::config::{Argv, Implementation};

/// The commands that must exist before anything is built.
pub fn toolchain(implementation: &Implementation) -> impl Iterator<Item = &str> {
    let not_built = |program: &&str| implementation.build.is_none() || !program.contains('/');
    let tools = [&implementation.build, &implementation.toolchain, &implementation.stop];
    let tools = tools.into_iter().flatten().map(Argv::program);
    let required = implementation.requires.iter().map(String::as_str);
    required.chain(tools).chain(implementation.programs().map(Argv::program).filter(not_built))
}
