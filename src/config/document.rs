//! Reads a TOML file into typed settings, and reports all its faults at once, each with its line.

use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::check::Checker;
use super::matrix;
use super::source::{MAX_PROBLEMS, Source};
use crate::files;
use crate::model::{Diagnostic, Problems, suggestion};

pub const MAX_BYTES: u64 = 8 << 20;

/// The text of a TOML file.
pub struct Document(Source);

impl Document {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let shown = path.display().to_string();
        Ok(Self(Source { text: files::read_text(path, &shown, MAX_BYTES)?, shown }))
    }

    /// The settings, after `check` has found nothing wrong with them. With `expand`, `${NAME}` in
    /// strings comes from the environment.
    pub fn read<T: DeserializeOwned>(
        &self,
        expand: bool,
        check: impl FnOnce(&T, &mut Checker),
    ) -> Result<T, Problems> {
        self.read_after(|_| Vec::new(), expand, check)
    }

    /// The same for a config, in which each `matrix` is unfolded first.
    pub(super) fn read_config<T: DeserializeOwned>(
        &self,
        expand: bool,
        check: impl FnOnce(&T, &mut Checker),
    ) -> Result<T, Problems> {
        self.read_after(matrix::unfold, expand, check)
    }

    fn read_after<T: DeserializeOwned>(
        &self,
        prepare: fn(&mut DeValue<'_>) -> Vec<matrix::Fault>,
        expand: bool,
        check: impl FnOnce(&T, &mut Checker),
    ) -> Result<T, Problems> {
        let (table, errors) = DeTable::parse_recoverable(&self.0.text);
        let mut problems: Vec<_> =
            errors.iter().take(MAX_PROBLEMS).map(|error| self.describe(error)).collect();
        // After a syntax error the parser guesses, so only the first on each line is worth showing.
        problems.dedup_by_key(|problem| problem.line);
        let mut root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        if problems.is_empty() {
            let faults = prepare(root.get_mut()).into_iter();
            problems.extend(faults.map(|(fault, span)| self.0.place(fault, span)));
        }
        if problems.is_empty() {
            if expand {
                self.expand(&mut root, &mut problems);
            }
            if let Some(settings) = self.deserialize(&mut root, &mut problems) {
                check(&settings, &mut Checker::new(&self.0, &root, &mut problems));
                if problems.is_empty() {
                    return Ok(settings);
                }
            }
        }
        problems.sort_by_key(|problem| problem.line);
        // Each version of a `matrix` repeats the faults of its entry.
        problems.dedup_by(|one, other| (one.line, &one.cause) == (other.line, &other.cause));
        Err(Problems(problems))
    }

    /// Serde stops at the first fault, so each one is noted and cut out, and the rest read again.
    /// Gives nothing if a whole entry had to go, since references to it would then look wrong too.
    fn deserialize<T: DeserializeOwned>(
        &self,
        root: &mut Spanned<DeValue<'_>>,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<T> {
        let (mut whole, mut last_cut) = (true, String::new());
        while problems.len() < MAX_PROBLEMS {
            let error = match T::deserialize(ValueDeserializer::from(root.clone())) {
                Ok(settings) => return whole.then_some(settings),
                Err(error) => error,
            };
            let missing = error.message().strip_prefix("missing field ");
            whole &= missing.is_none();
            let cut = error.span().and_then(|span| cut(root.get_mut(), &span));
            if missing.is_none_or(|key| key.trim_matches('`') != last_cut) {
                let mut problem = self.describe(&error);
                if let Some(key) =
                    cut.as_ref().filter(|key| !key.is_empty() && !problem.cause.contains(*key))
                {
                    problem.cause = format!("`{key}`: {}", problem.cause);
                }
                problems.push(problem);
            }
            last_cut = cut?;
        }
        None
    }

    fn describe(&self, error: &toml::de::Error) -> Diagnostic {
        let message = error.message();
        let mut quoted = message.split('`').skip(1).step_by(2);
        let unknown = [("unknown field", "key"), ("unknown variant", "value")]
            .into_iter()
            .find(|(start, _)| message.starts_with(start));
        let diagnostic = match (unknown, quoted.next()) {
            (Some((_, what)), Some(typed)) => {
                Diagnostic::error(format!("unknown {what} `{typed}`"))
                    .hint(suggestion(typed, quoted))
            }
            _ => Diagnostic::error(
                message
                    .replace("missing field", "missing key")
                    .replace("a sequence", "a list in [ ]"),
            ),
        };
        self.0.place(diagnostic, error.span().unwrap_or_default())
    }

    fn expand(&self, value: &mut Spanned<DeValue<'_>>, problems: &mut Vec<Diagnostic>) {
        let span = value.span();
        match value.get_mut() {
            DeValue::String(text) if text.contains("${") => match expand(text) {
                Ok(expanded) => *text = expanded.into(),
                Err(_) if problems.len() >= MAX_PROBLEMS => {}
                Err(problem) => problems.push(self.0.place(problem, span)),
            },
            DeValue::Array(items) => items.iter_mut().for_each(|item| self.expand(item, problems)),
            DeValue::Table(table) => {
                table.iter_mut().for_each(|(_, item)| self.expand(item, problems))
            }
            _ => {}
        }
    }
}

/// Removes the key or item at `span`, and gives the key's name; an item's is empty.
fn cut(value: &mut DeValue<'_>, span: &Range<usize>) -> Option<String> {
    match value {
        DeValue::Table(table) => {
            table.iter_mut().find_map(|(_, item)| cut(item.get_mut(), span)).or_else(|| {
                let (key, _) =
                    table.iter().find(|(key, item)| key.span() == *span || item.span() == *span)?;
                let key = key.get_ref().to_string();
                table.remove(key.as_str());
                Some(key)
            })
        }
        DeValue::Array(items) => {
            items.iter_mut().find_map(|item| cut(item.get_mut(), span)).or_else(|| {
                let index = items.iter().position(|item| item.span() == *span)?;
                let kept = items.iter().enumerate().filter(|(at, _)| *at != index);
                *items = kept.map(|(_, item)| item.clone()).collect();
                Some(String::new())
            })
        }
        _ => None,
    }
}

/// Expands `${NAME}` and `${NAME:-default}`. `$${` is a literal `${`.
fn expand(mut rest: &str) -> Result<String, Diagnostic> {
    let mut out = String::new();
    while let Some((before, after)) = rest.split_once("${") {
        out.push_str(before);
        if before.ends_with('$') {
            out.push('{');
            rest = after;
            continue;
        }
        let unclosed =
            || Diagnostic::error("`${` has no closing `}`").hint("write `$${` for a literal `${`");
        let (inside, after) = after.split_once('}').ok_or_else(unclosed)?;
        let (name, default) =
            inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
        if let Some(key) = name.strip_prefix("matrix.") {
            return Err(Diagnostic::error(format!(
                "this entry has no `matrix` with the key `{key}`"
            )));
        }
        let set = std::env::var(name).ok().filter(|value| default.is_none() || !value.is_empty());
        out.push_str(set.as_deref().or(default).ok_or_else(|| {
            Diagnostic::error(format!("the environment variable {name} is not set"))
                .hint(format!("set it, or give a default: ${{{name}:-default}}"))
        })?);
        rest = after;
    }
    Ok(out + rest)
}
