//! Numbers that are near enough.

use std::mem::discriminant;

use super::float::spelling;
use crate::json::Value;
use crate::model::Normaliser;

/// Two numbers, or two strings that spell numbers, within either bound of each other.
#[derive(Debug)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    fn near(&self, left: &str, right: &str) -> Option<bool> {
        let finite = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let (a, b) = (finite(left)?, finite(right)?);
        let size = a.abs().max(b.abs());
        let allowed = self.absolute.max(self.relative * size);
        if let (Ok(a), Ok(b)) = (left.parse::<i128>(), right.parse::<i128>()) {
            return Some(a.abs_diff(b) <= allowed as u128);
        }
        // Reading two decimals as floats can move them this far apart, or together. A bound that is
        // finer than that cannot be shown to hold.
        let rounding = size.next_up() - size;
        Some(rounding <= allowed && (a - b).abs() <= allowed + rounding)
    }
}

impl Normaliser for Tolerance {
    fn tolerates(&self, left: &Value, right: &Value) -> bool {
        let texts = spelling(left).zip(spelling(right));
        discriminant(left) == discriminant(right)
            && texts.and_then(|(a, b)| self.near(a, b)) == Some(true)
    }
}
