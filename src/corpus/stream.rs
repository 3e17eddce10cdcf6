//! Loading on a thread of its own, so that it overlaps with running.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{Scope, ScopedJoinHandle};
use std::{mem, panic, vec};

use super::{Loaded, Query, load};
use crate::config::Config;
use crate::model::Case;

const BATCH_CASES: usize = 512;
const BATCH_BYTES: usize = 1 << 20;

/// The selected cases, in corpus order.
pub struct Stream<'scope> {
    batch: vec::IntoIter<Arc<Case>>,
    batches: Receiver<Vec<Arc<Case>>>,
    thread: ScopedJoinHandle<'scope, Loaded>,
}

impl<'scope> Stream<'scope> {
    pub fn start(
        scope: &'scope Scope<'scope, '_>,
        config: &'scope Config,
        request: &'scope Query,
    ) -> Self {
        let (sender, batches) = sync_channel(4);
        let thread = scope.spawn(move || {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            let loaded = load(config, request, |case| {
                bytes += case.weight();
                batch.push(Arc::new(case));
                if batch.len() < BATCH_CASES && bytes < BATCH_BYTES {
                    return true;
                }
                bytes = 0;
                sender.send(mem::replace(&mut batch, Vec::with_capacity(BATCH_CASES))).is_ok()
            });
            if loaded.finished {
                // Nobody listens after a run that was cut short.
                let _ = sender.send(batch);
            }
            loaded
        });
        Self { batch: Vec::new().into_iter(), batches, thread }
    }

    /// Waits until there is a case or there will be none, and says which.
    pub fn has_more(&mut self) -> bool {
        while self.batch.len() == 0 {
            let Ok(batch) = self.batches.recv() else { return false };
            self.batch = batch.into_iter();
        }
        true
    }

    /// Stops reading, if that is still going on.
    pub fn finish(self) -> Loaded {
        drop(self.batches);
        self.thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    }
}

impl Iterator for Stream<'_> {
    type Item = Arc<Case>;

    fn next(&mut self) -> Option<Arc<Case>> {
        self.has_more().then(|| self.batch.next())?
    }
}
