//! `--oneliner`.

use super::dispatch::App;
use super::exit::Ending;
use crate::model::Diagnostic;

pub fn run(_app: &App, _spec: &str) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
