//! Says which members of the cases are their names, marks, expected values and inputs.

use std::collections::BTreeSet;

use super::lists::{Column, Row};
use super::vocabulary::{
    METHODS, NAMES, PROSE, SKIPS, TAGS, allows_error, is_among, is_answer, is_error,
};
use crate::formats::survey::{Guess, quoted, quoted_list};
use crate::json::{Kind, Node};

/// Cases with more different keys than this share no shape.
const MAX_COLUMNS: usize = 100;

struct Table<'a> {
    rows: Vec<Row<'a>>,
    /// Those that have no role yet.
    left: Vec<Column>,
}

/// Writes the keys of `[corpus.json]` that follow `cases`.
pub fn assign(mut rows: Vec<Row<'_>>, guess: &mut Guess) {
    let second = Column { up: 0, key: Some("1".into()) };
    if rows.iter().any(|row| row.contains_key(&second))
        && !rows.iter().all(|row| row.contains_key(&second))
    {
        guess.line("comment_unless = \"/1\"  # a row of one item is a comment");
        rows.retain(|row| row.contains_key(&second));
    }
    let columns = BTreeSet::from_iter(rows.iter().flat_map(Row::keys));
    if columns.len() > MAX_COLUMNS {
        guess.fill_in("`input` and `expected`: the cases have no keys in common");
        return guess.line("input = \"\"");
    }
    let left = columns.into_iter().cloned().collect();
    let mut table = Table { rows, left };
    table.labels(guess);
    table.either(guess);
    let rejected = table.rejection(guess);
    let mut optional = table.expected(&rejected, guess);
    optional.extend(table.input(guess));
    if !optional.is_empty() {
        guess.line(&format!("optional = {}  # some cases lack these", places(&optional)));
    }
}

fn places(columns: &[Column]) -> String {
    quoted_list(columns.iter().map(Column::place))
}

/// One place, or a table with a field for each.
fn shape(columns: &[Column], whole: bool) -> String {
    if whole {
        return quoted(&columns[0].place());
    }
    let field = |column: &Column| {
        let repeated = columns.iter().any(|other| other.key == column.key && other.up < column.up);
        let key =
            if repeated { format!("{}_{}", column.key(), column.up) } else { column.key().into() };
        let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        format!("{} = {}", if is_bare { key } else { quoted(&key) }, quoted(&column.place()))
    };
    format!("{{ {} }}", Vec::from_iter(columns.iter().map(field)).join(", "))
}

fn marks(value: &Node) -> bool {
    !matches!(value.text(), "false" | "null")
}

impl<'a> Table<'a> {
    fn values(&self, column: &Column) -> impl Iterator<Item = &Node<'a>> {
        self.rows.iter().filter_map(move |row| row.get(column))
    }

    fn take(&mut self, wanted: impl Fn(&Self, &Column) -> bool) -> Vec<Column> {
        let (taken, left) = self.left.iter().cloned().partition(|column| wanted(self, column));
        self.left = left;
        taken
    }

    fn take_first(&mut self, wanted: impl Fn(&Self, &Column) -> bool) -> Option<Column> {
        let index = self.left.iter().position(|column| wanted(self, column))?;
        Some(self.left.remove(index))
    }

    /// All that describes a case, and is not sent.
    fn labels(&mut self, guess: &mut Guess) {
        let is_text = |value: &Node| value.kind() == Kind::String;
        let mut name = Vec::new();
        for up in BTreeSet::from_iter(self.left.iter().map(|column| column.up)).into_iter().rev() {
            let own_key = self.take_first(|_, column| *column == Column { up, key: None });
            name.extend(own_key.or_else(|| {
                NAMES.iter().find_map(|wanted| {
                    self.take_first(|table, column| {
                        let is_name = |value: &Node| is_text(value) || value.kind() == Kind::Number;
                        column.up == up
                            && is_among(column.key(), &[wanted])
                            && table.values(column).all(is_name)
                    })
                })
            }));
        }
        if !name.is_empty() {
            guess.line(&format!("name = {}", places(&name)));
        }
        let prose = self.take(|table, column| {
            let is_data = |value: &Node| value.kind() == Kind::Object;
            is_among(column.key(), PROSE) && !table.values(column).any(is_data)
        });
        if let Some((first, others)) = prose.split_first() {
            guess.line(&format!("description = {}", quoted(&first.place())));
            if !others.is_empty() {
                guess.check(&format!("taken for prose, and not sent: {}", places(others)));
            }
        }
        let tags = self.take(|table, column| {
            let is_tags = |value: &Node| {
                is_text(value)
                    || value.kind() == Kind::Array && value.items().all(|item| is_text(&item))
            };
            is_among(column.key(), TAGS) && table.values(column).all(is_tags)
        });
        if !tags.is_empty() {
            guess.line(&format!("tags = {}", places(&tags)));
        }
        if let Some(method) = self.take_first(|table, column| {
            is_among(column.key(), METHODS)
                && table.values(column).filter(|it| is_text(it)).count() == table.rows.len()
        }) {
            guess.line(&format!(
                "method = {}  # follows the corpus's own, after a dot",
                quoted(&method.place())
            ));
        }
        if let Some(skip) = self.take_first(|_, column| is_among(column.key(), SKIPS)) {
            let at = quoted(&skip.place());
            guess.check(&format!("a case with {at} is not to be run"));
            guess.line(&format!("skip = {{ at = {at}, desc = \"the suite switches it off\" }}"));
        }
    }

    fn either(&mut self, guess: &mut Guess) {
        if let Some(column) = self.take_first(|_, column| allows_error(column.key())) {
            let at = quoted(&column.place());
            guess.check(&format!("{at} marks the cases that may be rejected"));
            guess.line(&format!("either = {{ at = {at} }}"));
        }
    }

    /// Gives for each row whether it must be rejected.
    fn rejection(&mut self, guess: &mut Guess) -> Vec<bool> {
        let says_invalid = |value: &Node| value.text() == "\"invalid\"";
        let marked = |table: &Self, column: &Column| {
            let count = table.values(column).filter(|it| marks(it)).count();
            (is_error(column.key()) && (1..table.rows.len()).contains(&count)).then_some(count)
        };
        let most = self.left.iter().filter_map(|column| marked(self, column)).max();
        let flag = most.and_then(|_| self.take_first(|table, it| marked(table, it) == most));
        let (column, equals, is_marked): (_, _, fn(&Node) -> bool) = match flag {
            Some(column) => (Some(column), "", marks),
            None => {
                let verdict = self.take_first(|table, column| {
                    is_answer(column.key())
                        && table.values(column).any(says_invalid)
                        && table.values(column).any(|value| value.text() == "\"valid\"")
                });
                (verdict, ", equals = \"invalid\"", says_invalid)
            }
        };
        let Some(column) = column else { return vec![false; self.rows.len()] };
        let rejected =
            Vec::from_iter(self.rows.iter().map(|row| row.get(&column).is_some_and(is_marked)));
        let (at, number) = (quoted(&column.place()), rejected.iter().filter(|it| **it).count());
        guess.check(&format!(
            "{at} marks the cases that must be rejected: {number} of {}. \
             Any rejection will do, unless you add `name` or `code`",
            rejected.len()
        ));
        guess.line(&format!("rejection = {{ at = {at}{equals} }}"));
        rejected
    }

    /// Gives the places that some cases lack.
    fn expected(&mut self, rejected: &[bool], guess: &mut Guess) -> Vec<Column> {
        let candidates = self.take(|_, column| is_answer(column.key()) || is_error(column.key()));
        let rows = || self.rows.iter().zip(rejected).filter(|(_, is)| !**is).map(|(row, _)| row);
        let given = |column: &Column| {
            rows().filter_map(|row| row.get(column)).filter(|value| value.text() != "null").count()
        };
        let most = candidates.iter().map(given).max().unwrap_or_default();
        let (chosen, others): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|column| most > 0 && given(column) == most);
        if !others.is_empty() {
            guess.check(&format!(
                "{} could be expected values too: they are neither sent nor compared",
                places(&others)
            ));
        }
        if chosen.is_empty() {
            guess.fill_in(
                "`expected`: no key is named like one. If `input` has it, move it here. Until then, \
                 answers are only compared with each other",
            );
            guess.comment("expected = \"/...\"");
            return chosen;
        }
        let lacking =
            rows().filter(|row| chosen.iter().all(|column| !row.contains_key(column))).count();
        if lacking > 0 {
            guess.check(&format!("cases that have no `expected`, so that answers are only compared with each other: {lacking}"));
        }
        guess.check(&format!("going by names, the right answer is at {}", places(&chosen)));
        guess.line(&format!("expected = {}", shape(&chosen, chosen.len() == 1)));
        chosen.into_iter().filter(|column| rows().any(|row| !row.contains_key(column))).collect()
    }

    /// Gives the places that some cases lack.
    fn input(&self, guess: &mut Guess) -> Vec<Column> {
        let lacked = |column: &&Column| self.values(column).count() < self.rows.len();
        if self.left.is_empty() {
            guess.fill_in("`input`: no key is left for it, so each case's key or index is sent");
            guess.line("input = \"#\"");
            return Vec::new();
        }
        let whole = matches!(&self.left[..], [only] if is_among(only.key(), &["input", "in"]));
        guess.line(&format!("input = {}", shape(&self.left, whole)));
        self.left.iter().filter(lacked).cloned().collect()
    }
}
