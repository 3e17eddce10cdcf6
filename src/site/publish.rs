//! Adds reports to a site's archive, and writes its pages.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::archive::{Archive, write_if_changed};
use super::{badge, implementation, overview};
use crate::config::Implementation;
use crate::files;
use crate::model::Diagnostic;
use crate::store::Report;

/// How many runs were new, and how many the site has.
pub struct Published {
    pub added: usize,
    pub runs: usize,
}

/// Writes nothing unless every report can be added.
pub fn publish(folder: &Path, reports: &[Report]) -> Result<Published, Diagnostic> {
    let index = folder.join("index.html");
    let _lock = files::lock(&index)?;
    if index.exists() && !folder.join("data/runs").is_dir() {
        let problem =
            Diagnostic::error("is not a page of a conformance site, and would be overwritten");
        return Err(problem.in_file(index.display()).hint("name a folder of its own"));
    }
    let mut archive = Archive::open(folder.join("data"))?;
    reports.iter().try_for_each(|report| archive.add(report))?;
    let latest = archive.latest_run()?;
    archive.save()?;
    let ever = archive.runs.values().flat_map(|run| &run.scores).map(|score| &score.id);
    for id in BTreeSet::from_iter(ever.filter(|id| Implementation::is_valid_id(id))) {
        let page = folder.join(format!("implementations/{id}.html"));
        match latest.scores.iter().position(|score| score.id == *id) {
            Some(place) => write_if_changed(&page, &implementation::page(&archive, latest, place))?,
            None => _ = fs::remove_file(page),
        }
        // A badge outlives its implementation's page, since other people's pages embed it.
        let badge = badge::svg(id, latest.score(id).map(|score| score.shares));
        write_if_changed(&folder.join(format!("badges/{id}.svg")), &badge)?;
    }
    write_if_changed(&index, &overview::page(&archive, latest))?;
    Ok(Published { added: archive.added.len(), runs: archive.runs.len() })
}
