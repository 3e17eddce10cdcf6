//! From the command line to the one command that it asks for.

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::args::{Cli, Command, Global, RunArgs};
use super::exit::{Ending, Exit};
use super::{
    audit, bisect, call, check_adapter, diff, doctor, fuzz, inspect, list, merge, mutate, oneliner,
    run, scaffold,
};
use crate::config::{Config, Suite};
use crate::host::Stop;
use crate::model::{Diagnostic, Event, Problems};
use crate::report::Console;
use crate::run::Pool;

/// What every command is given.
pub struct App {
    pub global: Global,
    pub console: Console,
    /// Set by Ctrl-C.
    pub stop: Stop,
}

impl App {
    pub fn load(&self) -> Result<(Config, Suite), Problems> {
        let config = Config::load(&self.global.config)?;
        let suite = config.suite(self.global.suite.as_deref())?;
        Ok((config, suite))
    }

    /// Starts the suite's implementations, or those of `--impl`. Those that fail are in its `errors`.
    pub fn pool(&self, config: &Config, suite: &Suite) -> Result<Pool, Problems> {
        let chosen = config.choose(suite, &self.global.implementations)?;
        Ok(Pool::start(config, &chosen, self.global.jobs, &self.stop, &mut |event| {
            self.aside(event)
        })?)
    }

    /// Prints the events that a command without a terminal report still owes the user.
    pub fn aside(&self, event: Event<'_>) {
        match event {
            Event::Building(id) => _ = writeln!(std::io::stderr(), "building {id}"),
            Event::Diagnostic(diagnostic) => self.console.diagnostic(diagnostic),
            _ => {}
        }
    }
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let Cli { command, global, run } = Cli::parse();
    let app =
        App { console: Console::new(global.json, global.verbose), global, stop: Stop::by_signal() };
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // The first signal lets the run write its reports. A second ends it at once.
        let _ = signal_hook::flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted as i32,
            app.stop.flag(),
        );
        let _ = signal_hook::flag::register(signal, app.stop.flag());
    }
    let ending = match command {
        Some(command) => subcommand(&app, command, run),
        None => without_subcommand(&app, &run),
    };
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

fn without_subcommand(app: &App, args: &RunArgs) -> Ending {
    match args {
        RunArgs { list: true, .. } => list::list(app, args),
        RunArgs { validate_only: true, .. } => list::validate(app, args),
        RunArgs { inspect: Some(id), .. } => inspect::run(app, args, id),
        RunArgs { oneliner: Some(spec), .. } => oneliner::run(app, args, spec),
        _ => run::run(app, args),
    }
}

fn subcommand(app: &App, command: Command, run: RunArgs) -> Ending {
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
        Command::Init => scaffold::init(app),
        Command::NewAdapter(args) => scaffold::new_adapter(app, &args),
        Command::CheckAdapter(args) => check_adapter::run(app, &args),
        Command::Doctor => doctor::run(app),
        Command::Call(args) => call::run(app, &args),
        Command::Fuzz(args) => fuzz::run(app, &args),
        Command::Bisect(args) => bisect::run(app, &args),
        Command::Audit(args) => audit::run(app, &args),
        Command::Mutate(args) => mutate::run(app, &args),
        Command::Merge(args) => merge::run(app, &args),
        Command::Diff(args) => diff::run(app, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "orchestrator", &mut script);
            let _ = std::io::stdout().write_all(&script);
            Ok(Exit::Success)
        }
    }
}
