//! Scripts: what runs them, and the line ends that stop them from running.

use std::path::{Path, PathBuf};

use super::language::tool_name;
use super::tree;
use crate::config::Argv;
use crate::host::Launch;

pub fn is_shell(program: &Path) -> bool {
    ["sh", "bash", "dash", "ksh", "zsh"].contains(&tool_name(program))
}

/// With its carriage return, if it has one.
fn first_line(file: &Path) -> String {
    let head = tree::head(file, 4096);
    String::from_utf8_lossy(&head).split('\n').next().unwrap_or_default().to_owned()
}

/// The interpreter and its arguments, from a `#!` line.
pub fn interpreter(file: &Path) -> Vec<String> {
    let line = first_line(file);
    let words = line.strip_prefix("#!").unwrap_or_default().split_whitespace();
    let words = words.skip_while(|word| word.ends_with("/env") || *word == "-S");
    words.map(str::to_owned).collect()
}

pub fn is_shell_script(file: &Path) -> bool {
    tree::extension(file) == "sh"
        || interpreter(file).first().is_some_and(|program| is_shell(Path::new(program)))
}

pub fn has_crlf(file: &Path) -> bool {
    cfg!(unix) && first_line(file).ends_with('\r')
}

/// The script of this command that its CRLF line ends break. The system takes the carriage return
/// for a part of the interpreter's name, and a shell for a part of each line's last word.
pub fn find_crlf(launch: &Launch, argv: &Argv) -> Option<PathBuf> {
    let program = launch.find(argv.program())?;
    let (script, is_broken) = if is_shell(&program) {
        let script = argv.arguments().iter().find(|word| !word.starts_with('-'))?;
        (launch.cwd.join(script), true)
    } else {
        let is_broken = interpreter(&program).len() == 1 || is_shell_script(&program);
        (program, is_broken)
    };
    (is_broken && script.is_file() && has_crlf(&script)).then(|| script.components().collect())
}
