//! `check_adapter`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct CheckAdapterArgs {}

pub fn run(_app: &App, _args: &CheckAdapterArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
