//! `known-divergences.json`, and the files of implementations that keep their own.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::files;
use crate::model::{Diagnostic, Divergence, Name};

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
    const FILE: &str = "known-divergences.json";

    fn shared_file(config: &Config) -> PathBuf {
        config.file.with_file_name(Self::FILE)
    }

    /// Where an implementation's entries belong; nowhere if the config lacks it.
    fn file_of(config: &Config, id: &str) -> Option<PathBuf> {
        let own = &config.implementations.iter().find(|entry| entry.id == id)?.known_divergences;
        let below =
            own.iter().flat_map(|own| own.components()).filter(|it| *it != Component::CurDir);
        Some(match own {
            Some(_) => config.file.with_file_name(PathBuf::from_iter(below)),
            None => Self::shared_file(config),
        })
    }

    /// Reads the file beside a config, and those of its implementations.
    pub fn load(config: &Config) -> Result<Self, Diagnostic> {
        let files = Self::by_file(config)?.into_values();
        Ok(Self { entries: files.flat_map(|known| known.entries).collect() })
    }

    fn by_file(config: &Config) -> Result<BTreeMap<PathBuf, Self>, Diagnostic> {
        let own = config.implementations.iter().filter_map(|it| Self::file_of(config, &it.id));
        let (shared, mut by_file) = (Self::shared_file(config), BTreeMap::new());
        for path in BTreeSet::from_iter(own.chain([shared.clone()])) {
            let known = Self::read(&path)?;
            // Whoever keeps one implementation's file must not excuse another with it.
            let is_foreign =
                |id: &&Name| Self::file_of(config, id).is_some_and(|file| file != path);
            let mut ids = known.entries.iter().map(|entry| &entry.implementation);
            if path != shared
                && let Some(id) = ids.find(is_foreign)
            {
                let cause = format!("has an entry for {id}, and is not its `known_divergences`");
                let hint = format!("delete that entry, or move it to {}", Self::FILE);
                return Err(Diagnostic::error(cause).in_file(path.display()).hint(hint));
            }
            by_file.insert(path, known);
        }
        Ok(by_file)
    }

    /// Without the file, nothing is known.
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let shown = path.display().to_string();
        Self::parse(&files::read_text(path, &shown, files::MAX_FILE_BYTES)?, &shown)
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

    /// Drops and adds entries in the files as they are now, so that what was edited or recorded
    /// since a run read them survives. Each entry goes where it belongs. Gives the files written.
    pub fn amend(
        config: &Config,
        removed: &[Divergence],
        added: &[Divergence],
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let shared = Self::shared_file(config);
        let _lock = files::lock(&shared)?;
        let old = Self::by_file(config)?;
        let removed: HashSet<_> = removed.iter().map(identity).collect();
        let kept =
            old.iter().flat_map(|(path, known)| known.entries.iter().map(move |it| (path, it)));
        let kept = kept.filter(|(_, entry)| !removed.contains(&identity(entry)));
        let mut new = BTreeMap::from_iter(old.keys().map(|path| (path.clone(), Self::default())));
        let mut present = HashSet::new();
        for (path, entry) in kept.chain(added.iter().map(|entry| (&shared, entry))) {
            let file = Self::file_of(config, &entry.implementation).unwrap_or_else(|| path.clone());
            new.entry(file)
                .or_default()
                .entries
                .extend(present.insert(identity(entry)).then(|| entry.clone()));
        }
        let mut changed =
            Vec::from_iter(new.iter().filter(|(path, it)| it.entries != old[*path].entries));
        // An entry that moves is in its new file before it leaves the old one.
        changed.sort_by_key(|(path, _)| **path == shared);
        changed.into_iter().map(|(path, known)| known.save(path).map(|()| path.clone())).collect()
    }

    /// Writes the file sorted, with one entry a line, so that a change is easy to review.
    fn save(&self, path: &Path) -> Result<(), Diagnostic> {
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
        files::write(path, text)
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
