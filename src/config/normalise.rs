//! The values of a corpus's `normalize` table.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Normalisers {
    /// Hex digits, whatever their letter case and the blanks among them.
    Hex,
}
