//! `fuzz`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct FuzzArgs {}

pub fn run(_app: &App, _args: &FuzzArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
