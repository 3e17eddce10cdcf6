//! `variants`: a folder with an input has one of every kind, or says why not.

use std::collections::BTreeMap;

use super::layout::{Input, Layout, split};
use crate::formats::loader::Loader;
use crate::model::Diagnostic;

impl Layout<'_> {
    /// A lack is excused by a `skip_path` over the file that it would be, or by the format itself,
    /// which is asked with the folder and the variant.
    pub fn require_variants(
        &self,
        inputs: &[Input],
        excused: impl Fn(&str, &str) -> bool,
        loader: &mut Loader,
    ) {
        let variants = &self.corpus.variants;
        let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for input in inputs.iter().filter(|_| !variants.is_empty()) {
            let (folder, name) = split(&input.file.relative);
            folders.entry(folder).or_default().push(name);
        }
        for (folder, names) in folders {
            let stem = |name: &&str| {
                variants.iter().find_map(|it| Some(name.strip_suffix(it)?.to_owned()))
            };
            let stem = names.iter().find_map(stem).unwrap_or_default();
            let path =
                |variant: &str| std::path::Path::new(folder).join(format!("{stem}{variant}"));
            let lacking = variants.iter().filter(|variant| {
                !names.iter().any(|name| name.ends_with(*variant))
                    && !excused(folder, variant)
                    && !loader.skips(&self.file(loader, path(variant)))
            });
            let lacking = Vec::from_iter(lacking.map(String::as_str));
            if let Some(first) = lacking.first() {
                let cause = format!("has no input that ends in `{}`", lacking.join("` or `"));
                let hint = format!(
                    "add what it lacks, or say why not in a [[skip_path]] for {}",
                    path(first).display()
                );
                let shown = self.file(loader, folder);
                loader.report(Diagnostic::error(cause).in_file(&shown.shown).hint(hint));
            }
        }
    }
}
