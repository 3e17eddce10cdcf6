//! From the command line to the one command that it asks for.

use std::io::Write;
use std::panic;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{CommandFactory, Parser};
use signal_hook::consts::SIGABRT;

use super::app::App;
use super::args::{Cli, Command};
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use super::{
    audit, bisect, call, check_adapter, diff, doctor, fuzz, init, inspect, list, merge, mutate,
    oneliner, review, run, scaffold, site, update,
};
use crate::host::Stop;
use crate::model::Diagnostic;
use crate::platform::stop_on_signal;
use crate::report::{Console, Stream};

/// Runs the command line.
pub fn main() -> ExitCode {
    // Rust aborts when memory runs out, and panics when there is no room for a thread. It has said
    // so by then, and a script must not take either for a verdict.
    let (untrusted, always) = (Exit::Untrusted as u8, Arc::new(AtomicBool::new(true)));
    let _ = signal_hook::flag::register_conditional_shutdown(SIGABRT, untrusted.into(), always);
    // No backtrace: Rust makes one under a lock, and waits for that lock for ever if memory runs
    // out meanwhile.
    panic::set_hook(Box::new(|panic| {
        let _ = writeln!(std::io::stderr(), "error: the orchestrator itself {panic}");
    }));
    panic::catch_unwind(command_line).unwrap_or(untrusted.into())
}

fn command_line() -> ExitCode {
    let Cli { command, global, run } = Cli::parse();
    let console = Console::new(global.json, global.verbose);
    let app = App { console, global, stop: Stop::by_signal(), has_reported: false.into() };
    // The first signal lets the run write its reports. A second ends it at once.
    stop_on_signal(app.stop.flag(), Exit::Interrupted as i32);
    let ending = match command {
        Some(command) => subcommand(&app, command, run),
        None => without_subcommand(&app, &run),
    };
    let ending = ending.and_then(|exit| Ok(app.console.finish().map(|()| exit)?));
    let exit = ending.unwrap_or_else(|problems| {
        app.console.diagnostics(&problems.0);
        Exit::Untrusted
    });
    ExitCode::from(match exit {
        _ if app.stop.is_set() => Exit::Interrupted,
        Exit::Failed if app.global.exit_zero => Exit::Success,
        exit => exit,
    } as u8)
}

fn without_subcommand(app: &App, args: &RunArgs) -> ExitResult {
    match args {
        RunArgs { list: true, .. } => list::list(app, args),
        RunArgs { validate_only: true, .. } => list::validate(app, args),
        _ => args.reports.cover(app, &[], || match args {
            RunArgs { inspect: Some(id), .. } => inspect::run(app, args, id),
            RunArgs { oneliner: Some(spec), .. } => oneliner::run(app, args, spec),
            _ => run::run(app, args),
        }),
    }
}

fn subcommand(app: &App, command: Command, run: RunArgs) -> ExitResult {
    if run != RunArgs::default() {
        let hint =
            "put a subcommand's own flags after its name; `orchestrator help COMMAND` lists them";
        return Err(Diagnostic::error(
            "a flag before the subcommand applies only to running a suite",
        )
        .hint(hint)
        .into());
    }
    match command {
        Command::Init(args) => init::run(app, &args),
        Command::NewAdapter(args) => scaffold::new_adapter(app, &args),
        Command::CheckAdapter(args) => check_adapter::run(app, &args),
        Command::Doctor => doctor::run(app),
        Command::Call(args) => call::run(app, &args),
        Command::Review(args) => review::run(app, &args),
        Command::Fuzz(args) => fuzz::run(app, &args),
        Command::Bisect(args) => bisect::run(app, &args),
        Command::Audit(args) => audit::run(app, &args),
        Command::Mutate(args) => mutate::run(app, &args),
        Command::Merge(args) => merge::run(app, &args),
        Command::Site(args) => site::run(app, &args),
        Command::Diff(args) => diff::run(app, &args),
        Command::Update(args) => update::run(app, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "orchestrator", &mut script);
            let _ = Stream::text(std::io::stdout()).write_all(&script);
            Ok(Exit::Success)
        }
    }
}
