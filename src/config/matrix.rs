//! `matrix`: one entry of the config becomes an implementation for each version.
//!
//! This is done to the TOML before it is read as settings. So any string can hold the version, and
//! an error still points at the line that was written.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

use crate::model::Diagnostic;

type Item<'a> = Spanned<DeValue<'a>>;
pub(super) type Fault = (Diagnostic, Range<usize>);

/// Replaces each entry that has a `matrix`, and its id wherever implementations are listed.
pub(super) fn unfold(root: &mut DeValue<'_>) -> Vec<Fault> {
    let (mut ids, mut faults) = (BTreeMap::new(), Vec::new());
    if let Some(DeValue::Array(entries)) = member(root, "implementation") {
        let mut unfolded = Vec::new();
        for entry in entries.iter() {
            match (entry.get_ref().get("matrix"), id(entry)) {
                (Some(matrix), Some(id)) => match versions(entry, matrix) {
                    Ok(versions) => {
                        let names = versions.iter().filter_map(self::id).map(str::to_owned);
                        ids.insert(id.to_owned(), Vec::from_iter(names));
                        unfolded.extend(versions);
                    }
                    Err(fault) => faults.push((fault, matrix.span())),
                },
                _ => unfolded.push(entry.clone()),
            }
        }
        *entries = unfolded.into_iter().collect();
    }
    if let DeValue::Table(top) = root {
        for (_, tables) in top.iter_mut() {
            if let DeValue::Array(tables) = tables.get_mut() {
                tables.iter_mut().for_each(|table| name_versions(table.get_mut(), &ids));
            }
        }
    }
    faults
}

fn member<'v, 'a>(table: &'v mut DeValue<'a>, key: &str) -> Option<&'v mut DeValue<'a>> {
    let DeValue::Table(table) = table else { return None };
    table.get_mut(key).map(Spanned::get_mut)
}

fn id<'v>(entry: &'v Item<'_>) -> Option<&'v str> {
    entry.get_ref().get("id")?.get_ref().as_str()
}

fn name_versions(table: &mut DeValue<'_>, ids: &BTreeMap<String, Vec<String>>) {
    let Some(DeValue::Array(list)) = member(table, "implementations") else { return };
    let named = list.iter().flat_map(|item| {
        let version = |id: &String| Spanned::new(item.span(), DeValue::String(id.clone().into()));
        match item.get_ref().as_str().and_then(|id| ids.get(id)) {
            Some(versions) => versions.iter().map(version).collect(),
            None => vec![item.clone()],
        }
    });
    *list = named.collect();
}

/// A copy of the entry for each value, in which `matrix` holds that value alone.
fn versions<'a>(entry: &Item<'a>, matrix: &Item<'a>) -> Result<Vec<Item<'a>>, Diagnostic> {
    let malformed = || {
        Diagnostic::error("`matrix` needs one key, with a list of strings")
            .hint(r#"write matrix = { v = ["1.9", "1.10"] }, with the quotes"#)
    };
    let table = matrix.get_ref().as_table().filter(|table| table.len() == 1);
    let (key, values) = table.and_then(|table| table.iter().next()).ok_or_else(malformed)?;
    let values = values.get_ref().as_array().filter(|it| !it.is_empty()).ok_or_else(malformed)?;
    let placeholder = format!("${{matrix.{}}}", key.get_ref());
    check_that_versions_differ(entry, &placeholder)?;
    let version = |value: &Item<'a>| {
        let (text, mut copy) = (value.get_ref().as_str().ok_or_else(malformed)?, entry.clone());
        fill(copy.get_mut(), &placeholder, text);
        if let Some(DeValue::String(id)) = member(copy.get_mut(), "id") {
            *id = format!("{id}@{text}").into();
        }
        let own = member(copy.get_mut(), "matrix").and_then(|it| member(it, key.get_ref()));
        if let Some(own) = own {
            *own = DeValue::Array([value.clone()].into_iter().collect());
        }
        Ok(copy)
    };
    values.iter().map(version).collect()
}

/// Versions that all start one program would always agree.
fn check_that_versions_differ(entry: &Item<'_>, placeholder: &str) -> Result<(), Diagnostic> {
    let value = |key: &str| entry.get_ref().get(key).map(|value| value.get_ref().clone());
    let is_in = |key: &str| value(key).is_some_and(|mut value| fill(&mut value, placeholder, ""));
    if ["command", "exec", "cwd", "recorded", "recorded_id"].into_iter().any(is_in)
        || (is_in("url") && value("command").is_none())
        || (is_in("env") && (is_in("build") || value("build").is_none()))
    {
        return Ok(());
    }
    Err(Diagnostic::error("every version of this `matrix` would start the same program").hint(
        format!("put {placeholder} into `command`, `exec` or `cwd`, or into `env` and any `build`"),
    ))
}

/// Says whether the placeholder was anywhere. After a second `$` it is plain text.
fn fill(value: &mut DeValue<'_>, placeholder: &str, with: &str) -> bool {
    let within = |any: bool, item: &mut Item<'_>| fill(item.get_mut(), placeholder, with) | any;
    match value {
        DeValue::String(text) => {
            let escaped = format!("${placeholder}");
            let any = text.split(&escaped).any(|part| part.contains(placeholder));
            let parts = text.split(&escaped).map(|part| part.replace(placeholder, with));
            *text = Vec::from_iter(parts).join(&escaped).into();
            any
        }
        DeValue::Array(items) => items.iter_mut().fold(false, within),
        DeValue::Table(table) => table.iter_mut().map(|(_, item)| item).fold(false, within),
        _ => false,
    }
}
