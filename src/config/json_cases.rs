//! `[corpus.json]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Checker, Corpus};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JsonCases {}

pub(super) fn check(_corpus: &Corpus, _at: &mut Checker) {}
