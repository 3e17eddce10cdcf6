//! Whether two views are the same, and if not, where they first differ.

use std::collections::{BTreeMap, VecDeque};

use super::difference;
use super::view::{Output, View};
use crate::json::{Node, Pointer, Text, Value};
use crate::model::{Difference, MatchMode, Outcome, Rules};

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
    Answer,
}

/// Compares views of one field.
#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    pub rules: &'a Rules,
    pub field: Option<&'a Pointer>,
}

/// Whether two answers to one step say the same, under a corpus's rules.
pub fn same_answer(rules: &Rules, left: &Outcome, right: &Outcome) -> bool {
    let [left, right] = [left, right].map(|outcome| View::of_outcome(outcome, rules, &[]).pop());
    let comparer = Comparer { rules, field: None };
    left.zip(right).is_some_and(|(left, right)| {
        comparer.relate(&left, &right, Against::Answer) != Relation::Different
    })
}

impl Comparer<'_> {
    pub fn relate(self, left: &View<'_>, right: &View<'_>, against: Against) -> Relation {
        let same = match (left, right) {
            (View::Output(left), View::Output(right)) => {
                return self.relate_outputs(left, right, against);
            }
            (View::Rejection { .. }, View::Rejection { .. }) if against == Against::Answer => true,
            (
                View::Rejection { name, code },
                View::Rejection { name: given_name, code: given_code },
            ) => {
                name.is_none_or(|name| Some(name) == *given_name)
                    && code.is_none_or(|code| {
                        given_code
                            .is_some_and(|given| given.node().to_value() == code.node().to_value())
                    })
            }
            _ => false,
        };
        if same { Relation::Same } else { Relation::Different }
    }

    fn relate_outputs(self, left: &Output<'_>, right: &Output<'_>, against: Against) -> Relation {
        match (self.rules.mode, left.text, right.text) {
            (MatchMode::Bytes, Some(left), Some(right))
                if as_bytes(left, against) == right.text() =>
            {
                return Relation::Same;
            }
            (MatchMode::Bytes, Some(_), Some(_)) => return Relation::Different,
            (MatchMode::Exact, Some(left), Some(right)) if left.same_tokens(right) => {
                return Relation::Same;
            }
            _ => {}
        }
        let mut walk = self.walk(against);
        if walk.first_difference(left.value(), right.value(), None).is_some() {
            return Relation::Different;
        }
        let whole = !(left.reduced || right.reduced || self.rules.mode == MatchMode::Subset);
        if walk.looked || (whole && left.value().is_some()) {
            Relation::Same
        } else {
            Relation::Hollow
        }
    }

    /// Where two views that are different first differ.
    pub fn difference(
        self,
        left: &View<'_>,
        right: &View<'_>,
        against: Against,
    ) -> Option<Difference> {
        let (View::Output(left), View::Output(right)) = (left, right) else {
            return None;
        };
        if let (MatchMode::Bytes, Some(left), Some(right)) =
            (self.rules.mode, left.text, right.text)
        {
            let [left, right] = [as_bytes(left, against).as_ref(), right.text()].map(Value::string);
            return Some(difference::describe(Pointer::default(), Some(&left), Some(&right)));
        }
        let mut walk = self.walk(against);
        let (left, right) = walk.first_difference(left.value(), right.value(), None)?;
        Some(difference::describe(Pointer::new(walk.path), left, right))
    }

    fn walk(&self, against: Against) -> Walk<'_> {
        let subset = self.rules.mode == MatchMode::Subset;
        let path = self.field.map(|field| field.segments().to_vec()).unwrap_or_default();
        Walk {
            rules: self.rules,
            path,
            right_may_add: subset,
            right_may_lack: subset && against == Against::Answer,
            looked: false,
        }
    }
}

/// The text that an output must have. No output spans lines, so an expected value that does stands
/// for its text without the blanks.
fn as_bytes(node: Node<'_>, against: Against) -> std::borrow::Cow<'_, str> {
    match against == Against::Expected && node.text().contains('\n') {
        true => node.compact().into(),
        false => node.text().into(),
    }
}

type Pair<'v> = (Option<&'v Value>, Option<&'v Value>);

struct Walk<'a> {
    rules: &'a Rules,
    /// Left at the difference, when one is found.
    path: Vec<String>,
    right_may_add: bool,
    right_may_lack: bool,
    /// Whether any value was compared.
    looked: bool,
}

impl Walk<'_> {
    fn first_difference<'v>(
        &mut self,
        left: Option<&'v Value>,
        right: Option<&'v Value>,
        parent: Option<&Value>,
    ) -> Option<Pair<'v>> {
        let (Some(ours), Some(theirs)) = (left, right) else {
            let allowed =
                left.is_none() && right.is_none() || self.right_may_lack && parent.is_none();
            return (!allowed).then_some((left, right));
        };
        let depth = self.path.len();
        let found = match (ours, theirs) {
            (Value::Object(left), Value::Object(right)) => self.members(left, right, ours),
            (Value::Array(left), Value::Array(right)) if !(left.is_empty() && right.is_empty()) => {
                (0..left.len().max(right.len())).find_map(|index| {
                    self.child(index.to_string(), left.get(index), right.get(index), ours)
                })
            }
            _ => {
                self.looked = true;
                (ours != theirs).then_some((left, right))
            }
        }?;
        let mut applying =
            self.rules.normalise.iter().filter(|rule| rule.applies(&self.path[..depth], parent));
        if applying.any(|rule| rule.with.tolerates(ours, theirs)) {
            self.path.truncate(depth);
            self.looked = true;
            return None;
        }
        Some(found)
    }

    fn child<'v>(
        &mut self,
        key: String,
        left: Option<&'v Value>,
        right: Option<&'v Value>,
        parent: &Value,
    ) -> Option<Pair<'v>> {
        self.path.push(key);
        let found = self.first_difference(left, right, Some(parent));
        if found.is_none() {
            self.path.pop();
        }
        found
    }

    /// Pairs the members up by key, and the repeats of a key by their order.
    fn members<'v>(
        &mut self,
        left: &'v [(Text, Value)],
        right: &'v [(Text, Value)],
        parent: &Value,
    ) -> Option<Pair<'v>> {
        let mut unpaired: BTreeMap<&Text, (bool, VecDeque<&Value>)> = BTreeMap::new();
        right.iter().for_each(|(key, value)| unpaired.entry(key).or_default().1.push_back(value));
        for (key, value) in left {
            let other = match unpaired.get_mut(key) {
                Some((shared, values)) => {
                    *shared = true;
                    values.pop_front()
                }
                None if self.right_may_lack => continue,
                None => None,
            };
            if let Some(found) = self.child(key.to_string(), Some(value), other, parent) {
                return Some(found);
            }
        }
        let mut extra =
            unpaired.into_iter().filter(|(_, (shared, _))| *shared || !self.right_may_add);
        let (key, value) = extra.find_map(|(key, (_, values))| Some((key, *values.front()?)))?;
        self.child(key.to_string(), None, Some(value), parent)
    }
}
