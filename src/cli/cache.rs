//! `--cache`, `--levels` and `--changed`.

use super::app::App;
use super::flags::{CacheArgs, RunArgs};
use super::reporting::reported;
use crate::config::Config;
use crate::model::{Problems, Summary};
use crate::run::{Cached, Options, Rerun, Sink, Source};

/// Runs a suite with its reports, on the cache if one is named.
pub fn run(
    app: &App,
    args: &RunArgs,
    config: &Config,
    options: &Options,
    also: &mut Sink<'_>,
) -> Result<Summary, Problems> {
    let CacheArgs { cache: Some(path), levels, changed } = &args.cache else {
        return reported(app, &args.reports, config, options, Source::Live(None), also);
    };
    let rerun = Rerun { levels: levels.clone(), changed: *changed };
    let (mut cached, warnings) = Cached::open(path, rerun)?;
    app.console.diagnostics(&warnings);
    reported(app, &args.reports, config, options, Source::Live(Some(&mut cached)), also)
}
