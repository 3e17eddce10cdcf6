//! `--cache`, `--levels` and `--changed`.

use super::app::App;
use super::flags::{CacheArgs, RunArgs};
use super::reporting::reported;
use crate::config::Config;
use crate::model::{Diagnostic, Problems, Summary};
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
    if *changed {
        warn_of_unwatched(app, config, options);
    }
    reported(app, &args.reports, config, options, Source::Live(Some(&mut cached)), also)
}

fn warn_of_unwatched(app: &App, config: &Config, options: &Options) {
    let chosen = config.choose(&options.request.suite, &app.global.implementations);
    let unwatched = chosen.iter().flatten().filter(|entry| entry.sources.is_empty());
    let ids = Vec::from_iter(unwatched.map(|entry| entry.id.as_str())).join(", ");
    if !ids.is_empty() {
        let warning =
            Diagnostic::warning(format!("--changed cannot see edits to the code of {ids}"));
        app.console.diagnostic(&warning.hint("list an implementation's files under `sources`"));
    }
}
