//! Two outputs side by side as JSON values, up to their first difference.

use super::difference::describe;
use super::part::{Member, Part};
use super::view::View;
use crate::json::{Kind, Node, Pointer};
use crate::model::{Difference, Rules};

/// What is left of the paths that are not compared, below the place that a walk has reached.
pub type Apart<'a> = [&'a [String]];

pub struct Walk<'a> {
    pub rules: &'a Rules,
    /// References that both sides are known to match.
    pub matched: &'a [&'a View<'a>],
    pub right_may_add: bool,
    pub right_may_lack: bool,
    /// Whether to fill in `difference`.
    pub describes: bool,
    pub path: Vec<String>,
    /// Whether any value was compared.
    pub looked: bool,
    /// Whether any value was passed over.
    pub passed_over: bool,
    pub difference: Option<Difference>,
}

impl Walk<'_> {
    /// `parent` holds `left`.
    pub fn differ(
        &mut self,
        [left, right]: [Option<Part<'_>>; 2],
        parent: Option<Part<'_>>,
        apart: &Apart<'_>,
    ) -> bool {
        let (Some(ours), Some(theirs)) = (left, right) else {
            return self.found(left, right);
        };
        if self.path.len() >= Node::TEXT_LEVELS && ours.tree().and(theirs.tree()).is_none() {
            let trees = [ours, theirs].map(Part::to_value);
            return self.differ(trees.each_ref().map(|it| Some(Part::Tree(it))), parent, apart);
        }
        let differ = match (ours.kind(), theirs.kind()) {
            (Kind::Object, Kind::Object) => self.members(ours, theirs, apart),
            (Kind::Array, Kind::Array) => self.items(ours, theirs, apart),
            (one, other) => {
                self.looked = true;
                (one != other || ours.to_value() != theirs.to_value())
                    && !self.is_settled()
                    && self.found(left, right)
            }
        };
        let tolerated = differ && self.tolerates(ours, theirs, parent);
        self.looked |= tolerated;
        differ && !tolerated
    }

    fn found(&mut self, left: Option<Part<'_>>, right: Option<Part<'_>>) -> bool {
        if self.describes {
            self.difference = Some(describe(Pointer::new(self.path.clone()), left, right));
        }
        true
    }

    /// Two values within a tolerance of a reference are both right, however far from each other.
    fn is_settled(&self) -> bool {
        self.matched.iter().any(|reference| reference.speaks_of(&self.path))
    }

    fn tolerates(&self, left: Part<'_>, right: Part<'_>, parent: Option<Part<'_>>) -> bool {
        // With any normaliser, both outputs are trees.
        let Some((left, right)) = left.tree().zip(right.tree()) else { return false };
        self.rules.normalise.iter().any(|rule| {
            rule.applies(&self.path, parent.and_then(Part::tree))
                && rule.with.tolerates(left, right)
        })
    }

    fn child(
        &mut self,
        key: String,
        pair: [Option<Part<'_>>; 2],
        parent: Part<'_>,
        apart: &Apart<'_>,
    ) -> bool {
        let below = apart.iter().filter_map(|path| path.strip_prefix(std::slice::from_ref(&key)));
        let below = Vec::from_iter(below);
        // An item that is not compared still counts for its array's length.
        let counts = parent.kind() == Kind::Array && pair.iter().any(Option::is_none);
        if below.iter().any(|path| path.is_empty()) && !counts {
            self.passed_over = true;
            return false;
        }
        self.path.push(key);
        let differ = self.differ(pair, Some(parent), &below);
        self.path.pop();
        differ
    }

    fn items(&mut self, left: Part<'_>, right: Part<'_>, apart: &Apart<'_>) -> bool {
        let (mut ours, mut theirs) = (left.items(), right.items());
        let mut index = 0_usize;
        loop {
            match [ours.next(), theirs.next()] {
                [None, None] => {
                    self.looked |= index == 0;
                    return false;
                }
                [Some(Part::Text(one)), Some(Part::Text(other))]
                    if self.looked && one.text() == other.text() => {}
                pair if self.child(index.to_string(), pair, left, apart) => return true,
                _ => {}
            }
            index += 1;
        }
    }

    /// Pairs the members up by key, and the repeats of a key by their order. A path names only the
    /// first of those.
    fn members(&mut self, left: Part<'_>, right: Part<'_>, apart: &Apart<'_>) -> bool {
        let mut theirs = right.members();
        theirs.sort_by(|a, b| a.0.cmp(&b.0));
        // At the first of each key's members, how often the left side has had that key.
        let mut met = vec![0; theirs.len()];
        let mut lacked = Vec::new();
        for (key, value) in left.members() {
            let first = theirs.partition_point(|(name, _)| *name < key);
            let named = |at: usize| theirs.get(at).filter(|(name, _)| *name == key);
            let (repeat, other) = match named(first) {
                Some(_) => {
                    met[first] += 1;
                    (met[first] > 1, named(first + met[first] - 1).map(|(_, other)| *other))
                }
                None if self.right_may_lack => continue,
                // Only a key that is passed over gets further than this once.
                None => {
                    lacked.push(key.clone());
                    (lacked[..lacked.len() - 1].contains(&key), None)
                }
            };
            let apart = if repeat { &[] } else { apart };
            if self.child(key.to_string(), [Some(value), other], left, apart) {
                return true;
            }
        }
        let mut first = 0;
        theirs.chunk_by(|a, b| a.0 == b.0).any(|repeats| {
            let paired = met[first];
            first += repeats.len();
            (paired > 0 || !self.right_may_add) && self.unpaired(repeats, paired, left, apart)
        })
    }

    fn unpaired(
        &mut self,
        repeats: &[Member<'_>],
        paired: usize,
        parent: Part<'_>,
        apart: &Apart<'_>,
    ) -> bool {
        repeats.iter().enumerate().skip(paired).any(|(place, (key, value))| {
            let apart = if place > 0 { &[] } else { apart };
            self.child(key.to_string(), [None, Some(*value)], parent, apart)
        })
    }
}
