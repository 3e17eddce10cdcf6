//! `audit`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct AuditArgs {}

pub fn run(_app: &App, _args: &AuditArgs) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
