//! `[audit]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Checker, Config};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Audit {}

impl Audit {
    pub(super) fn check(&self, _config: &Config, _at: &mut Checker) {}
}
