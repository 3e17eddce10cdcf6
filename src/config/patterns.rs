//! Lists of case patterns, sets and tags.

use std::collections::HashMap;

use super::Config;
use super::suite::SkipTest;
use crate::model::{Case, wildcard_matches};

/// A list of ids and patterns, which remembers the ones that matched.
#[derive(Default)]
pub struct Patterns {
    entries: Vec<Entry>,
    by_text: HashMap<String, usize>,
    wild: Vec<usize>,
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

impl Patterns {
    /// Each `&name` in `patterns` is replaced by the patterns of that set.
    pub fn new(patterns: &[String], config: &Config) -> Self {
        let mut list = Self::default();
        list.extend(patterns, config, &mut Vec::new());
        list
    }

    pub fn of_skip(skip: &SkipTest, config: &Config) -> Self {
        let mut list = Self::default();
        list.add(skip.tests.as_deref(), skip.tags.as_deref(), config, &mut Vec::new());
        list
    }

    fn add<'a>(
        &mut self,
        tests: Option<&'a [String]>,
        tags: Option<&[String]>,
        config: &'a Config,
        expanded: &mut Vec<&'a str>,
    ) {
        let Some(tags) = tags else {
            return self.extend(tests.unwrap_or_default(), config, expanded);
        };
        let tests = tests.map(|tests| {
            let mut list = Self::default();
            // A set that is met here counts only with the tags, so it is not yet expanded outside.
            list.extend(tests, config, &mut expanded.clone());
            list
        });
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
        config: &'a Config,
        expanded: &mut Vec<&'a str>,
    ) {
        for pattern in patterns {
            let named = |id: &&str| config.sets.iter().any(|set| set.id == *id);
            match pattern.strip_prefix('&').filter(named) {
                Some(id) if expanded.contains(&id) => {}
                Some(id) => {
                    expanded.push(id);
                    for set in config.sets.iter().filter(|set| set.id == id) {
                        self.add(set.tests.as_deref(), set.tags.as_deref(), config, expanded);
                    }
                }
                None if self.by_text.contains_key(pattern) => {}
                None => {
                    self.wild.extend(pattern.contains('*').then_some(self.entries.len()));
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
        let parts = [case.id.as_str(), case.group(), case.name()];
        let literal = parts.iter().filter_map(|part| self.by_text.get(*part));
        let mut any = false;
        for &index in literal.chain(&self.wild) {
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
        // Any slash may be the one between its group and its name.
        let halves = id.match_indices('/').flat_map(|(at, _)| [&id[..at], &id[at + 1..]]);
        let mut parts = halves.chain([id]);
        parts.any(|part| self.entries.iter().any(|entry| wildcard_matches(&entry.text, part)))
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
}
