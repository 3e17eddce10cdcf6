//! `sizes`: an expected output stays near the size that a baseline gives it.

use std::collections::{BTreeMap, BTreeSet};

use super::inventory::{Entry, Inventory};
use super::outcome::{Gate, GateOutcome, Violation};
use crate::config::Config;
use crate::config::audit::Sizes;
use crate::files;
use crate::json::{Kind, Node};
use crate::model::Diagnostic;
use crate::report::text::count;

pub fn check(config: &Config, sizes: &Sizes, cases: &Inventory) -> Result<GateOutcome, Diagnostic> {
    let baseline = read(config, sizes)?;
    // The cases of a group that share a golden are one finding.
    let measured = BTreeSet::from_iter(
        cases.entries.iter().filter_map(|entry| Some((name(entry, &baseline), entry.size?))),
    );
    let violation =
        |cause: String, remedy: String| Violation::new(sizes.baseline.display(), cause, remedy);
    let mut findings = Vec::from_iter(measured.iter().filter_map(|&(name, size)| {
        let Some(&was) = baseline.get(name) else {
            let cause = format!("`{name}` has no baseline");
            return Some(violation(cause, format!("add it, as {size}")));
        };
        let (how, most) = if size > was { ("grew", sizes.grow) } else { ("shrank", sizes.shrink) };
        (u128::from(size.abs_diff(was)) * 100 > u128::from(was) * u128::from(most)).then(|| {
            let cause = format!("`{name}` {how} from {was} to {size} bytes, by more than {most}%");
            violation(cause, format!("if that is meant, set its baseline to {size}"))
        })
    }));
    let names = BTreeSet::from_iter(measured.iter().map(|(name, _)| *name));
    findings.extend(baseline.keys().filter(|name| !names.contains(name.as_str())).map(|name| {
        let cause = format!("`{name}` has a baseline, and no expected `{}`", sizes.field);
        violation(cause, "put the value back, or delete the baseline's entry".to_owned())
    }));
    if names.is_empty() && findings.is_empty() {
        let cause = format!("no case expects a `{}`, so there is nothing to measure", sizes.field);
        return Err(Diagnostic::error(cause).in_file(config.file.display()));
    }
    let summary = format!("{} measured", count(names.len(), "output"));
    Ok(GateOutcome { gate: Gate::Sizes, summary, findings })
}

/// A baseline names a case, or else its group.
fn name<'a>(entry: &'a Entry, baseline: &BTreeMap<String, u64>) -> &'a str {
    if baseline.contains_key(&entry.id) { &entry.id } else { entry.group() }
}

fn read(config: &Config, sizes: &Sizes) -> Result<BTreeMap<String, u64>, Diagnostic> {
    let shown = sizes.baseline.display().to_string();
    let text = files::read_text(&config.root.join(&sizes.baseline), &shown, files::MAX_FILE_BYTES)?;
    let problem =
        |offset, cause: String| Diagnostic::error(cause).in_file(&shown).at_offset(&text, offset);
    let top = Node::parse(&text)
        .map_err(|error| problem(error.offset, format!("not JSON: {}", error.cause)))?;
    let table = top.at(&sizes.at).filter(|table| table.kind() == Kind::Object);
    let table = table.ok_or_else(|| problem(0, format!("has no object at `{}`", sizes.at)))?;
    let entry = |(name, size): (Node<'_>, Node<'_>)| match size.as_u64() {
        Some(size) => Ok((name.to_plain().into_owned(), size)),
        None => Err(problem(size.span_in(&text).start, "a size is a number of bytes".to_owned())),
    };
    table.members().map(entry).collect()
}
