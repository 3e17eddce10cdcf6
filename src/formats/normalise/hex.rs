//! Hex digits, whatever their letter case and the blanks among them.

use crate::json::Value;
use crate::model::Normaliser;

#[derive(Debug)]
pub struct Hex;

impl Normaliser for Hex {
    fn apply(&self, value: &mut Value) {
        let is_hex = |text: &&str| {
            text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte.is_ascii_whitespace())
        };
        if let Some(text) = value.as_str().filter(is_hex) {
            *value = Value::string(
                text.split_ascii_whitespace().collect::<String>().to_ascii_lowercase(),
            );
        }
    }
}
