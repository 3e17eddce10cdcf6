//! The one way to stdout and stderr.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;

use super::text::{Paint, count};
use crate::model::Diagnostic;

/// Without `--verbose`, no more are printed.
const MAX_FILE_WARNINGS: usize = 5;

/// The first write to either stream that failed.
static FAILURE: OnceLock<String> = OnceLock::new();

/// A stream that a CI log may show. GitHub's runner obeys `##[` anywhere in a line, so that
/// bracket is written as an escape.
pub struct Stream<W> {
    inner: W,
    escape: &'static [u8],
    /// The last two bytes written.
    before: [u8; 2],
}

impl<W: Write> Stream<W> {
    pub fn text(inner: W) -> Self {
        Self { inner, escape: br"\u{5b}", before: [0; 2] }
    }

    /// The three characters can only be in a string, whose value the escape keeps.
    pub fn json(inner: W) -> Self {
        Self { escape: br"\u005b", ..Self::text(inner) }
    }

    fn pass(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (before, mut written) = (self.before, 0);
        let two_before =
            |end: usize| [end, end + 1].map(|at| if at < 2 { before[at] } else { bytes[at - 2] });
        self.before = two_before(bytes.len());
        for at in memchr::memchr_iter(b'[', bytes).filter(|at| two_before(*at) == *b"##") {
            self.inner.write_all(&bytes[written..at])?;
            self.inner.write_all(self.escape)?;
            written = at + 1;
        }
        self.inner.write_all(&bytes[written..])
    }
}

fn note(error: &io::Error) {
    if error.kind() != ErrorKind::BrokenPipe {
        FAILURE.get_or_init(|| error.to_string());
    }
}

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pass(bytes).inspect_err(note).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush().inspect_err(note)
    }
}

/// Where text for people goes. A reader that has gone away, as `head` does, is no error.
#[derive(Debug, Clone, Copy)]
pub struct Console {
    /// Stdout is kept for JSON, so everything else goes to stderr.
    pub json: bool,
    pub verbose: bool,
    pub paint: Paint,
}

fn paint_for(stream: impl IsTerminal) -> Paint {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    Paint(!set("NO_COLOR") && (stream.is_terminal() || set("CLICOLOR_FORCE")))
}

impl Console {
    pub fn new(json: bool, verbose: bool) -> Self {
        Self {
            json,
            verbose,
            paint: if json { paint_for(io::stderr()) } else { paint_for(io::stdout()) },
        }
    }

    pub fn print(self, text: &str) {
        match self.json {
            true => self.remark(text),
            false => _ = Stream::text(io::stdout()).write_all(text.as_bytes()),
        }
    }

    /// Prints on stderr.
    pub fn remark(self, text: &str) {
        let _ = Stream::text(io::stderr()).write_all(text.as_bytes());
    }

    /// Fails if anything that was printed is lost, as on a full disk.
    pub fn finish(self) -> Result<(), Diagnostic> {
        let _ = Stream::text(io::stdout()).flush();
        let lost = |error| Diagnostic::error(format!("the output cannot be written: {error}"));
        FAILURE.get().map(lost).map_or(Ok(()), Err)
    }

    /// Prints `value` on stdout, under `--json`.
    pub fn print_json(self, value: &impl serde::Serialize) {
        if let (true, Ok(text)) = (self.json, serde_json::to_string_pretty(value)) {
            let _ = writeln!(Stream::json(io::stdout()), "{text}");
        }
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic) {
        self.remark(&paint_for(io::stderr()).diagnostic(diagnostic));
    }

    /// Prints diagnostics, but only the first few warnings about files.
    pub fn diagnostics<'a>(self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        let mut about_files = 0;
        for diagnostic in diagnostics {
            let minor = !diagnostic.is_error() && diagnostic.file.is_some() && !self.verbose;
            about_files += usize::from(minor);
            if !minor || about_files <= MAX_FILE_WARNINGS {
                self.diagnostic(diagnostic);
            }
        }
        if about_files > MAX_FILE_WARNINGS {
            let more = count(about_files - MAX_FILE_WARNINGS, "more warning");
            self.diagnostic(&Diagnostic::warning(format!(
                "{more} about the files; --validate-only prints them all"
            )));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workflow_command_is_escaped_wherever_the_writes_cut_it() {
        let text = br####"["##[error] #[a] ###[b"]"####;
        for size in 1..text.len() {
            let mut stream = Stream::json(Vec::new());
            text.chunks(size).for_each(|chunk| stream.write_all(chunk).unwrap());
            assert_eq!(stream.inner, br####"["##\u005berror] #[a] ###\u005bb"]"####);
        }
    }
}
