//! Plain text as an array: each match of a pattern is an object of its named groups.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::{Captures, Regex};

use super::document::{Form, Spot};
use super::line_ends::Unified;
use super::tree::{Shape, Tree};
use crate::model::Diagnostic;

pub(super) fn read(
    text: &str,
    pattern: &Regex,
    replace: &BTreeMap<String, String>,
) -> Result<Tree, Diagnostic> {
    let file = Unified::of(text);
    let stand_ins = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(replace.keys())
        .map_err(Diagnostic::error)?;
    let meanings = Vec::from_iter(replace.values());
    let object = |found: Captures<'_>| {
        let line = file.line(found.get_match().start());
        let mut members = Vec::new();
        for name in pattern.capture_names().flatten() {
            let Some(group) = found.name(name) else { continue };
            let value = Shape::text(&stand_ins.replace_all(group.as_str(), &meanings));
            let spot = Spot { span: file.in_file(group.range()), form: Form::Inline };
            members.push((Tree::new(line, Shape::text(name))?, Tree::new(line, value)?.at(spot)));
        }
        Tree::new(line, Shape::Map(members))
    };
    // A pattern such as `^(?<line>.*)$` also matches the nothing after the last line end.
    let matches = pattern.captures_iter(&file.text).filter(|found| !found.get_match().is_empty());
    Tree::new(1, Shape::List(matches.map(object).collect::<Result<_, _>>()?))
}
