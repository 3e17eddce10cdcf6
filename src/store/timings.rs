//! How long the last whole run of a suite took. It only ever changes the order of work, so a file
//! that is missing, damaged or cannot be written is no error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::files;
use crate::model::{CaseResult, Digest, Name};

const SLOW: Duration = Duration::from_millis(100);
const MAX_SLOW_CASES: usize = 2_000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Timings(BTreeMap<Name, Timing>);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Timing {
    total: Duration,
    slow: BTreeMap<String, Duration>,
}

impl Timings {
    fn path(folder: &Path, suite: &str) -> PathBuf {
        folder.join("timings").join(hex::encode(&Digest::of(suite).as_bytes()[..8]))
    }

    pub fn load(folder: &Path, suite: &str) -> Self {
        let text = std::fs::read(Self::path(folder, suite)).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    pub fn save(&self, folder: &Path, suite: &str) {
        let text = serde_json::to_vec(self).expect("its keys are strings");
        let _ = files::write_unsynced(&Self::path(folder, suite), &text);
    }

    pub fn record(&mut self, result: &CaseResult) {
        for answer in result.answers.iter().filter(|answer| !answer.reused) {
            let timing = match self.0.get_mut(&answer.implementation) {
                Some(timing) => timing,
                None => self.0.entry(answer.implementation.clone()).or_default(),
            };
            timing.total += answer.time;
            if answer.time >= SLOW && timing.slow.len() < MAX_SLOW_CASES {
                timing.slow.insert(result.case.id.clone(), answer.time);
            }
        }
    }

    pub fn total(&self, implementation: &str) -> Duration {
        self.0.get(implementation).map(|timing| timing.total).unwrap_or_default()
    }

    /// How long the case took, if it was a slow one.
    pub fn slow(&self, implementation: &str, case: &str) -> Option<Duration> {
        self.0.get(implementation)?.slow.get(case).copied()
    }
}
