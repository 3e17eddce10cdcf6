//! Flags, subcommands and exit codes.

mod accept;
mod app;
mod args;
mod audit;
mod bisect;
mod cache;
mod call;
mod check_adapter;
mod diff;
mod dispatch;
mod doctor;
mod exit;
mod flags;
mod fuzz;
mod init;
mod inspect;
mod list;
mod merge;
mod mutate;
mod oneliner;
mod record;
mod reporting;
mod review;
mod run;
mod scaffold;
mod single;
mod site;
mod update;

pub use dispatch::main;
