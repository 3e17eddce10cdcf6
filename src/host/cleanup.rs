//! `stop`: ending what a process leaves outside its own group, such as a container.

use std::sync::Arc;

use super::process::{Bounds, run_to_end};
use super::{Context, Launch, Stop};
use crate::config::{Argv, Implementation};
use crate::model::{Diagnostic, with_tail};

/// Dropping it runs `stop`, so no way for a process to end can leave that out.
pub struct Cleanup {
    /// What `{process}` stands for.
    pub name: String,
    run: Option<Box<dyn FnOnce() + Send>>,
}

/// The words of a command for the process of this name.
pub fn naming(words: &[String], name: &str) -> Vec<String> {
    words.iter().map(|word| word.replace(Implementation::PROCESS, name)).collect()
}

impl Cleanup {
    /// For a process that is about to start. Nothing if its entry has no `stop`.
    pub fn new(
        context: &Arc<Context>,
        implementation: &Implementation,
        launch: &Launch,
        warn: impl FnOnce(Diagnostic) + Send + 'static,
    ) -> Option<Self> {
        let argv = implementation.stop.clone()?;
        let name = format!("orchestrator-{}-{:x}", std::process::id(), fastrand::u64(..));
        let command = launch.command(argv.program(), &naming(argv.arguments(), &name));
        let (context, id) = (context.clone(), implementation.id.clone());
        let (timeout, own_name) = (implementation.startup_timeout.0, name.clone());
        let run = move || {
            // Ctrl-C must not cut it short: that is when it is needed most.
            let stop = &Stop::default();
            let stdout = (context.config.max_line_bytes.get(), "max_line_bytes");
            let bounds = Bounds { timeout, stdout, stop };
            let cause = match run_to_end(command, &[], bounds, &context.reaper) {
                Ok(ended) if ended.succeeded() => return,
                Ok(ended) => with_tail(ended.cause, &ended.stderr),
                Err(error) => format!("cannot be started: {error}"),
            };
            // Without the name, the failures of all its processes are one warning.
            let cause = cause.replace(&own_name, Implementation::PROCESS);
            let hint = "something may still be running. `stop` should succeed when there is \
                        nothing left to stop";
            warn(Diagnostic::warning(format!("{id}: `{argv}` {cause}")).hint(hint));
        };
        Some(Self { name, run: Some(Box::new(run)) })
    }

    /// The arguments of the command that starts the process which `cleanup` is for.
    pub fn arguments(cleanup: Option<&Self>, argv: &Argv) -> Vec<String> {
        match cleanup {
            Some(cleanup) => naming(argv.arguments(), &cleanup.name),
            None => argv.arguments().to_vec(),
        }
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        if let Some(run) = self.run.take() {
            run();
        }
    }
}
