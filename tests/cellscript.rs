//! `format = "cellscript"`: each rule of a scenario, and runs on a scripted backend.

mod support;

use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use support::{PYTHON, Project, Run, puppet};

const BACKEND: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/cell_backend.py");
const CORPUS: &str = "[[corpus]]\npath = 'cases'\nformat = 'cellscript'\nerrors = 'errors.tsv'\n";
const FILE: &str = "cases/t.scenario.json";

fn cell(name: &str, prior: Value) -> Value {
    let script = json!({"code_hash": "ab".repeat(32), "hash_type": "type", "args": "0x01"});
    json!({"name": name, "capacity": 61, "data": "", "lock": script, "type": script, "prior_output": prior})
}

fn step(name: &str, from: &str, to: &str) -> Value {
    let hash = format!("0x{}", "CD".repeat(32));
    json!({
        "name": name,
        "consumes": [from],
        "outputs": [cell(to, from.into())],
        "cell_deps": [{"name": "code", "tx_hash": hash, "index": 0, "dep_type": "dep-group"}],
        "header_deps": [{"name": "tip", "hash": hash}],
        "since": {from: u64::MAX},
        "witnesses": [{"input": from, "lock": "00"}],
        "expectation": {"status": "pass"},
    })
}

/// Uses every field, and breaks no rule.
fn scenario() -> Value {
    json!({
        "schema": "cellscript-test-scenario-v1",
        "name": "mint",
        "source": "token.cell",
        "target_profile": "ckb",
        "entry": {"kind": "action", "name": "mint", "args": [
            {"name": "n", "ty": "u8", "value": 255},
            {"name": "all", "ty": "bool", "value": true},
            {"name": "to", "ty": "string", "value": "me"},
        ]},
        "initial_cells": [cell("c0", Value::Null), cell("spare", Value::Null)],
        "steps": [step("first", "c0", "c1"), step("second", "c1", "c2")],
        "limits": {"max_steps": 5, "max_cycles": 6, "max_transaction_bytes": 2000, "minimum_cell_capacity": 61},
        "oracle": {"kind": "node", "scenario_id": "m", "evidence_path": "evidence/m.json"},
    })
}

/// The scenario with `value` at `pointer`, where there need be nothing yet.
fn with(mut scenario: Value, pointer: &str, value: Value) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match scenario.pointer_mut(parent).unwrap() {
        Value::Array(items) if key == "-" => items.push(value),
        Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
        object => object[key] = value,
    }
    scenario
}

fn project(scenario: &Value) -> Project {
    let project = Project::new(CORPUS);
    project.write("errors.tsv", "code\tname\n3\tsold-out\n4\ttoo-late\n");
    project.write("cases/token.cell", "module token");
    project.write(FILE, format!("{scenario:#}"));
    project
}

#[track_caller]
fn refused(project: &Project, cause: &str) -> Run {
    project.run(&["--no-run"]).exits(2).says(cause)
}

/// Each change alone must make the scenario fail its checks, for that cause.
#[track_caller]
fn each_is_refused(changes: &[(&str, Value, &str)]) {
    for (pointer, value, cause) in changes {
        let project = project(&with(scenario(), pointer, value.clone()));
        refused(&project, cause).says("cases/t.scenario.json:");
    }
}

fn runtime_error(code: u64, name: &str) -> Value {
    json!({"status": "runtime-error", "runtime_error": {"code": code, "name": name}})
}

#[test]
fn no_run_checks_a_scenario_and_starts_no_backend() {
    let project = project(&scenario());
    project.run(&["--no-run", "--strict"]).exits(0);
    let project = project.config(&puppet("a"));
    project.run(&["--no-run"]).exits(0);
    assert!(project.pids().is_empty());
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let project = project(&with(scenario(), "/steps/1/expectation", runtime_error(3, "sold-out")));
    for file in [FILE, "errors.tsv"] {
        project.write(file, format!("\u{FEFF}{}", project.read(file).replace('\n', "\r\n")));
    }
    assert_eq!(project.run(&["--list"]).exits(0).stdout, "t/mint\n");
}

#[test]
fn an_unknown_field_is_refused_at_every_level() {
    let failing = with(scenario(), "/steps/1/expectation", runtime_error(3, "sold-out"));
    let objects = "- /entry /entry/args/0 /initial_cells/0 /initial_cells/0/lock /initial_cells/0/type \
        /steps/0 /steps/0/outputs/0 /steps/0/cell_deps/0 /steps/0/header_deps/0 /steps/0/witnesses/0 \
        /steps/0/expectation /steps/1/expectation/runtime_error /limits /oracle";
    for object in objects.split(' ').map(|object| object.trim_matches('-')) {
        let changed = with(failing.clone(), &format!("{object}/x-extra"), json!(1));
        refused(&project(&changed), "unknown field `x-extra`");
    }
}

#[test]
fn a_missing_or_repeated_field_is_refused() {
    let project = project(&scenario());
    let text = project.read(FILE);
    project.write(FILE, text.replace("\"max_cycles\": 6,", ""));
    refused(&project, "missing field `max_cycles`");
    project
        .write(FILE, text.replace("\"max_cycles\": 6,", "\"max_cycles\": 6, \"max_cycles\": 7,"));
    refused(&project, "duplicate field `max_cycles`");
    project.write(FILE, text.replace("\"since\": {", "\"since\": {\"c0\": 1,"));
    refused(&project, "a second `since` is given for `c0`");
}

#[test]
fn a_file_may_have_one_mebibyte_and_no_more() {
    let project = project(&scenario());
    let text = project.read(FILE);
    let padded = |size: usize| text.clone() + &" ".repeat(size - text.len());
    project.write(FILE, padded(1 << 20));
    project.run(&["--no-run"]).exits(0);
    project.write(FILE, padded((1 << 20) + 1));
    refused(&project, "larger than the limit of 1048576 bytes");
}

#[test]
fn a_word_must_be_one_of_its_choices() {
    let words = "/schema /target_profile /entry/kind /entry/args/0/ty /initial_cells/0/lock/hash_type \
        /steps/0/cell_deps/0/dep_type /steps/0/expectation/status";
    let changes: Vec<_> =
        words.split(' ').map(|at| (at, json!("other"), "unknown variant `other`")).collect();
    each_is_refused(&changes);
}

#[test]
fn bytes_are_hex_and_hashes_have_32_of_them() {
    let short = json!("ab".repeat(31));
    each_is_refused(&[
        ("/initial_cells/0/data", json!("abc"), "not hex"),
        ("/initial_cells/0/lock/args", json!("zz"), "not hex"),
        ("/steps/0/witnesses/0/lock", json!("0"), "not hex"),
        ("/steps/0/witnesses/0/input_type", json!("0"), "not hex"),
        ("/steps/0/witnesses/0/output_type", json!("0"), "not hex"),
        ("/steps/0/outputs/0/type/code_hash", short.clone(), "32 bytes, not 31"),
        ("/steps/0/cell_deps/0/tx_hash", short.clone(), "32 bytes, not 31"),
        ("/steps/0/header_deps/0/hash", short, "32 bytes, not 31"),
    ]);
}

#[test]
fn names_are_not_empty_and_not_repeated() {
    let step = step("first", "c0", "c1");
    each_is_refused(&[
        ("/name", json!(""), "cannot be empty"),
        ("/entry/name", json!(""), "cannot be empty"),
        ("/initial_cells/1/name", json!(""), "cannot be empty"),
        ("/entry/args/1/name", json!("n"), "a second argument is named `n`"),
        ("/steps/1/name", json!("first"), "a second step is named `first`"),
        ("/steps/0/cell_deps/-", step["cell_deps"][0].clone(), "a second cell dep"),
        ("/steps/0/header_deps/-", step["header_deps"][0].clone(), "a second header dep"),
    ]);
}

#[test]
fn an_argument_fits_its_type() {
    let number = |ty, value: Value| json!({"name": "m", "ty": ty, "value": value});
    each_is_refused(&[
        ("/entry/args/0/value", json!(256), "from 0 to 255"),
        ("/entry/args/-", number("u16", json!(65536)), "from 0 to 65535"),
        ("/entry/args/-", number("u32", json!(1u64 << 32)), "from 0 to 4294967295"),
        ("/entry/args/-", number("u64", json!(-1)), "from 0 to 18446744073709551615"),
        ("/entry/args/1/value", json!("true"), "must be true or false"),
        ("/entry/args/2/value", json!(1), "must be a string"),
    ]);
}

#[test]
fn limits_are_above_zero_and_kept() {
    each_is_refused(&[
        ("/limits/max_steps", json!(0), "nonzero"),
        ("/limits/max_cycles", json!(0), "nonzero"),
        ("/limits/max_transaction_bytes", json!(0), "nonzero"),
        ("/steps/1/outputs/0/data", json!("00".repeat(1000)), "`max_transaction_bytes` is 2000"),
        ("/initial_cells/0/capacity", json!(60), "`c0` is below `minimum_cell_capacity`"),
        ("/steps/1/outputs/0/capacity", json!(60), "`c2` is below `minimum_cell_capacity`"),
        ("/steps", json!([]), "at least one step"),
    ]);
}

#[test]
fn only_a_live_cell_is_consumed_and_no_name_is_reused() {
    each_is_refused(&[
        ("/steps/0/consumes/-", json!("absent"), "no live cell `absent`"),
        ("/steps/0/consumes/-", json!("c1"), "no live cell `c1`"),
        ("/steps/0/consumes/-", json!("c0"), "`c0` is dead"),
        ("/steps/1/consumes/-", json!("c0"), "`c0` is dead: step `first` consumed it"),
        ("/initial_cells/1/name", json!("c0"), "a second cell is named `c0`"),
        ("/steps/1/outputs/0/name", json!("c0"), "a second cell is named `c0`"),
        ("/steps/1/outputs/0/name", json!("spare"), "a second cell is named `spare`"),
    ]);
}

#[test]
fn a_step_refers_only_to_cells_that_it_consumes() {
    each_is_refused(&[
        ("/steps/1/outputs/0/prior_output", json!("c0"), "`prior_output` names `c0`"),
        ("/initial_cells/1/prior_output", json!("c0"), "`prior_output` names `c0`"),
        ("/steps/0/since/spare", json!(1), "a `since` is given for `spare`"),
        ("/steps/0/witnesses/0/input", json!("spare"), "a witness is given for `spare`"),
        ("/steps/0/witnesses/-", json!({"input": "c0"}), "a second witness"),
    ]);
}

#[test]
fn an_expected_error_is_a_registered_pair_that_suits_the_status() {
    let at = "/steps/1/expectation";
    each_is_refused(&[
        (at, runtime_error(9, "sold-out"), "9 is not registered"),
        (at, runtime_error(3, "too-late"), "3 is `sold-out`, not `too-late`"),
        (at, json!({"status": "runtime-error"}), "needs a `runtime_error`"),
        (
            at,
            with(runtime_error(3, "sold-out"), "/status", json!("pass")),
            "has no `runtime_error`",
        ),
        (at, with(runtime_error(3, "sold-out"), "/result", json!("()")), "has no `result`"),
    ]);
}

#[test]
fn the_table_of_errors_must_be_named_and_well_formed() {
    let project = project(&with(scenario(), "/steps/1/expectation", runtime_error(3, "sold-out")));
    project.write("errors.tsv", "Name\tCode\n\"sold-out\"\t3\n");
    project.run(&["--no-run"]).exits(0);
    project.write("errors.tsv", "3\tsold-out\n3\tagain\n");
    refused(&project, "errors.tsv:2: code 3 is already registered");
    project.write("errors.tsv", "3 sold-out\n");
    refused(&project, "errors.tsv:1: a line holds a code, a tab and a name");
    project.write("Config.toml", CORPUS.replace("errors = ", "# "));
    refused(&project, "no runtime errors are registered");
}

#[test]
fn the_table_of_errors_may_be_a_page_of_the_manual() {
    let project = project(&with(scenario(), "/steps/0/expectation", runtime_error(3, "sold-out")));
    project.write("Config.toml", CORPUS.replace(".tsv", ".md"));
    let page = "# Errors\n\n| Kind | Use |\n|---|---|\n| a | b |\n\n\
                | Code | Name | Meaning |\n|---:|---|---|\n| 3 | `sold-out` | none left |\n";
    project.write("errors.md", page);
    project.run(&["--no-run"]).exits(0);
    project.write("errors.md", format!("{page}| 3 | `again` | |\n"));
    refused(&project, "errors.md:10: code 3 is already registered");
}

#[test]
fn paths_are_relative_and_the_source_is_a_cell_file() {
    each_is_refused(&[
        ("/source", json!("../cases/token.cell"), "no `..`"),
        ("/source", json!("/token.cell"), "must be a relative path"),
        ("/source", json!("absent.cell"), "not a `.cell` file"),
        ("/source", json!("t.scenario.json"), "not a `.cell` file"),
        ("/oracle/evidence_path", json!("../m.json"), "no `..`"),
        ("/oracle/evidence_path", json!("/m.json"), "must be a relative path"),
    ]);
}

#[test]
fn a_link_cannot_lead_out_of_the_folder() {
    let project = project(&with(scenario(), "/source", json!("link.cell")));
    project.write("elsewhere/other.cell", "module other");
    symlink("../elsewhere/other.cell", project.path("cases/link.cell")).unwrap();
    symlink("../elsewhere", project.path("cases/evidence")).unwrap();
    refused(&project, "\"link.cell\" leads out").says("\"evidence/m.json\" leads out");
}

#[test]
fn a_run_needs_a_scenario_and_a_backend() {
    let project = project(&scenario());
    project.run(&[]).exits(2).says("implementation");
    std::fs::remove_file(project.path(FILE)).unwrap();
    project.config(&puppet("a")).run(&[]).exits(2).says("has no case of format");
}

#[test]
fn each_step_sends_the_entry_and_no_cell() {
    let project = project(&scenario()).config(&puppet("a"));
    project.run(&[]);
    let request: Value = serde_json::from_str(&project.requests("a")[0]).unwrap();
    let input = json!({
        "source": {"name": "token.cell", "text": "module token"},
        "target_profile": "ckb",
        "entry": scenario()["entry"],
        "limits": {"max_steps": 5, "max_cycles": 6},
    });
    assert_eq!(
        (&request["method"], &request["params"]["input"]),
        (&json!("cellscript.run"), &input)
    );
}

/// Both steps expect `expectation`, and the two backends give these replies.
fn scripted(expectation: Value, simulator: Value, vm: Value) -> Project {
    let scenario = with(scenario(), "/steps/0/expectation", expectation.clone());
    let backend = |id| {
        format!("[[implementation]]\nid = '{id}'\ncommand = {}\n", json!([*PYTHON, BACKEND, id]))
    };
    let project = project(&with(scenario, "/steps/1/expectation", expectation));
    project.write("cases/token.cell", json!({"simulator": simulator, "ckb-vm": vm}).to_string());
    project.config(&["simulator", "ckb-vm"].map(backend).concat())
}

fn passes(result: &str) -> Value {
    json!({"result": {"output": {"status": "pass", "result": result}, "meta": {"artifact": "a1"}}})
}

fn fails(code: u64, name: &str) -> Value {
    let data = json!({"code": code, "name": name, "meta": {"artifact": "a2"}});
    json!({"error": {"code": 1, "message": "no", "data": data}})
}

#[test]
fn only_the_exact_runtime_error_satisfies_its_expectation() {
    let crash = json!({"error": {"code": -32603, "message": "no", "data": {"code": 3, "name": "sold-out"}}});
    for wrong in
        [passes("()"), fails(4, "too-late"), fails(3, "too-late"), fails(4, "sold-out"), crash]
    {
        let project = scripted(runtime_error(3, "sold-out"), fails(3, "sold-out"), wrong);
        let run = project.run(&["--json"]).exits(1);
        assert_eq!(run.column("/implementations/simulator/status"), ["passed"]);
        assert_ne!(run.column("/implementations/ckb-vm/status"), ["passed"]);
    }
    scripted(json!({"status": "pass"}), passes("()"), fails(3, "sold-out")).run(&[]).exits(1);
}

#[test]
fn a_result_counts_only_where_the_scenario_states_it() {
    scripted(json!({"status": "pass"}), passes("7"), passes("()")).run(&[]).exits(0);
    let project = scripted(json!({"status": "pass", "result": "7"}), passes("7"), passes("()"));
    project.run(&[]).exits(1);
    project.run(&["--backend", "simulator"]).exits(0);
}

#[test]
fn the_report_claims_only_what_was_observed() {
    let project = scripted(runtime_error(3, "sold-out"), fails(3, "sold-out"), passes("()"));
    project.run(&[]).exits(1).says("not observed: 3 sold-out");
    let coverage = project.run(&["--json"]).json()["coverage"].take();
    let errors = json!({"declared": ["3 sold-out"], "observed": [], "observed_by": {"simulator": ["3 sold-out"]}});
    assert_eq!(coverage["runtime_errors"], errors);
    assert_eq!(coverage["entries"]["declared"], json!(["action mint in token.cell"]));
    assert_eq!(coverage["entries"]["observed"], json!([]));

    let report = project.run(&["--json", "--backend", "simulator"]).exits(0).json();
    assert_eq!(report["coverage"]["runtime_errors"]["observed"], json!(["3 sold-out"]));
    assert_eq!(report["coverage"]["entries"]["observed"], coverage["entries"]["declared"]);
}

#[test]
fn the_report_binds_the_tier_the_compiler_and_the_artifact() {
    let project = scripted(runtime_error(3, "sold-out"), fails(3, "sold-out"), passes("()"));
    let report = project.run(&["--json", "--backend", "simulator"]).exits(0).json();
    assert_eq!(report["implementations"][0]["tier"], "scripted-simulator");
    assert_eq!(report["implementations"][0]["meta"], json!({"compiler": "none"}));
    assert!(report["results"][0].to_string().contains(r#""meta":{"artifact":"a2"}"#), "{report:#}");
}

#[test]
fn the_examples_backends_see_a_failed_require_and_never_take_a_simulation_for_the_vm() {
    let root = env!("CARGO_MANIFEST_DIR");
    let backends = ["simulator", "ckb-vm"].map(|id| {
        let command = json!([*PYTHON, format!("{root}/examples/cellscript/backend.py"), id]);
        format!(
            "[[implementation]]\nid = '{id}'\ncommand = {command}\n[implementation.env]\n\
             PYTHONPATH = '{root}/adapters/python'\nCELLC = '{root}/tests/support/cellc.py'\n"
        )
    });
    let passing = with(scenario(), "/entry/args", json!([]));
    let passing = with(passing, "/steps", json!([step("only", "c0", "c1")]));
    let failing =
        with(passing.clone(), "/steps/0/expectation", runtime_error(3, "assertion-failed"));
    for (scenario, source, statuses) in [
        (&passing, "action mint() holds, action main() fails", ["passed", "passed"]),
        (&failing, "action mint() fails, action main() holds", ["passed", "passed"]),
        (&passing, "action mint() fails", ["failed", "failed"]),
        (&passing, "action mint() holds, another with parameters", ["passed", "failed"]),
        (&passing, "action other() holds", ["crashed", "crashed"]),
    ] {
        let project = project(scenario).config(&backends.concat());
        project.write("errors.tsv", "3\tassertion-failed\n");
        project.write("cases/token.cell", source);
        let run = project.run(&["--json"]);
        let status = |id| run.column(&format!("/implementations/{id}/status")).remove(0);
        assert_eq!(["simulator", "ckb-vm"].map(status), statuses, "{source}: {}", run.text());
    }
}
