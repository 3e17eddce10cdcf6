//! A file of cases in any syntax, as JSON that knows where it comes from.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use crate::config::Argv;
use crate::config::json_cases::JsonCases;
use crate::files::BYTE_ORDER_MARK;
use crate::formats::loader::Loader;
use crate::formats::syntax::Document;
use crate::host::Tool;
use crate::json::{Json, Node};
use crate::model::{Diagnostic, Origin, SourceFile};

const CONVERT_TIMEOUT: Duration = Duration::from_secs(600);

pub struct CaseFile {
    pub source: Arc<SourceFile>,
    pub document: Document,
}

impl CaseFile {
    pub fn parse(
        source: Arc<SourceFile>,
        layout: &JsonCases,
        text: String,
    ) -> Result<Self, Diagnostic> {
        Self::of(source, Document::read_as(layout, text))
    }

    /// What `command` prints for the file.
    pub fn convert(
        source: Arc<SourceFile>,
        command: &Argv,
        layout: &JsonCases,
        loader: &Loader,
    ) -> Result<Self, Diagnostic> {
        let document = converted(&source, command, layout, loader);
        Self::of(source, document)
    }

    fn of(source: Arc<SourceFile>, read: Result<Document, Diagnostic>) -> Result<Self, Diagnostic> {
        Ok(Self { document: read.map_err(|problem| problem.in_file(&source.shown))?, source })
    }

    pub fn top(&self) -> Node<'_> {
        self.document.json.node()
    }

    /// A part of the file, unless JSON cannot hold it.
    pub fn value(&self, node: Node<'_>) -> Result<Json, Diagnostic> {
        self.document.value(node).map_err(|problem| problem.in_file(&self.source.shown))
    }

    pub fn origin(&self, node: Node<'_>) -> Origin {
        Origin { file: self.source.clone(), line: self.document.line(node) }
    }

    pub fn error(&self, node: Node<'_>, cause: impl Display) -> Diagnostic {
        self.document.place(node, Diagnostic::error(cause).in_file(&self.source.shown))
    }

    pub fn warning(&self, node: Node<'_>, cause: impl Display) -> Diagnostic {
        Diagnostic::warning(cause).in_file(&self.source.shown).at_line(self.document.line(node))
    }
}

fn converted(
    source: &SourceFile,
    command: &Argv,
    layout: &JsonCases,
    loader: &Loader,
) -> Result<Document, Diagnostic> {
    // An absolute path is never taken for an option.
    let path = std::path::absolute(&source.path).map_err(Diagnostic::error)?;
    let words = command.words().iter().map(|word| word.replace("{path}", &path.to_string_lossy()));
    let argv = Argv::try_from(Vec::from_iter(words)).map_err(Diagnostic::error)?;
    let tool = Tool { argv: &argv, stdin: "", env: &[], timeout: CONVERT_TIMEOUT };
    let output = tool.output(loader.config).map_err(Diagnostic::error)?;
    let text = String::from_utf8(output)
        .map_err(|_| Diagnostic::error(format!("the output of `{argv}` is not UTF-8")))?;
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text);
    match Document::read_as(layout, text.into()) {
        Ok(document) => Ok(document.without_lines()),
        Err(Diagnostic { line, cause, .. }) => Err(Diagnostic::error(format!(
            "line {} of the output of `{argv}`: {cause}",
            line.unwrap_or(1)
        ))),
    }
}
