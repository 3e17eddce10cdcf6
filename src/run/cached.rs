//! `--cache`: which answers are used again, and which are written down.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::path::Path;

use super::EarlierAnswers;
use super::flight::takers;
use crate::model::{Answer, Case, CaseResult, Diagnostic, Digest, Identity, Name, Status};
use crate::store::{Cache, Entry, answers};

/// How an implementation fared on a case, coarsely.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Success,
    Fail,
    Panic,
    Ignored,
}

impl From<Status> for Level {
    fn from(status: Status) -> Self {
        match status {
            Status::Passed => Self::Success,
            Status::Failed => Self::Fail,
            Status::Crashed | Status::Timeout => Self::Panic,
            _ => Self::Ignored,
        }
    }
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Fail => "fail",
            Self::Panic => "panic",
            Self::Ignored => "ignored",
        }
    }
}

/// Which cached answers are asked for again, although their case is unchanged.
#[derive(Debug, Clone, Default)]
pub struct Rerun {
    pub levels: Vec<Level>,
    /// Those of an implementation that has changed since.
    pub changed: bool,
}

pub struct Cached {
    /// Gone once it cannot be written.
    cache: Option<Cache>,
    rerun: Rerun,
    identities: Vec<Identity>,
    /// For the cases in flight, by index and implementation: the level and build in the file.
    recalled: HashMap<(usize, Name), (String, Digest)>,
    /// How many answers were reused from an earlier build, by implementation.
    outdated: BTreeMap<Name, usize>,
    diagnostics: Vec<Diagnostic>,
}

fn build(identity: &Identity) -> Digest {
    let Identity { fingerprint, name, version, methods, .. } = identity;
    // Sorted, since some languages list a table's keys in another order each time.
    let methods = BTreeSet::from_iter(methods.iter().flatten());
    let methods = String::from_iter(methods.into_iter().flat_map(|method| ["\0", method]));
    let fingerprint = fingerprint.whole.unwrap_or(fingerprint.named);
    Digest::of(format!("{fingerprint}\0{name}\0{version}{methods}"))
}

impl Cached {
    /// Also gives the warnings about the file.
    pub fn open(path: &Path, rerun: Rerun) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let (cache, warnings) = Cache::open(path)?;
        let (identities, recalled, outdated, diagnostics) = Default::default();
        let cache = Some(cache);
        Ok((Self { cache, rerun, identities, recalled, outdated, diagnostics }, warnings))
    }

    /// All that an answer depends on, besides its implementation. In a `cross` case, that includes
    /// whose outputs there were to read.
    fn question(&self, case: &Case) -> Digest {
        let [steps, gas] = [case.limits.steps, case.limits.gas].map(Option::unwrap_or_default);
        let mut text = format!("{} {steps} {gas}", case.digest());
        for (_, producer) in takers(case, &self.identities).filter(|_| case.cross) {
            let _ = write!(text, "\0{}", producer.id);
        }
        Digest::of(text)
    }

    /// Whether an implementation was given up while there were still outputs for it to read.
    fn is_partly_crossed(&self, result: &CaseResult) -> bool {
        let readings = |(_, identity): (_, &Identity)| {
            let is_reading = |answer: &&Answer| {
                answer.implementation == identity.id && answer.producer.is_some()
            };
            result.answers.iter().filter(is_reading).count()
        };
        let counts = || takers(&result.case, &self.identities).map(readings);
        result.case.cross && counts().min() != counts().max()
    }
}

impl EarlierAnswers for Cached {
    fn begin(&mut self, implementations: &[Identity]) {
        self.identities = implementations.to_vec();
    }

    fn recall(&mut self, case: &Case, implementation: &Identity) -> Option<Vec<Answer>> {
        if implementation.recorded.is_some() {
            return None;
        }
        let entry = self.cache.as_mut()?.get(&case.id, &implementation.id)?;
        if entry.question != self.question(case)
            || self.rerun.levels.iter().any(|level| level.name() == entry.level)
            || self.rerun.changed
                && (implementation.fingerprint.whole.is_none()
                    || entry.build != build(implementation))
        {
            return None;
        }
        self.recalled.insert((case.index, implementation.id.clone()), (entry.level, entry.build));
        answers::decode(&entry.answers, case, &implementation.id).filter(|all| !all.is_empty())
    }

    fn keep(&mut self, result: &mut CaseResult) {
        let (case, mut entries) = (&result.case, Vec::new());
        let partial = self.is_partly_crossed(result);
        for (_, identity) in takers(case, &self.identities).filter(|(_, it)| it.recorded.is_none())
        {
            let id = &identity.id;
            let own = || result.answers.iter().filter(|answer| answer.implementation == *id);
            let recalled = self.recalled.remove(&(case.index, id.clone()));
            let Some(first) = own().next().filter(|_| !partial) else { continue };
            let level =
                Level::from(result.status_of(id).unwrap_or(Status::Ignored)).name().to_owned();
            let mut build = build(identity);
            if let Some((old_level, old_build)) = recalled.filter(|_| first.reused) {
                if old_build != build {
                    *self.outdated.entry(id.clone()).or_default() += own().count();
                }
                // An old answer is written again only where it is now judged otherwise.
                if old_level == level {
                    continue;
                }
                build = old_build;
            }
            let (answers, question) = (answers::encode(result, id), self.question(case));
            let (case, implementation) = (case.id.clone(), id.to_string());
            entries.push(Entry { case, implementation, level, answers, question, build });
        }
        if let Some(Err(error)) = self.cache.as_mut().map(|cache| cache.put(entries)) {
            self.cache = None;
            self.diagnostics.push(error);
        }
    }

    fn end(&mut self) -> Vec<Diagnostic> {
        self.diagnostics
            .extend(self.cache.take().and_then(|cache| cache.close().unwrap_or_else(Some)));
        self.diagnostics.extend(self.outdated.iter().map(|(id, answers)| {
            Diagnostic::warning(format!(
                "{id} has changed since it gave {answers} of the reused answers"
            ))
            .hint("--changed asks for them again")
        }));
        let unseen = self
            .identities
            .iter()
            .filter(|one| one.fingerprint.whole.is_none() && one.recorded.is_none());
        let unseen = Vec::from_iter(unseen.map(|one| one.id.as_str())).join(", ");
        if self.rerun.changed && !unseen.is_empty() {
            let cause = format!(
                "--changed cannot see edits to the code of {unseen}, so it reused none of their answers"
            );
            let hint = "list an implementation's files under `sources`. A `url` also needs the \
                        `command` that starts its server";
            self.diagnostics.push(Diagnostic::warning(cause).hint(hint));
        }
        std::mem::take(&mut self.diagnostics)
    }
}
