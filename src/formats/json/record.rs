//! What a case must hold to expect a new answer. This works on JSON, whatever the file's syntax.

use super::draft::Reader;
use crate::config::json_cases::RejectionMark;
use crate::config::place::{FirstOf, Place, Shape};
use crate::json::{Json, Kind, Node, Value};
use crate::model::Expectation;

/// A path into the case, and what is to be there, if anything.
pub type Assignment<'a> = (&'a [String], Option<Json>);

/// The error says why the case cannot expect it.
pub fn assignments<'a>(
    reader: &Reader<'a, '_>,
    expected: &Expectation,
) -> Result<Vec<Assignment<'a>>, String> {
    match expected {
        Expectation::Output(output) => {
            let mut all = unmarking(reader)?;
            all.extend(filling(reader, output)?);
            Ok(all)
        }
        Expectation::Rejection { name, code } => {
            marking(reader, name.as_deref().map(Json::string), code.clone())
        }
        Expectation::Any(_) => Err("only one answer is ever recorded".into()),
    }
}

fn own(place: &Place) -> Result<&[String], String> {
    match &place.pointer {
        Some(pointer) if place.up == 0 => Ok(pointer.segments()),
        _ => Err(format!("{place} lies outside the case")),
    }
}

/// Takes out what would only mislead, where the case can do without it.
fn clearing<'a>(
    reader: &Reader<'a, '_>,
    places: impl IntoIterator<Item = &'a Place>,
) -> Vec<Assignment<'a>> {
    let (inputs, can_remove) =
        (reader.layout.input.places(), !reader.layout.syntax.has_fixed_cells());
    let spare = places.into_iter().filter(|place| can_remove && !inputs.contains(place));
    let paths = spare.filter_map(|place| own(place).ok()).filter(|path| !path.is_empty());
    paths.map(|path| (path, None)).collect()
}

fn filling<'a>(reader: &Reader<'a, '_>, output: &Json) -> Result<Vec<Assignment<'a>>, String> {
    let parts: Vec<(&FirstOf, Option<Json>)> = match &reader.layout.expected {
        None => return Err("its corpus has no `expected` to write to".into()),
        Some(Shape::Whole(source)) => vec![(source, Some(output.clone()))],
        Some(Shape::Fields(fields)) => {
            let part = |field: &str| output.node().get(field).map(|node| output.part(node));
            fields.iter().map(|(field, source)| (source, part(field))).collect()
        }
    };
    let mut all = Vec::new();
    for (source, part) in parts {
        let held = reader.first(source).ok().flatten();
        let is_same = |(held, part): (&Json, &Json)| held.text() == part.text();
        if held.as_ref().zip(part.as_ref()).map_or(held.is_none() && part.is_none(), is_same) {
            continue;
        }
        all.push((own(&source.places()[0])?, part));
    }
    Ok(all)
}

fn marking<'a>(
    reader: &Reader<'a, '_>,
    name: Option<Json>,
    code: Option<Json>,
) -> Result<Vec<Assignment<'a>>, String> {
    let layout = reader.layout;
    let mark = layout.rejection.as_ref().ok_or("its corpus has no `rejection` mark to set")?;
    let mut all = Vec::new();
    if !reader.is_marked(&mark.at, &mark.equals).unwrap_or(false) {
        let outputs = layout.expected.iter().flat_map(Shape::places);
        all.extend(clearing(reader, outputs));
        let value = mark.equals.as_ref().map_or(&Value::Bool(true), |equals| &equals.0);
        all.push((own(&mark.at)?, Some(Json::from(value))));
    }
    for (place, value) in [(&mark.name, name), (&mark.code, code)] {
        match (place, value) {
            (Some(place), Some(value)) => all.push((own(place)?, Some(value))),
            (place, _) => all.extend(clearing(reader, place.iter().filter(|it| **it != mark.at))),
        }
    }
    Ok(all)
}

fn unmarking<'a>(reader: &Reader<'a, '_>) -> Result<Vec<Assignment<'a>>, String> {
    let is_set = |mark: &&RejectionMark| reader.is_marked(&mark.at, &mark.equals).unwrap_or(false);
    let Some(mark) = reader.layout.rejection.as_ref().filter(is_set) else { return Ok(Vec::new()) };
    let mut all = clearing(reader, mark.name.iter().chain(&mark.code));
    let outputs = Vec::from_iter(reader.layout.expected.iter().flat_map(Shape::places));
    if outputs.iter().any(|place| place.encloses(&mark.at)) {
        return Ok(all);
    }
    let flag = reader.case.get(&mark.at).ok().flatten().and_then(|found| found.node().as_bool());
    let value = match (flag, &mark.equals) {
        (Some(flag), _) => Some(Json::from(&Value::Bool(!flag))),
        (None, None) => None,
        (None, Some(_)) => {
            return Err(format!("the config does not say what else {} may hold", mark.at));
        }
    };
    all.push((own(&mark.at)?, value));
    Ok(all)
}

/// `case` with each assignment made. All else keeps its text.
pub fn assigned(case: Node<'_>, assignments: &[Assignment<'_>]) -> Result<Json, String> {
    assignments.iter().try_fold(Json::from(case), |case, (path, value)| {
        let text = with(Some(case.node()), path, value.as_ref())?.unwrap_or_default();
        Json::parse(text).map_err(|error| error.cause.to_string())
    })
}

fn with(
    node: Option<Node<'_>>,
    path: &[String],
    value: Option<&Json>,
) -> Result<Option<String>, String> {
    let Some((step, rest)) = path.split_first() else { return Ok(value.map(Json::to_string)) };
    let unchanged = node.map(|node| node.text().to_owned());
    let (mut entries, index, label, brackets): (Vec<(String, Node<'_>)>, _, _, _) = match node {
        Some(array) if array.kind() == Kind::Array => {
            let items = array.items().map(|item| (String::new(), item)).collect();
            (items, step.parse().ok(), String::new(), ['[', ']'])
        }
        _ if node.is_none_or(|node| matches!(node.kind(), Kind::Object | Kind::Null)) => {
            let members = || node.into_iter().flat_map(Node::members);
            let index = members().position(|(key, _)| key.to_plain() == *step);
            let labelled = members().map(|(key, value)| (format!("{}:", key.text()), value));
            let index = index.unwrap_or_else(|| members().count());
            (labelled.collect(), Some(index), format!("{}:", Json::string(step)), ['{', '}'])
        }
        _ => (Vec::new(), None, String::new(), [' ', ' ']),
    };
    let Some(index) = index.filter(|index| *index <= entries.len()) else {
        return match value {
            Some(_) => Err(format!("the case has no room for `{step}`")),
            None => Ok(unchanged),
        };
    };
    let after = entries.split_off((index + 1).min(entries.len()));
    let (label, old) = match entries.len() > index {
        true => entries.pop().map(|(label, old)| (label, Some(old))).unwrap_or_default(),
        false => (label, None),
    };
    let new = with(old, rest, value)?;
    // Removing an item would move those after it.
    if new.is_none() && (old.is_none() || label.is_empty() && !after.is_empty()) {
        return Ok(unchanged);
    }
    let text = |(label, node): (String, Node<'_>)| label + node.text();
    let new = new.map(|new| label + &new);
    let parts = entries.into_iter().map(text).chain(new).chain(after.into_iter().map(text));
    Ok(Some(format!("{}{}{}", brackets[0], Vec::from_iter(parts).join(","), brackets[1])))
}
