//! Goldens that several inputs share. One is written only if they all ask for the same content.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::{Change, Refusal};
use crate::json::{Json, Pointer};
use crate::judge::same_answer;
use crate::model::{Case, Digest, Expectation, Golden, Outcome, Rejection, Rules, Slot};

pub fn goldens_of(case: &Case) -> impl Iterator<Item = &Golden> {
    case.steps.iter().flat_map(|step| match &step.slot {
        Slot::Goldens(goldens) => &goldens[..],
        _ => &[],
    })
}

/// The file that a write to the golden would change, since links may give it several names.
pub fn file_of(golden: &Golden) -> PathBuf {
    golden.path.canonicalize().unwrap_or_else(|_| golden.path.clone())
}

/// What one case asks a golden to hold.
struct Wish {
    content: Vec<u8>,
    /// The golden's part of the output, since contents may differ in what is not compared.
    part: Option<Outcome>,
}

/// What the cases that were judged say of each golden.
#[derive(Default)]
pub struct Poll {
    /// The cases that use each golden, and have a say.
    users: HashMap<PathBuf, Vec<String>>,
    /// By case, and then by golden.
    wishes: HashMap<String, BTreeMap<PathBuf, Wish>>,
    /// Every case with goldens that was judged, as it was read.
    pub seen: HashMap<String, Digest>,
}

impl Poll {
    /// Notes a case that holds on to its goldens, unless it goes on to [`Poll::wish`].
    pub fn enter(&mut self, case: &Case, has_a_say: bool) {
        for golden in goldens_of(case) {
            self.seen.entry(case.id.clone()).or_insert_with(|| case.digest());
            let users = self.users.entry(file_of(golden)).or_default();
            users.extend(has_a_say.then(|| case.id.clone()));
        }
    }

    pub fn wish(&mut self, case: &Case, changes: &[Change]) -> Result<(), Refusal> {
        let mut wishes = BTreeMap::new();
        for change in changes.iter().filter(|change| !change.goldens.is_empty()) {
            let outcome = outcome(&change.expected);
            let held = only(&outcome, goldens_of(case).map(|golden| &golden.field));
            if held.is_some_and(|held| !same_answer(&case.rules, &held, &outcome)) {
                return Err(Refusal::Unwritable("the output has a field with no golden".into()));
            }
            for golden in &change.goldens {
                let content = golden.codec.encode(golden, &outcome).map_err(Refusal::Unwritable)?;
                let part = only(&outcome, [&golden.field].into_iter());
                wishes.insert(file_of(golden), Wish { content, part });
            }
        }
        self.wishes.insert(case.id.clone(), wishes);
        Ok(())
    }

    pub fn withdraw(&mut self, case: &Case) {
        self.wishes.remove(&case.id);
    }

    /// The files that the case wants written, and their content.
    pub fn files(&self, case: &Case) -> impl Iterator<Item = (&PathBuf, &[u8])> {
        let wishes = self.wishes.get(&case.id).into_iter().flatten();
        wishes.map(|(path, wish)| (path, wish.content.as_slice()))
    }

    /// Another case that would not pass with what this one wants written.
    pub fn objector(&self, case: &Case) -> Option<&str> {
        self.wishes.get(&case.id)?.iter().find_map(|(path, wish)| {
            let agrees = |user: &&String| {
                let theirs = self.wishes.get(*user).and_then(|wishes| wishes.get(path));
                theirs.is_some_and(|theirs| wish.agrees(theirs, &case.rules))
            };
            self.users[path].iter().find(|user| !agrees(user)).map(String::as_str)
        })
    }
}

impl Wish {
    fn agrees(&self, other: &Self, rules: &Rules) -> bool {
        // Under `subset` two answers agree although one lacks a key, which a golden would demand.
        let rules = Rules { mode: Default::default(), ..rules.clone() };
        let mut parts = self.part.iter().zip(&other.part);
        self.content == other.content
            || parts.any(|(ours, theirs)| same_answer(&rules, ours, theirs))
    }
}

fn outcome(expected: &Expectation) -> Outcome {
    match expected.clone() {
        Expectation::Output(output) => Outcome::Output(output),
        Expectation::Rejection { name, code } => {
            Outcome::Rejection(Box::new(Rejection { name, code, ..Rejection::default() }))
        }
    }
}

/// An output with no more than these fields, each of which is a key or the whole.
fn only<'a>(outcome: &Outcome, fields: impl Iterator<Item = &'a Pointer>) -> Option<Outcome> {
    let Outcome::Output(output) = outcome else { return None };
    let mut members = Vec::new();
    for field in fields {
        let Some(key) = field.segments().first() else { return Some(outcome.clone()) };
        members.extend(output.node().get(key).map(|value| (key, output.part(value))));
    }
    Some(Outcome::Output(Json::object(members)))
}
