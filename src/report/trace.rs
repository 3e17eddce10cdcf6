//! Traces, aligned across implementations, with the first step at which they part.
//!
//! A trace is an array with one object a step. Its keys are the columns of a table.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;

use super::text::{Paint, clipped, columns, count, safe};
use crate::json::{Kind, Node};
use crate::model::CaseResult;

/// A trace in which nothing differs is shown whole up to this length, and past it by its two ends.
const WHOLE_STEPS: usize = 100;
const END_STEPS: usize = 20;
/// How many steps are shown before the first that differs.
const LEADING_STEPS: usize = 5;
const MAX_COLUMNS: usize = 16;
/// Keys past this many are neither shown nor compared, since each costs time at every step.
const MAX_KEYS: usize = 256;
/// The most characters in one value of the table, and in the cell that holds several.
const VALUE_WIDTH: usize = 21;
const CELL_WIDTH: usize = 72;
/// The most bytes of a value that differs, in the lines below the table.
const DETAIL_BYTES: usize = 600;

/// The one column of a step that is not an object.
const BARE: &str = "\"value\"";

/// The traces of a case's answers; nothing if there are none.
pub fn traces(result: &CaseResult, verbose: bool, paint: Paint) -> String {
    let mut out = String::new();
    for (index, step) in result.case.steps.iter().enumerate() {
        let (mut traces, mut notes) = (Vec::new(), String::new());
        for answer in result.answers.iter().filter(|answer| answer.step == index) {
            let name = safe(&answer.label());
            match answer
                .detail
                .as_ref()
                .and_then(|detail| detail.trace.as_ref())
                .map(|json| json.node())
            {
                Some(node) if node.kind() == Kind::Array => traces.push(Trace::new(name, node)),
                Some(node) if node.kind() != Kind::Null => {
                    let _ = writeln!(
                        out,
                        "\nthe trace of {name} is {}, not an array of steps",
                        node.kind()
                    );
                }
                _ => _ = writeln!(notes, "  {name} gave no trace"),
            }
        }
        if traces.is_empty() {
            continue;
        }
        let of = if step.name.is_empty() {
            String::new()
        } else {
            format!(" of `{}`", safe(&step.name))
        };
        let _ = write!(
            out,
            "\n{}: {}{notes}",
            paint.strong(&format!("trace{of}")),
            Aligned::new(&traces, verbose, paint).render()
        );
    }
    out
}

struct Trace<'a> {
    name: String,
    steps: Vec<Node<'a>>,
    /// The keys of all its steps, each placed after the key that it first follows.
    keys: Vec<String>,
}

impl<'a> Trace<'a> {
    fn new(name: String, array: Node<'a>) -> Self {
        let steps: Vec<_> = array.items().collect();
        let (mut keys, mut seen) = (Vec::new(), HashSet::new());
        for step in &steps {
            if fields(*step).filter(|(key, _)| seen.insert(key.text())).count() > 0 {
                weave(&mut keys, fields(*step).map(|(key, _)| key.to_plain().into_owned()));
            }
        }
        Self { name, steps, keys }
    }

    fn reports(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }

    fn get(&self, step: usize, key: &str) -> Option<Node<'a>> {
        fields(*self.steps.get(step)?)
            .find(|(name, _)| name.to_plain() == key)
            .map(|(_, value)| value)
    }
}

fn fields(step: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let bare = (step.kind() != Kind::Object).then(|| Node::parse(BARE).ok().map(|key| (key, step)));
    step.members().chain(bare.flatten())
}

/// Adds the keys that `all` lacks, each after the one that comes before it in `keys`.
fn weave(all: &mut Vec<String>, keys: impl Iterator<Item = String>) {
    let mut next = 0;
    for key in keys {
        match all.iter().position(|known| *known == key) {
            Some(position) => next = position + 1,
            None if all.len() < MAX_KEYS => {
                all.insert(next, key);
                next += 1;
            }
            None => {}
        }
    }
}

fn same(left: Option<Node<'_>>, right: Option<Node<'_>>) -> bool {
    match (left, right) {
        (Some(left), Some(right)) => {
            left.text() == right.text() || left.to_value() == right.to_value()
        }
        (left, right) => left.is_none() && right.is_none(),
    }
}

/// The traces that `alike` finds the same, together and in the order of their first.
fn grouped<'t, 'a>(
    traces: impl Iterator<Item = &'t Trace<'a>>,
    alike: impl Fn(&Trace, &Trace) -> bool,
) -> Vec<Vec<&'t Trace<'a>>> {
    let mut groups: Vec<Vec<&Trace>> = Vec::new();
    for trace in traces {
        match groups.iter_mut().find(|group| group.iter().all(|member| alike(member, trace))) {
            Some(group) => group.push(trace),
            None => groups.push(vec![trace]),
        }
    }
    groups
}

fn names<'t, 'a: 't>(traces: impl IntoIterator<Item = &'t Trace<'a>>) -> String {
    traces.into_iter().map(|trace| trace.name.as_str()).collect::<Vec<_>>().join(", ")
}

struct Aligned<'t, 'a> {
    traces: &'t [Trace<'a>],
    keys: Vec<String>,
    verbose: bool,
    paint: Paint,
}

impl<'t, 'a> Aligned<'t, 'a> {
    fn new(traces: &'t [Trace<'a>], verbose: bool, paint: Paint) -> Self {
        let mut keys = Vec::new();
        traces.iter().for_each(|trace| weave(&mut keys, trace.keys.iter().cloned()));
        Self { traces, keys, verbose, paint }
    }

    fn render(&self) -> String {
        let longest = self.traces.iter().map(|trace| trace.steps.len()).max().unwrap_or(0);
        let mut out = match (0..longest).find(|step| self.sides(*step).len() > 1) {
            Some(step) => self.parting(step),
            None => self.agreement(longest),
        };
        let lone = self.keys.iter().filter(|key| {
            self.reporting(key).count() == 1
                && self.traces.iter().filter(|trace| !trace.steps.is_empty()).count() > 1
        });
        let lone: Vec<_> = lone
            .take(MAX_COLUMNS)
            .map(|key| format!("{} ({})", clipped(key, 40), names(self.reporting(key))))
            .collect();
        if !lone.is_empty() {
            let _ = writeln!(out, "  in one trace only, so not compared: {}", lone.join(", "));
        }
        if self.keys.len() > self.shown_keys().len() {
            let _ = writeln!(out, "  --verbose shows all {} columns", self.keys.len());
        }
        if self.keys.len() == MAX_KEYS {
            let _ = writeln!(out, "  only the first {MAX_KEYS} keys are read");
        }
        out
    }

    fn shown_keys(&self) -> &[String] {
        &self.keys[..self.keys.len().min(if self.verbose { usize::MAX } else { MAX_COLUMNS })]
    }

    fn reporting(&self, key: &str) -> impl Iterator<Item = &'t Trace<'a>> {
        self.traces.iter().filter(move |trace| trace.reports(key))
    }

    /// The traces by what they say at a step. A column counts between those that ever report it.
    fn sides(&self, step: usize) -> Vec<Vec<&'t Trace<'a>>> {
        grouped(self.traces.iter(), |left, right| {
            match (left.steps.get(step), right.steps.get(step)) {
                (Some(ours), Some(theirs)) => {
                    let mut shared = left.keys.iter().filter(|key| right.reports(key));
                    ours.text() == theirs.text()
                        || shared.all(|key| same(left.get(step, key), right.get(step, key)))
                }
                (ours, theirs) => ours.is_none() && theirs.is_none(),
            }
        })
    }

    fn agreement(&self, length: usize) -> String {
        let compared = self.keys.iter().any(|key| self.reporting(key).count() > 1);
        let whose = match self.traces.len() {
            1 => "from",
            _ if compared || length == 0 => "the same in",
            _ => "each in",
        };
        let headline = format!("{}, {whose} {}\n", count(length, "step"), names(self.traces));
        let mut rows = vec![self.header()];
        if length <= WHOLE_STEPS || self.verbose {
            rows.extend(self.shared_rows(0..length));
        } else {
            rows.extend(self.shared_rows(0..END_STEPS));
            rows.push(vec![format!("... {} more; --verbose shows all", length - 2 * END_STEPS)]);
            rows.extend(self.shared_rows(length - END_STEPS..length));
        }
        if length == 0 { headline } else { headline + &columns(&rows, "  ") }
    }

    fn parting(&self, step: usize) -> String {
        let lengths =
            self.traces.iter().map(|trace| format!("{} {}", trace.name, trace.steps.len()));
        let headline = self.paint.bad(&format!("first difference at step {}", step + 1));
        let mut rows = vec![self.header()];
        rows.extend(
            self.shared_rows(
                if self.verbose { 0 } else { step.saturating_sub(LEADING_STEPS) }..step,
            ),
        );
        for side in self.sides(step) {
            let label = self.paint.bad(&format!("> {} {}", step + 1, names(side.iter().copied())));
            rows.push(match step < side[0].steps.len() {
                true => self.row(label, step, &side),
                false => vec![label, "(ended)".into()],
            });
        }
        let details: Vec<_> = self.keys.iter().flat_map(|key| self.detail(step, key)).collect();
        let lengths = lengths.collect::<Vec<_>>().join(", ");
        format!(
            "{headline} (steps: {lengths})\n{}{}",
            columns(&rows, "  "),
            columns(&details, "  ")
        )
    }

    /// Each side's whole value of a column, if they differ in it.
    fn detail(&self, step: usize, key: &str) -> Vec<Vec<String>> {
        let running = self.reporting(key).filter(|trace| step < trace.steps.len());
        let sides = grouped(running, |left, right| same(left.get(step, key), right.get(step, key)));
        let most = if self.verbose { usize::MAX } else { DETAIL_BYTES };
        let line = |side: &Vec<&Trace>| {
            let value = side[0]
                .get(step, key)
                .map_or("(absent)".into(), |value| clipped(&value.compact(), most));
            vec![format!("{} in {}:", clipped(key, 40), names(side.iter().copied())), value]
        };
        sides.iter().filter(|_| sides.len() > 1).map(line).collect()
    }

    fn header(&self) -> Vec<String> {
        let keys = self.shown_keys().iter().map(|key| clipped(key, 40));
        ["  step".to_owned()].into_iter().chain(keys).map(|key| self.paint.faint(&key)).collect()
    }

    fn shared_rows(&self, steps: Range<usize>) -> impl Iterator<Item = Vec<String>> {
        let all: Vec<_> = self.traces.iter().collect();
        steps.map(move |step| self.row(format!("  {}", step + 1), step, &all))
    }

    fn row(&self, label: String, step: usize, side: &[&Trace]) -> Vec<String> {
        let cell = |key: &String| {
            side.iter().find_map(|trace| trace.get(step, key)).map(|value| self.cell(value))
        };
        [label]
            .into_iter()
            .chain(self.shown_keys().iter().map(|key| cell(key).unwrap_or_default()))
            .collect()
    }

    fn cell(&self, value: Node<'_>) -> String {
        let fit = |text: &str, width| {
            safe(&shortened(text, if self.verbose { usize::MAX } else { width }))
        };
        match value.kind() {
            Kind::Array => {
                let items: Vec<_> =
                    value.items().map(|item| fit(&item.to_plain(), VALUE_WIDTH)).collect();
                fit(&format!("[{}]", items.join(" ")), CELL_WIDTH)
            }
            Kind::Object => fit(&value.compact(), CELL_WIDTH),
            _ => fit(&value.to_plain(), 2 * VALUE_WIDTH),
        }
    }
}

/// A text without its middle, where it has more than `width` characters.
fn shortened(text: &str, width: usize) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= width {
        return text.to_owned();
    }
    let kept = (width - 3) / 2;
    let [start, end] =
        [&characters[..kept], &characters[characters.len() - kept..]].map(String::from_iter);
    format!("{start}...{end}")
}
