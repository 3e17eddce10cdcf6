//! What the gates need to know of every case, in a size that suits any corpus.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::reach::{Reach, Suites};
use crate::config::{Config, Corpus, Suite};
use crate::corpus::{self, Loaded, Query};
use crate::host::Stop;
use crate::json::{Json, Value};
use crate::judge::compares;
use crate::model::{
    Case, Diagnostic, Digest, Evidence, Expectation, MatchMode, Name, Origin, Parity, Problems,
    Slot, wildcard_matches,
};
use crate::store::Known;

pub struct Entry {
    pub id: String,
    group_length: usize,
    pub origin: Origin,
    /// The files that hold its expected values, besides its own.
    pub goldens: Vec<PathBuf>,
    /// Of what is asked.
    pub question: Digest,
    /// Of what is asked and what is expected, however the file spells them.
    pub digest: Digest,
    pub has_expected: bool,
    /// What the `sizes` gate measures.
    pub size: Option<u64>,
    /// Whether it has an expected value that a round trip alone could not satisfy.
    pub pins: bool,
    pub skip: Option<Skip>,
    /// Whether some implementation or field is skipped.
    pub exempts: bool,
    pub parity: Parity,
    pub implementations: Option<Arc<[Name]>>,
    pub reach: Reach,
    /// Whether its corpus is in the repository.
    pub versioned: bool,
}

pub struct Skip {
    pub reason: String,
    /// Whether someone wrote the reason down.
    pub explained: bool,
}

impl Entry {
    fn new(case: Case, reach: Option<Reach>, size: Option<u64>, versioned: bool) -> Self {
        let skip = match (&case.skip, &reach) {
            (Some(reason), _) => Some(Skip {
                explained: !(reason.trim().is_empty() || Case::UNEXPLAINED.contains(&&**reason)),
                reason: reason.clone(),
            }),
            (None, None) => Some(Skip { reason: "no suite runs it".to_owned(), explained: false }),
            (None, Some(_)) => None,
        };
        let goldens = case.steps.iter().flat_map(|step| match &step.slot {
            Slot::Goldens(goldens) => &goldens[..],
            _ => &[],
        });
        let judged = &case.steps[if case.cross { case.steps.len() - 1 } else { 0 }..];
        let pins = judged.iter().any(|step| {
            compares(step, &case.rules)
                && step.evidence > Evidence::None
                && (step.uses.is_empty() || !case.cross)
                && step.uses.iter().all(|used| case.steps[*used].expected.is_some())
        });
        let question = question(&case);
        Self {
            group_length: case.group().len(),
            goldens: goldens.map(|golden| golden.path.clone()).collect(),
            digest: Digest::of(format!("{question}\n{}", expectations(&case))),
            question,
            has_expected: case.steps.iter().any(|step| step.expected.is_some()),
            size,
            pins,
            skip,
            exempts: !case.exemptions.is_empty(),
            reach: reach.unwrap_or_default(),
            versioned,
            id: case.id,
            origin: case.origin,
            parity: case.parity,
            implementations: case.implementations,
        }
    }

    pub fn group(&self) -> &str {
        &self.id[..self.group_length]
    }

    /// Its own file, and its goldens.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.origin.file.path].into_iter().chain(&self.goldens)
    }

    pub fn allows(&self, implementation: &Name) -> bool {
        self.implementations.as_ref().is_none_or(|list| list.contains(implementation))
    }
}

fn question(case: &Case) -> Digest {
    let steps = case.steps.iter().map(|step| {
        // A number's spelling reaches the implementation, so it is part of the question.
        let mut input = step.input.node().to_value();
        sort_keys(&mut input);
        format!("{}\0{}\0{input}\n", step.name, step.method)
    });
    Digest::of(format!("{}\n{}", case.cross, steps.collect::<String>()))
}

fn sort_keys(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(sort_keys),
        Value::Object(members) => {
            members.sort_by(|a, b| a.0.as_bytes().cmp(b.0.as_bytes()));
            members.iter_mut().for_each(|(_, member)| sort_keys(member));
        }
        _ => {}
    }
}

fn expectations(case: &Case) -> String {
    let spell = |expected| spelling(expected, case.rules.mode);
    let steps = case.steps.iter().map(|step| {
        let any_output = if step.must_accept { "accepted" } else { "" };
        step.expected.as_ref().map_or_else(|| any_output.to_owned(), spell)
    });
    steps.collect::<Vec<_>>().join("\n")
}

fn spelling(expected: &Expectation, mode: MatchMode) -> String {
    let spelled = |json: &Json| match mode {
        MatchMode::Bytes => json.text().to_owned(),
        _ => json.node().canonical(),
    };
    match expected {
        Expectation::Output(output) => spelled(output),
        Expectation::Rejection { name, code } => {
            let code = code.as_ref().map(spelled).unwrap_or_default();
            format!("!{}\0{code}", name.as_deref().unwrap_or_default())
        }
        Expectation::Any(choices) => {
            choices.iter().flat_map(|choice| ["\x01".to_owned(), spelling(choice, mode)]).collect()
        }
    }
}

/// Every case of a config, whatever its suites select.
#[derive(Default)]
pub struct Inventory {
    pub entries: Vec<Entry>,
    by_id: HashMap<String, usize>,
    loaded: Vec<Loaded>,
}

impl Inventory {
    pub fn take(
        config: &Config,
        known: &Known,
        versioned: impl Fn(&Corpus) -> bool,
        stop: &Stop,
    ) -> Result<Self, Problems> {
        let (mut inventory, mut suites) = (Self::default(), Suites::new(config, known));
        let request = Query { suite: Suite::everything(), ..Query::default() };
        let mut problems = Vec::new();
        for corpus in &config.corpora {
            let (mut alone, versioned) = (config.clone(), versioned(corpus));
            alone.corpora = vec![corpus.clone()];
            let loaded = corpus::load(&alone, &request, |case| {
                let reach = suites.reach(&case);
                let size = config.audit.sizes.as_ref().and_then(|sizes| sizes.of(&case));
                problems.extend(inventory.add(Entry::new(case, reach, size, versioned)));
                !stop.is_set()
            });
            problems.extend(loaded.diagnostics.iter().filter(|found| found.is_error()).cloned());
            inventory.loaded.push(loaded);
        }
        problems.extend(stop.is_set().then(|| Diagnostic::error("interrupted")));
        if problems.is_empty() { Ok(inventory) } else { Err(Problems(problems)) }
    }

    fn add(&mut self, entry: Entry) -> Option<Diagnostic> {
        let clash = self.by_id.insert(entry.id.clone(), self.entries.len()).map(|first| {
            let first = &self.entries[first].origin;
            Diagnostic::error(format!("the id `{}` is already used at {first}", entry.id))
                .in_file(&entry.origin.file.shown)
                .at_line(entry.origin.line)
        });
        self.entries.push(entry);
        clash
    }

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.by_id.get(id).map(|index| &self.entries[*index])
    }

    /// The cases that a pattern selects, as in a suite.
    pub fn select(&self, pattern: &str) -> Vec<&Entry> {
        let matches = |entry: &&Entry| {
            let (group, name) = entry.id.split_at(entry.group_length);
            [&entry.id, group, &name[1..]].iter().any(|part| wildcard_matches(pattern, part))
        };
        self.get(pattern)
            .map_or_else(|| self.entries.iter().filter(matches).collect(), |it| vec![it])
    }

    /// Whether a `skip_path` kept the file of another inventory's case from being read here.
    pub fn left_unread(&self, entry: &Entry) -> bool {
        let lacks = |loaded: &Loaded| loaded.lacks(&entry.id, &entry.origin.file.relative);
        self.get(&entry.id).is_none() && !self.loaded.iter().all(lacks)
    }

    /// How many files are under a `skip_path`.
    pub fn skipped_files(&self) -> usize {
        self.loaded.iter().flat_map(|loaded| &loaded.skipped_files).map(|(_, files)| files).sum()
    }
}
