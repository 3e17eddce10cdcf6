//! A world as the files of a project.

use std::fmt::Write;

use serde_json::{Value, json};

use super::report::Report;
use super::world::{Case, Corpus, Expected, Implementation, Reply, Skip, Step, World};
use crate::served::SERVED;
use crate::support::{PYTHON, Project};

const ADAPTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/laws/generator/table.py");
const MARKS: &str = "format = 'json'
[corpus.json]
cases = '/vectors/*'
name = ['/id']
method = '/method'
input = '/input'
tags = ['/tags']
expected = '/expected'
expected_any = '/expected_any'
optional = ['/expected', '/expected_any']
rejection = { at = '/x-rejection', equals = 'must', name = '/expected_error/name' }
either = { at = '/x-rejection', equals = 'may' }
skip = { at = '/skip', desc = 'drawn' }
";

impl World {
    pub fn project(&self) -> Project {
        let project = Project::new(self.config());
        for corpus in &self.corpora {
            project.write(&format!("vectors/{}.json", corpus.name), corpus.text());
        }
        self.write_replies(&project);
        project.write("recording.json", &self.recording);
        for file in self.known_files() {
            let is_here = |entry: &&Value| {
                self.implementation(entry["implementation"].as_str().unwrap()).known_file() == file
            };
            let entries = Vec::from_iter(self.known.iter().filter(is_here));
            let groups = json!([{"reason": "drawn", "entries": entries}]);
            let known = json!({"schema": "orchestrator-known-v1", "divergences": groups});
            project.write(&file, known.to_string());
        }
        project
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Report {
        Report::of(&self.project(), arguments)
    }

    /// Changes what the adapters say, and nothing else of a project.
    pub fn write_replies(&self, project: &Project) {
        for id in self.ids() {
            let steps = self.cases().flat_map(|(_, case)| &case.steps);
            let replies = steps.map(|step| {
                let [first, second] = step.replies[&id].each_ref().map(Reply::text);
                format!(r#""{}":[{first},{second}]"#, step.method)
            });
            let replies = Vec::from_iter(replies).join(",");
            let lacks = self.implementation(&id).lacks_methods;
            let methods = json!(lacks.then_some(["common.*"]));
            let faults = self.faults.iter().filter(|((on, _), _)| *on == id);
            let faults = Value::from_iter(faults.map(|((_, method), fault)| (method, *fault)));
            let head = format!(r#""methods":{methods},"merge":{},"faults":{faults}"#, self.merge);
            let table = format!(r#"{{{head},"replies":{{{replies}}}}}"#);
            project.write(&format!("replies/{id}.json"), table);
        }
    }

    fn known_files(&self) -> Vec<String> {
        let mut files = Vec::from_iter(self.implementations.iter().map(Implementation::known_file));
        files.sort();
        files.dedup();
        files
    }

    /// The known divergences that a project of this world has now.
    pub fn read_known(&self, project: &Project) -> Vec<Value> {
        let mut entries = Vec::new();
        for file in self.known_files().iter().filter(|file| project.has(file)) {
            let known: Value = serde_json::from_str(&project.read(file)).unwrap();
            for group in known["divergences"].as_array().unwrap() {
                entries.extend_from_slice(group["entries"].as_array().unwrap());
            }
        }
        entries
    }

    pub fn config(&self) -> String {
        let mut text = format!("recheck = {}\n", self.recheck);
        text.extend(self.implementations.iter().map(|it| it.entry(&self.launcher)));
        text.extend(self.corpora.iter().map(Corpus::entry));
        text.extend(self.skips.iter().map(Skip::entry));
        text + &self.suite("default")
    }

    pub fn suite(&self, id: &str) -> String {
        let suite = &self.suite;
        let mut text = format!("[[suite]]\nid = '{id}'\n");
        let ignored = format!("ignore_tests = {}", json!(suite.ignore_tests));
        line(&mut text, !suite.ignore_tests.is_empty(), &ignored);
        line(&mut text, suite.input, "input = { options = { fold = 1 } }");
        line(&mut text, suite.drops_expected, "expected = false");
        line(&mut text, suite.limited, "max_steps = 100");
        key(&mut text, "min_evidence", suite.min_evidence);
        text
    }
}

fn line(text: &mut String, wanted: bool, line: &str) {
    if wanted {
        writeln!(text, "{line}").unwrap();
    }
}

fn key(text: &mut String, key: &str, value: Option<&str>) {
    line(text, value.is_some(), &format!("{key} = {}", json!(value)));
}

fn list(text: &mut String, key: &str, items: &[impl serde::Serialize]) {
    line(text, !items.is_empty(), &format!("{key} = {}", json!(items)));
}

impl Implementation {
    fn known_file(&self) -> String {
        match self.own_list {
            true => format!("known-{}.json", self.id),
            false => "known-divergences.json".to_owned(),
        }
    }

    fn entry(&self, launcher: &[String]) -> String {
        let mut text = format!("[[implementation]]\nid = '{}'\n", self.id);
        let version = if self.matrix { "@${matrix.v}" } else { "" };
        let table = format!("replies/{}{version}.json", self.id);
        let command = [&**PYTHON, "-S", "-E", ADAPTER, &table].map(String::from);
        if self.recorded {
            text += "recorded = 'recording.json'\n";
        } else if let Some(port) = self.port {
            let server = [&**PYTHON, "-S", SERVED, &port.to_string()].map(String::from);
            list(&mut text, "command", &[launcher, &server, &command].concat());
            writeln!(text, "url = 'http://127.0.0.1:{port}/'\nstop = ['true']").unwrap();
        } else {
            list(&mut text, "command", &[launcher, &command].concat());
            writeln!(text, "workers = {}\n{}", self.workers, self.more).unwrap();
        }
        line(&mut text, self.oracle, "oracle = true");
        line(&mut text, self.baseline, "baseline = true");
        line(&mut text, self.matrix, "matrix.v = ['1', '2']");
        line(&mut text, self.optional, "optional = 'local'");
        key(&mut text, "known_divergences", self.own_list.then_some(&self.known_file()));
        text
    }
}

impl Corpus {
    pub fn entry(&self) -> String {
        let mut text = format!("[[corpus]]\npath = 'vectors/{}.json'\n", self.name);
        key(&mut text, "match", Some(self.mode));
        key(&mut text, "evidence", self.evidence);
        list(&mut text, "ignore", &self.ignore);
        list(&mut text, "fields", &self.fields);
        for (at, normaliser) in &self.normalize {
            writeln!(text, "normalize.'{at}' = {normaliser}").unwrap();
        }
        line(&mut text, self.prefers_marks && self.cases.iter().all(Case::fits_marks), MARKS);
        text
    }

    pub fn text(&self) -> String {
        let vectors = Vec::from_iter(self.cases.iter().map(|case| case.vector().to_string()));
        format!("{{\"vectors\": [\n{}\n]}}\n", vectors.join(",\n"))
    }
}

impl Skip {
    pub fn entry(&self) -> String {
        let mut text = "[[skip_test]]\ndesc = 'drawn'\n".to_owned();
        list(&mut text, "tests", &self.tests);
        list(&mut text, "tags", &self.tags);
        list(&mut text, "implementations", self.on.as_slice());
        key(&mut text, "field", self.field.as_deref());
        text
    }
}

impl Case {
    pub fn vector(&self) -> Value {
        let mut vector = match &self.steps[..] {
            [only] => only.members(),
            steps => json!({"steps": Value::from_iter(steps.iter().map(Step::members))}),
        };
        vector["id"] = self.id.split_once('/').unwrap().1.into();
        vector["parity_class"] = self.parity.into();
        vector["tags"] = json!(self.tags);
        if vector.get("expected_error").is_some() {
            vector["x-rejection"] = if self.has_choices() { "may" } else { "must" }.into();
        }
        if self.cross {
            vector["cross"] = true.into();
        }
        if self.skip {
            (vector["skip"], vector["skip_reason"]) = (true.into(), "drawn".into());
        }
        if let Some(listed) = &self.implementations {
            vector["implementations"] = json!(listed);
        }
        vector
    }
}

impl Step {
    fn members(&self) -> Value {
        let mut members = json!({"method": self.method, "input": self.input});
        match &self.expected {
            None if self.must_accept => members["must_accept"] = true.into(),
            None => {}
            Some(Expected::Output(output)) => members["expected"] = output.clone(),
            Some(Expected::Rejection(None)) => members["expected_error"] = json!({}),
            Some(Expected::Rejection(name)) => members["expected_error"] = json!({"name": name}),
            Some(Expected::Any { outputs, or_rejection }) => {
                members["expected_any"] = json!(outputs);
                if *or_rejection {
                    members["expected_error"] = json!({});
                }
            }
        }
        if !self.name.is_empty() {
            members["name"] = self.name.as_str().into();
        }
        if self.recorded_by {
            members["recorded_by"] = "a".into();
        }
        members
    }
}

impl Reply {
    pub fn text(&self) -> String {
        let error = |code: i32| format!(r#"{{"error":{{"code":{code},"message":"no"}}}}"#);
        match self {
            Self::Output(output) => format!(r#"{{"result":{{"output":{output}}}}}"#),
            Self::Costly(output) => {
                format!(r#"{{"result":{{"output":{output},"usage":{{"steps":999}}}}}}"#)
            }
            Self::Rejection(name) => {
                format!(r#"{{"error":{{"code":1,"message":"no","data":{{"name":"{name}"}}}}}}"#)
            }
            Self::Unsupported => error(2),
            Self::Limit => error(3),
            Self::Crash => error(-32603),
        }
    }
}
