//! The rules that tie one part of a scenario to another.

use std::collections::{HashMap, HashSet};

use super::registry::Registry;
use super::scenario::{Argument, ArgumentType, Cell, Expectation, Scenario, Status, Step};
use crate::json::Node;
use crate::model::Diagnostic;

/// A broken rule, and the value in the file that breaks it.
pub type Breach<'a> = (Node<'a>, Diagnostic);

/// Every broken rule of `scenario`, which was read from `file`.
pub fn breaches<'a>(
    scenario: &'a Scenario,
    file: Node<'a>,
    registry: Option<&'a Registry>,
) -> Vec<Breach<'a>> {
    let mut audit = Audit { scenario, registry, cells: HashMap::new(), breaches: Vec::new() };
    let arguments = &scenario.entry.args;
    audit.unique("argument", each(arguments, field(file, "entry"), "args"), |argument| {
        &argument.name
    });
    each(arguments, field(file, "entry"), "args")
        .for_each(|(argument, at)| audit.argument(argument, at));
    each(&scenario.initial_cells, file, "initial_cells")
        .for_each(|(cell, at)| audit.create(cell, &HashSet::new(), at));
    if scenario.steps.is_empty() {
        audit.report(field(file, "steps"), "a scenario needs at least one step");
    }
    audit.unique("step", each(&scenario.steps, file, "steps"), |step| &step.name);
    each(&scenario.steps, file, "steps").for_each(|(step, at)| audit.step(step, at));
    audit.breaches
}

/// The member `key`, or the object itself to point at when it has none.
pub fn field<'a>(object: Node<'a>, key: &str) -> Node<'a> {
    object.get(key).unwrap_or(object)
}

/// Each of `items`, with its place in the list under `key`.
fn each<'a, T>(
    items: &'a [T],
    object: Node<'a>,
    key: &str,
) -> impl Iterator<Item = (&'a T, Node<'a>)> + use<'a, T> {
    items.iter().zip(field(object, key).items().chain(std::iter::repeat(object)))
}

struct Audit<'a> {
    scenario: &'a Scenario,
    registry: Option<&'a Registry>,
    /// Every cell so far, and the step that consumed it.
    cells: HashMap<&'a str, Option<&'a str>>,
    breaches: Vec<Breach<'a>>,
}

impl<'a> Audit<'a> {
    fn report(&mut self, at: Node<'a>, cause: impl std::fmt::Display) {
        self.breaches.push((at, Diagnostic::error(cause)));
    }

    fn unique<T: 'a>(
        &mut self,
        what: &str,
        items: impl Iterator<Item = (&'a T, Node<'a>)>,
        name: fn(&T) -> &str,
    ) {
        let mut seen = HashSet::new();
        for (item, at) in items.filter(|(item, _)| !seen.insert(name(item))) {
            self.report(at, format!("a second {what} is named `{}`", name(item)));
        }
    }

    fn argument(&mut self, argument: &Argument, at: Node<'a>) {
        let whole = |most: u64| {
            (
                argument.value.as_u64().is_some_and(|number| number <= most),
                format!("a whole number from 0 to {most}"),
            )
        };
        let (fits, wanted) = match argument.ty {
            ArgumentType::U8 => whole(u8::MAX.into()),
            ArgumentType::U16 => whole(u16::MAX.into()),
            ArgumentType::U32 => whole(u32::MAX.into()),
            ArgumentType::U64 => whole(u64::MAX),
            ArgumentType::Bool => (argument.value.is_boolean(), "true or false".to_owned()),
            ArgumentType::String => (argument.value.is_string(), "a string".to_owned()),
        };
        if !fits {
            self.report(
                field(at, "value"),
                format!("argument `{}` must be {wanted}", &*argument.name),
            );
        }
    }

    fn step(&mut self, step: &'a Step, at: Node<'a>) {
        each(&step.consumes, at, "consumes").for_each(|(name, at)| self.consume(name, step, at));
        let consumed: HashSet<&str> = step.consumes.iter().map(String::as_str).collect();
        each(&step.outputs, at, "outputs").for_each(|(cell, at)| self.create(cell, &consumed, at));
        self.unique("cell dep", each(&step.cell_deps, at, "cell_deps"), |dep| &dep.name);
        self.unique("header dep", each(&step.header_deps, at, "header_deps"), |dep| &dep.name);
        let since = field(at, "since").members().map(|(key, _)| key);
        self.once_per_input("`since`", since, &consumed);
        let witnessed = field(at, "witnesses").items().map(|witness| field(witness, "input"));
        self.once_per_input("witness", witnessed, &consumed);
        self.expectation(&step.expectation, field(at, "expectation"));

        let (size, most) =
            (at.compact().len() as u64, self.scenario.limits.max_transaction_bytes.get());
        if size > most {
            self.report(
                at,
                format!(
                    "step `{}` takes {size} bytes, and `max_transaction_bytes` is {most}",
                    &*step.name
                ),
            );
        }
    }

    fn consume(&mut self, name: &str, step: &'a Step, at: Node<'a>) {
        match self.cells.get_mut(name) {
            Some(consumer @ None) => *consumer = Some(&step.name),
            Some(&mut Some(earlier)) => {
                self.report(at, format!("cell `{name}` is dead: step `{earlier}` consumed it"))
            }
            None => self.report(at, format!("there is no live cell `{name}`")),
        }
    }

    fn create(&mut self, cell: &'a Cell, consumed: &HashSet<&str>, at: Node<'a>) {
        let (name, least) = (&*cell.name, self.scenario.limits.minimum_cell_capacity);
        if self.cells.insert(name, None).is_some() {
            self.report(
                field(at, "name"),
                format!("a second cell is named `{name}`: a name is never reused"),
            );
        }
        if cell.capacity < least {
            self.report(
                field(at, "capacity"),
                format!("cell `{name}` is below `minimum_cell_capacity`, {least}"),
            );
        }
        if let Some(prior) = cell.prior_output.as_deref().filter(|prior| !consumed.contains(prior))
        {
            self.report(
                field(at, "prior_output"),
                format!("`prior_output` names `{prior}`, which this step does not consume"),
            );
        }
    }

    fn once_per_input(
        &mut self,
        what: &str,
        names: impl Iterator<Item = Node<'a>>,
        consumed: &HashSet<&str>,
    ) {
        let mut seen = HashSet::new();
        for at in names {
            let name = at.to_plain();
            if !consumed.contains(&*name) {
                self.report(
                    at,
                    format!("a {what} is given for `{name}`, which this step does not consume"),
                );
            } else if !seen.insert(name.clone()) {
                self.report(at, format!("a second {what} is given for `{name}`"));
            }
        }
    }

    fn expectation(&mut self, expected: &Expectation, at: Node<'a>) {
        let error_at = field(at, "runtime_error");
        match (expected.status, &expected.runtime_error, self.registry) {
            (Status::Pass, None, _) => {}
            (Status::Pass, Some(_), _) => {
                self.report(error_at, "a step that passes has no `runtime_error`")
            }
            (Status::RuntimeError, None, _) => {
                self.report(error_at, "this status needs a `runtime_error`")
            }
            (Status::RuntimeError, Some(_), _) if expected.result.is_some() => {
                self.report(
                    field(at, "result"),
                    "a step that ends in a runtime error has no `result`",
                );
            }
            (Status::RuntimeError, Some(_), None) => {
                let problem = Diagnostic::error("no runtime errors are registered");
                self.breaches
                    .push((error_at, problem.hint("name their table with the corpus's `errors`")));
            }
            (Status::RuntimeError, Some(error), Some(registry)) => {
                self.breaches
                    .extend(registry.check(error).err().map(|problem| (error_at, problem)));
            }
        }
    }
}
