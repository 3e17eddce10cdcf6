//! A JSON or YAML file as one kind of tree, in which every scalar is the text that was written.
//!
//! Fillers hold unquoted addresses and 256-bit numbers, which a typed YAML reader would round. They
//! are also indented more loosely than YAML allows, which upstream's parser and this one accept.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::rc::Rc;

use granit_parser::{Event, Marker, Parser, ScalarStyle};

use crate::json::{Kind, Node};
use crate::model::{Diagnostic, suggestion};

const MAX_DEPTH: usize = 64;

/// How many nodes the aliases of one YAML file may stand for.
const MAX_ALIASED: usize = 1_000_000;

/// What is wrong at a byte offset of the text being read.
#[derive(Debug)]
pub struct Flaw {
    pub offset: usize,
    pub cause: String,
}

pub type Parsed<T> = Result<T, Flaw>;

impl Flaw {
    pub fn new(offset: usize, cause: impl Display) -> Self {
        Self { offset, cause: cause.to_string() }
    }

    /// For a flaw in a part of a text, which starts at `start` in the whole.
    pub fn after(self, start: usize) -> Self {
        Self { offset: start + self.offset, ..self }
    }

    pub fn in_file(self, shown: &str, text: &str) -> Diagnostic {
        Diagnostic::error(self.cause).in_file(shown).at_offset(text, self.offset)
    }
}

#[derive(Debug, Clone)]
pub struct Tree {
    pub offset: usize,
    shape: Shape,
}

#[derive(Debug, Clone)]
enum Shape {
    Null,
    Text(String),
    /// Shared, so that an alias costs the same whatever it stands for.
    List(Rc<[Tree]>, Extent),
    Map(Rc<[(Tree, Tree)]>, Extent),
}

/// How many values a tree stands for, and how deep they nest.
#[derive(Debug, Clone, Copy)]
struct Extent {
    size: usize,
    depth: usize,
}

impl Extent {
    fn around<'a>(children: impl Iterator<Item = &'a Tree>) -> Self {
        children.map(Tree::extent).fold(Self { size: 1, depth: 0 }, |all, one| Self {
            size: all.size + one.size,
            depth: all.depth.max(one.depth + 1),
        })
    }
}

impl Tree {
    pub fn from_json(text: &str) -> Parsed<Self> {
        let node = Node::parse(text).map_err(|error| Flaw::new(error.offset, error.cause))?;
        Self::from_node(node, text, 0)
    }

    fn from_node(node: Node<'_>, whole: &str, depth: usize) -> Parsed<Self> {
        let offset = node.span_in(whole).start;
        check_depth(depth, offset)?;
        let child = |node| Self::from_node(node, whole, depth + 1);
        let shape = match node.kind() {
            Kind::Null => Shape::Null,
            Kind::Array => Shape::list(node.items().map(child).collect::<Parsed<_>>()?),
            Kind::Object => {
                let members = node.members().map(|(key, value)| Ok((child(key)?, child(value)?)));
                Shape::map(members.collect::<Parsed<_>>()?)?
            }
            _ => Shape::Text(node.to_plain().into_owned()),
        };
        Ok(Self { offset, shape })
    }

    pub fn from_yaml(text: &str) -> Parsed<Self> {
        Yaml::new(text).read()
    }

    pub fn flaw(&self, cause: impl Display) -> Flaw {
        Flaw::new(self.offset, cause)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.shape, Shape::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.shape, Shape::Map(..))
    }

    pub fn text(&self) -> Parsed<&str> {
        match &self.shape {
            Shape::Text(text) => Ok(text.trim()),
            Shape::Null => Ok(""),
            _ => Err(self.flaw("expected a single value")),
        }
    }

    /// Reads a scalar with `parse`, whose error is placed here.
    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Parsed<T> {
        parse(self.text()?).map_err(|cause| self.flaw(cause))
    }

    /// Reads the member `key` with `parse`, if it is there.
    pub fn optional<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Parsed<Option<T>> {
        self.get(key).map(|value| value.parse(parse)).transpose()
    }

    pub fn each<T>(&self, read: impl FnMut(&Tree) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.items().iter().map(read).collect()
    }

    /// A list's items. Anything else counts as a list of itself, and null as an empty one.
    pub fn items(&self) -> &[Tree] {
        match &self.shape {
            Shape::List(items, _) => items,
            Shape::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn members(&self) -> Parsed<&[(Tree, Tree)]> {
        match &self.shape {
            Shape::Map(members, _) => Ok(members),
            Shape::Null => Ok(&[]),
            _ => Err(self.flaw("expected keys with values")),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Tree> {
        let found =
            self.members().ok()?.iter().find(|(name, _)| name.text().is_ok_and(|name| name == key));
        found.map(|(_, value)| value)
    }

    pub fn need(&self, key: &str) -> Parsed<&Tree> {
        self.members()?;
        self.get(key).ok_or_else(|| self.flaw(format!("`{key}` is missing")))
    }

    /// Refuses any other key, since a misspelt one would weaken a test without a word.
    pub fn allow(&self, keys: &[&str]) -> Parsed<()> {
        for (key, _) in self.members()? {
            let name = key.text()?;
            if !keys.contains(&name) {
                return Err(key.flaw(format!("unknown key `{name}`; {}", suggestion(name, keys))));
            }
        }
        Ok(())
    }

    fn extent(&self) -> Extent {
        match &self.shape {
            Shape::Null => Extent { size: 1, depth: 0 },
            Shape::Text(text) => Extent { size: 1 + text.len() / 64, depth: 0 },
            Shape::List(_, extent) | Shape::Map(_, extent) => *extent,
        }
    }
}

impl Shape {
    fn list(items: Vec<Tree>) -> Self {
        let extent = Extent::around(items.iter());
        Self::List(items.into(), extent)
    }

    /// Drops the comments, which are keys that start with `//`, and refuses any other repeated key.
    fn map(mut members: Vec<(Tree, Tree)>) -> Parsed<Self> {
        members.retain(|(key, _)| !key.text().is_ok_and(|key| key.starts_with("//")));
        let mut seen = HashSet::new();
        for (key, _) in &members {
            if !seen.insert(key.text()?) {
                return Err(key.flaw(format!("the key `{}` is repeated", key.text()?)));
            }
        }
        let extent = Extent::around(members.iter().flat_map(|(key, value)| [key, value]));
        Ok(Self::Map(members.into(), extent))
    }
}

fn check_depth(depth: usize, offset: usize) -> Parsed<()> {
    match depth > MAX_DEPTH {
        true => {
            Err(Flaw::new(offset, format!("nested deeper than the limit of {MAX_DEPTH} levels")))
        }
        false => Ok(()),
    }
}

/// A list or map whose end has not been read yet.
struct Open {
    offset: usize,
    anchor: usize,
    children: Vec<Tree>,
}

struct Yaml<'a> {
    text: &'a str,
    open: Vec<Open>,
    anchors: HashMap<usize, Tree>,
    aliased: usize,
}

impl<'a> Yaml<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, open: Vec::new(), anchors: HashMap::new(), aliased: 0 }
    }

    fn offset(&self, marker: &Marker) -> usize {
        marker.byte_offset().unwrap_or(self.text.len())
    }

    fn read(mut self) -> Parsed<Tree> {
        let mut root = None;
        for event in Parser::new_from_str(self.text) {
            let (event, span) =
                event.map_err(|error| Flaw::new(self.offset(error.marker()), error.info()))?;
            let Some((tree, anchor)) = self.finished_by(event, self.offset(&span.start))? else {
                continue;
            };
            if anchor != 0 {
                self.anchors.insert(anchor, tree.clone());
            }
            match self.open.last_mut() {
                Some(parent) => parent.children.push(tree),
                None if root.is_none() => root = Some(tree),
                None if tree.is_null() => {}
                None => return Err(tree.flaw("a filler holds one YAML document")),
            }
        }
        Ok(root.unwrap_or(Tree { offset: 0, shape: Shape::Null }))
    }

    /// The node that an event completes, if any, with its anchor.
    fn finished_by(&mut self, event: Event<'_>, offset: usize) -> Parsed<Option<(Tree, usize)>> {
        Ok(match event {
            Event::Scalar { value: text, style, anchor_id: anchor, .. } => {
                let null = matches!(style, ScalarStyle::Plain { .. })
                    && matches!(&*text, "" | "~" | "null");
                let shape = if null { Shape::Null } else { Shape::Text(text.into_owned()) };
                Some((Tree { offset, shape }, anchor))
            }
            Event::Alias { anchor_id, .. } => Some((self.alias(anchor_id, offset)?, 0)),
            Event::SequenceStart { anchor_id: anchor, .. }
            | Event::MappingStart { anchor_id: anchor, .. } => {
                check_depth(self.open.len(), offset)?;
                self.open.push(Open { offset, anchor, children: Vec::new() });
                None
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Open { offset, anchor, children } =
                    self.open.pop().expect("the parser pairs its events");
                let shape = if matches!(event, Event::MappingEnd { .. }) {
                    merged(children)?
                } else {
                    Shape::list(children)
                };
                Some((Tree { offset, shape }, anchor))
            }
            _ => None,
        })
    }

    fn alias(&mut self, anchor: usize, offset: usize) -> Parsed<Tree> {
        let tree = self
            .anchors
            .get(&anchor)
            .ok_or_else(|| Flaw::new(offset, "an alias lies inside its own anchor"))?;
        check_depth(self.open.len() + tree.extent().depth, offset)?;
        self.aliased += tree.extent().size;
        if self.aliased > MAX_ALIASED {
            return Err(Flaw::new(
                offset,
                format!("aliases stand for more than the limit of {MAX_ALIASED} values"),
            ));
        }
        Ok(tree.clone())
    }
}

/// A map of alternating keys and values, with the members that its `<<` keys lend it.
fn merged(children: Vec<Tree>) -> Parsed<Shape> {
    let mut children = children.into_iter();
    let pairs = std::iter::from_fn(|| children.next().zip(children.next()));
    let (lent, mut members): (Vec<_>, Vec<_>) =
        pairs.partition(|(key, _)| key.text().is_ok_and(|key| key == "<<"));
    if !lent.is_empty() {
        let own = members.iter().map(|(key, _)| key.text().map(str::to_owned));
        let mut present = own.collect::<Parsed<HashSet<_>>>()?;
        for lender in lent.iter().flat_map(|(_, lenders)| lenders.items()) {
            for member in lender.members()? {
                if present.insert(member.0.text()?.to_owned()) {
                    members.push(member.clone());
                }
            }
        }
    }
    Shape::map(members)
}
