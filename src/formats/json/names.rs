//! A name for each case of a file, which no other has and which lasts when the file is reordered.

use std::collections::HashMap;

use super::draft::Draft;
use crate::model::{Digest, Step};

/// How many hex digits of a request's digest go into a name.
const DIGEST_DIGITS: usize = 16;

/// These files are someone else's, so a repeated name is no error. Its cases get their requests'
/// digests, and only then a count. The method is part of a request where cases name their own.
pub fn settle(drafts: &mut [Draft], own_methods: bool) {
    let digest = |step: &Step| {
        let method = if own_methods { step.method.as_str() } else { "" };
        let digest = Digest::of([method, &step.input.node().to_value().canonical()].concat());
        hex::encode(&digest.as_bytes()[..DIGEST_DIGITS / 2])
    };
    for draft in drafts.iter_mut().filter(|draft| draft.name.is_empty()) {
        draft.name = digest(&draft.step);
    }
    let mut firsts: HashMap<String, (&Step, bool)> = HashMap::new();
    for Draft { name, step, .. } in &*drafts {
        let (first, differs) = firsts.entry(name.clone()).or_insert((step, false));
        *differs |=
            first.method != step.method || !first.input.node().same_tokens(step.input.node());
    }
    let shared: HashMap<String, bool> =
        firsts.into_iter().map(|(name, (_, differs))| (name, differs)).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for draft in drafts {
        if shared[&draft.name] {
            draft.name = format!("{}#{}", draft.name, digest(&draft.step));
        }
        let count = counts.entry(draft.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            draft.name = format!("{}#{count}", draft.name);
        }
    }
}
