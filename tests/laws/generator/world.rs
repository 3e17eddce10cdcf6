//! A generated project as plain data, which a law can change and write out again.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// The places at which outputs have values. Consumed outputs also have `/w`.
pub const LEAVES: [&str; 7] = ["/x", "/y", "/n/p", "/n/q", "/hex", "/near", "/list"];

#[derive(Debug, Clone)]
pub struct World {
    pub implementations: Vec<Implementation>,
    pub corpora: Vec<Corpus>,
    pub skips: Vec<Skip>,
    pub suite: Suite,
    /// Entries as `--record-known` wrote them.
    pub known: Vec<Value>,
    /// The report that recorded implementations answer from.
    pub recording: String,
    /// The cases whose replies have changed since `known` and `recording` were made.
    pub drifted: BTreeSet<String>,
    /// What the adapters merge into each input by themselves.
    pub merge: Value,
    /// For an implementation and a method, what `table.py` does before it replies.
    pub faults: BTreeMap<(String, String), &'static str>,
    /// Words before each adapter's command.
    pub launcher: Vec<String>,
    pub recheck: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Implementation {
    pub id: String,
    pub oracle: bool,
    pub baseline: bool,
    pub recorded: bool,
    /// Whether it has the versions `ID@1` and `ID@2`.
    pub matrix: bool,
    pub optional: bool,
    /// Whether its known divergences are in a file of its own.
    pub own_list: bool,
    /// Whether its handshake leaves the `rare` methods out.
    pub lacks_methods: bool,
    pub workers: usize,
    /// Where it is served over HTTP, if it is. Such an entry has a `stop` too.
    pub port: Option<u16>,
    /// More lines of its entry.
    pub more: &'static str,
}

#[derive(Debug, Clone)]
pub struct Corpus {
    pub name: String,
    pub mode: &'static str,
    pub ignore: Vec<&'static str>,
    /// Each with its normaliser, as TOML.
    pub normalize: Vec<(&'static str, &'static str)>,
    pub fields: Vec<&'static str>,
    pub evidence: Option<&'static str>,
    /// Whether it is read with `format = "json"`, for as long as marks can say all of its cases.
    pub prefers_marks: bool,
    pub cases: Vec<Case>,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub id: String,
    pub tags: Vec<String>,
    pub parity: &'static str,
    pub skip: bool,
    pub implementations: Option<Vec<String>>,
    pub cross: bool,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct Step {
    /// Empty in a case of one step.
    pub name: String,
    /// No other step has it.
    pub method: String,
    pub input: Value,
    pub expected: Option<Expected>,
    /// It counts only while there is no expected value.
    pub must_accept: bool,
    pub recorded_by: bool,
    /// By implementation. The input picks one of the two.
    pub replies: BTreeMap<String, [Reply; 2]>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expected {
    Output(Value),
    Rejection(Option<&'static str>),
    Any { outputs: Vec<Value>, or_rejection: bool },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    Output(Value),
    /// An output that took more steps than any suite allows.
    Costly(Value),
    Rejection(&'static str),
    Unsupported,
    Limit,
    Crash,
}

#[derive(Debug, Clone, Default)]
pub struct Skip {
    pub tests: Vec<String>,
    pub tags: Vec<String>,
    pub on: Option<String>,
    pub field: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Suite {
    pub input: bool,
    pub drops_expected: bool,
    pub limited: bool,
    pub min_evidence: Option<&'static str>,
    pub ignore_tests: Vec<String>,
}

/// Whether a pointer is `whole` or lies in it.
pub fn within(part: &str, whole: &str) -> bool {
    part.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn overlap(one: &str, other: &str) -> bool {
    within(one, other) || within(other, one)
}

/// Takes a member out of an output, if it is there.
pub fn remove(output: &mut Value, pointer: &str) {
    let (above, key) = pointer.rsplit_once('/').unwrap();
    if let Some(parent) = output.pointer_mut(above).and_then(Value::as_object_mut) {
        parent.remove(key);
    }
}

/// Whether a name in a config stands for an implementation.
fn names(name: &str, id: &str) -> bool {
    id == name || id.split('@').next() == Some(name)
}

impl Implementation {
    pub fn ids(&self) -> Vec<String> {
        match self.matrix {
            true => vec![format!("{}@1", self.id), format!("{}@2", self.id)],
            false => vec![self.id.clone()],
        }
    }

    pub fn is_live(&self) -> bool {
        !self.baseline && !self.recorded
    }
}

impl Corpus {
    pub fn ignores(&self, place: &str) -> bool {
        let pointer = |pattern: &'static str| if pattern == "**/q" { "/n/q" } else { pattern };
        self.ignore.iter().any(|pattern| within(place, pointer(pattern)))
    }
}

impl Case {
    pub fn allows(&self, id: &str) -> bool {
        self.implementations.as_ref().is_none_or(|list| list.iter().any(|name| names(name, id)))
    }

    pub fn step(&self, name: &str) -> &Step {
        self.steps.iter().find(|step| step.name == name).unwrap()
    }

    /// Whether a data file can hold it.
    pub fn fits_marks(&self) -> bool {
        let is_plain = matches!(&self.steps[..], [only] if !only.recorded_by && !only.must_accept);
        is_plain && self.parity == "required" && self.implementations.is_none()
    }

    pub fn has_round_trip(&self) -> bool {
        self.steps.iter().any(|step| step.input.to_string().contains("$from"))
    }

    pub fn has_choices(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.expected, Some(Expected::Any { .. })))
    }
}

impl Step {
    pub fn outputs_of(&mut self, id: &str) -> impl Iterator<Item = &mut Value> {
        self.replies.get_mut(id).unwrap().iter_mut().filter_map(|reply| match reply {
            Reply::Output(output) | Reply::Costly(output) => Some(output),
            _ => None,
        })
    }

    pub fn expected_outputs(&mut self) -> &mut [Value] {
        match &mut self.expected {
            Some(Expected::Output(output)) => std::slice::from_mut(output),
            Some(Expected::Any { outputs, .. }) => outputs,
            _ => &mut [],
        }
    }

    pub fn always(&mut self, id: &str, reply: Reply) {
        self.replies.insert(id.to_owned(), [reply.clone(), reply]);
    }
}

impl Skip {
    pub fn of(case: &Case, on: Option<&str>, field: Option<&str>) -> Self {
        let (on, field) = (on.map(Into::into), field.map(Into::into));
        Self { tests: vec![case.id.clone()], tags: Vec::new(), on, field }
    }

    pub fn selects(&self, case: &Case) -> bool {
        (self.tests.is_empty() || self.tests.contains(&case.id))
            && (self.tags.is_empty() || self.tags.iter().any(|tag| case.tags.contains(tag)))
    }

    pub fn covers(&self, case: &Case, id: &str) -> bool {
        self.selects(case) && self.on.as_ref().is_none_or(|name| names(name, id))
    }
}

impl World {
    pub fn ids(&self) -> Vec<String> {
        self.ids_where(|_| true)
    }

    pub fn ids_where(&self, wanted: impl Fn(&Implementation) -> bool) -> Vec<String> {
        self.implementations.iter().filter(|it| wanted(it)).flat_map(Implementation::ids).collect()
    }

    pub fn implementation(&self, id: &str) -> &Implementation {
        self.implementations.iter().find(|it| names(&it.id, id)).unwrap()
    }

    pub fn cases(&self) -> impl Iterator<Item = (&Corpus, &Case)> {
        self.corpora.iter().flat_map(|corpus| corpus.cases.iter().map(move |case| (corpus, case)))
    }

    pub fn cases_mut(&mut self) -> impl Iterator<Item = &mut Case> {
        self.corpora.iter_mut().flat_map(|corpus| &mut corpus.cases)
    }

    pub fn step_mut(&mut self, case: &Case, name: &str) -> &mut Step {
        let case = self.cases_mut().find(|it| it.id == case.id).unwrap();
        case.steps.iter_mut().find(|step| step.name == name).unwrap()
    }

    /// Whether the case is put to nobody.
    pub fn is_skipped(&self, case: &Case) -> bool {
        let wholly = |skip: &Skip| skip.on.is_none() && skip.field.is_none() && skip.selects(case);
        case.skip
            || case.parity == "unsupported"
            || self.suite.ignore_tests.contains(&case.id)
            || self.skips.iter().any(wholly)
    }

    pub fn is_skipped_on(&self, case: &Case, id: &str) -> bool {
        self.skips.iter().any(|skip| skip.field.is_none() && skip.covers(case, id))
    }

    pub fn skipped_fields(&self, case: &Case, id: &str) -> Vec<&str> {
        let own = self.skips.iter().filter(|skip| skip.covers(case, id));
        own.filter_map(|skip| skip.field.as_deref()).collect()
    }

    pub fn entries(&self, case: &Case) -> Vec<&Value> {
        self.known.iter().filter(|entry| entry["case"] == *case.id).collect()
    }

    /// With a process in place of each recording, so that the cases can be changed.
    pub fn live(&self) -> Self {
        let mut world = self.clone();
        world.implementations.iter_mut().for_each(|it| it.recorded = false);
        world
    }

    pub fn unexcused(&self) -> Self {
        Self { known: Vec::new(), ..self.clone() }
    }
}
