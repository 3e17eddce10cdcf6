//! Gives the answers in reports back, case by case. Reports list their results in corpus order,
//! so only the next one of each is held.

use std::iter::Peekable;

use crate::model::{Answer, AnswerKind, Case, CaseResult, Diagnostic, Identity, Name, Outcome};
use crate::run::EarlierAnswers;
use crate::run::flight::takers;
use crate::store::{AnswerRecord, Report, Results, StoredResult};

struct Part {
    shown: String,
    results: Peekable<Results>,
    /// Its result for the case being judged.
    current: Option<StoredResult>,
}

impl Part {
    fn turn_to(&mut self, case: &Case) {
        if self.current.as_ref().is_none_or(|current| current.id != case.id) {
            let next =
                self.results.next_if(|next| next.as_ref().is_ok_and(|next| next.id == case.id));
            self.current = next.and_then(Result::ok);
        }
    }
}

pub struct Replay {
    parts: Vec<Part>,
    identities: Vec<Identity>,
    /// The first answer that could not be given back. Others tend to follow from it.
    problem: Option<Diagnostic>,
    /// How many `cross` cases have implementations that never ran together.
    partly_crossed: usize,
    /// Those of the reports' own runs.
    warnings: Vec<Diagnostic>,
}

impl Replay {
    pub fn new(reports: &[Report]) -> Result<Self, Diagnostic> {
        let part = |report: &Report| {
            let (shown, results) =
                (report.path.display().to_string(), report.results()?.peekable());
            Ok(Part { shown, results, current: None })
        };
        let parts = reports.iter().map(part).collect::<Result<_, Diagnostic>>()?;
        let warnings = reports.iter().flat_map(|report| &report.header.warnings);
        let warnings = warnings.map(Diagnostic::warning).collect();
        Ok(Self { parts, identities: Vec::new(), problem: None, partly_crossed: 0, warnings })
    }

    /// The part with an implementation's answers to the current case, and the answers.
    fn stored(&self, id: &Name) -> Option<(usize, &[AnswerRecord<'static>])> {
        self.parts.iter().enumerate().find_map(|(index, part)| {
            let record = part.current.as_ref()?.implementations.get(id)?;
            Some((index, record.answers.as_deref().unwrap_or(std::slice::from_ref(record))))
        })
    }

    fn answers(&self, case: &Case, id: &Name) -> Result<Vec<Answer>, Diagnostic> {
        let (index, stored) =
            self.stored(id).filter(|(_, all)| !all.is_empty()).ok_or_else(|| {
                Diagnostic::error(format!("no report has the answer of {id} to {}", case.id))
                    .hint("a report was edited, or its run had another config")
            })?;
        let part = &self.parts[index];
        let unusable = |cause: &str| {
            Diagnostic::error(format!("the answer of {id} to {} {cause}", case.id))
                .in_file(&part.shown)
        };
        if part.current.as_ref().is_some_and(|result| result.case_digest != case.digest()) {
            return Err(unusable("is to another version of that case"));
        }
        let takes_part = |id: &str| self.identities.iter().any(|identity| identity.id == id);
        let stored =
            stored.iter().filter(|stored| stored.producer.as_deref().is_none_or(takes_part));
        let is_recorded = self.identities.iter().any(|it| it.id == *id && it.recorded.is_some());
        let restore = |stored: &AnswerRecord<'_>| match stored.step_in(case) {
            // It is the recording that lacked an answer, and not a config that skipped it.
            Some(step) if is_recorded && stored.kind == AnswerKind::Skipped => {
                let cause = stored.message.as_deref().unwrap_or_default().to_owned();
                Ok(Answer::new(id.clone(), step, Outcome::Skipped(cause)))
            }
            _ => restore(case, id, stored).map_err(unusable),
        };
        stored.map(restore).collect()
    }
}

impl EarlierAnswers for Replay {
    fn begin(&mut self, implementations: &[Identity]) {
        self.identities = implementations.to_vec();
    }

    fn recall(&mut self, case: &Case, implementation: &Identity) -> Option<Vec<Answer>> {
        self.parts.iter_mut().for_each(|part| part.turn_to(case));
        self.answers(case, &implementation.id)
            .map_err(|error| self.problem.get_or_insert(error))
            .ok()
    }

    fn keep(&mut self, result: &mut CaseResult) {
        let case = &result.case;
        self.parts.iter_mut().for_each(|part| part.turn_to(case));
        for (answer, mark) in result.answers.iter().zip(&mut result.verdict.marks) {
            let stored = self.stored(&answer.implementation).into_iter().flat_map(|(_, all)| all);
            let mut same = stored.filter(|stored| stored.step_in(case) == Some(answer.step));
            mark.instability =
                same.find_map(|stored| stored.instability).filter(|_| mark.status.fails());
        }
        let parts = || {
            let ids = takers(case, &self.identities).map(|(_, identity)| &identity.id);
            ids.filter_map(|id| Some(self.stored(id)?.0))
        };
        self.partly_crossed += usize::from(case.cross && parts().min() != parts().max());
    }

    fn end(&mut self) -> Vec<Diagnostic> {
        let unread = self.parts.iter_mut().filter_map(|part| {
            Some(part.results.next()?.map_or_else(std::convert::identity, |result| {
                let cause = format!("lists {} out of corpus order, or it is no case", result.id);
                Diagnostic::error(cause).in_file(&part.shown)
            }))
        });
        let partly_crossed = (self.partly_crossed > 0).then(|| {
            Diagnostic::warning(format!(
                "in {} of the `cross` cases, only implementations that ran together read each other",
                self.partly_crossed
            ))
        });
        unread
            .chain(self.problem.take())
            .chain(self.warnings.drain(..))
            .chain(partly_crossed)
            .collect()
    }
}

/// A report leaves out an output that is equal to the expected value, so its digest is checked.
fn restore(case: &Case, id: &Name, stored: &AnswerRecord<'_>) -> Result<Answer, &'static str> {
    let answer = stored.restore(case, id)?;
    match &answer.outcome {
        Outcome::Output(output) if stored.digest != Some(case.rules.mode.digest(output)) => {
            Err("does not match its digest: the report was edited, or `match` has changed")
        }
        _ => Ok(answer),
    }
}
