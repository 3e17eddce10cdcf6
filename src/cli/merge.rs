//! `merge`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct MergeArgs {}

pub fn run(_app: &App, _args: &MergeArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
