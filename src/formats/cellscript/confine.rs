//! Paths that must stay inside a scenario's folder.

use std::path::{Component, Path, PathBuf};

/// The file that `path` names in `folder`, which need not exist.
pub fn confine(folder: &Path, path: &str) -> Result<PathBuf, String> {
    let plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if path.is_empty() || !Path::new(path).components().all(plain) {
        return Err(format!("{path:?} must be a relative path with no `..`"));
    }
    let resolve = |place: &Path| {
        place.canonicalize().map_err(|error| format!("{path:?} cannot be resolved: {error}"))
    };
    let joined = folder.join(path);
    // A missing file would be found through the last part of its path that is there.
    let present =
        joined.ancestors().find(|place| place.symlink_metadata().is_ok()).unwrap_or(folder);
    if !resolve(present)?.starts_with(resolve(folder)?) {
        return Err(format!("{path:?} leads out of the scenario's folder through a link"));
    }
    Ok(joined)
}
