//! `[[fuzz]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Checker, Config};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fuzz {}

pub(super) fn check(_config: &Config, _at: &mut Checker) {}
