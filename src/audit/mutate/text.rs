//! Trials as a person reads them.

use serde_json::{Value, json};

use super::trial::{Check, Fate, Trial};
use crate::report::Console;
use crate::report::text::{clipped, count, safe, tail};

pub fn describe(trial: &Trial, console: Console) -> String {
    let paint = console.paint;
    let status = match trial.status {
        Fate::Caught => paint.good("caught  "),
        Fate::Survived => paint.bad("SURVIVED"),
        Fate::Invalid => paint.bad("INVALID "),
    };
    let desc = trial.desc.as_deref().map(|desc| format!("  {}", paint.faint(&safe(desc))));
    let mut out =
        format!("{status} {}{}\n", paint.strong(&safe(&trial.id)), desc.unwrap_or_default());
    out.extend(trial.cause.iter().map(|cause| tail(cause, usize::MAX, "  ")));
    out.extend(trial.checks.iter().map(|found| format!("  {}\n", check(found, console))));
    out
}

fn check(check: &Check, console: Console) -> String {
    let (name, failures) = (safe(&check.name), &check.failures);
    let most = if console.verbose { failures.len() } else { failures.len().min(2) };
    let mut shown = Vec::from_iter(failures[..most].iter().map(|failure| clipped(failure, 300)));
    shown.extend((most < failures.len()).then(|| format!("and {} more", failures.len() - most)));
    let (shown, paint) = (shown.join("; "), console.paint);
    match (check.should_catch, failures.is_empty()) {
        (true, false) => format!("caught by {name}: {shown}"),
        (false, true) => format!("missed by {name}, as declared"),
        (true, true) => paint.bad(&format!("missed by {name}, which should catch it")),
        (false, false) => paint.bad(&format!("caught by {name}, which should miss it: {shown}")),
    }
}

/// The last line, and the whole report as JSON.
pub fn summarise(trials: &[Trial]) -> (String, Value) {
    let [caught, survived, invalid] = [Fate::Caught, Fate::Survived, Fate::Invalid]
        .map(|fate| trials.iter().filter(|trial| trial.status == fate).count());
    let against = match caught - trials.iter().filter(|trial| trial.passed).count() {
        0 => String::new(),
        number => format!(" ({number} also by what should miss it)"),
    };
    let total = count(trials.len(), "mutant");
    (
        format!("\n{total}: {caught} caught{against}, {survived} survived, {invalid} invalid\n"),
        json!({ "caught": caught, "survived": survived, "invalid": invalid, "mutants": trials }),
    )
}
