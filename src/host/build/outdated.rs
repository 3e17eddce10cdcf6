//! A program that someone else builds, and that is older than its source.

use std::path::{Path, PathBuf};

use super::language::Language;
use super::{Named, Subject, script, tree};
use crate::model::Diagnostic;

pub fn outdated_program(subject: Subject<'_>, named: &Named) -> Option<Diagnostic> {
    let Subject { context, implementation, launch } = subject;
    if implementation.build.is_some() {
        return None;
    }
    let modified = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
    let newest = named.sources.iter().max_by_key(|source| modified(source))?;
    let built_by_others = implementation.programs().filter_map(|argv| {
        let files = argv.words().iter().filter_map(|it| launch.cwd.join(it).canonicalize().ok());
        let files = Vec::from_iter(files);
        if files.iter().any(|file| named.sources.contains(file)) {
            return None;
        }
        let is_interpreter = |it: &Path| Language::of_tool(it).is_some() || script::is_shell(it);
        match Path::new(argv.program()) {
            program if is_interpreter(program) => {
                files.into_iter().find(|file| tree::extension(file) == "jar")
            }
            _ => launch.find(argv.program()).filter(|_| argv.program().contains('/')),
        }
    });
    let program = built_by_others.min_by_key(|program| modified(program))?;
    let shown = |path: &Path| {
        PathBuf::from_iter(path.strip_prefix(&context.config.root).unwrap_or(path).components())
    };
    (modified(&program) < modified(newest)).then(|| {
        Diagnostic::warning(format!(
            "{}: {} is older than its source {}",
            implementation.id,
            shown(&program).display(),
            shown(newest).display()
        ))
        .hint(
            "build it again, or give the entry a `build`. If it is a script that nothing builds, \
             list it under `sources`",
        )
    })
}
