//! The command line.

use clap::{Parser, Subcommand};

use super::flags::{Global, RunArgs};
use super::{
    audit, bisect, call, check_adapter, diff, fuzz, init, merge, mutate, review, scaffold, site,
    update,
};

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

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a config, for a first vector file or for a corpus that you have
    Init(init::InitArgs),
    /// Write a working adapter, and add it to the config
    NewAdapter(scaffold::NewAdapterArgs),
    /// Test how an adapter speaks the protocol
    CheckAdapter(check_adapter::CheckAdapterArgs),
    /// Check that each implementation is found, builds and answers
    Doctor,
    /// Ask every implementation one question
    Call(call::CallArgs),
    /// Go through the causes of the failures, and accept or record each
    Review(review::ReviewArgs),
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
    /// Move each `git` corpus to a newer commit, and list the cases that changed
    Update(update::UpdateArgs),
    /// Add reports to a static site that shows who conforms
    Site(site::SiteArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}
