//! A verdict's findings as text: who said what, and where it first differs.

use std::fmt::Write;

use super::choices;
use super::text::{self, Paint, columns, safe};
use crate::json::Json;
use crate::model::{
    CaseResult, CaseStatus, Difference, Expectation, Finding, FindingKind, Group, Instability,
    Name, Outcome, Plan, Side, Status, conflict_in, shell_word,
};

const ANSWER_BYTES: usize = 160;
const CRASH_BYTES: usize = 600;
const STDERR_LINES: usize = 6;

/// The command that runs one case by itself.
pub fn inspect_command(plan: &Plan, id: &str) -> String {
    format!(
        "{} --inspect{}{}",
        plan.command,
        if id.starts_with('-') { "=" } else { " " },
        shell_word(id)
    )
}

/// The command that looks among the cases that came before this one in this run.
pub fn bisect_command(plan: &Plan, implementation: &str, id: &str) -> String {
    let flag = |name: &str, value: &str| format!(" --{name}={}", shell_word(value));
    let mut command = format!("{} bisect{}", plan.command, flag("impl", implementation));
    command.extend(plan.selection.filter.iter().map(|pattern| flag("filter", pattern)));
    command.extend(plan.selection.tags.iter().map(|tag| flag("tag", tag)));
    command.extend(plan.shard.map(|shard| flag("shard", &shard.to_string())));
    command.extend(plan.shuffle.map(|seed| flag("shuffle", &seed.to_string())));
    command + if id.starts_with('-') { " -- " } else { " " } + &shell_word(id)
}

/// A case that did not pass, with the commands to go on from it.
pub fn failure(result: &CaseResult, plan: &Plan, paint: Paint) -> String {
    let (case, verdict) = (&result.case, &result.verdict);
    let label = match verdict.status {
        CaseStatus::Failed => paint.bad("FAIL"),
        CaseStatus::Known => paint.note("KNOWN"),
        _ => paint.note("WARN"),
    };
    let place =
        paint.faint(&format!("{}, evidence: {}", safe(&case.origin.to_string()), verdict.evidence));
    let mut out =
        format!("{label} {}  {place}\n{}", paint.strong(&safe(&case.id)), findings(result, paint));
    for (answer, mark) in result.marked() {
        if let Some(stderr) = answer.stderr().filter(|_| mark.status.fails()) {
            let _ = write!(
                out,
                "  stderr of {}:\n{}",
                answer.label(),
                text::tail(stderr, STDERR_LINES, "    | ")
            );
        }
        let who = &answer.implementation;
        let _ = match mark.instability {
            Some(Instability::OrderDependent) => writeln!(
                out,
                "  {who} is order-dependent: a fresh process answers otherwise. To find the cases that lead to it:\n    {}",
                bisect_command(plan, who, &case.id)
            ),
            Some(Instability::Flaky) => {
                writeln!(out, "  {who} is flaky: fresh processes disagree with each other")
            }
            None => Ok(()),
        };
    }
    out + "  " + &paint.faint(&inspect_command(plan, &case.id)) + "\n"
}

/// Every finding of a verdict, with the reasons that excuse any.
pub fn findings(result: &CaseResult, paint: Paint) -> String {
    let mut out: String =
        result.verdict.reason.iter().map(|reason| format!("  {}\n", safe(reason))).collect();
    for finding in &result.verdict.findings {
        let _ = writeln!(out, "  {}", headline(result, finding));
        out += &columns(&rows(result, finding, paint), "    ");
        out.extend(finding.note.iter().map(|note| format!("    {}\n", safe(note))));
    }
    let conflicted = |finding: &Finding| {
        let expected = &result.case.steps[finding.step].expected;
        matches!(expected, Some(Expectation::Output(output)) if conflict_in(output))
    };
    if result.verdict.findings.iter().any(conflicted) {
        out += "  the expected value has a merge conflict: resolve it, or let --accept write it anew\n";
    }
    out.extend(changed_in(result).map(|line| format!("  {line}\n")));
    if result.case.cross && !result.verdict.findings.is_empty() {
        out += &matrix(result, paint);
    }
    for (answer, mark) in result.marked() {
        out.extend(
            mark.reason
                .iter()
                .map(|reason| format!("  known on {}: {}\n", answer.label(), safe(reason))),
        );
    }
    out.extend(choices::line(result).map(|line| format!("  {line}\n")));
    out
}

/// In which versions of a `matrix` the answer changes, if in any.
pub fn changed_in(result: &CaseResult) -> Option<String> {
    let versions = &result.verdict.changed_in;
    (!versions.is_empty()).then(|| format!("changed in {}", versions.join(", ")))
}

pub fn names<'a>(result: &CaseResult, groups: impl IntoIterator<Item = &'a Group>) -> String {
    let labels: Vec<String> = groups
        .into_iter()
        .flat_map(|group| &group.answers)
        .map(|index| result.answers[*index].label())
        .collect();
    match labels.len() {
        // The matrix names them all.
        many @ 3.. if result.case.cross => format!("{} and {} more", labels[0], many - 1),
        0..=8 => labels.join(", "),
        many => format!("{} and {} more", labels[..3].join(", "), many - 3),
    }
}

/// A finding in one line.
pub fn headline(result: &CaseResult, finding: &Finding) -> String {
    let blamed = names(result, finding.groups.iter().filter(|group| group.blamed));
    let what = match finding.kind {
        FindingKind::Expected => format!("not the expected value: {blamed}"),
        FindingKind::Oracle => format!("not the oracle's answer: {blamed}"),
        FindingKind::Baseline => format!("not the baseline's answer: {blamed}"),
        FindingKind::OraclesDisagree => "the oracles disagree".to_owned(),
        FindingKind::Minority => format!("odd one out: {blamed}"),
        FindingKind::Tie => "the answers differ, and no side has a majority".to_owned(),
        FindingKind::AlsoDisagree => "they also disagree with each other".to_owned(),
        FindingKind::Crash => format!("crashed: {blamed}"),
        FindingKind::Timeout => format!("timed out: {blamed}"),
        FindingKind::Unsupported => format!("required, and unsupported: {blamed}"),
        FindingKind::Rejected => format!("rejected what must be accepted: {blamed}"),
        FindingKind::Incomplete => format!("stopped early: {blamed}"),
    };
    let name = &result.case.steps[finding.step].name;
    let step = if name.is_empty() { String::new() } else { format!("step `{}`: ", safe(name)) };
    let field = finding.field.as_ref().map(|field| format!("{}: ", safe(&field.to_string())));
    format!("{step}{}{what}", field.unwrap_or_default())
}

/// Rows for the reference and for each group; where two outputs differ, for just that place.
fn rows(result: &CaseResult, finding: &Finding, paint: Paint) -> Vec<Vec<String>> {
    let (first, others) = (&finding.groups[0], &finding.groups[1..]);
    let (label, reference, groups) = match (finding.kind, &result.case.steps[finding.step].expected)
    {
        (FindingKind::Expected, Some(expected)) => {
            let (label, groups) = match first.blamed {
                true => ("expected".to_owned(), &finding.groups[..]),
                false => (format!("expected, {}", names(result, [first])), others),
            };
            (label.clone(), vec![vec![label, text::expectation(expected, ANSWER_BYTES)]], groups)
        }
        _ => (names(result, [first]), whole_rows(result, first, paint), others),
    };
    let (placed, whole): (Vec<&Group>, Vec<&Group>) =
        groups.iter().partition(|group| group.difference.is_some());
    let mut rows = if placed.is_empty() || !whole.is_empty() { reference } else { Vec::new() };
    rows.extend(whole.into_iter().flat_map(|group| whole_rows(result, group, paint)));
    for group in placed {
        let Some(difference) = &group.difference else { continue };
        let caret = format!("{}^ {}", " ".repeat(difference.actual.column), place(difference));
        rows.push(vec![label.clone(), side(difference, &difference.reference, paint)]);
        rows.push(vec![
            painted_names(result, group, paint),
            side(difference, &difference.actual, paint),
        ]);
        rows.push(vec![String::new(), caret]);
    }
    rows
}

fn painted_names(result: &CaseResult, group: &Group, paint: Paint) -> String {
    let names = names(result, [group]);
    if group.blamed { paint.bad(&names) } else { names }
}

/// What a group said. Rejections that agree can still have names and words of their own, so they
/// get a row for each name, which says whose words it shows.
fn whole_rows(result: &CaseResult, group: &Group, paint: Paint) -> Vec<Vec<String>> {
    let outcome = |index: &usize| &result.answers[*index].outcome;
    let naming = |index: &usize| match outcome(index) {
        Outcome::Rejection(rejection) => {
            Some((&rejection.name, rejection.code.as_ref().map(Json::text)))
        }
        _ => None,
    };
    let mut answers = group.answers.clone();
    answers.sort_by_key(naming);
    let row = |alike: &[usize]| {
        let first = outcome(&alike[0]);
        let most = if matches!(first, Outcome::Crash(_)) { CRASH_BYTES } else { ANSWER_BYTES };
        let mut said = text::outcome(first, most);
        if naming(&alike[0]).is_some() && alike.iter().any(|other| outcome(other) != first) {
            said +=
                &paint.faint(&format!("  (in the words of {})", result.answers[alike[0]].label()));
        }
        let part = Group { answers: alike.to_vec(), blamed: group.blamed, difference: None };
        vec![painted_names(result, &part, paint), said]
    };
    answers.chunk_by(|a, b| naming(a) == naming(b)).map(row).collect()
}

fn side(difference: &Difference, side: &Side, paint: Paint) -> String {
    let unit = if difference.hex_offset.is_some() { "character" } else { "byte" };
    match side.length.map(|length| format!("({})", text::count(length, unit))) {
        Some(length) => format!("{}  {}", side.view, paint.faint(&length)),
        None => side.view.clone(),
    }
}

/// Such as "/hex, byte 12".
pub fn place(difference: &Difference) -> String {
    let field = if difference.pointer.segments().is_empty() {
        "the output".to_owned()
    } else {
        text::clipped(&difference.pointer.to_string(), 200)
    };
    match (difference.offset, difference.hex_offset) {
        (Some(offset), Some(byte)) => {
            format!("{field}, byte {byte} of the hex (character {offset})")
        }
        (Some(offset), None) => format!("{field}, byte {offset}"),
        (None, _) => field,
    }
}

/// How each consumer fared on each producer's output.
fn matrix(result: &CaseResult, paint: Paint) -> String {
    let asked = || result.marked().filter(|(answer, _)| answer.producer.is_some());
    let consumes = |id: &&Name| {
        asked().any(|(it, mark)| it.implementation == **id && mark.status != Status::Unsupported)
    };
    let consumers: Vec<_> = result.implementations().filter(consumes).collect();
    let readings = || asked().filter(|(answer, _)| consumers.contains(&&answer.implementation));
    let mut rows = vec![
        ["producer \\ consumer".to_owned()]
            .into_iter()
            .chain(consumers.iter().map(ToString::to_string))
            .collect(),
    ];
    for producer in result.implementations() {
        let cells = readings()
            .filter(|(answer, _)| answer.producer.as_ref() == Some(producer))
            .map(|(answer, mark)| {
                let own = answer.implementation == *producer && mark.status == Status::Unverified;
                paint.status(
                    mark.status,
                    &if own { "round trip".to_owned() } else { mark.status.to_string() },
                )
            });
        rows.extend(
            Some([producer.to_string()].into_iter().chain(cells).collect::<Vec<_>>())
                .filter(|row| row.len() > 1),
        );
    }
    if rows.len() > 1 { columns(&rows, "  ") } else { String::new() }
}
