//! Who is outvoted, where agreeing with one does not mean agreeing with all who agree with that
//! one: under `subset`, a tolerance, or a skipped field.

use std::collections::BTreeSet;

/// Which pairs of answers differ.
pub struct Disputes<'a> {
    count: usize,
    differ: Vec<bool>,
    share_a_vote: &'a dyn Fn(usize, usize) -> bool,
}

impl<'a> Disputes<'a> {
    /// `differ` is asked once of each pair, the lower index first.
    pub fn new(
        count: usize,
        share_a_vote: &'a dyn Fn(usize, usize) -> bool,
        mut differ: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut table = vec![false; count * count];
        for second in 0..count {
            for first in 0..second {
                let differs = differ(first, second);
                (table[first * count + second], table[second * count + first]) = (differs, differs);
            }
        }
        Self { count, differ: table, share_a_vote }
    }

    fn differ(&self, one: usize, other: usize) -> bool {
        self.differ[one * self.count + other]
    }

    fn opponents(&self, one: usize) -> impl Iterator<Item = usize> {
        (0..self.count).filter(move |other| self.differ(one, *other))
    }

    /// The answers that differ from someone, as those that win each of their disputes and the rest.
    pub fn winners_and_losers(&self) -> (Vec<usize>, Vec<usize>) {
        let parties = (0..self.count).filter(|one| self.opponents(*one).next().is_some());
        let parties = Vec::from_iter(parties);
        let ballots = if parties.is_empty() { Vec::new() } else { self.ballots() };
        let wins = |one: &usize| self.opponents(*one).all(|other| self.wins(*one, other, &ballots));
        parties.into_iter().partition(wins)
    }

    /// For each answer, the first of those that it shares a vote with; none if any of them differ.
    fn ballots(&self) -> Vec<Option<usize>> {
        let ballot = |one: usize| {
            let all = Vec::from_iter((0..self.count).filter(|it| (self.share_a_vote)(one, *it)));
            let split = all.iter().any(|left| all.iter().any(|right| self.differ(*left, *right)));
            (!split).then(|| all[0])
        };
        (0..self.count).map(ballot).collect()
    }

    /// It takes more than half of those who have a view of the matter. An answer that agrees with
    /// both, as when it lacks the key in dispute, has none.
    fn wins(&self, one: usize, other: usize, ballots: &[Option<usize>]) -> bool {
        let with_it = self.opponents(other).filter(|voter| !self.differ(one, *voter));
        votes(with_it, ballots) > votes(self.opponents(one), ballots)
    }
}

fn votes(voters: impl Iterator<Item = usize>, ballots: &[Option<usize>]) -> usize {
    BTreeSet::from_iter(voters.filter_map(|voter| ballots[voter])).len()
}
