//! YAML, TOML, NDJSON, CSV and text as JSON, with no value changed and the place of each remembered.

mod csv;
mod document;
mod edit;
mod line_ends;
mod ndjson;
mod number;
mod spell;
#[cfg(test)]
mod tests;
mod text;
mod toml;
mod tree;
mod yaml;
mod yaml_spots;

use crate::config::json_cases::{Csv, JsonCases, Syntax};
use crate::model::Diagnostic;

pub use document::Document;
pub use edit::{Editor, Entry};

impl Document {
    /// In the syntax's usual dialect. An error has its line, and no file.
    pub fn read(syntax: Syntax, text: String) -> Result<Self, Diagnostic> {
        match syntax {
            Syntax::Csv => csv::read(&text, &Csv::default())?.into_document(),
            Syntax::Json => Self::of_json(text.into()),
            Syntax::Ndjson => ndjson::read(&text),
            Syntax::Text => Err(Diagnostic::error("text is read by a `pattern`")),
            Syntax::Toml => toml::read(&text)?.into_document(),
            Syntax::Yaml => yaml::read(&text)?.into_document(),
        }
    }

    /// In the syntax and the dialect that a corpus names.
    pub fn read_as(layout: &JsonCases, text: String) -> Result<Self, Diagnostic> {
        match (&layout.csv, &layout.pattern) {
            (Some(dialect), _) => csv::read(&text, dialect)?.into_document(),
            (_, Some(pattern)) => text::read(&text, &pattern.0, &layout.replace)?.into_document(),
            _ => Self::read(layout.syntax, text),
        }
    }
}
