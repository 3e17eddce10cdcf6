//! `scaffold`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct NewAdapterArgs {}

pub fn new_adapter(_app: &App, _args: &NewAdapterArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
pub fn init(_app: &App) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
