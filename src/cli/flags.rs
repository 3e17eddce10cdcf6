//! The flags of the bare command, some of which subcommands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValue};
use clap::{ArgGroup, Args, ValueEnum};

use crate::model::{CauseId, Shard};
use crate::report::Outputs;
use crate::run::Level;

/// Accepted before or after a subcommand.
#[derive(Debug, Args)]
pub struct Global {
    /// The config file
    #[arg(long, global = true, value_name = "FILE", default_value = "Config.toml")]
    pub config: PathBuf,
    /// The suite [default: `default`, which is everything unless the config defines it]
    #[arg(long, global = true, value_name = "ID")]
    pub suite: Option<String>,
    /// Only these implementations, or `all`
    #[arg(
        long = "impl",
        visible_alias = "backend",
        global = true,
        value_name = "A,B",
        value_delimiter = ','
    )]
    pub implementations: Vec<String>,
    /// The most processes that are busy at once [default: the number of cores]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Print JSON alone on stdout, and everything else on stderr
    #[arg(long, global = true)]
    pub json: bool,
    /// Show every case, and cut nothing short
    #[arg(long, short, global = true)]
    pub verbose: bool,
    /// Exit with 0 in place of 1, for jobs that only publish
    #[arg(long, global = true)]
    pub exit_zero: bool,
}

#[derive(Debug, Default, PartialEq, Args)]
#[command(group = ArgGroup::new("mode").args(["list", "validate_only", "inspect", "oneliner", "accept", "record_known"]))]
#[command(group = ArgGroup::new("recording").args(["accept", "record_known"]))]
pub struct RunArgs {
    /// Only the cases whose id, group or name matches; `*` matches anything
    #[arg(long, value_name = "GLOB", help_heading = "Choose")]
    pub filter: Vec<String>,
    /// Only the cases with one of these tags
    #[arg(long, value_name = "TAG", help_heading = "Choose")]
    pub tag: Vec<String>,
    /// Only part K of N of the cases, from 1
    #[arg(long, value_name = "K/N", help_heading = "Choose")]
    pub shard: Option<Shard>,
    /// Print the selected ids, one a line, and run nothing
    #[arg(long, visible_alias = "ls", help_heading = "Choose")]
    pub list: bool,

    /// Check the config and the corpora, and run nothing
    #[arg(long, visible_alias = "no-run", help_heading = "Check the files")]
    pub validate_only: bool,
    /// Treat warnings about the files, and a program older than its source, as errors
    #[arg(long, help_heading = "Check the files")]
    pub strict: bool,

    #[command(flatten)]
    pub reports: ReportArgs,
    /// Run one case, even a skipped one, and show everything about it
    #[arg(long, value_name = "ID", help_heading = "See")]
    pub inspect: Option<String>,
    /// Run one transaction on every virtual machine, such as 'call 12;60016002'
    #[arg(long, value_name = "SPEC", help_heading = "See")]
    pub oneliner: Option<String>,

    /// Stop at the first case that fails
    #[arg(long, help_heading = "Iterate")]
    pub fail_fast: bool,
    /// Run the cases in another order, to find state that leaks between them
    #[arg(long, value_name = "SEED", help_heading = "Iterate")]
    pub shuffle: Option<Option<u64>>,
    #[command(flatten)]
    pub cache: CacheArgs,

    /// Write the agreed answers as the expected values
    #[arg(long, visible_alias = "update-golden", help_heading = "Record")]
    pub accept: bool,
    /// With --accept, also overwrite expected values that it did not record
    #[arg(long, requires = "accept", help_heading = "Record")]
    pub force: bool,
    /// Record the failures as known divergences, and drop the stale ones
    #[arg(long, help_heading = "Record")]
    pub record_known: bool,
    /// Why they diverge
    #[arg(long, value_name = "TEXT", requires = "record_known", value_parser = NonEmptyStringValueParser::new(), help_heading = "Record")]
    pub reason: Option<String>,
    /// Record that the answers come and go: each may be right, or any wrong output
    #[arg(long, requires = "reason", help_heading = "Record")]
    pub flaky: bool,
    /// With --record-known or --accept, only the failures of this cause
    #[arg(long, value_name = "ID", requires = "recording", help_heading = "Record")]
    pub cause: Vec<CauseId>,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct ReportArgs {
    /// Write JSON, JUnit, HTML and CSV reports to report/, beside the config
    #[arg(long, help_heading = "See")]
    pub report: bool,
    /// Write them to this folder instead
    #[arg(long, value_name = "DIR", help_heading = "See")]
    pub report_dir: Option<PathBuf>,
    /// Which outputs the JSON report holds. `merge` and `recorded` need each at least once
    #[arg(long, value_name = "WHICH", default_value = "all", help_heading = "See")]
    pub outputs: Outputs,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct CacheArgs {
    /// Keep the answers in this CSV file, and reuse those whose case is unchanged
    #[arg(long, value_name = "FILE", help_heading = "Iterate")]
    pub cache: Option<PathBuf>,
    /// Ask again for the cached answers at these levels
    #[arg(long, value_name = "L,..", value_delimiter = ',', ignore_case = true)]
    #[arg(requires = "cache", help_heading = "Iterate")]
    pub levels: Vec<Level>,
    /// Ask again for the cached answers of an implementation that has changed since
    #[arg(long, requires = "cache", help_heading = "Iterate")]
    pub changed: bool,
}

impl ValueEnum for Level {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Success, Self::Fail, Self::Panic, Self::Ignored]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Outputs {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::All, Self::Once, Self::None]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::All => "all",
            Self::Once => "once",
            Self::None => "none",
        }))
    }
}
