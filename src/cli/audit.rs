//! `audit`.

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::audit::{audit, describe};
use crate::config::Config;
use crate::model::Diagnostic;

#[derive(Debug, clap::Args)]
pub struct AuditArgs {
    /// The commit to compare the working tree with [default: where this branch left the main one;
    /// on that one, HEAD if a tracked file is edited, and else its parent]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
}

pub fn run(app: &App, args: &AuditArgs) -> ExitResult {
    let config = Config::load(&app.global.config)?;
    let outcome = audit(&config, args.base.as_deref(), &app.stop)?;
    for warning in &outcome.warnings {
        app.console.diagnostic(&Diagnostic::warning(warning));
    }
    app.console.print(&describe(&outcome, app.console));
    app.console.print_json(&outcome);
    Ok(Exit::failed_if(!outcome.passed))
}
