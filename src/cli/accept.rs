//! `--accept`.

use super::args::RunArgs;
use super::dispatch::App;
use super::exit::Ending;
use crate::config::Config;
use crate::model::Diagnostic;
use crate::run::Options;

pub fn run(_app: &App, _args: &RunArgs, _config: &Config, _options: &Options) -> Ending {
    Err(Diagnostic::error("not built yet").into())
}
