//! One thing that is wrong with a failing input, as far as the answers tell it from other things.
//!
//! It starts from the symptoms that a run groups into causes. Those put all that a parser wrongly
//! accepts under one cause, so a lead adds a clue: why the others refused, or how the outputs part.

use super::ingredients::Ingredients;
use super::wording::Wording;
use crate::json::Pointer;
use crate::judge::symptoms;
use crate::model::{
    Answer, AnswerKind, CaseResult, Difference, Finding, FindingKind, Group, Name, Outcome, Side,
};

#[derive(Debug, Clone)]
pub struct Lead {
    /// The implementation at fault, or each side of a tie, with the kind of its answer.
    sides: Vec<(Vec<Name>, AnswerKind)>,
    field: Option<Pointer>,
    /// What the side at fault said.
    said: Wording,
    /// Whether the others gave no output.
    is_too_lenient: bool,
    clue: Wording,
    /// Whether it is a tie that a crash or a hang left without a deciding vote.
    lacks_a_vote: bool,
}

impl Lead {
    /// None, unless the case failed.
    pub fn all(result: &CaseResult, input: &Ingredients) -> Vec<Self> {
        let mut leads = Vec::<Self>::new();
        for symptom in symptoms(result) {
            let is_about = |finding: &&Finding| {
                let has =
                    |group: &Group| group.answers.iter().any(|at| Some(*at) == symptom.answer);
                finding.field == symptom.field
                    && finding.groups.iter().any(|it| it.blamed && has(it))
            };
            let lead = match result.verdict.findings.iter().find(is_about).zip(symptom.answer) {
                Some((finding, answer)) => Self::new(result, finding, answer, input),
                None => Self::plain(Vec::new()),
            };
            if !leads.iter().any(|old| old.is_like(&lead)) {
                leads.push(lead);
            }
        }
        leads
    }

    pub fn hang(implementation: &Name) -> Self {
        Self::plain(vec![(vec![implementation.clone()], AnswerKind::Timeout)])
    }

    fn plain(sides: Vec<(Vec<Name>, AnswerKind)>) -> Self {
        let (said, clue) = Default::default();
        Self { sides, field: None, said, is_too_lenient: false, clue, lacks_a_vote: false }
    }

    fn new(result: &CaseResult, finding: &Finding, index: usize, input: &Ingredients) -> Self {
        let outcome = |index: usize| &result.answers[index].outcome;
        let name = |index: &usize| result.answers[*index].implementation.clone();
        let groups = || finding.groups.iter().filter(|group| !group.answers.is_empty());
        let mut outcomes = groups().flat_map(|group| &group.answers).map(|at| outcome(*at));
        let refusal = outcomes.find(|it| it.kind() == AnswerKind::Rejection);
        let refusal = refusal.map(|refusal| Wording::of(refusal, input));
        let contrast = |group: &Group| Some(contrast(group.difference.as_ref()?, input));

        if matches!(finding.kind, FindingKind::Tie | FindingKind::OraclesDisagree) {
            let side = |group: &Group| {
                (group.answers.iter().map(name).collect(), outcome(group.answers[0]).kind())
            };
            let mut sides = Vec::from_iter(groups().map(side));
            sides.sort();
            let clue = groups().find_map(contrast).filter(|_| sides.len() == 2).unwrap_or_default();
            let (field, said) = (finding.field.clone(), refusal.unwrap_or_default());
            let is_lost =
                |answer: &Answer| matches!(answer.outcome, Outcome::Crash(_) | Outcome::Timeout(_));
            let lacks_a_vote = result.answers.iter().any(is_lost);
            return Self { field, said, clue, lacks_a_vote, ..Self::plain(sides) };
        }
        let own = outcome(index);
        let mut lead = Self::plain(vec![(vec![name(&index)], own.kind())]);
        (lead.field, lead.said) = (finding.field.clone(), Wording::of(own, input));
        if let Outcome::Output(_) = own {
            let contrast = groups().find(|group| group.answers.contains(&index)).and_then(contrast);
            lead.is_too_lenient = contrast.is_none();
            lead.clue = contrast.or(refusal).unwrap_or_default();
        }
        lead
    }

    /// Whether the same implementation goes wrong in the same way, whatever the clue.
    pub fn has_symptom_of(&self, other: &Self) -> bool {
        (&self.sides, &self.field, self.is_too_lenient)
            == (&other.sides, &other.field, other.is_too_lenient)
            && self.said.is_like(&other.said)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.has_symptom_of(other) && self.clue.is_like(&other.clue)
    }

    /// Whether this is a tie of more sides than `other`, which mostly means two bugs in one input.
    pub fn is_more_tangled_than(&self, other: &Self) -> bool {
        let tangle = |lead: &Self| lead.sides.len() + usize::from(lead.lacks_a_vote);
        tangle(self) > tangle(other).max(2) && !other.is_hang()
    }

    pub fn is_hang(&self) -> bool {
        self.sides.iter().any(|(_, kind)| *kind == AnswerKind::Timeout)
    }

    /// Whether each input that shows it costs a timeout or a new process.
    pub fn is_costly(&self) -> bool {
        self.is_hang()
            || self.said.own_words().next().is_some_and(|it| it.starts_with("the process"))
    }
}

/// The key at which two outputs part, and what sort of thing each has there.
fn contrast(difference: &Difference, input: &Ingredients) -> Wording {
    let mut wording = Wording::default();
    let mut keys = difference.pointer.segments().iter().rev();
    let key = keys.find(|key| !key.bytes().all(|byte| byte.is_ascii_digit()));
    wording.push(key.map_or("", String::as_str), key.is_none_or(|key| input.could_give(key)));
    for side in [&difference.reference, &difference.actual] {
        let sort = match side.view.as_str() {
            word @ ("true" | "false" | "null" | Side::ABSENT) => word,
            view if difference.offset.is_some() => {
                match view.get(side.column..).unwrap_or_default() {
                    "\"" => "end",
                    rest if rest.starts_with("\\n") => "line end",
                    rest if rest.starts_with(['\\', '%', ' ']) => &rest[..1],
                    _ => "text",
                }
            }
            view if view.starts_with(['"', '[', '{']) => &view[..1],
            _ => "other",
        };
        wording.push(sort, false);
    }
    wording
}
