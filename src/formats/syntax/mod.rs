//! YAML, TOML, NDJSON and CSV as JSON text, with no value changed and the place of each remembered.

mod csv;
mod document;
mod edit;
mod ndjson;
mod number;
mod spell;
#[cfg(test)]
mod tests;
mod toml;
mod tree;
mod yaml;
mod yaml_spots;

use crate::config::json_cases::{Csv, Syntax};
use crate::model::Diagnostic;

pub use document::Document;
pub use edit::{Editor, Entry};

impl Document {
    /// An error has its line, and no file.
    pub fn read(syntax: Syntax, text: String) -> Result<Self, Diagnostic> {
        Self::read_with(syntax, &Csv::default(), text)
    }

    pub fn read_with(syntax: Syntax, dialect: &Csv, text: String) -> Result<Self, Diagnostic> {
        match syntax {
            Syntax::Csv => csv::read(&text, dialect)?.into_document(),
            Syntax::Json => Self::of_json(text.into()),
            Syntax::Ndjson => ndjson::read(&text),
            Syntax::Yaml => yaml::read(&text)?.into_document(),
            Syntax::Toml => toml::read(&text)?.into_document(),
        }
    }
}
