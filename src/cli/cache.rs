//! `--cache`, `--levels` and `--changed`.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::args::RunArgs;
use super::dispatch::App;
use super::run::reported;
use crate::config::Config;
use crate::model::{Diagnostic, Problems, Summary};
use crate::run::{Cached, Level, Options, Rerun, Sink, Source};

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct CacheArgs {
    /// Keep the answers in this CSV file, and reuse those whose case is unchanged
    #[arg(long, value_name = "FILE", help_heading = "Iterate")]
    cache: Option<PathBuf>,
    /// Ask again for the cached answers at these levels
    #[arg(long, value_name = "L,..", value_delimiter = ',', ignore_case = true)]
    #[arg(requires = "cache", help_heading = "Iterate")]
    levels: Vec<Level>,
    /// Ask again for the cached answers of an implementation that has changed since
    #[arg(long, requires = "cache", help_heading = "Iterate")]
    changed: bool,
}

impl ValueEnum for Level {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Success, Self::Fail, Self::Panic, Self::Ignored]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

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
