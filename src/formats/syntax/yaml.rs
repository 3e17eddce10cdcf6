//! YAML 1.2 under its core schema, and the merge key `<<`.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::document::{Form, Spot};
use super::number;
use super::tree::{Shape, Tree, too_deep};
use super::yaml_spots::Locator;
use crate::json::MAX_DEPTH;
use crate::model::Diagnostic;

/// How much JSON text the aliases of one file may stand for.
const MAX_ALIASED_MIB: usize = 32;

pub(super) fn read(text: &str) -> Result<Tree, Diagnostic> {
    // The parser takes this character for the end of the text.
    if let Some(offset) = text.find('\0') {
        return Err(Diagnostic::error("not YAML: a NUL character").at_offset(text, offset));
    }
    let (mut reader, mut locator) = (Reader::default(), Locator::new(text));
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            Diagnostic::error(format!("not YAML: {}", error.info()))
                .at_line(error.marker().line())
                .at_column(error.marker().col() + 1)
        })?;
        let spot = locator.locate(&event, span);
        reader.take(event, span.start.line(), spot)?;
    }
    match reader.documents.len() {
        1 => Ok(reader.documents.remove(0)),
        _ => Tree::new(1, Shape::List(reader.documents)),
    }
}

/// A node, and what it would be as a key.
#[derive(Clone)]
struct Parsed {
    tree: Tree,
    /// A scalar's text, as a string: the key `1.10` is "1.10".
    as_key: Option<Tree>,
    is_merge_key: bool,
}

/// A sequence or a mapping whose end has not been read yet.
struct Open {
    line: usize,
    anchor: usize,
    children: Vec<Parsed>,
}

#[derive(Default)]
struct Reader {
    documents: Vec<Tree>,
    open: Vec<Open>,
    anchors: HashMap<usize, Parsed>,
    aliased: usize,
}

impl Reader {
    fn take(&mut self, event: Event<'_>, line: usize, spot: Spot) -> Result<(), Diagnostic> {
        match event {
            // An empty document, as after a last `---`, holds nothing to read.
            Event::Scalar(text, ScalarStyle::Plain, _, None)
                if text.is_empty() && self.open.is_empty() => {}
            Event::Scalar(text, style, anchor, tag) => {
                let plain = style == ScalarStyle::Plain;
                let node = Parsed {
                    tree: Tree::new(line, scalar(&text, plain, tag.as_deref()))?.at(spot.clone()),
                    as_key: Some(Tree::new(line, Shape::text(&text))?.at(spot)),
                    is_merge_key: plain && tag.is_none() && text == "<<",
                };
                self.add(node, anchor);
            }
            Event::Alias(anchor) => {
                let node = self.alias(anchor, line, spot)?;
                self.add(node, 0);
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if self.open.len() == MAX_DEPTH => {
                return Err(too_deep(line));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push(Open { line, anchor, children: Vec::new() });
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Open { line, anchor, children } =
                    self.open.pop().expect("the parser pairs its events");
                let shape = match event {
                    Event::MappingEnd => mapping(&children)?,
                    _ => Shape::List(children.into_iter().map(|child| child.tree).collect()),
                };
                let tree = Tree::new(line, shape)?.at(spot);
                self.add(Parsed { tree, as_key: None, is_merge_key: false }, anchor);
            }
            Event::DocumentEnd => self.anchors.clear(),
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, mut node: Parsed, anchor: usize) {
        if anchor != 0 {
            node.tree.spot.form = Form::Shared;
            self.anchors.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.documents.push(node.tree),
        }
    }

    fn alias(&mut self, anchor: usize, line: usize, spot: Spot) -> Result<Parsed, Diagnostic> {
        let refuse = |cause: String| Diagnostic::error(cause).at_line(line);
        let mut node = self.anchors.get(&anchor).cloned().ok_or_else(|| {
            refuse("an alias lies inside its own anchor, or in another document".into())
        })?;
        self.aliased += node.tree.size.max(node.as_key.as_ref().map_or(0, |key| key.size));
        if self.aliased > MAX_ALIASED_MIB << 20 {
            return Err(refuse(format!(
                "the file's aliases stand for more than the limit of {MAX_ALIASED_MIB} MiB"
            )));
        }
        for tree in node.as_key.iter_mut().chain([&mut node.tree]) {
            (tree.line, tree.spot) = (line, spot.clone());
        }
        Ok(node)
    }
}

fn scalar(text: &str, plain: bool, tag: Option<&Tag>) -> Shape {
    let null = || matches!(text, "" | "~" | "null" | "Null" | "NULL").then(|| token("null"));
    let truth = || match text {
        "true" | "True" | "TRUE" => Some(token("true")),
        "false" | "False" | "FALSE" => Some(token("false")),
        _ => None,
    };
    let integer = || match text.split_at_checked(2) {
        Some(("0x", digits)) => number::in_base(digits, 16),
        Some(("0o", digits)) => number::in_base(digits, 8),
        _ => number::integer(text),
    };
    let float = || {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        match matches!(unsigned, ".inf" | ".Inf" | ".INF")
            || matches!(text, ".nan" | ".NaN" | ".NAN")
        {
            true => Some(number::not_finite(text)),
            false => number::float(text),
        }
    };
    let tag = tag.map(|tag| [tag.handle.as_str(), &tag.suffix].concat()).unwrap_or_default();
    let kind = tag.strip_prefix("tag:yaml.org,2002:").unwrap_or_default();
    let tagged = match kind {
        "null" => null(),
        "bool" => truth(),
        "int" => integer(),
        "float" => float(),
        _ if kind == "str" || tag == "!" || !plain => return Shape::text(text),
        _ => {
            let resolved = null().or_else(truth).or_else(integer).or_else(float);
            return resolved.unwrap_or_else(|| Shape::text(text));
        }
    };
    tagged.unwrap_or_else(|| Shape::Hole(format!("`{text}` is no `!!{kind}`")))
}

fn token(text: &str) -> Shape {
    Shape::Token(text.to_owned())
}

/// The members of a mapping, or of each in a list of mappings.
fn lent(value: &Tree) -> Option<Vec<&[(Tree, Tree)]>> {
    let lenders = match &*value.shape {
        Shape::List(items) => items,
        _ => std::slice::from_ref(value),
    };
    let members = lenders.iter().map(|lender| match &*lender.shape {
        Shape::Map(members) => Some(&members[..]),
        _ => None,
    });
    members.collect()
}

/// `children` are keys and values in turn.
fn mapping<'a>(children: &'a [Parsed]) -> Result<Shape, Diagnostic> {
    let pairs = || children.chunks_exact(2).map(|pair| (&pair[0], &pair[1].tree));
    let mut names = HashSet::new();
    for key in pairs().filter_map(|(key, _)| key.as_key.as_ref()) {
        if let Some(name) = key.token().filter(|name| !names.insert(*name)) {
            return Err(Diagnostic::error(format!("the key {name} is repeated")).at_line(key.line));
        }
    }
    let mut members = Vec::new();
    for (key, value) in pairs() {
        if let Some(lenders) = key.is_merge_key.then(|| lent(value)).flatten() {
            let is_new =
                |(key, _): &&'a (Tree, Tree)| key.token().is_none_or(|it| names.insert(it));
            let shared = |tree: &Tree| tree.clone().at(Spot { form: Form::Shared, span: 0..0 });
            let new = lenders.into_iter().flatten().filter(is_new);
            members.extend(new.map(|(key, value)| (shared(key), shared(value))));
            continue;
        }
        let unfit = || Shape::Hole("JSON cannot hold a list or a mapping as a key".into());
        let key = key.as_key.clone().map_or_else(|| Tree::new(key.tree.line, unfit()), Ok)?;
        members.push((key, value.clone()));
    }
    Ok(Shape::Map(members))
}
