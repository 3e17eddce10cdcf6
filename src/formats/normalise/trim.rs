//! Text without the blanks at its ends.

use crate::json::Value;
use crate::model::Normaliser;

/// Only ASCII blanks go: a no-break space is content.
#[derive(Debug)]
pub struct Trim;

impl Normaliser for Trim {
    fn apply(&self, value: &mut Value) {
        if let Some(text) = value.as_str() {
            *value = Value::string(text.trim_ascii());
        }
    }
}
