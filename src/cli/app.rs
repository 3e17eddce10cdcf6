//! What every command is given.

use std::sync::atomic::AtomicBool;

use super::flags::{Global, RunArgs};
use crate::config::{Config, Suite};
use crate::corpus::Query;
use crate::host::Stop;
use crate::model::{Event, Problems, Selection};
use crate::report::Console;
use crate::run::{Options, Pool};

pub struct App {
    pub global: Global,
    pub console: Console,
    /// Set by Ctrl-C.
    pub stop: Stop,
    /// Set once a run's reports are written, or were tried.
    pub has_reported: AtomicBool,
}

impl App {
    pub fn load(&self) -> Result<(Config, Suite), Problems> {
        let config = Config::load(&self.global.config)?;
        let suite = config.suite(self.global.suite.as_deref())?;
        Ok((config, suite))
    }

    /// Starts the suite's implementations, or those of `--impl`.
    pub fn pool(&self, config: &Config, suite: &Suite) -> Result<Pool, Problems> {
        let chosen = config.choose(suite, &self.global.implementations)?;
        Ok(Pool::start(config, &chosen, self.global.jobs, &self.stop, &mut |event| {
            self.aside(event)
        })?)
    }

    /// The cases of a suite that these flags ask for.
    pub fn request(&self, args: &RunArgs, suite: Suite) -> Query {
        let implementations = self.global.implementations.clone();
        let selection =
            Selection { filter: args.filter.clone(), tags: args.tag.clone(), implementations };
        Query { suite, selection, shard: args.shard, strict: args.strict, ..Query::default() }
    }

    /// How to run those cases, where no flag says more.
    pub fn options(&self, request: Query) -> Options {
        Options { request, jobs: self.global.jobs, stop: self.stop.clone(), ..Options::default() }
    }

    /// Prints the events that a command without a terminal report still owes the user.
    pub fn aside(&self, event: Event<'_>) {
        match event {
            Event::Building(id) => self.console.remark(&format!("building {id}\n")),
            Event::Diagnostic(diagnostic) => self.console.diagnostic(diagnostic),
            _ => {}
        }
    }
}
