//! A finding as two columns: what was wanted, and what was answered.

use serde::Serialize;

use super::excerpt::Excerpt;
use crate::model::{CaseResult, Difference, Finding, FindingKind, Group};
use crate::report::failure::{names, place};
use crate::report::lines::{Row, differing_lines};

#[derive(Serialize)]
pub struct Sides {
    who: [String; 2],
    #[serde(flatten)]
    view: View,
}

#[derive(Serialize)]
#[serde(untagged)]
enum View {
    /// Answers of different kinds have no place at which they differ.
    Whole {
        whole: [Excerpt; 2],
    },
    Placed {
        place: String,
        difference: Difference,
        lines: Vec<Row>,
    },
}

impl Sides {
    /// Each group that departs from the finding's reference, beside that reference.
    pub fn of(result: &CaseResult, finding: &Finding) -> Vec<Self> {
        let Some(first) = finding.groups.first() else { return Vec::new() };
        let said = |group: &Group| &result.answers[group.answers[0]].outcome;
        let expected = result.case.steps[finding.step].expected.as_ref();
        let expected = expected.filter(|_| finding.kind == FindingKind::Expected);
        let view = |group: &Group| match &group.difference {
            Some(difference) => View::Placed {
                place: place(difference),
                difference: difference.clone(),
                lines: differing_lines(result, finding, group).unwrap_or_default(),
            },
            None => {
                let left = expected.map(Excerpt::of_expectation);
                let left = left.unwrap_or_else(|| Excerpt::of_outcome(said(first)));
                View::Whole { whole: [left, Excerpt::of_outcome(said(group))] }
            }
        };
        let reference = expected.map_or(names(result, [first]), |_| "expected".to_owned());
        let others = finding.groups.iter().skip(usize::from(expected.is_none() || !first.blamed));
        let sides =
            |group| Self { who: [reference.clone(), names(result, [group])], view: view(group) };
        others.map(sides).collect()
    }
}
