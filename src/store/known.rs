//! `known-divergences.json`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::model::{Diagnostic, Divergence};

/// Wrong answers that are excused, grouped by reason.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownFile {
    schema: Version,
    divergences: Vec<Reasoned>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum Version {
    #[serde(rename = "orchestrator-known-v1")]
    V1,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reasoned {
    reason: String,
    entries: Vec<Divergence>,
}

/// The known divergences of a project.
#[derive(Debug, Clone, Default)]
pub struct Known {
    pub entries: Vec<Divergence>,
}

impl Known {
    pub const FILE: &str = "known-divergences.json";

    fn path(config_file: &Path) -> PathBuf {
        config_file.with_file_name(Self::FILE)
    }

    /// Reads the file beside a config. Without one, nothing is known.
    pub fn load(config_file: &Path) -> Result<Self, Diagnostic> {
        let path = Self::path(config_file);
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let shown = path.display().to_string();
        Self::parse(&files::read_text(&path, &shown, files::MAX_FILE_BYTES)?, &shown)
    }

    pub fn parse(text: &str, shown: &str) -> Result<Self, Diagnostic> {
        let file: KnownFile = files::parse_json(text, shown).map_err(|problem| {
            match text.contains("\n<<<<<<< ") {
                true => problem.hint(
                    "keep the entries of both sides, or take one side and record again; \
                     --record-known then drops those that no longer hold",
                ),
                false => problem,
            }
        })?;
        let mut entries = Vec::new();
        for Reasoned { reason, entries: own } in file.divergences {
            if let (Some(first), "") = (own.first(), reason.trim()) {
                return Err(Diagnostic::error(format!("the reason for `{}` is empty", first.case))
                    .in_file(shown));
            }
            entries.extend(
                own.into_iter().map(|entry| Divergence { reason: reason.clone(), ..entry }),
            );
        }
        Ok(Self { entries })
    }

    /// The entries that apply in a suite, by case. `variant` is the suite's id if it changes its cases.
    pub fn by_case(&self, variant: Option<&str>) -> HashMap<String, Vec<Divergence>> {
        let mut by_case: HashMap<_, Vec<_>> = HashMap::new();
        for entry in self.entries.iter().filter(|entry| entry.suite.as_deref() == variant) {
            by_case.entry(entry.case.clone()).or_default().push(entry.clone());
        }
        by_case
    }

    /// Drops and adds entries in the file as it is now, so that what was edited or recorded since a
    /// run read it survives.
    pub fn amend(
        config_file: &Path,
        removed: &[Divergence],
        added: &[Divergence],
    ) -> Result<(), Diagnostic> {
        if removed.is_empty() && added.is_empty() {
            return Ok(());
        }
        let _lock = files::lock(&Self::path(config_file))?;
        let mut known = Self::load(config_file)?;
        let removed: HashSet<_> = removed.iter().map(identity).collect();
        known.entries.retain(|entry| !removed.contains(&identity(entry)));
        let mut present: HashSet<_> = known.entries.iter().map(identity).collect();
        known.entries.extend(added.iter().filter(|entry| present.insert(identity(entry))).cloned());
        known.save(config_file)
    }

    /// Writes the file sorted, with one entry a line, so that a change is easy to review.
    fn save(&self, config_file: &Path) -> Result<(), Diagnostic> {
        let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for entry in &self.entries {
            by_reason
                .entry(&entry.reason)
                .or_default()
                .push(format!("\n        {}", to_json(entry)));
        }
        let groups = by_reason.into_iter().map(|(reason, mut entries)| {
            entries.sort();
            format!(
                "\n    {{\n      \"reason\": {},\n      \"entries\": [{}\n      ]\n    }}",
                to_json(&reason),
                entries.join(",")
            )
        });
        let groups = groups.collect::<Vec<_>>().join(",");
        let text = format!(
            "{{\n  \"schema\": {},\n  \"divergences\": [{groups}\n  ]\n}}\n",
            to_json(&Version::V1)
        );
        files::write(&Self::path(config_file), text)
    }
}

/// Which answer an entry excuses, apart from the words that people may edit.
fn identity(entry: &Divergence) -> impl Hash + Eq + use<> {
    let Divergence { case, implementation, suite, step, producer, field, .. } = entry;
    let place = to_json(&(case, implementation, suite, step, producer, field));
    (place, entry.kind, entry.digest, entry.case_digest, entry.flaky)
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only string keys")
}
