//! `mutate`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct MutateArgs {}

pub fn run(_app: &App, _args: &MutateArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
