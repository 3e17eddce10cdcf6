//! The seven shipped adapters. They need their toolchains, which `ci/setup.sh toolchains` installs.

mod support;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::{Value, json};
use support::{Project, Run};

const LANGUAGES: [&str; 7] = ["typescript", "go", "python", "zig", "ruby", "java", "rust"];
const EMPTY_SHA256: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

/// As text, since a `Value` holds no such integers.
const ROUNDING: &str = r#"{"method": "number.round", "vectors": [
    {"id": "2-to-the-63", "input": {"number": 9223372036854775808}, "expected": {"integer": 9223372036854775808}},
    {"id": "minus-1e23", "input": {"number": -1e23}, "expected": {"integer": -99999999999999991611392}},
    {"id": "minus-a-quarter", "input": {"number": -0.25}, "expected": {"integer": 0}}
]}"#;

/// The built-in corpus and the probes below, in one run, since the adapters share their build folders.
static REPORT: LazyLock<Value> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config: toml::Table =
        fs::read_to_string(root.join("Config.toml")).unwrap().parse().unwrap();
    config.retain(|key, _| ["path", "implementation", "corpus", "suite", "set"].contains(&key));
    let project = Project::new(config.to_string()).config("[[corpus]]\npath = 'probes'");
    for name in ["adapters", "vectors", ".tools", "known-divergences.json"] {
        symlink(root.join(name), project.path(name)).unwrap();
    }
    project.write("probes/probe.json", json!({ "vectors": probes() }).to_string());
    project.write("probes/round.json", ROUNDING);

    let mut command = project.command(&["--suite", "nightly", "--json"]);
    // Exit 1, because two of the probes are meant to fail.
    Run::from(command.env("LANG", "C").env("LC_ALL", "C").output().unwrap()).exits(1).json()
});

fn probes() -> Value {
    let echo = |id: &str, text: &str| {
        let value = json!({ "text": text });
        json!({ "id": id, "method": "echo", "input": value, "expected": value })
    };
    let update = json!({ "hex": "61", "repeat": 1 });
    json!([
        echo("70-kb", &"x".repeat(70_000)),
        echo("5-mb", &"0123456789".repeat(500_000)),
        echo("line-ends", "\u{2028} \u{2029} \u{85} \r \n \0"),
        echo("emoji", "😀 é <&>"),
        { "id": "wrong-type", "method": "hash.sha256", "input": { "hex": {} }, "expected_error": {} },
        { "id": "abandoned-session", "steps": [
            { "name": "update", "method": "stream.update", "input": update },
            { "name": "crash", "method": "stream.update", "input": { "hex": {} } },
            { "name": "finish", "method": "stream.finish", "input": {} },
        ] },
        { "id": "next-session", "steps": [
            { "name": "first", "method": "echo", "input": {}, "expected": {} },
            { "name": "finish", "method": "stream.finish", "input": {}, "expected": { "hex": EMPTY_SHA256 } },
        ] },
    ])
}

fn results() -> impl Iterator<Item = &'static Value> {
    REPORT["results"].as_array().unwrap().iter()
}

/// One field of each language's answer to a case.
fn answers(id: &str, field: &str) -> [&'static str; 7] {
    let result = results().find(|result| result["id"] == id).unwrap();
    LANGUAGES.map(|language| result["implementations"][language][field].as_str().unwrap_or("-"))
}

#[test]
fn every_adapter_echoes_large_and_non_ascii_text_in_the_c_locale() {
    for id in ["probe/70-kb", "probe/5-mb", "probe/line-ends", "probe/emoji"] {
        assert_eq!(answers(id, "status"), ["passed"; 7], "{id}");
    }
}

#[test]
fn rounding_gives_the_exact_integer_of_any_double() {
    for id in ["round/2-to-the-63", "round/minus-1e23", "round/minus-a-quarter"] {
        assert_eq!(answers(id, "status"), ["passed"; 7], "{id}");
    }
}

#[test]
fn an_unexpected_exception_is_a_crash_and_never_a_rejection() {
    assert_eq!(answers("probe/wrong-type", "kind"), ["crash"; 7]);
}

#[test]
fn a_session_that_never_ended_leaves_no_state_to_the_next() {
    assert_eq!(answers("probe/abandoned-session", "kind"), ["crash"; 7]);
    assert_eq!(answers("probe/next-session", "status"), ["passed"; 7]);
}

#[test]
fn each_language_passes_at_least_300_built_in_cases() {
    for language in LANGUAGES {
        let probes = [json!("probe.json"), json!("round.json")];
        let built_in = results().filter(|result| !probes.contains(&result["file"]));
        let passed =
            built_in.filter(|result| result["implementations"][language]["status"] == "passed");
        assert!(passed.count() >= 300, "{language}");
    }
}
