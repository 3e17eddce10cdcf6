//! Typed access to a JSON object of a corpus file. Each fault is reported at its line.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::loader::{JsonFile, Loader};
use crate::json::{Kind, Node};
use crate::model::suggestion;

/// An object whose keys are all known.
pub(super) struct Object<'a> {
    pub file: &'a JsonFile,
    pub node: Node<'a>,
    what: &'static str,
    /// Those that it has, which are few: most keys are asked for in vain.
    members: Vec<(&'static str, Node<'a>)>,
}

/// What an unknown or repeated key is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OddKeys {
    Errors,
    /// For files that others publish, and read with `JSON.parse`: of a repeated key, the last counts.
    Warnings,
}

impl<'a> Object<'a> {
    /// Reads `node` as `what`, such as "a vector". Keys that start with `x-` are the user's own.
    pub fn read(
        file: &'a JsonFile,
        node: Node<'a>,
        what: &'static str,
        keys: &[&'static str],
        loader: &mut Loader,
    ) -> Option<Self> {
        Self::read_as(OddKeys::Errors, file, node, what, keys, loader)
    }

    pub fn read_as(
        odd: OddKeys,
        file: &'a JsonFile,
        node: Node<'a>,
        what: &'static str,
        keys: &[&'static str],
        loader: &mut Loader,
    ) -> Option<Self> {
        if node.kind() != Kind::Object {
            loader
                .report(file.error(node, format!("{what} must be an object, not {}", node.kind())));
            return None;
        }
        let problem = |key, cause: String| match odd {
            OddKeys::Errors => file.error(key, cause),
            OddKeys::Warnings => file.warning(key, cause),
        };
        let mut members = Vec::with_capacity(4);
        for (key, value) in file.outline.members(node) {
            let name = key.to_plain();
            match keys.iter().find(|known| **known == name) {
                Some(known) => match members.iter_mut().find(|(other, _)| other == known) {
                    None => members.push((*known, value)),
                    Some((_, earlier)) => {
                        *earlier = value;
                        loader.report(problem(key, format!("{what} has the key `{name}` twice")));
                    }
                },
                None if name.starts_with("x-") => {}
                None => {
                    let hint =
                        format!("{} (a key of your own starts with `x-`)", suggestion(&name, keys));
                    loader
                        .report(problem(key, format!("unknown key `{name}` in {what}")).hint(hint));
                }
            }
        }
        Some(Self { file, node, what, members })
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.members.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }

    pub fn require(&self, key: &str, loader: &mut Loader) -> Option<Node<'a>> {
        let value = self.get(key);
        if value.is_none() {
            loader
                .report(self.file.error(self.node, format!("{} needs the key `{key}`", self.what)));
        }
        value
    }

    /// The value of `key`, if it is there and of that kind.
    pub fn typed(&self, key: &str, kind: Kind, loader: &mut Loader) -> Option<Node<'a>> {
        let value = self.get(key)?;
        if value.kind() != kind {
            loader.report(
                self.file.error(value, format!("`{key}` must be {kind}, not {}", value.kind())),
            );
            return None;
        }
        Some(value)
    }

    pub fn string(&self, key: &str, loader: &mut Loader) -> Option<Cow<'a, str>> {
        self.typed(key, Kind::String, loader)?.as_str()
    }

    /// A string that must be there, and not be empty.
    pub fn name(&self, key: &str, loader: &mut Loader) -> Option<Cow<'a, str>> {
        let node = self.require(key, loader)?;
        let name = self.string(key, loader)?;
        if name.is_empty() {
            loader.report(self.file.error(node, format!("`{key}` is empty")));
        }
        Some(name)
    }

    pub fn flag(&self, key: &str, loader: &mut Loader) -> bool {
        self.typed(key, Kind::Bool, loader).and_then(Node::as_bool) == Some(true)
    }

    pub fn strings(&self, key: &str, loader: &mut Loader) -> Option<Vec<String>> {
        let list = self.typed(key, Kind::Array, loader)?;
        let strings: Option<Vec<String>> =
            list.items().map(|item| item.as_str().map(Cow::into_owned)).collect();
        loader
            .ok(strings
                .ok_or_else(|| self.file.error(list, format!("`{key}` must hold only strings"))))
    }

    /// A string that names a variant of `T`.
    pub fn choice<T: DeserializeOwned>(&self, key: &str, loader: &mut Loader) -> Option<T> {
        let (node, name) = (self.get(key)?, self.string(key, loader)?);
        let choice = T::deserialize(StrDeserializer::<Error>::new(&name));
        loader.ok(choice.map_err(|error| self.file.error(node, format!("`{key}`: {error}"))))
    }
}
