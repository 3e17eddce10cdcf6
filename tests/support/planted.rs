//! Implementations that run `planted.py`.

use serde_json::{Value, json};

use crate::support::PYTHON;

pub fn command(id: &str, bug: &str) -> Value {
    json!([
        *PYTHON,
        "-S",
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/planted.py"),
        id,
        bug
    ])
}

pub fn planted(id: &str, bug: &str) -> String {
    format!("[[implementation]]\nid = \"{id}\"\ncommand = {}\n", command(id, bug))
}

/// `good`, which echoes its input, and `bad`, which has this bug.
pub fn pair(bug: &str) -> String {
    planted("good", "None") + &planted("bad", bug)
}
