//! `mutate`.

use std::path::PathBuf;

use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use crate::audit::mutate::{Lab, Mutants, describe, summarise};

#[derive(Debug, clap::Args)]
pub struct MutateArgs {
    /// The file that lists the mutants [default: mutants.toml, beside the config]
    file: Option<PathBuf>,
    /// Only the mutants whose id matches; `*` matches anything
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
}

pub fn run(app: &App, args: &MutateArgs) -> ExitResult {
    let (config, suite) = app.load()?;
    let path = args.file.clone().unwrap_or_else(|| config.file.with_file_name(Mutants::FILE));
    let file = Mutants::load(&path, &config, &args.only)?;
    let options = app.options(app.request(&RunArgs::default(), suite));
    let lab = Lab::open(&config, &file, options);
    if app.stop.is_set() {
        return Ok(Exit::Interrupted);
    }
    let (lab, mut trials) = (lab?, Vec::new());
    app.console.print("the unmutated copy passes\n\n");
    for mutant in &file.mutants {
        let trial = lab.try_out(mutant)?;
        if app.stop.is_set() {
            return Ok(Exit::Interrupted);
        }
        app.console.print(&describe(&trial, app.console));
        trials.push(trial);
    }
    let (line, report) = summarise(&trials);
    app.console.print(&line);
    app.console.print_json(&report);
    Ok(Exit::failed_if(trials.iter().any(|trial| !trial.passed)))
}
