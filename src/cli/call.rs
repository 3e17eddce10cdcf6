//! `call`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct CallArgs {}

pub fn run(_app: &App, _args: &CallArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
