//! Reports what is wrong with settings that are well typed, at the line of the key at fault.

use std::collections::HashSet;

use toml::Spanned;
use toml::de::DeValue;

use super::source::{MAX_PROBLEMS, Source};
use crate::model::{Diagnostic, suggestion};

/// One step on the way from the top of a TOML file to a value.
#[derive(Debug, Clone, Copy)]
enum Key<'a> {
    Name(&'a str),
    Index(usize),
}

/// A position in a TOML file, at which problems are reported.
pub struct Checker<'a> {
    source: &'a Source,
    value: &'a Spanned<DeValue<'a>>,
    problems: &'a mut Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        source: &'a Source,
        value: &'a Spanned<DeValue<'a>>,
        problems: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self { source, value, problems }
    }

    /// The position of a key or item below this one, or this one if there is none.
    fn below(&mut self, key: Key<'_>) -> Checker<'_> {
        let value = self.value.get_ref();
        let found = match key {
            // Some tables may be spelled in the plural.
            Key::Name(name) => value.get(name).or_else(|| value.get(format!("{name}s"))),
            Key::Index(index) => value.get(index),
        };
        Checker { source: self.source, value: found.unwrap_or(self.value), problems: self.problems }
    }

    /// Reports a problem with the value of `key`.
    pub fn report(&mut self, key: &str, problem: Diagnostic) {
        let span = self.below(Key::Name(key)).value.span();
        if self.problems.len() < MAX_PROBLEMS {
            self.problems.push(self.source.place(problem, span));
        }
    }

    /// Checks the table under `key`.
    pub fn within(&mut self, key: &str, check: impl FnOnce(&mut Checker)) {
        check(&mut self.below(Key::Name(key)));
    }

    /// Checks each entry of the list under `key`.
    pub fn each<T>(&mut self, key: &str, entries: &[T], mut check: impl FnMut(&T, &mut Checker)) {
        self.within(key, |list| {
            for (index, entry) in entries.iter().enumerate() {
                check(entry, &mut list.below(Key::Index(index)));
            }
        });
    }

    /// Reports each entry under `key` whose id an earlier one has.
    pub fn unique<T>(&mut self, key: &str, entries: &[T], id: impl Fn(&T) -> &str) {
        let mut seen = HashSet::new();
        self.each(key, entries, |entry, at| {
            if !seen.insert(id(entry).to_lowercase()) {
                at.report(
                    "id",
                    Diagnostic::error(format!("a second {key} has the id `{}`", id(entry))),
                );
            }
        });
    }

    /// Reports each of the `names` under `key` that is not a `known` name of a `what`.
    pub fn refer<S: AsRef<str>>(
        &mut self,
        key: &str,
        what: &str,
        names: impl IntoIterator<Item = S>,
        known: &[&str],
    ) {
        let unknown = names.into_iter().filter(|name| !known.contains(&name.as_ref()));
        for name in unknown.take(MAX_PROBLEMS.saturating_sub(self.problems.len())) {
            let name = name.as_ref();
            self.report(
                key,
                Diagnostic::error(format!("there is no {what} `{name}`"))
                    .hint(suggestion(name, known)),
            );
        }
    }
}
