//! The way from the top of a file down to one case.

use std::cell::RefCell;

use super::file::CaseFile;
use crate::config::place::Place;
use crate::formats::syntax::Entry;
use crate::json::{Json, Kind, Node, Pointer, Value};
use crate::model::Diagnostic;

pub struct Ancestry<'a> {
    file: &'a CaseFile,
    /// From the whole file to the case; never empty.
    levels: Vec<Level<'a>>,
}

struct Level<'a> {
    /// Its key or index in the level above.
    key: Option<Key<'a>>,
    node: Node<'a>,
    /// Finding a value scans the level's text, so one that many cases share is found once.
    found: RefCell<Vec<(Pointer, Option<Node<'a>>)>>,
}

#[derive(Clone, Copy)]
enum Key<'a> {
    Index(u64),
    Name(Node<'a>),
}

impl Key<'_> {
    fn is(self, segment: &str) -> bool {
        match self {
            Self::Index(index) => itoa::Buffer::new().format(index) == segment,
            Self::Name(name) => name.to_plain() == segment,
        }
    }

    fn value(self, file: &CaseFile) -> Result<Json, Diagnostic> {
        match self {
            Self::Index(index) => Ok(Json::from(&Value::Number(index.into()))),
            Self::Name(name) => file.value(name),
        }
    }
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Result<&Ancestry<'a>, Diagnostic>);

/// Visits each value that `path` leads to, and warns of each place where it leads nowhere.
pub fn follow<'a>(file: &'a CaseFile, path: &Pointer, visit: Visit<'_, 'a>) {
    Ancestry { file, levels: Vec::new() }.enter(None, file.top(), path.segments(), visit);
}

impl<'a> Ancestry<'a> {
    pub fn end(&self) -> Node<'a> {
        self.levels[self.levels.len() - 1].node
    }

    /// The case, with its key if it is a member of an object.
    pub fn entry(&self) -> Entry<'a> {
        let key = match self.levels[self.levels.len() - 1].key {
            Some(Key::Name(name)) => Some(name),
            _ => None,
        };
        Entry { key, value: self.end() }
    }

    pub fn get(&self, place: &Place) -> Result<Option<Json>, Diagnostic> {
        let Some(level) = self.levels.iter().rev().nth(place.up) else { return Ok(None) };
        let Some(pointer) = &place.pointer else {
            return level.key.map(|key| key.value(self.file)).transpose();
        };
        let mut found = level.found.borrow_mut();
        let known = found.iter().find(|(asked, _)| asked == pointer).map(|(_, node)| *node);
        let node = known.unwrap_or_else(|| {
            let node = level.node.at(pointer);
            found.extend((place.up > 0).then(|| (pointer.clone(), node)));
            node
        });
        node.map(|node| self.file.value(node)).transpose()
    }

    fn enter(
        &mut self,
        key: Option<Key<'a>>,
        node: Node<'a>,
        path: &[String],
        visit: Visit<'_, 'a>,
    ) {
        self.levels.push(Level { key, node, found: RefCell::default() });
        match path.split_first() {
            None => visit(Ok(self)),
            // A comment, among groups of cases.
            Some(_) if node.kind() == Kind::String => {}
            Some((segment, rest)) => self.descend(node, segment, rest, visit),
        }
        self.levels.pop();
    }

    fn descend(&mut self, node: Node<'a>, segment: &str, rest: &[String], visit: Visit<'_, 'a>) {
        let file = self.file;
        let items = (0u64..).zip(node.items()).map(|(index, item)| (Key::Index(index), item));
        let members = node.members().map(|(key, value)| (Key::Name(key), value));
        let mut children =
            items.chain(members).filter(|(key, _)| segment == "*" || key.is(segment)).peekable();
        let is_empty_list = segment == "*" && matches!(node.kind(), Kind::Array | Kind::Object);
        if children.peek().is_none() && !is_empty_list {
            visit(Err(file.warning(
                node,
                format!("`cases` leads nowhere here: {} has no `{segment}`", node.kind()),
            )));
        }
        for (key, child) in children {
            self.enter(Some(key), child, rest, visit);
        }
    }
}
