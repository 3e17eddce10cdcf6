//! What every report says of a run as a whole.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;

use super::text::{self, count, safe};
use crate::model::{Conclusion, Diagnostic, Identity, Summary, Tally};

/// How a run ended, in one word. It is "Passed" only where the exit code is 0.
pub fn word(summary: &Summary) -> &'static str {
    match summary.conclusion() {
        Conclusion::Interrupted => "Interrupted",
        Conclusion::Untrusted if summary.errors.is_empty() => "Incomplete",
        Conclusion::Untrusted => "Error",
        Conclusion::Failed => "Failed",
        Conclusion::Passed => "Passed",
    }
}

pub fn counts(Tally { total, passed, failed, skipped, known }: Tally) -> String {
    let cases = count(total, "case");
    format!("{cases}: {passed} passed, {failed} failed, {known} known, {skipped} skipped")
}

/// A failure of the run that is no case's.
#[derive(Serialize)]
pub struct Trouble<'a> {
    pub title: String,
    /// Safe to print, line by line.
    pub text: String,
    #[serde(skip)]
    pub diagnostic: Option<&'a Diagnostic>,
}

/// Everything but failed cases that keeps a run from passing, the gravest first.
pub fn troubles(summary: &Summary) -> Vec<Trouble<'_>> {
    let trouble = |title, text: &str| Trouble {
        title,
        text: Vec::from_iter(text.lines().map(|line| text::clipped(line, 1000))).join("\n"),
        diagnostic: None,
    };
    let errors = summary.errors.iter().map(|error| Trouble {
        diagnostic: Some(error),
        ..trouble("The run cannot be trusted".to_owned(), &error.to_string())
    });
    let unfinished = (summary.interrupted || !summary.complete).then(|| {
        let state = if summary.interrupted { "was interrupted" } else { "is incomplete" };
        trouble(format!("The run {state}"), "Not every case was put to every implementation.")
    });
    let faults = summary.faults.iter().map(|fault| {
        let stderr = text::tail(&fault.stderr, 20, "| ");
        trouble(
            format!("Fault of {}", fault.implementation),
            &format!("{}\n{stderr}", fault.message),
        )
    });
    let stale = summary
        .stale
        .iter()
        .map(|stale| trouble("Stale known divergence".to_owned(), &safe(&stale.to_string())));
    errors.chain(unfinished).chain(faults).chain(stale).collect()
}

/// What an implementation said of itself, which binds a report to it.
#[derive(Serialize, JsonSchema)]
pub struct Binding<'a> {
    id: &'a str,
    name: &'a str,
    version: &'a str,
    language: &'a str,
    tier: Option<&'a str>,
    meta: Option<Box<RawValue>>,
}

impl<'a> Binding<'a> {
    pub fn of(identity: &'a Identity) -> Self {
        let Identity { id, name, version, language, tier, meta, .. } = identity;
        let meta = meta.as_ref().and_then(|meta| RawValue::from_string(meta.node().compact()).ok());
        Self { id, name, version, language, tier: tier.as_deref(), meta }
    }
}

/// The same as pairs of a key and its text, less those that it left out.
pub fn facts(identity: &Identity) -> impl Iterator<Item = (&'static str, String)> {
    [
        ("name", identity.name.clone()),
        ("version", identity.version.clone()),
        ("language", identity.language.clone()),
        ("tier", identity.tier.clone().unwrap_or_default()),
        ("recorded", identity.recorded.clone().unwrap_or_default()),
        ("meta", identity.meta.as_ref().map(|meta| meta.node().compact()).unwrap_or_default()),
    ]
    .into_iter()
    .filter(|(_, value)| !value.is_empty())
}

/// What sets an implementation apart from the others in a run.
pub fn roles(identity: &Identity) -> Vec<String> {
    let roles = [(identity.oracle, "oracle"), (identity.baseline, "baseline")];
    let roles = roles.into_iter().filter(|(holds, _)| *holds).map(|(_, role)| role.to_owned());
    let day = identity.recorded.iter().filter_map(|time| time.split('T').next());
    roles.chain(day.map(|day| format!("recorded {}", text::clipped(day, 40)))).collect()
}

/// A commit as people quote it.
pub fn short(commit: &str) -> &str {
    &commit[..commit.floor_char_boundary(10)]
}
