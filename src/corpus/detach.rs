//! A case's values are slices of its file's text, so one small case keeps a large file in memory.
//! Where few of a file's cases are selected, they get copies instead.

use arcstr::ArcStr;

use crate::formats::content;
use crate::json::Json;
use crate::model::{Case, Diagnostic, Digest, Expectation, Slot};

#[derive(Default)]
pub struct Detacher {
    /// The last file's text and its digest, which its other cases share.
    last: Option<(ArcStr, Digest)>,
}

impl Detacher {
    pub fn detach(&mut self, case: &mut Case) {
        let source = case.steps[0].input.source();
        if case.steps.iter().any(|step| matches!(step.slot, Slot::Object { .. })) {
            self.last.take_if(|(text, _)| !ArcStr::ptr_eq(text, source));
            let (_, digest) =
                self.last.get_or_insert_with(|| (source.clone(), Digest::of(source.as_str())));
            case.file_digest = Some(*digest);
        }
        case.description.iter_mut().for_each(copy);
        for step in &mut case.steps {
            copy(&mut step.input);
            step.expected.iter_mut().for_each(copy_expected);
        }
    }
}

fn copy(value: &mut Json) {
    if value.text().len() < value.source().len() {
        *value = Json::from(value.node());
    }
}

fn copy_expected(expected: &mut Expectation) {
    match expected {
        Expectation::Output(output) => copy(output),
        Expectation::Rejection { code, .. } => code.iter_mut().for_each(copy),
        Expectation::Any(choices) => choices.iter_mut().for_each(copy_expected),
    }
}

/// What the file of a vector held when that was read.
pub fn file_text(case: &Case) -> Result<ArcStr, Diagnostic> {
    let Some(digest) = case.file_digest else { return Ok(case.steps[0].input.source().clone()) };
    let file = &case.origin.file;
    let text = content::read_text(&file.path, &file.shown, u64::MAX)?;
    match Digest::of(&text) == digest {
        true => Ok(text.into()),
        false => Err(Diagnostic::error("has changed since it was read").in_file(&file.shown)),
    }
}
