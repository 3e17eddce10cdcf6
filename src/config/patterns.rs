//! Lists of case patterns, sets and tags. A case meets only the few patterns that could match it.

use std::collections::{HashMap, HashSet};

use super::sieve::Sieve;
use super::suite::{Set, SkipTest};
use crate::model::{Case, wildcard_matches};

/// The config's sets, by id.
pub struct Sets<'a>(HashMap<&'a str, Vec<&'a Set>>);

impl<'a> Sets<'a> {
    pub fn new(sets: &'a [Set]) -> Self {
        let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
        sets.iter().for_each(|set| by_id.entry(set.id.as_str()).or_default().push(set));
        Self(by_id)
    }
}

/// A list of ids and patterns, which remembers the ones that matched.
#[derive(Default)]
pub struct Patterns {
    entries: Vec<Entry>,
    by_text: HashMap<String, usize>,
    starred: Sieve,
    tagged: Vec<Tagged>,
}

/// The cases that have one of the tags, and are among the `tests` if there are any.
struct Tagged {
    tags: Vec<Tag>,
    tests: Option<Patterns>,
}

struct Tag {
    name: String,
    /// How it is named if it matches no case.
    shown: String,
    matched: bool,
}

impl Tagged {
    fn matches(&mut self, case: &Case) -> bool {
        let among_tests = self.tests.as_mut().is_none_or(|tests| tests.matches(case));
        let held = self.tags.iter_mut().filter(|tag| among_tests && case.tags.contains(&tag.name));
        held.map(|tag| tag.matched = true).count() > 0
    }
}

struct Entry {
    text: String,
    /// Some case has this very id, so it selects no other.
    exact: bool,
    matched: bool,
}

/// What a pattern is matched with.
fn parts(case: &Case) -> [&str; 3] {
    [&case.id, case.group(), case.name()]
}

fn starred<'a>(texts: impl Iterator<Item = (usize, &'a str)>) -> Sieve {
    let starred = texts.filter(|(_, text)| text.contains('*'));
    Sieve::new(starred.map(|(number, text)| (number, text.split('*').collect())).collect())
}

impl Patterns {
    /// Each `&name` in `patterns` is replaced by the patterns of that set.
    pub fn new(patterns: &[String], sets: &Sets) -> Self {
        Self::of(Some(patterns), None, sets, HashSet::new())
    }

    fn of<'a>(
        tests: Option<&'a [String]>,
        tags: Option<&[String]>,
        sets: &Sets<'a>,
        mut expanded: HashSet<&'a str>,
    ) -> Self {
        let mut list = Self::default();
        list.add(tests, tags, sets, &mut expanded);
        list.starred = starred(list.entries.iter().map(|entry| entry.text.as_str()).enumerate());
        list
    }

    fn add<'a>(
        &mut self,
        tests: Option<&'a [String]>,
        tags: Option<&[String]>,
        sets: &Sets<'a>,
        expanded: &mut HashSet<&'a str>,
    ) {
        let Some(tags) = tags else {
            return self.extend(tests.unwrap_or_default(), sets, expanded);
        };
        // A set that is met here counts only with the tags, so it is not yet expanded outside.
        let tests = tests.map(|tests| Self::of(Some(tests), None, sets, expanded.clone()));
        let tag = |name: &String| Tag {
            name: name.clone(),
            shown: format!("tags = [{name:?}]"),
            matched: false,
        };
        self.tagged.push(Tagged { tags: tags.iter().map(tag).collect(), tests });
    }

    fn extend<'a>(
        &mut self,
        patterns: &'a [String],
        sets: &Sets<'a>,
        expanded: &mut HashSet<&'a str>,
    ) {
        for pattern in patterns {
            match pattern.strip_prefix('&').and_then(|id| Some((id, sets.0.get(id)?))) {
                Some((id, _)) if !expanded.insert(id) => {}
                Some((_, named)) => {
                    for set in named {
                        self.add(set.tests.as_deref(), set.tags.as_deref(), sets, expanded);
                    }
                }
                None if self.by_text.contains_key(pattern) => {}
                None => {
                    self.by_text.insert(pattern.clone(), self.entries.len());
                    self.entries.push(Entry {
                        text: pattern.clone(),
                        exact: false,
                        matched: false,
                    });
                }
            }
        }
    }

    pub fn notice(&mut self, id: &str) {
        if let Some(&index) = self.by_text.get(id) {
            self.entries[index].exact = true;
        }
        for tests in self.tagged.iter_mut().flat_map(|tagged| &mut tagged.tests) {
            tests.notice(id);
        }
    }

    pub fn matches(&mut self, case: &Case) -> bool {
        let (parts, starred) = (parts(case), self.starred.candidates(&case.id));
        let literal = parts.iter().filter_map(|part| self.by_text.get(*part));
        let mut any = false;
        for &index in literal.chain(starred.iter()) {
            let entry = &mut self.entries[index];
            let matched = match entry.exact {
                true => entry.text == case.id,
                false => parts.iter().any(|part| wildcard_matches(&entry.text, part)),
            };
            entry.matched |= matched;
            any |= matched;
        }
        self.tagged.iter_mut().fold(any, |any, tagged| tagged.matches(case) | any)
    }

    /// Whether a case with this id would match, whatever its tags.
    pub fn would_match(&self, id: &str) -> bool {
        let starred = self.starred.candidates(id);
        // Any slash may be the one between its group and its name.
        let halves = id.match_indices('/').flat_map(|(at, _)| [&id[..at], &id[at + 1..]]);
        halves.chain([id]).any(|part| {
            self.by_text.contains_key(part)
                || starred.iter().any(|index| wildcard_matches(&self.entries[*index].text, part))
        })
    }

    pub fn unmatched(&self) -> Vec<&str> {
        let entries = self.entries.iter().filter(|entry| !entry.matched);
        let mut unmatched = Vec::from_iter(entries.map(|entry| entry.text.as_str()));
        for Tagged { tags, tests } in &self.tagged {
            unmatched.extend(tags.iter().filter(|tag| !tag.matched).map(|tag| tag.shown.as_str()));
            unmatched.extend(tests.iter().flat_map(Self::unmatched));
        }
        unmatched
    }

    /// Patterns and tags, of which a case must have one for anything here to match it.
    fn keys(&self) -> Vec<&str> {
        let mut keys = Vec::from_iter(self.entries.iter().map(|entry| entry.text.as_str()));
        for Tagged { tags, tests } in &self.tagged {
            match tests {
                Some(tests) => keys.extend(tests.keys()),
                None => keys.extend(tags.iter().map(|tag| tag.name.as_str())),
            }
        }
        keys
    }
}

/// The patterns of each `[[skip_test]]`, of which a config may have thousands.
pub struct Skips {
    tables: Vec<Patterns>,
    /// The tables that have each pattern or tag.
    by_key: HashMap<String, Vec<usize>>,
    starred: Sieve,
}

impl Skips {
    pub fn new<'a>(skips: impl Iterator<Item = &'a SkipTest>, sets: &Sets<'a>) -> Self {
        let tables = Vec::from_iter(skips.map(|skip| {
            Patterns::of(skip.tests.as_deref(), skip.tags.as_deref(), sets, HashSet::new())
        }));
        let keys = tables.iter().map(Patterns::keys).enumerate();
        let keys = Vec::from_iter(
            keys.flat_map(|(table, keys)| keys.into_iter().map(move |key| (table, key))),
        );
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for (table, key) in &keys {
            by_key.entry((*key).to_owned()).or_default().push(*table);
        }
        let starred = starred(keys.into_iter());
        Self { tables, by_key, starred }
    }

    pub fn notice(&mut self, id: &str) {
        for table in self.by_key.get(id).into_iter().flatten() {
            self.tables[*table].notice(id);
        }
    }

    /// The positions of the tables that match, in order.
    pub fn matching(&mut self, case: &Case) -> Vec<usize> {
        let keys = parts(case).into_iter().chain(case.tags.iter().map(String::as_str));
        let mut found = self.starred.candidates(&case.id).into_owned();
        found.extend(keys.filter_map(|key| self.by_key.get(key)).flatten());
        found.sort_unstable();
        found.dedup();
        found.retain(|table| self.tables[*table].matches(case));
        found
    }

    pub fn unmatched(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().flat_map(Patterns::unmatched)
    }
}
