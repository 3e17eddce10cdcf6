//! All that the judge says of a scenario, as lines.

use std::fmt::Display;
use std::sync::Arc;

use super::read::{Scenario, label};
use crate::judge::{amendments, foretell, judge, same_answer, symptoms};
use crate::model::{CaseResult, Difference, Divergence, Finding, Group, Mark, Side};

/// The value between two texts, if there is one.
fn part(before: &str, value: Option<impl Display>, after: &str) -> String {
    value.map(|value| format!("{before}{value}{after}")).unwrap_or_default()
}

fn joined(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

pub fn judged(scenario: &Scenario) -> Vec<String> {
    let Scenario { case, answers, takers, oracles, .. } = scenario;
    let verdict = judge(case, answers, &scenario.standard());
    let result = CaseResult { case: Arc::new(case.clone()), answers: answers.clone(), verdict };
    if !takers.is_empty() {
        return vec![format!("{:?}", foretell(case, takers, oracles))];
    }
    let verdict = &result.verdict;
    let marks = joined(result.marked().map(|(it, mark)| label(it) + &marked(mark)), ", ");
    let (status, evidence) = (verdict.status, verdict.evidence);
    let mut lines = vec![format!("{status} on {evidence}: {marks}").trim_end().to_owned()];
    lines.extend(verdict.reason.clone());
    lines.extend(verdict.findings.iter().map(|it| finding(&result, it)));
    lines.extend(verdict.changed_in.iter().map(|id| format!("changed in {id}")));
    lines.extend(verdict.stale.iter().map(|stale| format!("stale: {stale}")));
    let causes = symptoms(&result).into_iter().map(|symptom| {
        let side = part(" (side ", Some(symptom.side).filter(|side| *side > 0), ")");
        let what = symptom.what.replace('\n', "⏎");
        format!("{} {what}{side}", symptom.implementation).trim_start().to_owned()
    });
    let (added, dropped) = amendments(case, answers, &scenario.standard());
    let lists = [
        ("causes", joined(causes, "; ")),
        ("to record", joined(added.iter().map(entry), "; ")),
        ("to drop", joined(dropped.into_iter().map(entry), "; ")),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    lines.extend(lists.map(|(name, list)| format!("{name}: {list}")));
    if let ([one, other], []) = (&answers[..], &case.exemptions[..])
        && one.step == other.step
        && same_answer(&case.rules, &one.outcome, &other.outcome)
    {
        lines[0] += "; alike";
    }
    lines
}

fn marked(mark: &Mark) -> String {
    let notes = [
        part(" as choice ", mark.choice, ""),
        part(" (", mark.reason.as_ref(), ")"),
        part(" ", mark.inherited.then_some("inherited"), ""),
        part(" ", mark.blames_producer.then_some("by its producer"), ""),
    ];
    format!(" {}{}", mark.status, notes.concat())
}

/// The blamed groups have a `!`.
fn finding(result: &CaseResult, finding: &Finding) -> String {
    let group = |group: &Group| {
        let labels = joined(group.answers.iter().map(|at| label(&result.answers[*at])), ",");
        let blamed = if group.blamed { "!" } else { "" };
        format!("{blamed}{labels}{}", part(" ", group.difference.as_ref().map(difference), ""))
    };
    let step = Some(&result.case.steps[finding.step].name).filter(|name| !name.is_empty());
    let place = part(" in ", step, "") + &part(" at ", finding.field.as_ref(), "");
    let groups = joined(finding.groups.iter().map(group), " | ");
    format!("{}{place}: {groups}{}", finding.kind, part("; ", finding.note.as_ref(), ""))
}

/// A `^` goes before the first character that differs.
fn difference(difference: &Difference) -> String {
    let side = |Side { view, column, length }: &Side| {
        let (same, other) = view.split_at(*column);
        format!("{same}{}{other}{}", if *column > 0 { "^" } else { "" }, part(" of ", *length, ""))
    };
    let Difference { pointer, offset, hex_offset, reference, actual } = difference;
    let offsets = part(" from ", *offset, "") + &part(", hex byte ", *hex_offset, "");
    format!("[{pointer} {} for {}{offsets}]", side(actual), side(reference)).replace("[ ", "[")
}

fn entry(entry: &Divergence) -> String {
    let step = Some(&entry.step).filter(|name| !name.is_empty());
    let against = Some(joined(&entry.against, ",")).filter(|list| !list.is_empty());
    let parts = [
        part("<", entry.producer.as_ref(), ""),
        part(" in ", step, ""),
        part(" at ", entry.field.as_ref(), ""),
        part(" against ", against, ""),
        // Only a field's, since that is cut out of the answer.
        part(" = ", entry.field.as_ref().map(|_| &entry.excerpt), ""),
    ];
    format!("{}{}", entry.implementation, parts.concat()).trim_end().to_owned()
}
