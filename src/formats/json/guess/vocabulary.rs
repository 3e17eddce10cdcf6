//! What public suites call the parts of a case.

use crate::formats::survey::{has_word, words};

pub fn is_answer(key: &str) -> bool {
    let answers = [
        "expected",
        "expect",
        "expects",
        "result",
        "results",
        "output",
        "outputs",
        "out",
        "want",
        "answer",
        "valid",
        "canonical",
    ];
    has_word(key, &answers)
}

pub fn is_error(key: &str) -> bool {
    let errors = [
        "error",
        "errors",
        "err",
        "invalid",
        "fail",
        "fails",
        "failure",
        "throws",
        "reject",
        "rejected",
        "exception",
    ];
    has_word(key, &errors)
}

/// Such as `can_fail`.
pub fn allows_error(key: &str) -> bool {
    is_error(key) && has_word(key, &["can", "may", "might", "allow", "allowed"])
}

pub fn is_cases(key: &str) -> bool {
    has_word(key, &["tests", "cases", "testcases"])
}

/// Whether the key is one of `names`, however its words are joined.
pub fn is_among(key: &str, names: &[&str]) -> bool {
    names.contains(&words(key).concat().as_str())
}

/// The likeliest first.
pub const NAMES: &[&str] =
    &["id", "tcid", "name", "testname", "title", "label", "description", "desc", "example"];
pub const PROSE: &[&str] =
    &["description", "desc", "comment", "comments", "note", "notes", "specification"];
pub const TAGS: &[&str] = &["tags", "labels", "category", "section", "testgroup"];
pub const METHODS: &[&str] = &["method", "op", "operation", "function", "testtype"];
pub const SKIPS: &[&str] = &["skip", "skipped", "disabled", "pending"];
