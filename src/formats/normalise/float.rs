//! Numbers as the 64-bit floats that they stand for.

use crate::json::{Node, Value};
use crate::model::Normaliser;

/// Keeps the sign of zero, makes every NaN the same, and leaves a string a string.
#[derive(Debug)]
pub struct Float;

impl Normaliser for Float {
    fn apply(&self, value: &mut Value) {
        let Some(text) = spelling(value) else { return };
        let Ok(number) = text.parse::<f64>() else { return };
        // 1e999 is read as infinity, but is not a way to spell it.
        if number.is_infinite() && text.contains(|character: char| character.is_ascii_digit()) {
            return;
        }
        let shortest = format!("{number:?}");
        if matches!(value, Value::String(_)) {
            *value = Value::string(shortest.as_str());
        } else if let Ok(node) = Node::parse(&shortest) {
            *value = node.to_value();
        }
    }
}

/// A number's text, or a string's.
pub(super) fn spelling(value: &Value) -> Option<&str> {
    match value {
        Value::Number(number) => Some(number.as_str()),
        _ => value.as_str(),
    }
}
