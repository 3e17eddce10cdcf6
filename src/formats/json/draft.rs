//! One case, from the places that the config names.

use super::ancestry::Ancestry;
use super::choices;
use super::file::CaseFile;
use crate::config::json_cases::{JsonCases, Reason, RejectionMark, SkipMark, Syntax};
use crate::config::place::{FirstOf, Place, Shape};
use crate::config::{Corpus, TomlJson};
use crate::json::{Json, Kind};
use crate::model::{Case, Diagnostic, Evidence, Expectation, Name, Origin, Parity, Step};

/// A case whose name may still change.
pub struct Draft {
    /// Empty if the file gives it none.
    pub name: String,
    pub origin: Origin,
    pub description: Option<Json>,
    pub tags: Vec<String>,
    pub skip: Option<String>,
    pub parity: Parity,
    pub step: Step,
}

type Read<T> = Result<T, Diagnostic>;

pub struct Reader<'a, 'file> {
    pub corpus: &'a Corpus,
    pub layout: &'a JsonCases,
    pub file: &'a CaseFile,
    /// The method of a case that names none.
    pub method: &'a Name,
    pub case: &'a Ancestry<'file>,
}

impl Reader<'_, '_> {
    /// Nothing for a comment.
    pub fn draft(&self) -> Read<Option<Draft>> {
        if self.is_comment()? {
            return Ok(None);
        }
        let layout = self.layout;
        let skip = layout.skip.as_ref().map(|mark| self.skip(mark)).transpose()?.flatten();
        let (mut method, mut input, mut expected) = (self.method(), self.input(), self.expected());
        if skip.is_some() {
            // A case is often skipped because it is unfinished.
            method = method.or_else(|_| Ok(self.method.clone()));
            input = input.or_else(|_| Ok(Json::object::<&str>([])));
            expected = expected.or(Ok(None));
        }
        let parts = layout.name.iter().filter_map(|place| self.text(Some(place)).transpose());
        // With no output to expect, those that reject cannot be held to those that do not.
        let is_open = matches!(expected, Ok(None)) && self.rejection(&layout.either)?.is_some();
        Ok(Some(Draft {
            name: parts.collect::<Read<Vec<_>>>()?.join("/"),
            origin: self.file.origin(self.case.end()),
            description: self.text(layout.description.as_ref())?.as_deref().map(Json::string),
            tags: self.tags()?,
            skip,
            parity: if is_open { Parity::BestEffort } else { Parity::Required },
            step: Step {
                evidence: self.corpus.evidence.unwrap_or(Evidence::Absolute),
                ..Step::new(method?, input?, expected?)
            },
        }))
    }

    fn is_comment(&self) -> Read<bool> {
        let item = self.case.end();
        match &self.layout.comment_unless {
            Some(pointer) => Ok(item.at(pointer).is_none()),
            None if item.kind() == Kind::String => self.file.value(item).map(|_| true),
            None => Ok(false),
        }
    }

    fn error(&self, cause: impl std::fmt::Display) -> Diagnostic {
        self.file.error(self.case.end(), cause)
    }

    fn method(&self) -> Read<Name> {
        let Some(place) = &self.layout.method else { return Ok(self.method.clone()) };
        let Some(found) = self.find(&FirstOf::One(place.clone()), "method")? else {
            return Ok(self.method.clone());
        };
        match (found.node().as_str().filter(|name| !name.is_empty()), &self.corpus.method) {
            (Some(name), Some(prefix)) => Ok(Name::from(&format!("{prefix}.{name}"))),
            (Some(name), None) => Ok(Name::from(&*name)),
            (None, _) => {
                Err(self.error(format!("the method at {place} must be a name, not {found}")))
            }
        }
    }

    fn input(&self) -> Read<Json> {
        let input = self.fill(&self.layout.input, "input")?;
        input.ok_or_else(|| self.error("the case has no part of its input"))
    }

    fn expected(&self) -> Read<Option<Expectation>> {
        if let Some(rejection) = self.rejection(&self.layout.rejection)? {
            return Ok(Some(rejection));
        }
        let default = || self.layout.default_output.as_ref().map(|output| Json::from(&output.0));
        let outputs = self.outputs()?.or_else(|| default().map(Expectation::Output));
        Ok(match self.rejection(&self.layout.either)? {
            Some(rejection) => outputs.and_then(|outputs| Expectation::any([outputs, rejection])),
            None => outputs,
        })
    }

    /// The rejection that `mark` stands for, if the case has that mark.
    fn rejection(&self, mark: &Option<RejectionMark>) -> Read<Option<Expectation>> {
        let Some(RejectionMark { at, equals, name, code }) = mark else { return Ok(None) };
        if !self.is_marked(at, equals)? {
            return Ok(None);
        }
        let (name, code) = (self.text(name.as_ref())?, self.given(code.as_ref())?);
        Ok(Some(Expectation::Rejection { name, code }))
    }

    fn outputs(&self) -> Read<Option<Expectation>> {
        let JsonCases { expected, expected_any, .. } = self.layout;
        // Fields that both shapes take from one place do not tell which of them the case has.
        let has = |ours: &Shape, theirs: &Shape| {
            let own = ours.places().into_iter().filter(|it| !theirs.places().contains(it));
            own.into_iter().any(|place| !matches!(self.case.get(place), Ok(None)))
        };
        match (expected, expected_any) {
            (Some(one), Some(any)) if !has(one, any) && has(any, one) => self.choices(any),
            (Some(one), _) => Ok(self.fill(one, "expected")?.map(Expectation::Output)),
            (None, Some(any)) => self.choices(any),
            (None, None) => Ok(None),
        }
    }

    fn choices(&self, shape: &Shape) -> Read<Option<Expectation>> {
        let Some(found) = self.fill(shape, "expected_any")? else { return Ok(None) };
        let choices = choices::of(&found, matches!(shape, Shape::Fields(_)));
        choices.map(Some).map_err(|cause| self.error(cause))
    }

    fn tags(&self) -> Read<Vec<String>> {
        let mut tags = Vec::new();
        for place in &self.layout.tags {
            let Some(found) = self.given(Some(place))? else { continue };
            let node = found.node();
            for tag in node.items().chain((node.kind() != Kind::Array).then_some(node)) {
                let cause = || format!("a tag at {place} must be a string, not {}", tag.kind());
                tags.push(tag.as_str().ok_or_else(|| self.error(cause()))?.into_owned());
            }
        }
        Ok(tags)
    }

    /// Why the case is skipped, if it is.
    fn skip(&self, SkipMark { at, equals, desc }: &SkipMark) -> Read<Option<String>> {
        if !self.is_marked(at, equals)? {
            return Ok(None);
        }
        Ok(Some(match desc {
            Reason::Text(text) => text.clone(),
            Reason::At(place) => {
                let found = self.given(Some(place))?;
                let reason = found.and_then(|found| Some(found.node().as_str()?.into_owned()));
                reason.filter(|text| !text.is_empty()).unwrap_or(Case::UNEXPLAINED[1].into())
            }
        }))
    }

    pub fn is_marked(&self, at: &Place, equals: &Option<TomlJson>) -> Read<bool> {
        Ok(self.case.get(at)?.is_some_and(|found| match equals {
            Some(wanted) => found.node().to_value() == wanted.0,
            None => !matches!(found.text(), "false" | "null"),
        }))
    }

    pub fn first(&self, source: &FirstOf) -> Read<Option<Json>> {
        source.places().iter().find_map(|place| self.case.get(place).transpose()).transpose()
    }

    /// The value at a place that `key` names, or nothing if the case lacks it and may.
    fn find(&self, source: &FirstOf, key: &str) -> Read<Option<Json>> {
        match self.first(source)? {
            None if !source.places().iter().any(|it| self.layout.optional.contains(it)) => {
                Err(self
                    .error(format!("the case has nothing at {source}, which `{key}` names"))
                    .hint(match self.layout.syntax {
                        Syntax::Csv => format!(
                            "check the pointer and `csv`: the row reads as {}",
                            self.start()
                        ),
                        Syntax::Text => {
                            format!("check the pointer and `pattern`: it matched {}", self.start())
                        }
                        _ => "correct the pointer, or list it under `optional`".into(),
                    }))
            }
            found => Ok(found),
        }
    }

    /// As much of the case as a message shows.
    fn start(&self) -> String {
        self.case.end().text().chars().take(120).collect()
    }

    /// The value of that shape, or nothing if the case lacks all of it and may.
    fn fill(&self, shape: &Shape, key: &str) -> Read<Option<Json>> {
        match shape {
            Shape::Whole(place) => self.find(place, key),
            Shape::Fields(fields) => {
                let mut members = Vec::new();
                for (field, place) in fields {
                    members.extend(self.find(place, key)?.map(|value| (field, value)));
                }
                Ok((!members.is_empty()).then(|| Json::object(members)))
            }
        }
    }

    /// The value at a place, unless that is `null`.
    fn given(&self, place: Option<&Place>) -> Read<Option<Json>> {
        let found = place.map(|place| self.case.get(place)).transpose()?.flatten();
        Ok(found.filter(|value| value.text() != "null"))
    }

    /// The value at a place as text, unless it says nothing.
    fn text(&self, place: Option<&Place>) -> Read<Option<String>> {
        let text = self
            .given(place)?
            .map(|value| value.node().as_str().map_or_else(|| value.node().compact(), Into::into));
        Ok(text.filter(|text| !text.is_empty()))
    }
}
