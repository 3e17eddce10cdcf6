//! `--cache`, `--levels` and `--changed`.

use super::args::RunArgs;
use super::dispatch::App;
use crate::config::Config;
use crate::model::{Problems, Summary};
use crate::run::{Options, Sink, Source};

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct CacheArgs {}

/// Runs a suite with its reports, on the cache if one is named.
pub fn run(
    app: &App,
    args: &RunArgs,
    config: &Config,
    options: &Options,
    also: &mut Sink<'_>,
) -> Result<Summary, Problems> {
    super::run::reported(app, &args.reports, config, options, Source::Live(None), also)
}
