//! Whether two views are the same, and if not, where they first differ.

use super::difference::describe;
use super::part::Part;
use super::view::{Output, Said, View, without};
use super::walk::Walk;
use crate::json::{Json, Pointer, Value};
use crate::model::{Difference, Expectation, MatchMode, Outcome, Rules, Step};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Same,
    /// Nothing differs, because the rules left nothing to look at.
    Hollow,
    Different,
}

/// What the left side of a comparison is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Against {
    Expected,
    /// An answer that stands for an expected value, but for a rejection's name and code.
    Oracle,
    Answer,
}

/// Compares one of the `fields` of two views, or with no `field`, all that is in none of them.
#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    pub rules: &'a Rules,
    pub fields: &'a [Pointer],
    pub field: Option<&'a Pointer>,
    /// References that both sides are known to match. What those speak of is settled.
    pub matched: &'a [&'a View<'a>],
}

/// Whether two answers to one step say the same, under a corpus's rules.
pub fn same_answer(rules: &Rules, left: &Outcome, right: &Outcome) -> bool {
    let [left, right] = [left, right].map(|outcome| View::of_outcome(outcome, rules));
    left.zip(right).is_some_and(|(left, right)| {
        Comparer::whole(rules).relate(&left, &right, Against::Answer) != Relation::Different
    })
}

/// Whether a step has an expected value of which the rules leave something to compare.
pub fn compares(step: &Step, rules: &Rules) -> bool {
    step.expected.as_ref().is_some_and(|expected| is_compared(expected, rules))
}

pub fn is_compared(expected: &Expectation, rules: &Rules) -> bool {
    let with_itself =
        |view: &View<'_>| Comparer::whole(rules).relate(view, view, Against::Expected);
    View::of_expectation(expected, rules).iter().any(|view| with_itself(view) != Relation::Hollow)
}

impl<'a> Comparer<'a> {
    pub fn whole(rules: &'a Rules) -> Self {
        Self { rules, fields: &[], field: None, matched: &[] }
    }

    /// One for what is in no field, and then one for each of the `fields`.
    pub fn each(rules: &'a Rules, fields: &'a [Pointer]) -> impl Iterator<Item = Self> {
        let whole = Self { fields, ..Self::whole(rules) };
        [None].into_iter().chain(fields.iter().map(Some)).map(move |field| Self { field, ..whole })
    }

    pub fn path(self) -> &'a [String] {
        self.field.map_or(&[], Pointer::segments)
    }

    /// Whether a view has a say here. A rejection has no fields.
    pub fn hears(self, view: &View<'_>) -> bool {
        !view.skips(self.path()) && (self.field.is_none() || view.output().is_some())
    }

    pub fn relate(self, left: &View<'_>, right: &View<'_>, against: Against) -> Relation {
        self.compare(left, right, against, false).0
    }

    /// Where two outputs first differ, if they do.
    pub fn difference(
        self,
        left: &View<'_>,
        right: &View<'_>,
        against: Against,
    ) -> Option<Difference> {
        let (relation, difference) = self.compare(left, right, against, true);
        difference.filter(|_| relation == Relation::Different)
    }

    fn compare(
        self,
        left: &View<'_>,
        right: &View<'_>,
        against: Against,
        describes: bool,
    ) -> (Relation, Option<Difference>) {
        // A reference says nothing of a field that it lacks.
        let silent = against != Against::Answer && !left.speaks_of(self.path());
        let same = match (&left.said, &right.said) {
            _ if silent || !self.hears(left) || !self.hears(right) => {
                return (Relation::Hollow, None);
            }
            (Said::Output(ours), Said::Output(theirs)) => {
                let apart = self.apart(left, right);
                return match (self.rules.mode, &ours.text, &theirs.text) {
                    (MatchMode::Bytes, Some(ours), Some(theirs)) => {
                        self.texts([ours, theirs], &apart, describes)
                    }
                    _ => self.values([ours, theirs], &apart, against, describes),
                };
            }
            (Said::Rejection { name, code }, Said::Rejection { name: named, code: coded }) => {
                let value = |code: &Json| code.node().to_value();
                against != Against::Expected
                    || name.is_none_or(|name| Some(name) == *named)
                        && code.is_none_or(|code| Some(value(code)) == coded.map(value))
            }
            _ => false,
        };
        (if same { Relation::Same } else { Relation::Different }, None)
    }

    /// The paths from this field to what lies in it and is not compared with it.
    fn apart<'v>(self, left: &View<'v>, right: &View<'v>) -> Vec<&'v [String]>
    where
        'a: 'v,
    {
        let others = self.fields.iter().filter(|other| Some(*other) != self.field);
        let all = others.chain(left.skipped.iter().chain(&right.skipped).copied());
        all.filter_map(|pointer| pointer.segments().strip_prefix(self.path())).collect()
    }

    fn texts(
        self,
        outputs: [&Json; 2],
        apart: &[&[String]],
        describes: bool,
    ) -> (Relation, Option<Difference>) {
        let field = self.field.cloned().unwrap_or_default();
        let nodes = outputs.map(|output| output.node().at(&field));
        let [left, right] = nodes.map(|node| node.map(|node| without(node, apart)));
        if left != right {
            let difference = describes.then(|| {
                let [left, right] = [left, right].map(|text| text.as_deref().map(Value::string));
                describe(field, left.as_ref().map(Part::Tree), right.as_ref().map(Part::Tree))
            });
            return (Relation::Different, difference);
        }
        // The text that is left may be no more than what held the fields.
        let is_left = |text: &str| text.bytes().any(|byte| !b"{} \t".contains(&byte));
        let was_cut = nodes.iter().flatten().any(|node| Some(node.text()) != left.as_deref());
        let looked = left.as_deref().is_some_and(|text| !was_cut || is_left(text));
        (if looked { Relation::Same } else { Relation::Hollow }, None)
    }

    fn values(
        self,
        [left, right]: [&Output; 2],
        apart: &[&[String]],
        against: Against,
        describes: bool,
    ) -> (Relation, Option<Difference>) {
        let (path, subset) = (self.path(), self.rules.mode == MatchMode::Subset);
        if apart.iter().any(|path| path.is_empty()) {
            return (Relation::Hollow, None);
        }
        if let (false, [], [], Some(left), Some(right)) =
            (subset, path, apart, &left.text, &right.text)
            && left.node().same_tokens(right.node())
        {
            return (Relation::Same, None);
        }
        let right_may_lack = subset && against == Against::Answer;
        let pair = [left, right].map(|output| output.root().at(path));
        if pair.iter().flatten().count() < if right_may_lack { 2 } else { 1 } {
            return (Relation::Hollow, None);
        }
        let mut walk = Walk {
            rules: self.rules,
            matched: self.matched,
            right_may_add: subset,
            right_may_lack,
            describes,
            path: path.to_vec(),
            looked: false,
            passed_over: false,
            difference: None,
        };
        let parent = path.split_last().and_then(|(_, above)| left.root().at(above));
        if walk.differ(pair, parent, apart) {
            return (Relation::Different, walk.difference);
        }
        // Two empty objects are the same only where both were given as empty.
        let whole = !(subset || left.reduced || right.reduced || walk.passed_over);
        (if walk.looked || whole { Relation::Same } else { Relation::Hollow }, None)
    }
}
