//! Who is outvoted, where agreeing with one does not mean agreeing with all who agree with that
//! one: under `subset`, a tolerance, or a skipped field.

/// Which pairs of answers differ.
pub struct Disputes {
    count: usize,
    differ: Vec<bool>,
}

impl Disputes {
    /// `differ` is asked once of each pair, the lower index first.
    pub fn new(count: usize, mut differ: impl FnMut(usize, usize) -> bool) -> Self {
        let mut table = vec![false; count * count];
        for second in 0..count {
            for first in 0..second {
                let differs = differ(first, second);
                (table[first * count + second], table[second * count + first]) = (differs, differs);
            }
        }
        Self { count, differ: table }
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
        parties.partition(|one| self.opponents(*one).all(|other| self.wins(*one, other)))
    }

    /// It takes more than half of those who have a view of the matter. An answer that agrees with
    /// both, as when it lacks the key in dispute, has none.
    fn wins(&self, one: usize, other: usize) -> bool {
        let with_it = self.opponents(other).filter(|voter| !self.differ(one, *voter));
        with_it.count() > self.opponents(one).count()
    }
}
