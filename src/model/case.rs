//! A case: what is sent to every implementation.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::{Diagnostic, Digest, Expectation, Name, Rules, Slot, Step};
use crate::json::{Json, Pointer};

#[derive(Debug, Clone)]
pub struct Case {
    /// `<group>/<name>`.
    pub id: String,
    group_length: usize,
    /// Its position in the corpora.
    pub index: usize,
    pub origin: Origin,
    /// The name of the format that read it, and can rewrite it.
    pub format: &'static str,
    /// Set once the case has let go of its file's text: the digest of that, for `--accept`.
    pub file_digest: Option<Digest>,
    /// Its own digest as it was loaded, where the corpus's digest needed that. Only for reports.
    pub loaded_digest: Option<Digest>,
    /// A JSON string, left undecoded because few are ever shown.
    pub description: Option<Json>,
    pub tags: Vec<String>,
    pub parity: Parity,
    /// Why the case is not run.
    pub skip: Option<String>,
    /// The only implementations that are asked.
    pub implementations: Option<Arc<[Name]>>,
    pub exemptions: Vec<Exemption>,
    pub steps: Vec<Step>,
    pub cross: bool,
    pub rules: Arc<Rules>,
    pub limits: Limits,
    /// What a format declares about the case, such as the entry that it covers. A report counts
    /// a claim as observed only when an implementation passed the case.
    pub claims: Vec<(&'static str, String)>,
}

/// A file of a corpus.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    pub path: PathBuf,
    /// The path from the config's folder, for messages.
    pub shown: String,
    /// The path from the corpus's folder, which is the same on every machine.
    pub relative: String,
}

impl SourceFile {
    /// Whether it belongs to a commit of another repository.
    pub fn is_fetched(&self) -> bool {
        self.shown.contains(super::fetched::CHECKOUTS)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Origin {
    pub file: Arc<SourceFile>,
    pub line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.shown, self.line)
    }
}

/// How much it matters that every implementation gets a case right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Parity {
    #[default]
    Required,
    Intended,
    BestEffort,
    Unsupported,
}

/// A skip that covers only some implementations, one field, or both.
#[derive(Debug, Clone)]
pub struct Exemption {
    pub reason: String,
    pub implementations: Option<Arc<[Name]>>,
    pub field: Option<Pointer>,
}

impl Exemption {
    pub fn covers(&self, implementation: &Name, field: Option<&Pointer>) -> bool {
        self.field.as_ref() == field && allows(self.implementations.as_deref(), implementation)
    }
}

/// How much work an implementation may spend on a step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Limits {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gas: Option<u64>,
}

impl Limits {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

fn allows(list: Option<&[Name]>, implementation: &Name) -> bool {
    list.is_none_or(|list| list.contains(implementation))
}

impl Case {
    /// What `skip` holds where a vector is unsupported, or says `skip`, and gives no reason.
    pub const UNEXPLAINED: [&str; 2] =
        ["its parity class is `unsupported`", "its vector says `skip`"];

    /// A required case for every implementation.
    pub fn new(
        group: &str,
        name: &str,
        origin: Origin,
        steps: Vec<Step>,
        rules: Arc<Rules>,
    ) -> Self {
        Self {
            id: [group, "/", name].concat(),
            group_length: group.len(),
            index: 0,
            origin,
            format: "",
            file_digest: None,
            loaded_digest: None,
            description: None,
            tags: Vec::new(),
            parity: Parity::Required,
            skip: None,
            implementations: None,
            exemptions: Vec::new(),
            steps,
            cross: false,
            rules,
            limits: Limits::default(),
            claims: Vec::new(),
        }
    }

    pub fn group(&self) -> &str {
        &self.id[..self.group_length]
    }

    pub fn name(&self) -> &str {
        &self.id[self.group_length + 1..]
    }

    pub fn rename(&mut self, group: &str, name: &str) {
        (self.id, self.group_length) = ([group, "/", name].concat(), group.len());
    }

    pub fn add_prefix(&mut self, prefix: &str) {
        self.id.insert_str(0, prefix);
        self.group_length += prefix.len();
    }

    pub fn allows(&self, implementation: &Name) -> bool {
        allows(self.implementations.as_deref(), implementation)
    }

    /// An error at the place where the case is written.
    pub fn error(&self, cause: impl fmt::Display) -> Diagnostic {
        let problem =
            Diagnostic::error(cause).in_file(&self.origin.file.shown).at_line(self.origin.line);
        match &self.steps[..] {
            [Step { slot: Slot::Object { span, .. }, input, .. }] if self.file_digest.is_none() => {
                problem.marking(input.source(), span.clone())
            }
            _ => problem,
        }
    }

    /// The fields of the output that are skipped on an implementation.
    pub fn skipped_fields<'a>(&'a self, on: &'a Name) -> impl Iterator<Item = &'a Pointer> {
        let own = self.exemptions.iter().filter(|it| allows(it.implementations.as_deref(), on));
        own.filter_map(|exemption| exemption.field.as_ref())
    }

    /// Roughly how many bytes the case keeps in memory.
    pub fn weight(&self) -> usize {
        let size = |choice: &Expectation| match choice {
            Expectation::Output(output) => output.text().len(),
            _ => 0,
        };
        let expected = self.steps.iter().flat_map(|step| &step.expected);
        let inputs = self.steps.iter().map(|step| step.input.text().len());
        inputs.chain(expected.flat_map(Expectation::choices).map(size)).sum()
    }

    /// Identifies what is asked and what is expected, however the file is laid out. Stored files
    /// hold it, so what goes into it must never change.
    pub fn digest(&self) -> Digest {
        let mut text = String::with_capacity(self.weight() + 64);
        text.push_str(if self.cross { "cross\n" } else { "" });
        for step in &self.steps {
            text.extend([&step.name, "\0", &step.method, "\0"]);
            step.input.node().write_ascii(&mut text);
            text.push('\0');
            step.expected.iter().for_each(|expected| expected.write_digested(&mut text));
            text.push_str(if step.must_accept { "\x02" } else { "" });
            text.push('\n');
        }
        Digest::of(text)
    }
}
