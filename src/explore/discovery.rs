//! A way in which the implementations split, and the vector that keeps it.

use std::path::PathBuf;

use super::Target;
use super::split::Split;
use crate::config::Config;
use crate::corpus::regressions;
use crate::files;
use crate::json::{Json, quote};
use crate::model::{CaseResult, Diagnostic, Digest, Expectation};

pub struct Discovery {
    pub split: Split,
    /// The shrunk input with its answers; for an old finding, the recorded case's.
    pub result: CaseResult,
    /// How many of this run's inputs split this way.
    pub count: usize,
    pub novelty: Novelty,
}

pub enum Novelty {
    New {
        /// Whether shrinking ran to its end.
        minimal: bool,
        /// The case's id and its file, once it is saved.
        saved: Option<(String, PathBuf)>,
    },
    /// The case of this id, which is saved or known, splits the same way.
    Recorded(String),
    /// It did not recur, or not in a fresh process, so a vector would not hold it.
    Unstable,
}

impl Discovery {
    pub fn input(&self) -> &Json {
        &self.result.case.steps[0].input
    }

    /// The text inside the input's hex fields, where they hold any.
    pub fn decoded(&self) -> Option<String> {
        let texts = self.input().node().members().filter_map(|(key, value)| {
            let bytes = hex::decode(&*value.as_str()?).ok()?;
            let text = String::from_utf8_lossy(&bytes);
            (bytes.len() > 2 && super::text::is_readable(&bytes))
                .then(|| format!("{} holds {}", key.to_plain(), quote(&text)))
        });
        texts.reduce(|all, next| format!("{all}, {next}"))
    }

    /// Writes it as a vector file of its own, and gives the case's id and that file.
    pub(super) fn save(
        &self,
        config: &Config,
        target: &Target,
        seed: u64,
    ) -> Result<(String, PathBuf), Diagnostic> {
        let step = &self.result.case.steps[0];
        let digest = Digest::of(step.input.node().to_value().canonical());
        let name = hex::encode(&digest.as_bytes()[..4]);
        let decoded = self.decoded().map(|text| format!("; {text}")).unwrap_or_default();
        let mut vector = vec![
            ("id", quote(&name)),
            ("description", quote(&format!("{}{decoded}", self.split))),
            ("x-seed", seed.to_string()),
            ("input", step.input.node().compact()),
        ];
        vector.extend(step.expected.iter().flat_map(expectation));
        vector.extend(step.must_accept.then(|| ("must_accept", "true".to_owned())));
        let members = vector.iter().map(|(key, value)| format!("\n      \"{key}\": {value}"));
        let text = format!(
            "{{\n  \"id\": {},\n  \"method\": {},\n  \"parity_class\": \"intended\",\n  \
             \"vectors\": [\n    {{{}\n    }}\n  ]\n}}\n",
            quote(&target.group()),
            quote(&step.method),
            members.collect::<Vec<_>>().join(","),
        );
        let path = regressions::path(&format!("{}-{name}", target.fuzz.id));
        // One that is there may have been edited since.
        if !config.root.join(&path).exists() {
            files::write(&config.root.join(&path), text)?;
        }
        Ok((format!("{}/{name}", target.group()), path))
    }
}

fn expectation(expected: &Expectation) -> Vec<(&'static str, String)> {
    match expected {
        Expectation::Output(output) => vec![("expected", output.node().compact())],
        Expectation::Rejection { name, code } => {
            let members = [("name", name.as_deref().map(Json::string)), ("code", code.clone())];
            let given = members.into_iter().filter_map(|(key, value)| Some((key, value?)));
            vec![("expected_error", Json::object(given).to_string())]
        }
        Expectation::Any(choices) => {
            let (outputs, errors): (Vec<_>, Vec<_>) =
                choices.iter().flat_map(expectation).partition(|(key, _)| *key == "expected");
            let outputs = Vec::from_iter(outputs.into_iter().map(|(_, output)| output));
            [vec![("expected_any", format!("[{}]", outputs.join(", ")))], errors].concat()
        }
    }
}
