//! An implementation that is not here, and whose answers are in a report.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::interface::{Received, Shortage, Transport, Unavailable};
use crate::host::blame::{Loss, Reply, Sending};
use crate::host::job::Message;
use crate::host::shared::Shared;
use crate::model::{Diagnostic, Outcome};
use crate::store::Recording;

pub struct Recorded {
    shared: Arc<Shared>,
    recording: Arc<Recording>,
    replies: Vec<Reply>,
    /// How many cases it has no answer to, by cause.
    ignored: BTreeMap<&'static str, usize>,
}

impl Recorded {
    pub fn new(shared: &Arc<Shared>, recording: Arc<Recording>) -> Self {
        Self { shared: shared.clone(), recording, replies: Vec::new(), ignored: BTreeMap::new() }
    }
}

impl Transport for Recorded {
    fn start(&mut self) -> Result<(), Unavailable> {
        Ok(())
    }

    fn send(&mut self, Sending { id, job, step, .. }: &Sending) {
        let whose = self.shared.implementation.id_in_recording();
        let (outcome, detail) = match self.recording.answer(whose, &job.case, *step) {
            Ok(answer) => (answer.outcome, answer.detail),
            Err(cause) => {
                *self.ignored.entry(cause).or_default() += 1;
                (Outcome::Skipped(cause.to_owned()), None)
            }
        };
        self.replies.push(Reply { id: *id, outcome, detail });
    }

    fn receive(&mut self, _nap: Option<Duration>) -> Result<Received, Shortage> {
        Ok(Received { replies: mem::take(&mut self.replies), ..Received::default() })
    }

    fn time_out(&mut self) -> Option<Loss> {
        None
    }

    fn close(&mut self) -> Option<Loss> {
        None
    }
}

impl Drop for Recorded {
    fn drop(&mut self) {
        for (cause, count) in &self.ignored {
            let id = &self.shared.implementation.id;
            let cause = format!("{id} is ignored in {count} of the cases, each because {cause}");
            let warning = Diagnostic::warning(cause).hint("a newer report would have its answers");
            self.shared.send(Message::Warning(warning));
        }
    }
}
