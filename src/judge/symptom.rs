//! What is wrong with each failed answer of a case.

use crate::json::Pointer;
use crate::model::{
    Answer, CaseResult, CaseStatus, Difference, Expectation, Finding, FindingKind, Group, Name,
    Outcome, Side, Symptom, conflict_in, telling_lines,
};

/// One for each field in which an answer fails. A failed case has at least one.
pub fn symptoms(result: &CaseResult) -> Vec<Symptom> {
    let (verdict, mut all) = (&result.verdict, Vec::<Symptom>::new());
    if verdict.status != CaseStatus::Failed {
        return all;
    }
    for finding in &verdict.findings {
        for (side, group) in finding.groups.iter().enumerate().filter(|(_, group)| group.blamed) {
            let failed = group.answers.iter().filter(|at| verdict.marks[**at].status.fails());
            all.extend(failed.map(|index| symptom(result, finding, (side, group), *index)));
        }
    }
    if all.is_empty() {
        let method = result.case.steps.last().map(|step| step.method.clone()).unwrap_or_default();
        let what = format!("{method}: {}", verdict.reason.as_deref().unwrap_or("it failed"));
        let implementation = Name::default();
        all.push(Symptom { answer: None, field: None, implementation, method, what, side: 0 });
    }
    all
}

fn symptom(
    result: &CaseResult,
    finding: &Finding,
    (side, group): (usize, &Group),
    index: usize,
) -> Symptom {
    let (answer, mark) = (&result.answers[index], &result.verdict.marks[index]);
    let step = &result.case.steps[finding.step];
    let method = &step.method;
    let producer = answer.producer.as_ref().filter(|_| mark.blames_producer);
    let is_split = matches!(finding.kind, FindingKind::Tie | FindingKind::OraclesDisagree);
    let conflicted = finding.kind == FindingKind::Expected
        && matches!(&step.expected, Some(Expectation::Output(output)) if conflict_in(output));
    let what = match (&answer.outcome, &group.difference) {
        _ if conflicted => format!("an expected value of {method} has a merge conflict"),
        _ if is_split => format!("disagree on {method}"),
        _ if producer.is_some() => format!("its output fails in {method}"),
        _ if finding.kind == FindingKind::Incomplete => format!("stopped early after {method}"),
        (Outcome::Crash(message), _) => {
            format!("crashed in {method} ({})", last_words(message, answer))
        }
        (Outcome::Timeout(_), _) => format!("timed out in {method}"),
        (Outcome::Unsupported(_), _) => format!("{method} is unsupported"),
        (Outcome::Rejection(it), _) => {
            let name = it.name.iter().map(|name| format!("{}: ", general(name)));
            format!(
                "wrong rejection in {method} ({}{})",
                String::from_iter(name),
                general(&it.message)
            )
        }
        (_, Some(difference)) => format!("{} in {method}", wrong_part(difference)),
        _ if matches!(step.expected, Some(Expectation::Rejection { .. })) => {
            format!("no rejection in {method}")
        }
        _ => format!("wrong output in {method}"),
    };
    let has_side = !(is_split || conflicted) && matches!(answer.outcome, Outcome::Output(_));
    Symptom {
        answer: Some(index),
        field: finding.field.clone(),
        implementation: producer.unwrap_or(&answer.implementation).clone(),
        method: method.clone(),
        what,
        side: if has_side { side } else { 0 },
    }
}

fn wrong_part(Difference { pointer, reference, actual, .. }: &Difference) -> String {
    let place = place(pointer);
    let is_absent = |side: &Side| side.length.is_none() && side.view == Side::ABSENT;
    match (&*reference.view, &*actual.view) {
        _ if is_absent(actual) => format!("missing {place}"),
        _ if is_absent(reference) => format!("extra {place}"),
        // A validator that is too lenient has another bug than one that is too strict.
        ("true" | "false", said @ ("true" | "false")) => format!("wrongly {said} {place}"),
        _ => format!("wrong {place}"),
    }
}

/// The top of a path. What lies deeper, or below an array's item, is mostly the case's own data.
fn place(pointer: &Pointer) -> String {
    let is_index = |segment: &&String| segment.bytes().all(|byte| byte.is_ascii_digit());
    let keys = pointer.segments().iter().take_while(|segment| !is_index(segment)).take(2);
    let keys = Vec::from_iter(keys.map(|key| format!("/{}", &key[..key.floor_char_boundary(50)])));
    match (keys.len(), pointer.segments().len()) {
        (_, 0) => "output".to_owned(),
        (kept, all) if kept == all => keys.concat(),
        _ => keys.concat() + "/*",
    }
}

/// A crash's message. Where that is only how a process ended, also the error on its stderr.
fn last_words(message: &str, answer: &Answer) -> String {
    if !message.starts_with("the process") {
        return general(message);
    }
    // Here a number is an exit status or a signal, which tells causes apart.
    let ending = message.lines().next().unwrap_or_default();
    let last = answer.stderr().and_then(|stderr| telling_lines(stderr, 1).pop());
    last.map_or(ending.to_owned(), |last| format!("{ending}; {}", general(last)))
}

/// The start of a message, with `#` for each number and `…` for each quote.
pub fn general(message: &str) -> String {
    // Some give only the context in their first line. Indented lines quote the input, or the stack.
    let lines = message.lines().filter(|line| line.starts_with(char::is_alphabetic)).take(2);
    let lines = Some(Vec::from_iter(lines).join("; ")).filter(|_| message.contains('\n'));
    let message = lines.as_deref().filter(|lines| !lines.is_empty()).unwrap_or(message);
    let (mut out, mut rest) = (String::new(), &message[..message.floor_char_boundary(400)]);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        // After a letter, it is an apostrophe.
        let opens = matches!(first, '"' | '\'' | '`') && !out.ends_with(char::is_alphanumeric);
        let (piece, length) = match opens.then(|| after.find(first)).flatten() {
            Some(end) => ("…", end + 2),
            None if first.is_alphanumeric() => {
                let word =
                    &rest[..rest.find(|it: char| !it.is_alphanumeric()).unwrap_or(rest.len())];
                let is_hex = word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
                (if first.is_ascii_digit() || is_hex { "#" } else { word }, word.len())
            }
            None => (&rest[..first.len_utf8()], first.len_utf8()),
        };
        out += piece;
        rest = &rest[length..];
    }
    out[..out.floor_char_boundary(120)].to_owned()
}
