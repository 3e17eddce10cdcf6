//! `format = "command"`: a user's program prints one vector a line.

use std::sync::Arc;
use std::time::Duration;

use super::loader::{JsonFile, Loader};
use super::object::OddKeys;
use super::vectors::{self, Header};
use crate::config::{Argv, Corpus};
use crate::files::BYTE_ORDER_MARK;
use crate::formats::Format;
use crate::host::Tool;
use crate::model::{Case, Diagnostic, Evidence, Parity, Rules, Slot, SourceFile};

const TIMEOUT: Duration = Duration::from_secs(600);

pub struct Command;

impl Format for Command {
    fn name(&self) -> &'static str {
        "command"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["command"]
    }

    fn has_files(&self) -> bool {
        false
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        let Some(command) = &corpus.command else { return };
        let stand_in = loader.source(corpus, &loader.config.root.join(&corpus.path));
        if !loader.opens(&stand_in) {
            return;
        }
        let tool = Tool { argv: command, stdin: "", env: &[], timeout: TIMEOUT };
        let Some(output) = loader.ok(tool.output(loader.config).map_err(Diagnostic::error)) else {
            return;
        };
        let file = Arc::new(SourceFile {
            path: stand_in.path.clone(),
            shown: format!("the output of `{command}`"),
            relative: stand_in.relative.clone(),
        });
        read_lines(corpus, command, &file, &output, rules, loader);
    }
}

fn read_lines(
    corpus: &Corpus,
    command: &Argv,
    file: &Arc<SourceFile>,
    output: &[u8],
    rules: Arc<Rules>,
    loader: &mut Loader,
) {
    let output = output.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(output);
    if output.trim_ascii().is_empty() {
        loader.report(Diagnostic::error(format!("`{command}` printed no vector")));
    }
    let header = Header {
        group: String::new(),
        method: corpus.method.clone().unwrap_or_default(),
        parity: Parity::Required,
        evidence: corpus.evidence.unwrap_or(Evidence::Absolute),
        implementations: None,
        tags: Vec::new(),
        rules,
        odd_keys: OddKeys::Errors,
    };
    let lines = (1..).zip(output.split(|byte| *byte == b'\n'));
    for (number, line) in lines.filter(|(_, line)| !line.trim_ascii().is_empty()) {
        if let Some(case) = read_line(file, number, line, &header, loader) {
            loader.case(corpus, case);
        }
        if loader.stopped() {
            return;
        }
    }
}

fn read_line(
    file: &Arc<SourceFile>,
    number: usize,
    line: &[u8],
    header: &Header,
    loader: &mut Loader,
) -> Option<Case> {
    let refuse = |cause| {
        let problem = Diagnostic::error(cause).in_file(&file.shown).at_line(number);
        problem.marking(&String::from_utf8_lossy(line), 0..line.len())
    };
    let text = loader.ok(str::from_utf8(line).map_err(|_| refuse("is not UTF-8")))?;
    let line = loader.ok(JsonFile::parse(file, text.into(), number))?;
    let mut case = vectors::vector(&line, line.json.node(), header, loader)?;
    if case.steps.iter().any(|step| step.method.is_empty()) {
        loader.report(refuse("the vector has no method").hint("give it or the corpus a `method`"));
        return None;
    }
    // There is no file for `--accept` to write to.
    case.steps.iter_mut().for_each(|step| step.slot = Slot::None);
    let id = case.name().to_owned();
    let method = case.steps[0].method.clone();
    let (group, name) = id.rsplit_once('/').unwrap_or((&method, &id));
    case.rename(group, name);
    Some(case)
}
