//! The inputs that fuzzing has kept for one target, so that the next run starts from them.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::files;
use crate::json::Json;
use crate::model::Diagnostic;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredPool {
    schema: Version,
    /// What rejections said that they expected.
    pub words: Vec<String>,
    pub inputs: Vec<KeptInput>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
enum Version {
    #[default]
    #[serde(rename = "orchestrator-pool-v1")]
    One,
}

/// The smallest input that has shown one behaviour.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptInput {
    pub behaviour: u64,
    pub reception: Reception,
    /// How many inputs have shown the behaviour.
    pub hits: u32,
    /// How many inputs were made from this one.
    pub turns: u32,
    #[serde(with = "as_text")]
    pub input: Json,
}

/// What the implementations made of an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reception {
    Accepted,
    Rejected,
    Disputed,
}

impl StoredPool {
    pub const MAX_INPUTS: usize = 4096;

    pub fn new(words: Vec<String>, inputs: Vec<KeptInput>) -> Self {
        Self { schema: Version::One, words, inputs }
    }

    /// An empty one if there is no file.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let shown = path.display().to_string();
        let text = files::read_text(path, &shown, files::MAX_FILE_BYTES);
        let pool = text.and_then(|text| files::parse_json::<Self>(&text, &shown));
        let mut pool = pool.map_err(|problem| problem.hint("delete it to start a new pool"))?;
        pool.inputs.truncate(Self::MAX_INPUTS);
        Ok(pool)
    }

    /// As far as there is room, what another run has saved meanwhile is kept too.
    pub fn save(mut self, path: &Path) -> Result<(), Diagnostic> {
        let _lock = files::lock(path)?;
        let ours = HashSet::<u64>::from_iter(self.inputs.iter().map(|kept| kept.behaviour));
        let theirs = Self::load(path)?;
        self.inputs
            .extend(theirs.inputs.into_iter().filter(|kept| !ours.contains(&kept.behaviour)));
        self.inputs.truncate(Self::MAX_INPUTS);
        files::write_with(path, |out| Ok(serde_json::to_writer(out, &self)?))
    }
}

/// An input is stored as a string of its JSON, which no reader of the file can change.
mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::json::Json;

    pub fn serialize<S: Serializer>(input: &Json, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(input.text())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Json, D::Error> {
        Json::parse(String::deserialize(from)?)
            .map_err(|error| D::Error::custom(format!("an input is not JSON: {}", error.cause)))
    }
}
