//! A vector's steps: its own `input`, or its list of `steps`.

use std::collections::HashMap;

use crate::formats::loader::Loader;
use crate::formats::object::Object;
use crate::json::{Kind, Node, Value};
use crate::model::{Evidence, Expectation, Name, Slot, Step, suggestion};

pub const STEP_KEYS: [&str; 10] = [
    "name",
    "method",
    "input",
    "expected",
    "expected_any",
    "expected_error",
    "must_accept",
    "recorded_by",
    "description",
    "notes",
];
const ERROR_KEYS: [&str; 2] = ["name", "code"];

/// What a vector says of all its steps.
#[derive(Clone)]
pub(super) struct Defaults {
    pub method: Name,
    pub evidence: Evidence,
    pub recorded: bool,
}

pub(super) fn read(
    vector: &Object<'_>,
    defaults: Defaults,
    cross: bool,
    loader: &mut Loader,
) -> Option<Vec<Step>> {
    let steps = match vector.get("steps") {
        None => vec![step(vector, defaults, loader)?],
        Some(_) => listed(vector, &defaults, loader)?,
    };
    let (last, earlier) = steps.split_last()?;
    if cross && last.uses.is_empty() {
        let cause =
            "`cross` needs a last step whose input takes an earlier step's output with `$from`";
        loader.report(vector.file.error(vector.node, cause));
    } else if cross && earlier.iter().any(|step| step.expected.is_some()) {
        let cause =
            "with `cross` only the last step is judged, so an earlier expected value has no effect";
        loader.report(vector.file.warning(vector.node, cause));
    }
    Some(steps)
}

fn listed(vector: &Object<'_>, defaults: &Defaults, loader: &mut Loader) -> Option<Vec<Step>> {
    let file = vector.file;
    for key in ["input", "expected", "expected_any", "expected_error", "must_accept"] {
        if let Some(node) = vector.get(key) {
            loader.report(file.error(
                node,
                format!("a vector with `steps` has no `{key}` of its own: move it into a step"),
            ));
        }
    }
    let list = vector.typed("steps", Kind::Array, loader)?;
    let mut steps: Vec<Step> = Vec::new();
    let mut by_name = HashMap::new();
    for node in list.items() {
        let object = Object::read(file, node, "a step", &STEP_KEYS, loader)?;
        let mut own = defaults.clone();
        own.method = object.string("method", loader).map_or(own.method, Name::from);
        if object.get("recorded_by").is_some() {
            (own.evidence, own.recorded) = (own.evidence.min(Evidence::Horizontal), true);
        }
        let name = object.name("name", loader)?.into_owned();
        if name.contains('/') || by_name.contains_key(&name) {
            loader.report(file.error(
                node,
                format!("the step name `{name}` must be unique in its case, and have no slash"),
            ));
        }
        let mut step = Step { name, ..step(&object, own, loader)? };
        let mut names = Vec::new();
        references(&step.input.node().to_value(), &mut names);
        for name in names {
            let index = by_name.get(&name).copied().ok_or_else(|| {
                let hint = suggestion(&name, steps.iter().map(|step| &step.name));
                file.error(node, format!("`$from` names `{name}`, which is not an earlier step"))
                    .hint(hint)
            });
            step.uses.extend(loader.ok(index));
        }
        by_name.insert(step.name.clone(), steps.len());
        steps.push(step);
    }
    if steps.is_empty() {
        loader.report(file.error(list, "`steps` is empty"));
    }
    Some(steps)
}

fn references(value: &Value, names: &mut Vec<String>) {
    match (Step::reference(value), value) {
        (Some((name, _)), _) => names.push(name.to_owned()),
        (None, Value::Array(items)) => items.iter().for_each(|item| references(item, names)),
        (None, Value::Object(members)) => {
            members.iter().for_each(|(_, item)| references(item, names))
        }
        (None, _) => {}
    }
}

fn step(object: &Object<'_>, defaults: Defaults, loader: &mut Loader) -> Option<Step> {
    let file = object.file;
    let expected = match (object.get("expected"), object.get("expected_error")) {
        _ if object.get("expected_any").is_some() => several(object, loader),
        (Some(_), Some(node)) => {
            let error = file.error(node, "give `expected` or `expected_error`, not both");
            loader.ok(Err(error.hint("if either is right, list the output under `expected_any`")))
        }
        (Some(output), None) => Some(Expectation::Output(file.json.part(output))),
        (None, Some(node)) => rejection(object, node, loader),
        (None, None) => None,
    };
    let input = file.json.part(object.require("input", loader)?);
    let slot = Slot::Object { span: object.node.span_in(&file.text), recorded: defaults.recorded };
    let must_accept = object.flag("must_accept", loader);
    if let Some(node) = object.get("expected_error").filter(|_| must_accept) {
        loader.report(file.error(node, "give `must_accept` or `expected_error`, not both"));
    }
    let step = Step::new(defaults.method, input, expected);
    Some(Step { evidence: defaults.evidence, slot, must_accept, ..step })
}

/// The outputs of `expected_any`, and then the rejection of any `expected_error`.
fn several(object: &Object<'_>, loader: &mut Loader) -> Option<Expectation> {
    let file = object.file;
    if let Some(node) = object.get("expected") {
        loader.report(file.error(node, "give `expected` or `expected_any`, not both"));
    }
    let list = object.typed("expected_any", Kind::Array, loader)?;
    if list.items().next().is_none() {
        loader.report(file.error(list, "`expected_any` is empty, so no output would be right"));
    }
    let outputs = list.items().map(|output| Expectation::Output(file.json.part(output)));
    let error = object.get("expected_error").and_then(|node| rejection(object, node, loader));
    Expectation::any(outputs.chain(error))
}

fn rejection(object: &Object<'_>, node: Node<'_>, loader: &mut Loader) -> Option<Expectation> {
    let error = Object::read(object.file, node, "`expected_error`", &ERROR_KEYS, loader)?;
    let code = error.get("code").map(|code| object.file.json.part(code));
    Some(Expectation::Rejection { name: error.string("name", loader).map(Into::into), code })
}
