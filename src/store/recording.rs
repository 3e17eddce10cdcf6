//! A report as the source of the answers of implementations that are not here.

use std::collections::HashMap;
use std::path::Path;

use super::{AnswerRecord, Header, Report};
use crate::model::{
    Answer, AnswerKind, Case, Diagnostic, Digest, Identity, MatchMode, Name, Outcome,
};

type Records = Vec<(Name, AnswerRecord<'static>)>;

/// It is held whole, since a run need not ask in the report's order.
pub struct Recording {
    header: Header,
    /// By id, each case's digest and its answers.
    cases: HashMap<String, (Digest, Records)>,
}

impl Recording {
    /// Keeps the answers of the implementations that are `wanted`.
    pub fn read(path: &Path, wanted: &[&Name]) -> Result<Self, Diagnostic> {
        let (report, mut cases) = (Report::open(path)?, HashMap::new());
        for result in report.results()? {
            let mut result = result?;
            result.implementations.retain(|id, _| wanted.contains(&id));
            cases.insert(result.id, (result.case_digest, Vec::from_iter(result.implementations)));
        }
        Ok(Self { header: report.header, cases })
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.header.implementations.iter().map(|stored| stored.id.as_str())
    }

    /// Answers that the report had from another keep their first date.
    pub fn identity(&self, id: &str) -> Option<Identity> {
        let mut identity = self.header.implementations.iter().find(|it| it.id == id)?.restore();
        identity.recorded.get_or_insert_with(|| self.header.generated_at.clone());
        Some(identity)
    }

    /// What it said to a step, or why that is not known.
    pub fn answer(&self, id: &Name, case: &Case, step: usize) -> Result<Answer, &'static str> {
        const ABSENT: &str = "the recording has no answer to it";
        let (digest, records) = self.cases.get(&case.id).ok_or("it is new since the recording")?;
        if *digest != case.digest() {
            return Err("it has changed since the recording");
        }
        let (_, record) = records.iter().find(|(whose, _)| whose == id).ok_or(ABSENT)?;
        let all = record.answers.as_deref().unwrap_or(std::slice::from_ref(record));
        // One that lacked the method of a later step was never asked the earlier ones.
        let lacking = || all.iter().find(|record| record.kind == AnswerKind::Unsupported);
        let record = all.iter().find(|it| it.step_in(case) == Some(step)).or_else(lacking);
        let record = record.filter(|record| record.kind != AnswerKind::Skipped).ok_or(ABSENT)?;
        if record.omitted.is_some() && record.output.is_none() {
            return Err("the report was written with --outputs none");
        }
        let is_verbatim = record.output.is_some() && record.omitted.is_none();
        let restored = record.restore(case, id).ok().filter(|answer| match &answer.outcome {
            Outcome::Output(output) => {
                // An output that the report left out is known only as well as its run compared it.
                let was_under = |mode: MatchMode| record.digest == Some(mode.digest(output));
                was_under(case.rules.mode)
                    || was_under(MatchMode::Bytes)
                    || (is_verbatim && was_under(MatchMode::Exact))
            }
            _ => true,
        });
        restored.ok_or("the recorded answer was edited, or compared under another `match`")
    }
}
