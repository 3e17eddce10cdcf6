//! One case by its id.

use std::collections::HashSet;

use super::index::Index;
use super::load::{Query, collect, nearest_names};
use crate::config::{Config, Suite};
use crate::model::{Case, Diagnostic, Problems, safe};

/// The one case whose id is `id`, or ends in it after a slash, whatever the suite allows or ignores.
pub fn find(config: &Config, suite: &Suite, id: &str) -> Result<Case, Problems> {
    let suite = Suite { allow_tests: None, ignore_tests: None, ..suite.clone() };
    let mut found = candidates(config, &suite, id)?;
    let problem = match found
        .iter()
        .position(|case| case.id == id || found.len() == 1)
        .or_else(|| found.iter().position(|case| safe(&case.id) == id))
    {
        Some(index) => return Ok(found.swap_remove(index)),
        None if found.is_empty() && suite.paths.is_some() => {
            return find(config, &Suite { paths: None, ..suite }, id);
        }
        None if found.is_empty() => Diagnostic::error(format!("there is no case `{id}`")).hint(
            match nearest_names(config, &suite, id) {
                near if near.is_empty() && config.skipped_paths().next().is_some() => {
                    "`orchestrator --list` prints every id, but for those under a `skip_path`"
                        .into()
                }
                near if near.is_empty() => "`orchestrator --list` prints every id".to_owned(),
                near => format!("did you mean `{}`?", near.join("` or `")),
            },
        ),
        None => {
            let some: Vec<_> = found.iter().take(10).map(|case| case.id.as_str()).collect();
            Diagnostic::error(format!("{} cases end in `{id}`", found.len()))
                .hint(format!("name one, such as `{}`", some.join("` or `")))
        }
    };
    Err(problem.into())
}

/// The cases that end in `id`. The index can only make this quicker: if the files that it points to
/// have no such case, or an error, all files are read.
fn candidates(config: &Config, suite: &Suite, id: &str) -> Result<Vec<Case>, Problems> {
    // A terminal shows a control character as an escape, and that is what gets pasted.
    let escaped = id.contains('\\');
    let ends_in = |whole: &str| {
        whole.strip_suffix(id).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    let mut index = Index::load(config);
    let lacking = if escaped { HashSet::new() } else { index.lacking(id) };
    let mut read = |passed_over| {
        let (query, mut seen) =
            (Query { suite: suite.clone(), passed_over, ..Query::default() }, Index::default());
        let found = collect(config, &query, |case| {
            seen.note(case);
            ends_in(&case.id) || escaped && ends_in(&safe(&case.id))
        })?;
        index.update(config, seen);
        Ok(found)
    };
    let near = (!lacking.is_empty()).then(|| read(lacking).ok()).flatten();
    near.filter(|found| !found.is_empty()).map_or_else(|| read(HashSet::new()), Ok)
}
