//! Settles one field of one step: each answer against the expected value, and against the others.

use std::cmp::Reverse;

use super::compare::{Against, Comparer, Relation};
use super::evidence::Support;
use super::majority::Disputes;
use super::view::View;
use crate::model::{Difference, Evidence, Finding, FindingKind, Group, MatchMode};

#[derive(Clone, Copy)]
pub struct Voter<'a> {
    /// Its index among the case's answers.
    pub answer: usize,
    pub view: &'a View<'a>,
    pub oracle: bool,
    pub baseline: bool,
    /// The right answer that is nearest to it.
    pub expected: Option<&'a View<'a>>,
    /// Which right answers its implementation has chosen so far. Only those that chose alike must agree.
    pub choices: &'a [usize],
}

pub struct Vote<'a> {
    pub comparer: Comparer<'a>,
    pub step: usize,
    /// Of two answers, by their indexes.
    pub share_a_vote: &'a dyn Fn(usize, usize) -> bool,
    /// What the step's expected value is stated to be.
    pub stated: Evidence,
    pub support: &'a mut Support,
    pub findings: &'a mut Vec<Finding>,
}

impl Vote<'_> {
    pub fn hold(&mut self, voters: &[Voter<'_>]) {
        let comparer = self.comparer;
        // An output that should be a rejection is wrong as a whole, and not in each field too.
        let heard = |voter: &&Voter<'_>| {
            comparer.hears(voter.view) && voter.expected.is_none_or(|it| comparer.hears(it))
        };
        let (mut right, wrong): (Vec<Voter<'_>>, Vec<_>) =
            voters.iter().filter(heard).partition(|voter| {
                let relate = |expected| comparer.relate(expected, voter.view, Against::Expected);
                let relation = voter.expected.map_or(Relation::Hollow, relate);
                self.support.expected.note(relation, [voter.answer]);
                relation != Relation::Different
            });
        let expected =
            |voter: &Voter<'_>| comparer.difference(voter.expected?, voter.view, Against::Expected);
        self.report_wrong(FindingKind::Expected, &right, &wrong, expected);
        right.sort_by_key(|voter| voter.choices);
        for alike in right.chunk_by(|a, b| a.choices == b.choices) {
            let expected = alike[0].expected;
            // Answers that match an expected value can still differ in what it leaves out.
            if self.stated == Evidence::None || expected.is_none_or(|it| self.leaves_open(it)) {
                self.ask_each_other(alike, expected);
            }
        }
    }

    fn leaves_open(&self, reference: &View<'_>) -> bool {
        self.comparer.rules.mode == MatchMode::Subset
            || !reference.skipped.is_empty()
            || !reference.speaks_of(self.comparer.path())
    }

    fn ask_each_other(&mut self, voters: &[Voter<'_>], expected: Option<&View<'_>>) {
        let (mut matched, mut others) = (Vec::from_iter(expected), voters.to_vec());
        // The baseline takes an oracle's part in all that the oracles leave open.
        let roles: [fn(&Voter<'_>) -> bool; 2] = [|voter| voter.oracle, |voter| voter.baseline];
        for has_role in roles {
            let oracles = Vec::from_iter(others.extract_if(.., |voter| has_role(voter)));
            if oracles.is_empty() {
                continue;
            }
            // Beside a reference, the keys that it leaves out are optional, whoever gives them.
            let optional = !matched.is_empty() && self.comparer.rules.mode == MatchMode::Subset;
            let against = if optional { Against::Answer } else { Against::Oracle };
            others = self.ask_oracles(&oracles, &others, against, &matched);
            if !oracles.iter().all(|oracle| self.leaves_open(oracle.view)) {
                return;
            }
            matched.extend(oracles.iter().map(|oracle| oracle.view));
        }
        self.cross_check(&others, &matched);
    }

    /// Gives the other voters that no oracle finds wrong; none if the oracles disagree.
    fn ask_oracles<'v>(
        &mut self,
        oracles: &[Voter<'v>],
        others: &[Voter<'v>],
        against: Against,
        matched: &[&View<'_>],
    ) -> Vec<Voter<'v>> {
        let comparer = Comparer { matched, ..self.comparer };
        let sides = sides(oracles, |left, right| {
            let relation = comparer.relate(left.view, right.view, Against::Answer);
            self.support.oracle.note(relation, [left.answer, right.answer]);
            relation
        });
        if sides.len() > 1 {
            self.report_split(FindingKind::OraclesDisagree, &sides, comparer);
            return Vec::new();
        }
        let (kind, support) = match oracles[0].oracle {
            true => (FindingKind::Oracle, &mut self.support.oracle),
            false => (FindingKind::Baseline, &mut self.support.agreement),
        };
        let (right, wrong): (Vec<Voter<'_>>, Vec<_>) = others.iter().partition(|voter| {
            let differing = oracles.iter().filter(|oracle| {
                let relation = comparer.relate(oracle.view, voter.view, against);
                support.note(relation, [voter.answer]);
                // An oracle is right by decree, once anyone is held to it.
                if relation != Relation::Hollow {
                    support.note(Relation::Same, [oracle.answer]);
                }
                relation == Relation::Different
            });
            differing.count() == 0
        });
        let difference = |voter: &Voter<'_>| {
            oracles.iter().find_map(|oracle| comparer.difference(oracle.view, voter.view, against))
        };
        self.report_wrong(kind, &[oracles, &right].concat(), &wrong, difference);
        right
    }

    fn cross_check(&mut self, voters: &[Voter<'_>], matched: &[&View<'_>]) {
        let comparer = Comparer { matched, ..self.comparer };
        let of_answers = self.share_a_vote;
        let share_a_vote =
            |one: usize, other: usize| of_answers(voters[one].answer, voters[other].answer);
        let disputes = Disputes::new(voters.len(), &share_a_vote, |left, right| {
            let [left, right] = [voters[left], voters[right]];
            let relation = comparer.relate(left.view, right.view, Against::Answer);
            self.support.agreement.note(relation, [left.answer, right.answer]);
            relation == Relation::Different
        });
        let (winners, losers) = disputes.winners_and_losers();
        if losers.is_empty() {
            return;
        }
        let [winners, losers] =
            [winners, losers].map(|side| Vec::from_iter(side.into_iter().map(|at| voters[at])));
        let mut sides =
            sides(&losers, |left, right| comparer.relate(left.view, right.view, Against::Answer));
        let kind = if winners.is_empty() { FindingKind::Tie } else { FindingKind::Minority };
        if kind == FindingKind::Minority {
            sides.insert(0, winners);
        }
        self.report_split(kind, &sides, comparer);
    }

    fn report(&mut self, kind: FindingKind, groups: Vec<Group>, note: Option<&str>) {
        let (field, note) = (self.comparer.field.cloned(), note.map(Into::into));
        self.findings.push(Finding { kind, step: self.step, field, groups, note });
    }

    /// Reports answers that differ from a reference, and then whether they differ from each other.
    fn report_wrong(
        &mut self,
        kind: FindingKind,
        right: &[Voter<'_>],
        wrong: &[Voter<'_>],
        difference: impl Fn(&Voter<'_>) -> Option<Difference>,
    ) {
        if wrong.is_empty() {
            return;
        }
        let comparer = self.comparer;
        let sides =
            sides(wrong, |left, right| comparer.relate(left.view, right.view, Against::Answer));
        let mut groups = Vec::from_iter((!right.is_empty()).then(|| group(right, false)));
        groups.extend(
            sides
                .iter()
                .map(|side| Group { difference: difference(&side[0]), ..group(side, true) }),
        );
        // Rejections agree whatever their names, but here the name may be what is wrong.
        let naming = |voter: &Voter<'_>| voter.view.digest(comparer.rules.mode, None);
        let named_alike =
            |voter: &Voter<'_>| voter.view.output().is_some() || naming(voter) == naming(&wrong[0]);
        let unanimous = right.is_empty()
            && sides.len() == 1
            && wrong.len() > 1
            && wrong.iter().all(named_alike);
        let note = "all the answers agree: they share a bug, or the expected value is stale";
        self.report(kind, groups, unanimous.then_some(note));
        if sides.len() > 1 {
            self.report_split(FindingKind::AlsoDisagree, &sides, comparer);
        }
    }

    fn report_split(&mut self, kind: FindingKind, sides: &[Vec<Voter<'_>>], by: Comparer<'_>) {
        let groups = sides.iter().enumerate().map(|(index, side)| {
            let blamed = match kind {
                FindingKind::AlsoDisagree => false,
                FindingKind::Minority => index > 0,
                _ => true,
            };
            let mut firsts = sides[0].iter().filter(|_| index > 0);
            let difference =
                firsts.find_map(|first| by.difference(first.view, side[0].view, Against::Answer));
            Group { difference, ..group(side, blamed) }
        });
        let groups = groups.collect();
        self.report(kind, groups, None);
    }
}

/// Groups in which every pair agrees, the largest first.
fn sides<'v>(
    voters: &[Voter<'v>],
    mut relate: impl FnMut(&Voter<'v>, &Voter<'v>) -> Relation,
) -> Vec<Vec<Voter<'v>>> {
    let mut sides: Vec<Vec<Voter>> = Vec::new();
    for voter in voters {
        let mut agrees = |member: &Voter<'v>| relate(member, voter) != Relation::Different;
        match sides.iter_mut().find(|side| side.iter().all(&mut agrees)) {
            Some(side) => side.push(*voter),
            None => sides.push(vec![*voter]),
        }
    }
    sides.sort_by_key(|side| Reverse(side.len()));
    sides
}

fn group(voters: &[Voter<'_>], blamed: bool) -> Group {
    Group { answers: voters.iter().map(|voter| voter.answer).collect(), blamed, difference: None }
}
