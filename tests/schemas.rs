//! Real files and real traffic, against the schemas in `protocol/`.

mod support;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::{Value, json};
use support::{Project, Run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Checks values against a schema, or against a part of one such as `#/$defs/hello`.
fn validator(name: &str, part: &str) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let mut schemas = boon::Schemas::new();
    let index = boon::Compiler::new()
        .compile(&format!("{ROOT}/protocol/{name}.schema.json{part}"), &mut schemas)
        .unwrap();
    move |value| schemas.validate(value, index).map_err(|error| format!("{error:#}"))
}

/// Some vectors hold lone surrogates, which serde refuses. No schema looks inside a payload's text.
fn parse(text: &str) -> Value {
    serde_json::from_str(&text.replace("\\ud", "\\u0").replace("\\uD", "\\u0")).unwrap()
}

fn read_toml(path: &Path) -> Value {
    toml::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn the_projects_own_configs_known_divergences_and_vectors_fit() {
    let [config, known, vectors] =
        ["config", "known-divergences", "vectors"].map(|name| validator(name, ""));
    let examples =
        fs::read_dir(format!("{ROOT}/examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples = examples.flat_map(|example| [example.join("sample"), example]);
    for folder in examples.filter(|path| path.is_dir()).chain([ROOT.into()]) {
        config(&read_toml(&folder.join("Config.toml"))).unwrap();
        fs::read_to_string(folder.join("known-divergences.json"))
            .iter()
            .for_each(|text| known(&parse(text)).unwrap());
    }
    for (name, folder) in [("audit", "."), ("ledger", "."), ("mutants", "examples/shared-bug")] {
        let file = format!("{ROOT}/{folder}/{name}.toml");
        validator(name, "")(&read_toml(Path::new(&file))).unwrap();
    }
    let files = walkdir::WalkDir::new(format!("{ROOT}/vectors"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    assert!(
        files
            .map(|file| vectors(&parse(&fs::read_to_string(file.path()).unwrap())).unwrap())
            .count()
            > 20
    );
    assert!(config(&json!({"implementation": [{"id": "a", "comand": []}]})).is_err());
    assert!(vectors(&json!({"vectors": [{"id": "a", "input": 1, "expectd": 1}]})).is_err());
}

#[test]
fn a_report_with_every_kind_of_answer_fits() {
    let inputs = [
        json!(1),
        json!(2),
        json!({"reject": {"name": "n", "code": 1}}),
        json!({"exit": 1}),
        json!({"error": 2}),
        json!({"exit_once": "flag"}),
    ];
    let vectors = inputs
        .iter()
        .enumerate()
        .map(|(id, input)| json!({"id": format!("{id}"), "input": input, "expected": 1}));
    let mut report = Project::of(&["a", "b"], vectors.collect())
        .run(&["--json", "--shard", "1/1"])
        .exits(1)
        .json();
    let check = validator("report", "");
    check(&report).unwrap();
    report["results"][0]["status"] = json!("green");
    assert!(check(&report).is_err());
}

#[test]
fn the_traffic_of_the_seven_adapters_and_its_report_fit() {
    Run::from(Project::empty().command(&["doctor"]).current_dir(ROOT).output().unwrap()).exits(0);
    let project = Project::empty();
    let mut config = read_toml(&Path::new(ROOT).join("Config.toml"));
    config
        .as_object_mut()
        .unwrap()
        .retain(|key, _| ["path", "implementation"].contains(&key.as_str()));
    let mut logs = Vec::new();
    for implementation in config["implementation"].as_array_mut().unwrap() {
        let log = project.path(implementation["id"].as_str().unwrap());
        let tapped = [
            json!("sh"),
            json!("-c"),
            json!(r#"tee -a "$0.in" | "$@" | tee -a "$0.out""#),
            json!(log),
        ];
        implementation["command"].as_array_mut().unwrap().splice(..0, tapped);
        implementation.as_object_mut().unwrap().remove("build");
        logs.push(log);
    }
    project.write(
        "Config.toml",
        toml::to_string(&config).unwrap()
            + "[[suite]]\nid = 'default'\ntimeout = '1m'\nmax_steps = 1000",
    );
    for name in ["adapters", "vectors", ".tools", "known-divergences.json"] {
        symlink(Path::new(ROOT).join(name), project.path(name)).unwrap();
    }
    validator("report", "")(&project.run(&["--json"]).exits(0).json()).unwrap();

    let [initialize, request, hello, result, error] =
        ["initialize", "request", "hello", "result", "error"]
            .map(|part| validator("messages", &format!("#/$defs/{part}")));
    assert_eq!(logs.len(), 7);
    for log in logs {
        let [sent, received] = ["in", "out"].map(|end| {
            let text = fs::read_to_string(log.with_extension(end)).unwrap();
            // An adapter starts with a line end, in case its library has printed half a line.
            Vec::from_iter(text.trim_start().lines().map(parse))
        });
        assert!(sent.len() > 200 && sent.len() == received.len());
        initialize(&sent[0]).and(hello(&received[0])).unwrap();
        for (sent, received) in sent.iter().zip(&received).skip(1) {
            request(sent).and(result(received).or(error(received))).unwrap();
            assert_eq!(sent["id"], received["id"]);
        }
    }
}

#[test]
fn completions_know_the_subcommands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Project::empty()
            .run(&["completions", shell])
            .exits(0)
            .says("check-adapter")
            .says("record-known");
    }
    let script = Project::empty().run(&["completions", "bash"]).stdout;
    let complete = "COMP_WORDS=(orchestrator --insp); COMP_CWORD=1; _orchestrator orchestrator --insp orchestrator; echo $COMPREPLY";
    let project = Project::empty();
    project.write("script", script + complete);
    Run::from(std::process::Command::new("bash").arg(project.path("script")).output().unwrap())
        .says("--inspect");
}
