//! One cause of disagreement, and the vector that keeps it.

use std::path::PathBuf;

use super::split::Split;
use super::stability::Unstable;
use super::targets::Target;
use crate::config::Config;
use crate::corpus::regressions;
use crate::files;
use crate::json::{Json, quote};
use crate::judge::symptoms;
use crate::model::{CaseResult, CauseId, Diagnostic, Digest, Expectation};

pub struct Discovery {
    pub split: Split,
    /// The shrunk input with its answers; for an old finding, the recorded case's.
    pub result: CaseResult,
    /// How many of this run's inputs it accounts for.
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
    /// The case of this id, which is saved or known, has the same cause.
    Recorded(String),
    /// It did not recur, or not in a fresh process, so a vector would not hold it.
    Unstable(Unstable),
}

impl Discovery {
    pub(super) fn new(result: CaseResult, novelty: Novelty) -> Self {
        Self { split: Split::of(&result).unwrap_or_default(), result, count: 0, novelty }
    }

    pub fn is_new(&self) -> bool {
        !matches!(self.novelty, Novelty::Recorded(_))
    }

    /// The causes that a run of its vector would name, each with what is wrong.
    pub fn causes(&self) -> Vec<(CauseId, String)> {
        let mut all = symptoms(&self.result);
        all.sort_by(|a, b| (&a.what, a.side).cmp(&(&b.what, b.side)));
        let causes = all.chunk_by(|a, b| (&a.what, a.side) == (&b.what, b.side)).map(|same| {
            let mut ids = Vec::from_iter(same.iter().map(|it| it.implementation.clone()));
            ids.dedup();
            (CauseId::new(&same[0].what, &ids), same[0].what.clone())
        });
        causes.collect()
    }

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

    /// Writes it as a vector file of its own, if it is new and stable.
    pub(super) fn save(
        &mut self,
        config: &Config,
        target: &Target,
        seed: u64,
    ) -> Result<(), Diagnostic> {
        let decoded = self.decoded().map(|text| format!("; {text}")).unwrap_or_default();
        let Novelty::New { saved, .. } = &mut self.novelty else { return Ok(()) };
        let step = &self.result.case.steps[0];
        let digest = Digest::of(step.input.node().to_value().canonical());
        let name = hex::encode(&digest.as_bytes()[..4]);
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
        *saved = Some((format!("{}/{name}", target.group()), path));
        Ok(())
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
