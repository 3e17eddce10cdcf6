//! What the laws read of a JSON report.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::world::Case;
use crate::support::{Project, Run};

#[derive(Debug, Deserialize)]
pub struct Report {
    pub results: Vec<Verdict>,
    stale: Vec<Value>,
    pub faults: Vec<Value>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub known: usize,
    pub skipped: usize,
    pub reused: usize,
    #[serde(skip)]
    pub code: Option<i32>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Verdict {
    pub id: String,
    pub case_digest: String,
    pub status: String,
    pub evidence: String,
    pub reason: Option<String>,
    pub implementations: BTreeMap<String, Answer>,
    #[serde(default)]
    pub findings: Vec<Finding>,
    /// The implementation of each of the case's stale entries, and why it is stale.
    #[serde(skip)]
    pub stale: BTreeSet<(String, String)>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Answer {
    pub status: String,
    pub kind: String,
    #[serde(default)]
    pub step: String,
    pub producer: Option<String>,
    pub choice: Option<usize>,
    output: Option<String>,
    /// A rejection's.
    pub name: Option<String>,
    /// A digest of the input that the adapter had.
    pub meta: Option<u64>,
    answers: Option<Vec<Answer>>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Finding {
    pub kind: String,
    #[serde(default)]
    pub step: String,
    #[serde(default)]
    pub field: String,
    pub groups: Vec<Group>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Group {
    pub implementations: Vec<String>,
    pub blamed: bool,
    pub difference: Option<Value>,
}

impl Report {
    /// Of a run that must be one to trust.
    #[track_caller]
    pub fn of(project: &Project, arguments: &[&str]) -> Self {
        let run = project.run(&[arguments, &["--json"]].concat());
        let tail = Vec::from_iter(run.stderr.lines().rev().take(20)).join("\n");
        assert!(matches!(run.code, Some(0 | 1)), "{arguments:?} gave {:?}:\n{tail}", run.code);
        Self::read(run)
    }

    #[track_caller]
    pub fn read(run: Run) -> Self {
        let mut report: Self = serde_json::from_str(&run.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", run.text()));
        for stale in &report.stale {
            let text = |pointer| stale.pointer(pointer).and_then(Value::as_str).unwrap().to_owned();
            let case = text("/entry/case");
            if let Some(verdict) = report.results.iter_mut().find(|it| it.id == case) {
                verdict.stale.insert((text("/entry/implementation"), text("/cause")));
            }
        }
        Self { code: run.code, text: run.stdout, ..report }
    }

    #[track_caller]
    pub fn on(&self, case: &Case) -> &Verdict {
        let verdict = self.results.iter().find(|verdict| verdict.id == case.id);
        verdict.unwrap_or_else(|| panic!("{} has no result", case.id))
    }
}

impl Verdict {
    /// Every answer, with its implementation.
    pub fn answers(&self) -> impl Iterator<Item = (&str, &Answer)> {
        self.implementations.iter().flat_map(|(id, deciding)| {
            let all = deciding.answers.as_deref().unwrap_or(std::slice::from_ref(deciding));
            all.iter().map(move |answer| (id.as_str(), answer))
        })
    }

    pub fn status_of(&self, id: &str) -> Option<&str> {
        self.implementations.get(id).map(|answer| &*answer.status)
    }

    /// Whether it makes the run exit with 1.
    pub fn is_red(&self) -> bool {
        self.status == "failed" || !self.stale.is_empty()
    }

    pub fn lacks_evidence(&self) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason.contains("min_evidence"))
    }

    /// The status of each answer of these implementations.
    pub fn statuses(&self, of: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let line = |(id, it): (&str, &Answer)| {
            let producer = it.producer.as_ref().map(|id| format!(" reading {id}"));
            let choice = it.choice.map(|choice| format!(" as choice {choice}"));
            let [producer, choice] = [producer, choice].map(Option::unwrap_or_default);
            format!("{id}{producer} {}: {}{choice}", it.step, it.status)
        };
        self.answers().filter(|(id, _)| of(id)).map(line).collect()
    }

    /// Who these findings count against, as the answer, the step and the field.
    pub fn blamed(&self, by: impl Fn(&Finding) -> bool) -> BTreeSet<(&str, &str, &str)> {
        let mut blamed = BTreeSet::new();
        for finding in self.findings.iter().filter(|finding| by(finding)) {
            let groups = finding.groups.iter().filter(|group| group.blamed);
            let answers = groups.flat_map(|group| &group.implementations);
            blamed.extend(answers.map(|answer| (&**answer, &*finding.step, &*finding.field)));
        }
        blamed
    }

    /// All that was decided, to compare with another run's.
    pub fn decided(&self) -> String {
        let Self { status, evidence, stale, .. } = self;
        let (statuses, blamed) = (self.statuses(|_| true), self.blamed(|_| true));
        format!("{status} on {evidence} evidence: {statuses:?}, blaming {blamed:?}, {stale:?}")
    }
}

impl Answer {
    pub fn is_opinion(&self) -> bool {
        ["output", "rejection"].contains(&&*self.kind)
    }

    pub fn fails(&self) -> bool {
        ["failed", "crashed", "timeout"].contains(&&*self.status)
    }

    /// A report leaves out an output that is equal to the expected value.
    pub fn output(&self) -> Option<Value> {
        self.output.as_ref().map(|text| serde_json::from_str(text).unwrap())
    }
}

impl Finding {
    /// Whether other answers, and no written value, are what makes these wrong.
    pub fn is_dispute(&self) -> bool {
        ["oracle", "oracles-disagree", "baseline", "minority", "tie"].contains(&&*self.kind)
    }
}
