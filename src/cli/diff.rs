//! `diff`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct DiffArgs {}

pub fn run(_app: &App, _args: &DiffArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
