//! `bisect`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct BisectArgs {}

pub fn run(_app: &App, _args: &BisectArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
