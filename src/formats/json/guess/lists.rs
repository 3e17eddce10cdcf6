//! Finds the lists of a file that could be its cases, and lays their members out as rows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::vocabulary::{is_answer, is_cases, is_error};
use crate::json::{Kind, Node, Pointer};

const MAX_DEPTH: usize = 6;

/// The segments of a `cases`.
pub type Path = Vec<String>;

pub struct List {
    pub path: Path,
    /// Whether a key of its items is named like an expected value.
    pub has_answers: bool,
    length: usize,
}

/// The likeliest first.
pub fn find(top: Node<'_>) -> Vec<List> {
    let mut lists = below(top, MAX_DEPTH);
    lists.sort_by_key(|list| Reverse((list.has_answers, list.length)));
    lists
}

fn children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.items().chain(node.members().map(|(_, value)| value))
}

fn below(node: Node<'_>, depth: usize) -> Vec<List> {
    let within = |segment: &str, node| {
        let mut lists = if depth == 0 { Vec::new() } else { below(node, depth - 1) };
        lists.iter_mut().for_each(|list| list.path.insert(0, segment.to_owned()));
        lists
    };
    let is_item = |item: &Node| match node.kind() {
        Kind::Array => matches!(item.kind(), Kind::Object | Kind::Array),
        _ => item.kind() == Kind::Object,
    };
    let items = Vec::from_iter(children(node).filter(is_item));
    // Strings in an array are comments, while an object of cases holds nothing else.
    if items.is_empty() || node.members().count() > items.len() {
        return node.members().flat_map(|(key, value)| within(&key.to_plain(), value)).collect();
    }
    let mut keys = items.iter().flat_map(|item| item.members());
    let has_answers = keys.any(|(key, _)| is_answer(&key.to_plain()) || is_error(&key.to_plain()));
    if !has_answers {
        let mut inner = within("*", items[0]);
        let holds_cases = |list: &List| list.has_answers || list.path.iter().any(|it| is_cases(it));
        inner.retain(holds_cases);
        if !inner.is_empty() {
            return inner;
        }
    }
    vec![List { path: vec!["*".into()], has_answers, length: items.len() }]
}

/// A member of a case, or of a group above it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column {
    /// How many levels above the case it is.
    pub up: usize,
    /// `None` is the level's own key in an object.
    pub key: Option<String>,
}

impl Column {
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or_default()
    }

    pub fn place(&self) -> String {
        let last =
            self.key.clone().map_or("/#".to_owned(), |key| Pointer::new(vec![key]).to_string());
        match (self.up, &self.key) {
            (0, None) => "#".to_owned(),
            (up, _) => vec![".."; up].join("/") + &last,
        }
    }
}

pub type Row<'a> = BTreeMap<Column, Node<'a>>;

/// Adds a row for each case that `path` leads to.
pub fn rows<'a>(top: Node<'a>, path: &[String], rows: &mut Vec<Row<'a>>) {
    descend(top, path, &Row::new(), rows);
}

fn descend<'a>(node: Node<'a>, path: &[String], above: &Row<'a>, rows: &mut Vec<Row<'a>>) {
    let Some((segment, rest)) = path.split_first() else {
        return rows.push(above.clone());
    };
    if segment != "*" {
        return node.get(segment).into_iter().for_each(|child| descend(child, rest, above, rows));
    }
    let column = |key| Column { up: rest.len(), key };
    let named = node.members().map(|(key, value)| (Some(key), value));
    for (name, child) in node.items().map(|item| (None, item)).chain(named) {
        if !matches!(child.kind(), Kind::Object | Kind::Array) {
            continue;
        }
        let mut row = above.clone();
        row.extend(name.map(|name| (column(None), name)));
        let members = child.members().map(|(key, value)| (key.to_plain().into_owned(), value));
        let cells =
            (0..).zip(child.items()).map(|(index, item): (u32, _)| (index.to_string(), item));
        // What leads on to the cases is no part of them.
        let own = members
            .chain(cells)
            .filter(|(key, _)| rest.first().is_none_or(|next| next != key && next != "*"));
        row.extend(own.map(|(key, value)| (column(Some(key)), value)));
        descend(child, rest, &row, rows);
    }
}
