//! The answers to one step, put to the vote field by field.

use std::collections::BTreeMap;

use super::compare::{Against, Comparer, Relation};
use super::evidence::{Basis, Support};
use super::hearing::{Hearing, Ruling};
use super::view::View;
use super::vote::{Vote, Voter};
use crate::json::Pointer;
use crate::model::{Expectation, Name, Rules, Status};

/// For each implementation, its choice at each step so far that has several right answers.
pub type Choices<'a> = BTreeMap<&'a Name, Vec<usize>>;

impl<'a> Hearing<'a> {
    /// Rules on the answers at the indexes `given`, and says what the step by itself rests on.
    pub fn rule_step(
        &self,
        index: usize,
        given: &[usize],
        earlier: &mut Choices<'a>,
        ruling: &mut Ruling,
    ) -> Basis {
        let (step, rules) = (&self.case.steps[index], &*self.case.rules);
        let mut fields = match step.expected {
            Some(Expectation::Rejection { .. }) => Vec::new(),
            _ => rules.fields.clone(),
        };
        fields.sort();
        fields.dedup();
        let right = step.expected.as_ref().map(|expected| View::of_expectation(expected, rules));
        let (right, several) =
            (right.unwrap_or_default(), matches!(step.expected, Some(Expectation::Any(_))));
        let mut heard = Vec::with_capacity(given.len());
        for (answer, view) in given.iter().filter_map(|at| Some((*at, self.view(*at)?))) {
            let id = &self.answers[answer].implementation;
            let (mut nearest, mut choices) = (0, earlier.get(id).cloned().unwrap_or_default());
            if several {
                let matches;
                (nearest, matches) = nearest_choice(&right, &view, rules, &fields);
                ruling.choices[answer] = matches.then_some(nearest + 1);
                choices.push(nearest);
            }
            heard.push((answer, view, nearest, choices));
        }
        let voters = Vec::from_iter(heard.iter().map(|(answer, view, nearest, choices)| Voter {
            answer: *answer,
            view,
            oracle: self.is_oracle(&self.answers[*answer]),
            baseline: self.is_baseline(&self.answers[*answer]),
            expected: right.get(*nearest),
            choices,
        }));
        let (mut support, first_finding) = (Support::default(), ruling.findings.len());
        for comparer in Comparer::each(rules, &fields) {
            let (support, findings) = (&mut support, &mut ruling.findings);
            let share_a_vote = &|one, other| self.share_a_vote(one, other);
            Vote { comparer, step: index, share_a_vote, stated: step.evidence, support, findings }
                .hold(&voters);
        }
        for voter in voters.iter().filter(|_| several) {
            earlier.insert(&self.answers[voter.answer].implementation, voter.choices.to_vec());
        }
        let (basis, verified) = Basis::of_step(step, support);
        verified.into_iter().for_each(|answer| ruling.statuses[answer] = Status::Passed);
        let groups = ruling.findings[first_finding..].iter().flat_map(|finding| &finding.groups);
        for answer in groups.filter(|group| group.blamed).flat_map(|group| &group.answers) {
            ruling.statuses[*answer] = Status::Failed;
        }
        basis
    }

    /// An answer as it is compared, unless it has no vote.
    fn view(&self, answer: usize) -> Option<View<'a>> {
        if self.is_excused(answer) || self.is_wrongly_rejected(&self.answers[answer]) {
            return None;
        }
        let view = View::of_outcome(&self.answers[answer].outcome, &self.case.rules)?;
        let excused = self.excused.iter().filter(|excuse| excuse.0 == answer);
        let skipped = self.case.skipped_fields(&self.answers[answer].implementation);
        Some(View { skipped: skipped.chain(excused.filter_map(|it| it.1)).collect(), ..view })
    }
}

/// The first right answer that a view matches in every field, and `true`; or else the one that it
/// misses by least. A match that compares something goes before one that does not.
fn nearest_choice(
    right: &[View<'_>],
    view: &View<'_>,
    rules: &Rules,
    fields: &[Pointer],
) -> (usize, bool) {
    let distance = |choice: &View<'_>| {
        let relate = |comparer: Comparer<'_>| comparer.relate(choice, view, Against::Expected);
        let relations = Vec::from_iter(Comparer::each(rules, fields).map(relate));
        let wrong = relations.iter().filter(|relation| **relation == Relation::Different).count();
        let other_kind = choice.output().is_some() != view.output().is_some();
        (other_kind, wrong, !relations.contains(&Relation::Same))
    };
    let nearest = right.iter().map(distance).zip(0..).min();
    nearest.map_or((0, false), |((_, wrong, hollow), index)| (index, wrong == 0 && !hollow))
}
