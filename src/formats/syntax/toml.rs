//! TOML, with its keys in the file's order and its dates as they are written.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{Form, Spot};
use super::line_ends::Unified;
use super::number;
use super::tree::{Shape, Tree};
use crate::model::Diagnostic;

pub(super) fn read(text: &str) -> Result<Tree, Diagnostic> {
    // TOML leaves the line ends within a string to the reader. A checkout's should not count.
    let file = &Unified::of(text);
    let text = &*file.text;
    let table = DeTable::parse(text).map_err(|error| {
        Diagnostic::error(format!("not TOML: {}", error.message()))
            .at_offset(text, error.span().unwrap_or_default().start)
    })?;
    Tree::new(1, Reader { text, file }.table(table.get_ref())?)
}

struct Reader<'a> {
    text: &'a str,
    file: &'a Unified,
}

impl Reader<'_> {
    fn tree<T>(&self, of: &Spanned<T>, shape: Shape) -> Result<Tree, Diagnostic> {
        let is_table = match &shape {
            Shape::Map(_) => !self.text[of.span()].starts_with('{'),
            Shape::List(items) => items.first().is_some_and(|it| it.spot.form == Form::Table),
            _ => false,
        };
        let span = self.file.in_file(of.span());
        let form = if is_table { Form::Table } else { Form::Inline };
        Ok(Tree::new(self.file.line(of.span().start), shape)?.at(Spot { span, form }))
    }

    fn table(&self, table: &DeTable<'_>) -> Result<Shape, Diagnostic> {
        let mut members = Vec::from_iter(table);
        members.sort_by_key(|(key, _)| key.span().start);
        let members = members.into_iter().map(|(key, value)| {
            Ok((self.tree(key, Shape::text(key.get_ref()))?, self.value(value)?))
        });
        members.collect::<Result<_, _>>().map(Shape::Map)
    }

    fn value(&self, value: &Spanned<DeValue<'_>>) -> Result<Tree, Diagnostic> {
        let written = || &self.text[value.span()];
        let malformed = || {
            Diagnostic::error(format!("not TOML: `{}` is no number", written()))
                .at_offset(self.text, value.span().start)
        };
        let shape = match value.get_ref() {
            DeValue::String(text) => Shape::text(text),
            DeValue::Boolean(truth) => Shape::Token(truth.to_string()),
            DeValue::Datetime(_) => Shape::text(written()),
            DeValue::Integer(integer) => match integer.radix() {
                10 => number::integer(integer.as_str()),
                radix => number::in_base(integer.as_str(), radix),
            }
            .ok_or_else(malformed)?,
            DeValue::Float(_) if written().ends_with("inf") || written().ends_with("nan") => {
                number::not_finite(written())
            }
            DeValue::Float(float) => number::float(float.as_str()).ok_or_else(malformed)?,
            DeValue::Array(items) => {
                Shape::List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => self.table(table)?,
        };
        self.tree(value, shape)
    }
}
