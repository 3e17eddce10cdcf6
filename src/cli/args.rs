//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{ArgGroup, Args, Parser, Subcommand};

use super::{audit, bisect, cache, call, check_adapter, diff, fuzz, merge, mutate, scaffold};
use crate::model::Shard;

const EXIT_CODES: &str = "Exit codes: 0 all that ran passed or was known; 1 a case or a gate failed; \
2 the run cannot be trusted; 130 interrupted.";

/// Runs the same test vectors on implementations in many languages, and shows where they differ.
#[derive(Debug, Parser)]
#[command(name = "orchestrator", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub global: Global,
    #[command(flatten)]
    pub run: RunArgs,
}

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
    /// Treat warnings about the files as errors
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
    pub cache: cache::CacheArgs,

    /// Write the agreed answers as the expected values
    #[arg(long, visible_alias = "update-golden", help_heading = "Record")]
    pub accept: bool,
    /// With --accept, also overwrite expected values that it did not record
    #[arg(long, requires = "accept", help_heading = "Record")]
    pub force: bool,
    /// Record the failures as known divergences, and drop the stale ones
    #[arg(long, requires = "reason", help_heading = "Record")]
    pub record_known: bool,
    /// Why they diverge
    #[arg(long, value_name = "TEXT", requires = "record_known", value_parser = NonEmptyStringValueParser::new(), help_heading = "Record")]
    pub reason: Option<String>,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct ReportArgs {
    /// Write JSON, JUnit, HTML and CSV reports to report/, beside the config
    #[arg(long, help_heading = "See")]
    pub report: bool,
    /// Write them to this folder instead
    #[arg(long, value_name = "DIR", help_heading = "See")]
    pub report_dir: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a config and a first vector file
    Init,
    /// Write a working adapter, and add it to the config
    NewAdapter(scaffold::NewAdapterArgs),
    /// Test how an adapter speaks the protocol
    CheckAdapter(check_adapter::CheckAdapterArgs),
    /// Check that each implementation is found, builds and answers
    Doctor,
    /// Ask every implementation one question
    Call(call::CallArgs),
    /// Look for divergences with generated inputs
    Fuzz(fuzz::FuzzArgs),
    /// Find the earlier cases that make a case fail
    Bisect(bisect::BisectArgs),
    /// Check the gates under [audit], on files and git alone
    Audit(audit::AuditArgs),
    /// Plant bugs in a copy, and see what catches them
    Mutate(mutate::MutateArgs),
    /// Join reports of shards or of other machines, and judge them again
    Merge(merge::MergeArgs),
    /// Show what changed between two reports
    Diff(diff::DiffArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}
