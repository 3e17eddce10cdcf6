//! A run's failed answers, grouped by cause. Every report shows these same groups.

use std::cmp::Reverse;
use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::failure::failure;
use super::text::Paint;
use crate::judge::symptoms;
use crate::model::{CaseResult, CauseId, Name, Plan};

/// With no more failed cases than this, a terminal shows them all.
pub const FEW: usize = 8;
/// Later groups keep no text of their example, which bounds the memory.
const MAX_SHOWN_GROUPS: usize = 5000;

/// Failed answers that are wrong in the same way.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Cause {
    /// The same in every run. `--cause` takes it.
    pub id: String,
    /// What is wrong.
    pub summary: String,
    pub method: String,
    /// Several share a cause if they give the same wrong answers to the same cases. There are none
    /// where cases fail for lack of evidence.
    #[schemars(with = "Vec<String>")]
    pub implementations: Vec<Name>,
    /// How many answers.
    pub count: usize,
    /// How many cases.
    pub cases: usize,
    /// The id of the smallest case.
    pub example: String,
    /// The first of its groups, which all have the same cases.
    #[serde(skip)]
    pub group: usize,
}

/// One implementation's answers with one symptom.
#[derive(Default)]
pub struct Group {
    pub implementation: Name,
    pub what: String,
    method: Name,
    answers: usize,
    cases: usize,
    /// Of its cases and what was answered, in whatever order.
    signature: u64,
    /// The weight and the id of the smallest case.
    example: (usize, String),
    /// That case, as a terminal shows it.
    pub shown: String,
}

impl Group {
    pub fn id(&self) -> String {
        let own = Some(self.implementation.clone()).filter(|id| !id.is_empty());
        CauseId::new(&self.what, own.as_slice()).to_string()
    }
}

/// A failed case, as a terminal shows it.
pub struct Failure {
    pub id: String,
    pub shown: String,
    pub groups: Vec<usize>,
}

#[derive(Default)]
pub struct Causes {
    paint: Paint,
    numbers: HashMap<(Name, String), usize>,
    pub groups: Vec<Group>,
    /// The first failed cases: one more than [`FEW`] at most.
    pub first: Vec<Failure>,
    /// The largest first. It is filled in by [`Causes::finish`].
    pub list: Vec<Cause>,
}

impl Causes {
    pub fn new(paint: Paint) -> Self {
        Self { paint, ..Self::default() }
    }

    /// Gives the groups that the case's answers went into.
    pub fn add(&mut self, result: &CaseResult, plan: &Plan) -> Vec<usize> {
        let (case, mut members) = (&result.case, Vec::new());
        for symptom in symptoms(result) {
            let (implementation, what) = (symptom.implementation, symptom.what);
            let key = (implementation.clone(), what.clone());
            let number = *self.numbers.entry(key).or_insert_with(|| {
                let method = symptom.method;
                self.groups.push(Group { implementation, what, method, ..Group::default() });
                self.groups.len() - 1
            });
            members.push((number, symptom.answer, symptom.side));
        }
        members.sort_unstable();
        members.dedup_by_key(|(number, answer, _)| (*number, *answer));
        let (paint, mut shown, mut numbers) = (self.paint, None, Vec::new());
        let mut show = || shown.get_or_insert_with(|| failure(result, plan, paint)).clone();
        for own in members.chunk_by(|left, right| left.0 == right.0) {
            let (number, example) = (own[0].0, (case.weight(), case.id.clone()));
            let group = &mut self.groups[number];
            for (_, answer, side) in own {
                let step = answer.map(|index| result.answers[index].step);
                let said = xxh3_64(format!("{}\0{step:?}\0{side}", case.id).as_bytes());
                group.signature = group.signature.wrapping_add(said);
                group.answers += usize::from(answer.is_some());
            }
            if group.cases == 0 || example < group.example {
                group.example = example;
                group.shown = if number < MAX_SHOWN_GROUPS { show() } else { String::new() };
            }
            group.cases += 1;
            numbers.push(number);
        }
        if !numbers.is_empty() && self.first.len() <= FEW {
            self.first.push(Failure {
                id: case.id.clone(),
                shown: show(),
                groups: numbers.clone(),
            });
        }
        numbers
    }

    /// Joins the groups of implementations that gave the same wrong answers.
    pub fn finish(&mut self, plan: &Plan) {
        let mut alike: HashMap<(&str, u64), Vec<usize>> = HashMap::new();
        for (number, group) in self.groups.iter().enumerate() {
            alike.entry((&group.what, group.signature)).or_default().push(number);
        }
        let cause = |numbers: Vec<usize>| {
            let (first, groups) =
                (&self.groups[numbers[0]], numbers.iter().map(|at| &self.groups[*at]));
            let ids = plan.implementations.iter().map(|identity| identity.id.clone());
            let implementations =
                Vec::from_iter(ids.filter(|id| groups.clone().any(|it| it.implementation == *id)));
            Cause {
                id: CauseId::new(&first.what, &implementations).to_string(),
                summary: first.what.clone(),
                method: first.method.to_string(),
                implementations,
                count: groups.map(|group| group.answers).sum(),
                cases: first.cases,
                example: first.example.1.clone(),
                group: numbers[0],
            }
        };
        self.list = alike.into_values().map(cause).collect();
        self.list.sort_by_cached_key(|it| (Reverse(it.count.max(it.cases)), it.id.clone()));
    }
}
