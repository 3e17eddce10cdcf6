//! Goldens that several inputs share. One is written only if they all ask for the same content.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Change, Refusal};
use crate::files;
use crate::json::{Json, Pointer};
use crate::judge::same_answer;
use crate::model::{
    Case, Diagnostic, Digest, Expectation, Golden, Outcome, Rejection, Rules, Slot,
};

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
    rules: Arc<Rules>,
}

/// Of a golden as it is now, if it exists.
fn content_digest(path: &Path) -> Option<Digest> {
    fs::read(path).ok().map(Digest::of)
}

/// What the cases that were judged say of each golden.
#[derive(Default)]
pub struct Poll {
    /// The cases that use each golden, and have a say.
    users: BTreeMap<PathBuf, Vec<String>>,
    /// What each golden held when it was first wished for.
    held: HashMap<PathBuf, Option<Digest>>,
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
                let path = file_of(golden);
                self.held.entry(path.clone()).or_insert_with(|| content_digest(&path));
                wishes.insert(path, Wish { content, part, rules: case.rules.clone() });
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

    fn wish_of(&self, case: &str, path: &Path) -> Option<&Wish> {
        self.wishes.get(case)?.get(path)
    }

    /// The first case that wants a golden written, and another that would not pass with that.
    fn dispute(&self, path: &Path) -> Option<[String; 2]> {
        let users = &self.users[path];
        let (writer, wish) = users.iter().find_map(|id| Some((id, self.wish_of(id, path)?)))?;
        let agrees = |id: &str| self.wish_of(id, path).is_some_and(|own| own.is_met_by(wish));
        Some([writer.clone(), users.iter().find(|id| !agrees(id))?.clone()])
    }

    /// Withdraws every case that wants a golden on which its users disagree, and gives for each
    /// the case that opposes it. A case is changed in all its goldens or in none, so one
    /// withdrawal can lead to more.
    pub fn withdraw_the_opposed(&mut self) -> HashMap<String, String> {
        let dispute = |path: &PathBuf| Some((path.clone(), self.dispute(path)?));
        let mut disputes = Vec::from_iter(self.users.keys().filter_map(dispute));
        let mut disputed: HashSet<PathBuf> = disputes.iter().map(|it| it.0.clone()).collect();
        let mut opposed = HashMap::new();
        while let Some((path, [writer, objector])) = disputes.pop() {
            for user in &self.users[&path] {
                if self.wish_of(user, &path).is_none() {
                    continue;
                }
                let other = if *user == objector { &writer } else { &objector };
                opposed.insert(user.clone(), other.clone());
                let own = self.wishes.remove(user).unwrap_or_default().into_keys();
                let fresh = own.filter(|path| disputed.insert(path.clone()));
                disputes.extend(fresh.map(|path| (path, [user.clone(), user.clone()])));
            }
        }
        opposed
    }

    /// Replaces a golden, unless someone else has since it was wished for.
    pub fn write(&self, path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
        let _lock = files::lock(path)?;
        if content_digest(path) != self.held[path] {
            return Err(Diagnostic::error("has changed since it was read").in_file(path.display()));
        }
        files::write(path, content)
    }
}

impl Wish {
    fn is_met_by(&self, other: &Self) -> bool {
        // Under `subset` two answers agree although one lacks a key, which a golden would demand.
        let rules = Rules { mode: Default::default(), ..Rules::clone(&self.rules) };
        let mut parts = self.part.iter().zip(&other.part);
        self.content == other.content
            || parts.any(|(ours, theirs)| same_answer(&rules, theirs, ours))
    }
}

fn outcome(expected: &Expectation) -> Outcome {
    match expected.clone() {
        Expectation::Output(output) => Outcome::Output(output),
        Expectation::Rejection { name, code } => {
            Outcome::Rejection(Box::new(Rejection { name, code, ..Rejection::default() }))
        }
        Expectation::Any(_) => unreachable!("`--accept` records one answer"),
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
