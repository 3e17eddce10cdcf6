//! A finding as text for a bug report.

use super::discovery::{Discovery, Novelty};
use crate::model::{Identity, Instability, shell_word};
use crate::report::failure::{headline, names};
use crate::report::text::{self, clipped, columns, safe};

/// `command` is how a command for the project begins. An input or an answer is cut after `most` bytes.
pub fn bug_report(
    finding: &Discovery,
    identities: &[Identity],
    command: &str,
    most: usize,
) -> String {
    let (result, input) = (&finding.result, finding.input().node().compact());
    let step = &result.case.steps[0];
    let mut lines = vec![format!("{} {}", safe(&step.method), clipped(&input, most))];
    lines.extend(finding.decoded().map(|text| format!("  {}", clipped(&text, most))));
    lines.extend(result.verdict.findings.iter().map(|it| format!("  {}", headline(result, it))));

    let expected = step.expected.iter().map(|expected| {
        vec!["expected".to_owned(), String::new(), text::expectation(expected, most)]
    });
    let answers = result.answers.iter().map(|answer| {
        let identity = identities.iter().find(|identity| identity.id == answer.implementation);
        let library = identity.map(|it| format!("{} {}", it.name, it.version)).unwrap_or_default();
        vec![answer.label(), safe(library.trim()), text::outcome(&answer.outcome, most)]
    });
    lines.push(columns(&Vec::from_iter(expected.chain(answers)), "    ").trim_end().to_owned());

    // In long outputs, the reader would not find it.
    for group in result.verdict.findings.iter().flat_map(|finding| &finding.groups) {
        lines.extend(group.difference.iter().map(|it| {
            let (who, at) = (names(result, [group]), safe(&it.pointer.to_string()));
            let at = if at.is_empty() { at } else { format!(" at {at}") };
            format!("  {who}{at}: {}, in place of {}", it.actual.view, it.reference.view)
        }));
    }
    let causes = finding.causes().into_iter();
    lines.extend(causes.map(|(id, what)| format!("  cause {id}: {}", safe(&what))));
    lines.extend(caveat(&finding.novelty).map(|caveat| format!("  {caveat}")));
    let reproduction = match &finding.novelty {
        // `call` knows no expected value, and none of a corpus's rules for comparing.
        Novelty::New { saved: Some((id, _)), .. } | Novelty::Recorded(id) => {
            format!("--inspect {}", shell_word(id))
        }
        _ => format!("call {} {}", shell_word(&step.method), shell_word(&input)),
    };
    lines.push(format!("  to reproduce: {command} {reproduction}\n"));
    lines.join("\n")
}

fn caveat(novelty: &Novelty) -> Option<String> {
    match novelty {
        Novelty::New { minimal: false, .. } => {
            Some("it may not be the smallest such input".to_owned())
        }
        Novelty::Unstable(unstable) => {
            let why = match unstable.instability {
                Instability::Flaky => "asked again, it answers otherwise",
                Instability::OrderDependent => "it answers so only after other inputs",
            };
            Some(format!("{} is {}: {why}", unstable.implementation, unstable.instability))
        }
        _ => None,
    }
}
