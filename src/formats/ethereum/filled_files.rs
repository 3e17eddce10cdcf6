//! Finds the filled test that was made from a filler, for its compiled code.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::tree::Tree;
use crate::files::MAX_FILE_BYTES;
use crate::formats::content::read_text;
use crate::model::Diagnostic;

pub struct FilledFiles {
    folder: PathBuf,
    /// The files below `folder` by name, listed when a filled test is first not in its usual place.
    by_name: OnceCell<HashMap<OsString, Vec<PathBuf>>>,
    /// Files that are there and cannot be read. Passed over, they would turn cases into skips.
    pub unreadable: RefCell<Vec<Diagnostic>>,
}

impl FilledFiles {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, by_name: OnceCell::new(), unreadable: RefCell::default() }
    }

    /// The test named `test` in a filled file whose `_info.source` names `filler`.
    pub fn find(&self, filler: &Path, test: &str) -> Option<Tree> {
        let name = format!("{}.json", filler.file_stem()?.to_str()?.strip_suffix("Filler")?);
        let read = |path: &PathBuf| {
            let text =
                path.exists().then(|| read_text(path, &path.to_string_lossy(), MAX_FILE_BYTES))?;
            let text = text.map_err(|problem| self.unreadable.borrow_mut().push(problem)).ok()?;
            let file = Tree::from_json(&text).ok()?;
            let filled_test = file.get(test)?;
            let source = Path::new(filled_test.get("_info")?.get("source")?.text().ok()?);
            let shared =
                source.iter().rev().zip(filler.iter().rev()).take_while(|(a, b)| a == b).count();
            (shared > 0).then(|| (shared, filled_test.clone()))
        };
        let usual = usual_folder(filler).and_then(|folder| read(&folder.join(&name)));
        // Tests in different folders may share a name, so the longest match of paths wins.
        let elsewhere = || {
            self.listing()
                .get(&OsString::from(&name))?
                .iter()
                .filter_map(read)
                .max_by_key(|(n, _)| *n)
        };
        usual.or_else(elsewhere).map(|(_, filled_test)| filled_test)
    }

    fn listing(&self) -> &HashMap<OsString, Vec<PathBuf>> {
        self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
            for entry in WalkDir::new(&self.folder)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .flatten()
            {
                by_name.entry(entry.file_name().to_owned()).or_default().push(entry.into_path());
            }
            by_name
        })
    }
}

/// Upstream fills `src/XFiller/a/bFiller.yml` into `X/a/b.json`.
fn usual_folder(filler: &Path) -> Option<PathBuf> {
    let folder = filler.parent()?;
    folder.ancestors().find_map(|fillers| {
        let suite = fillers.file_name()?.to_str()?.strip_suffix("Filler")?;
        let root = fillers.parent().filter(|parent| parent.ends_with("src"))?.parent()?;
        Some(root.join(suite).join(folder.strip_prefix(fillers).ok()?))
    })
}
