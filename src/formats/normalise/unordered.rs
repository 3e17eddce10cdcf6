//! Arrays in any order.

use crate::json::Value;
use crate::model::Normaliser;

/// Sorts an array's items. How often each occurs still counts.
#[derive(Debug)]
pub struct Unordered;

impl Normaliser for Unordered {
    fn apply(&self, value: &mut Value) {
        let Value::Array(items) = value else { return };
        items.sort_by_cached_key(Value::canonical);
        // Numbers then go by size, so that a tolerance meets 9.999 with 10.
        items.sort_by(|left, right| size(left).total_cmp(&size(right)));
    }
}

fn size(value: &Value) -> f64 {
    match value {
        Value::Number(number) => number.as_str().parse().unwrap_or(f64::NAN),
        _ => f64::NAN,
    }
}
