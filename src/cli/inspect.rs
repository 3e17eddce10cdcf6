//! `--inspect`: one case, once on each implementation.

use super::app::App;
use super::exit::ExitResult;
use super::flags::RunArgs;
use super::single;
use crate::config::Config;
use crate::model::{Answer, Digest, shell_word};
use crate::report::inspection;
use crate::run::{Need, Policy, known_in};
use crate::store::Known;
use crate::{corpus, files};

/// A longer command is saved as a script, so that it does not bury the answers.
const MAX_COMMAND_BYTES: usize = 600;

pub fn run(app: &App, args: &RunArgs, id: &str) -> ExitResult {
    let (config, suite) = app.load()?;
    let mut case = corpus::find(&config, &suite, id)?;
    let skip = case.skip.take();
    case.exemptions.retain(|exemption| exemption.field.is_some());
    let known = known_in(&Known::load(&config)?, &config, &suite);
    let policy =
        Policy { known, min_evidence: suite.min_evidence, inspect: true, ..Policy::default() };
    let single =
        single::ask(app, &config, suite, Need::Verdict, |pool| pool.ask(&policy, [case]).pop())?;
    let mut shown = |answer: &Answer, command: &str| by_hand(&config, answer, command);
    app.console.print(&inspection(&single.result, skip.as_deref(), app.console, &mut shown));
    single::finish(app, &config, &single, &args.reports)
}

fn by_hand(config: &Config, answer: &Answer, command: &str) -> String {
    let name = format!(
        "{}-{}.sh",
        answer.implementation,
        hex::encode(&Digest::of(command).as_bytes()[..4])
    );
    let script = config.state_folder().join("inspect").join(name);
    if command.len() > MAX_COMMAND_BYTES && files::write(&script, format!("{command}\n")).is_ok() {
        return format!("bash {}", shell_word(&script.to_string_lossy()));
    }
    command.to_owned()
}
