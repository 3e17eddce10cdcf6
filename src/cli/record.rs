//! `--record-known`.

use super::app::App;
use super::cache;
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use crate::config::Config;
use crate::model::{CauseId, Diagnostic, Symptom};
use crate::report::text::count;
use crate::run::{Amendment, Excuse, Options, Recorder};
use crate::store::Known;

pub fn run(app: &App, args: &RunArgs, config: &Config, options: &Options) -> ExitResult {
    let excuse = args.reason.as_deref().map(|reason| Excuse { reason, flaky: args.flaky });
    let no_reason = |cause| Diagnostic::error(cause).hint("say why the answers diverge");
    match excuse {
        Some(excuse) if excuse.reason.trim().is_empty() => Err(no_reason("--reason is blank"))?,
        None if !args.cause.is_empty() => Err(no_reason("recording a cause needs --reason"))?,
        _ => {}
    }
    let mut recorder = Recorder::new(&Known::load(config)?, config, &options.request.suite);
    let summary = cache::run(app, args, config, options, &mut |event| recorder.event(event))?;
    if !summary.is_trusted() {
        Err(Diagnostic::error("nothing was recorded, since the run cannot be trusted"))?;
    }
    let amendment = match excuse {
        None => recorder.stale(),
        Some(excuse) if args.cause.is_empty() => recorder.everything(excuse),
        Some(excuse) => {
            let of = |ids: &[CauseId]| {
                let covered = |it: &Symptom| ids.iter().any(|id| id.covers(it));
                recorder.only(excuse, |_, symptoms| symptoms.iter().any(covered))
            };
            let idle = args.cause.chunks(1).find(|id| of(id).added.is_empty());
            idle.map_or(Ok(()), |id| Err(no_such_cause(&id[0])))?;
            of(&args.cause)
        }
    };
    let line = amend(config, &amendment)?;
    let stale = summary.stale.len().saturating_sub(amendment.removed.len());
    let left =
        [(amendment.left, "failure"), (stale, "stale divergence"), (summary.faults.len(), "fault")];
    let left = left.into_iter().filter(|(number, _)| *number > 0);
    let left = Vec::from_iter(left.map(|(number, noun)| count(number, noun))).join(", ");
    let (failed, paint) = (!left.is_empty() || !summary.complete, app.console.paint);
    let word = if failed { paint.bad("FAILED") } else { paint.good("OK") };
    let left = if left.is_empty() { left } else { format!("; {left} left") };
    app.console.print(&format!("{word}  {line}{left}\n"));
    if excuse.is_none() && recorder.has_failures() {
        Err(no_reason("recording the failures needs --reason"))?;
    }
    Ok(Exit::failed_if(failed))
}

pub fn no_such_cause(id: &CauseId) -> Diagnostic {
    Diagnostic::error(format!("no failed answer of this run has the cause {id}"))
        .hint("nothing was written; a run prints the id of each cause after CAUSE")
}

/// Changes the files, and says how.
pub fn amend(config: &Config, amendment: &Amendment) -> Result<String, Diagnostic> {
    let written = Known::amend(config, &amendment.removed, &amendment.added)?;
    let (added, removed) = (count(amendment.added.len(), "divergence"), amendment.removed.len());
    let written = Vec::from_iter(written.iter().map(|file| file.display().to_string())).join(", ");
    let files = if written.is_empty() { "no file changed" } else { &written };
    Ok(format!("{files}: recorded {added}, and dropped {removed} that no longer held"))
}
