//! Settles one field of one step: each answer against the expected value, and against the others.

use std::cmp::Reverse;

use super::compare::{Against, Comparer, Relation};
use super::view::View;
use crate::model::{Evidence, Finding, FindingKind, Group, MatchMode};

#[derive(Clone, Copy)]
pub struct Voter<'a> {
    /// Its index among the case's answers.
    pub answer: usize,
    pub view: &'a View<'a>,
    pub oracle: bool,
}

pub struct Vote<'a> {
    pub comparer: Comparer<'a>,
    pub step: usize,
    /// The answers that were found the same as something.
    pub verified: &'a mut Vec<usize>,
    pub findings: &'a mut Vec<Finding>,
}

impl Vote<'_> {
    /// Gives what the outcome rests on.
    pub fn hold(
        &mut self,
        mut voters: Vec<Voter<'_>>,
        expected: Option<(&View<'_>, Evidence)>,
    ) -> Evidence {
        let mut basis = Evidence::None;
        if let Some((expected, evidence)) = expected {
            let mut wrong = Vec::new();
            voters.retain(|voter| {
                let relation = self.comparer.relate(expected, voter.view, Against::Expected);
                if relation != Relation::Hollow {
                    basis = evidence;
                }
                match relation {
                    Relation::Same if evidence != Evidence::None => {
                        self.verified.push(voter.answer)
                    }
                    Relation::Different => wrong.push(*voter),
                    _ => {}
                }
                relation != Relation::Different
            });
            self.report_wrong(FindingKind::Expected, expected, &voters, &wrong);
        }
        // Answers that match an expected value can still differ in the keys that it leaves out.
        if basis == Evidence::None || self.comparer.rules.mode == MatchMode::Subset {
            let crossed = match voters.iter().any(|voter| voter.oracle) {
                true => self.ask_oracles(voters),
                false => self.cross_check(&voters),
            };
            basis = if basis == Evidence::None { crossed } else { basis };
        }
        basis
    }

    fn relate(&self, left: &Voter<'_>, right: &Voter<'_>) -> Relation {
        self.comparer.relate(left.view, right.view, Against::Answer)
    }

    /// Groups in which every pair agrees, the largest first. Under a tolerance or `subset`,
    /// agreeing with one member does not mean agreeing with all.
    fn sides<'v>(&self, voters: &[Voter<'v>]) -> Vec<Vec<Voter<'v>>> {
        let mut sides: Vec<Vec<Voter>> = Vec::new();
        for voter in voters {
            match sides.iter_mut().find(|side| {
                side.iter().all(|member| self.relate(member, voter) != Relation::Different)
            }) {
                Some(side) => side.push(*voter),
                None => sides.push(vec![*voter]),
            }
        }
        sides.sort_by_key(|side| Reverse(side.len()));
        sides
    }

    fn report(&mut self, kind: FindingKind, groups: Vec<Group>, note: Option<&str>) {
        self.findings.push(Finding {
            kind,
            step: self.step,
            field: self.comparer.field.cloned(),
            groups,
            note: note.map(Into::into),
        });
    }

    /// Reports answers that differ from a reference, and then whether they differ from each other.
    fn report_wrong(
        &mut self,
        kind: FindingKind,
        reference: &View<'_>,
        right: &[Voter<'_>],
        wrong: &[Voter<'_>],
    ) {
        if wrong.is_empty() {
            return;
        }
        let against =
            if kind == FindingKind::Expected { Against::Expected } else { Against::Answer };
        let sides = self.sides(wrong);
        let mut groups = Vec::from_iter((!right.is_empty()).then(|| group(right, false)));
        for side in &sides {
            groups.push(Group {
                difference: self.comparer.difference(reference, side[0].view, against),
                ..group(side, true)
            });
        }
        let mode = self.comparer.rules.mode;
        // Rejections agree whatever their names, but here the name may be what is wrong.
        let named_alike = |voter: &Voter<'_>| {
            matches!(voter.view, View::Output(_))
                || voter.view.digest(mode) == wrong[0].view.digest(mode)
        };
        let unanimous = right.is_empty()
            && sides.len() == 1
            && wrong.len() > 1
            && wrong.iter().all(named_alike);
        self.report(
            kind,
            groups,
            unanimous.then_some(
                "all the answers agree: they share a bug, or the expected value is stale",
            ),
        );
        if sides.len() > 1 {
            self.report_split(FindingKind::AlsoDisagree, &sides);
        }
    }

    fn report_split(&mut self, kind: FindingKind, sides: &[Vec<Voter<'_>>]) {
        let groups = sides.iter().enumerate().map(|(index, side)| {
            let blamed = match kind {
                FindingKind::AlsoDisagree => false,
                FindingKind::Minority => index > 0,
                _ => true,
            };
            let mut firsts = sides[0].iter().filter(|_| index > 0);
            let difference = firsts.find_map(|first| {
                self.comparer.difference(first.view, side[0].view, Against::Answer)
            });
            Group { difference, ..group(side, blamed) }
        });
        let groups = groups.collect();
        self.report(kind, groups, None);
    }

    fn ask_oracles(&mut self, voters: Vec<Voter<'_>>) -> Evidence {
        let (mut right, others): (Vec<_>, Vec<_>) =
            voters.into_iter().partition(|voter| voter.oracle);
        let sides = self.sides(&right);
        if sides.len() > 1 {
            self.report_split(FindingKind::OraclesDisagree, &sides);
            return Evidence::Absolute;
        }
        let (oracles, first) = (right.len(), right[0]);
        let mut compared =
            right[1..].iter().any(|oracle| self.relate(&first, oracle) == Relation::Same);
        let mut wrong = Vec::new();
        for voter in others {
            let relations: Vec<_> =
                right[..oracles].iter().map(|oracle| self.relate(oracle, &voter)).collect();
            if relations.contains(&Relation::Different) {
                wrong.push(voter);
            } else if relations.contains(&Relation::Same) {
                right.push(voter);
                compared = true;
            }
        }
        if !compared && wrong.is_empty() {
            return Evidence::None;
        }
        self.verified.extend(right.iter().map(|voter| voter.answer));
        self.report_wrong(FindingKind::Oracle, first.view, &right, &wrong);
        Evidence::Absolute
    }

    fn cross_check(&mut self, voters: &[Voter<'_>]) -> Evidence {
        let (mut contested, mut basis) = (vec![false; voters.len()], Evidence::None);
        for (second, right) in voters.iter().enumerate() {
            for (first, left) in voters[..second].iter().enumerate() {
                match self.relate(left, right) {
                    Relation::Hollow => continue,
                    Relation::Same => self.verified.extend([left.answer, right.answer]),
                    Relation::Different => (contested[first], contested[second]) = (true, true),
                }
                basis = Evidence::Horizontal;
            }
        }
        // An answer that differs from nobody, as when it lacks the key in dispute, takes no side.
        let parties: Vec<_> = voters
            .iter()
            .zip(contested)
            .filter(|(_, contested)| *contested)
            .map(|(voter, _)| *voter)
            .collect();
        if !parties.is_empty() {
            let sides = self.sides(&parties);
            let kind = if sides[0].len() * 2 > parties.len() {
                FindingKind::Minority
            } else {
                FindingKind::Tie
            };
            self.report_split(kind, &sides);
        }
        basis
    }
}

fn group(voters: &[Voter<'_>], blamed: bool) -> Group {
    Group { answers: voters.iter().map(|voter| voter.answer).collect(), blamed, difference: None }
}
