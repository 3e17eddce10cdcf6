//! Traces, aligned across implementations.

use super::text::Paint;
use crate::model::CaseResult;

/// The traces of a case's answers; nothing if there are none.
pub fn traces(_result: &CaseResult, _verbose: bool, _paint: Paint) -> String {
    String::new()
}
