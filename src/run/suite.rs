//! A suite, from its files to its summary.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::thread;
use std::time::{Instant, SystemTime};

use super::engine::Engine;
use super::tracker::{Remains, Tracker};
use super::unused_input::unused_input;
use super::{EarlierAnswers, Options, Policy, Pool, Sink};
use crate::config::{Config, Implementation, Scrutiny, Suite};
use crate::corpus::{Query, Stream};
use crate::git;
use crate::model::{
    Case, Diagnostic, Divergence, Event, Fault, Identity, Plan, Problems, Summary, shell_word,
};
use crate::store::{Known, Timings};

/// Where answers come from.
pub enum Source<'a> {
    /// The implementations, where there is no earlier answer.
    Live(Option<&'a mut dyn EarlierAnswers>),
    /// Only what these implementations answered earlier, and the faults that they had then.
    Stored { identities: Vec<Identity>, faults: Vec<Fault>, earlier: &'a mut dyn EarlierAnswers },
}

/// Fails only if nothing can run. After `Event::Began`, what goes wrong is in the summary.
pub fn run_suite(
    config: &Config,
    options: &Options,
    source: Source<'_>,
    sink: &mut Sink<'_>,
) -> Result<Summary, Problems> {
    let (mut warnings, mut told) = (Vec::new(), HashSet::new());
    let (plan, summary) = conduct(config, options, source, &mut |event| match event {
        Event::Diagnostic(warning) if told.contains(&warning.cause) => {}
        Event::Diagnostic(warning) if warning.file.is_none() => {
            warnings.push(warning.cause.clone());
            told.insert(warning.cause.clone());
            sink(event);
        }
        _ => sink(event),
    })?;
    let summary = Summary { warnings, ..summary };
    sink(Event::Ended(&plan, &summary));
    Ok(summary)
}

fn conduct(
    config: &Config,
    options: &Options,
    source: Source<'_>,
    sink: &mut Sink<'_>,
) -> Result<(Plan, Summary), Problems> {
    let (clock, started, request) = (Instant::now(), SystemTime::now(), &options.request);
    let known = Known::load(config);
    thread::scope(|scope| {
        let mut stream = Stream::start(scope, config, request);
        let chosen = choose(config, request, matches!(source, Source::Live(Some(_))));
        // A shard that is dealt no case still owes `merge` its report.
        let goes_on = stream.has_more() || request.shard.is_some();
        let (true, Ok(known), Ok(chosen)) = (goes_on, &known, &chosen) else {
            stream.by_ref().for_each(drop);
            let loaded = stream.finish();
            let mut problems = loaded.problems();
            problems.extend(known.clone().err().into_iter().chain(chosen.err()));
            return Err(Problems(problems));
        };
        let (mut pool, mut earlier) = match source {
            Source::Live(earlier) => {
                (Pool::start(config, chosen, options.jobs, &options.stop, sink)?, earlier)
            }
            Source::Stored { identities, faults, earlier } => {
                (Pool::stored(identities, faults, &options.stop), Some(earlier))
            }
        };
        let plan = Plan { started, shuffle: options.shuffle, ..plan(config, request, &pool) };
        sink(Event::Began(&plan));
        let policy = Policy {
            known: known_in(known, config, &request.suite),
            min_evidence: request.suite.min_evidence,
            fail_fast: options.fail_fast,
            inspect: false,
            recheck: if options.gathering { 0 } else { config.recheck },
            timings: Timings::load(&config.state_folder(), &request.suite.id),
            deadline: None,
        };
        let mut tracker = Tracker::new(&plan);
        earlier.iter_mut().for_each(|earlier| earlier.begin(&pool.identities));
        let engine = Engine::new(&mut pool, &policy)
            .reusing(earlier.as_deref_mut().map(|earlier| earlier as _));
        match options.shuffle {
            None => engine.run(&mut stream, sink, |result, sink| tracker.note(&result, sink)),
            Some(seed) => run_shuffled(engine, stream.by_ref().collect(), seed, sink, &mut tracker),
        }
        let mut processes = pool.finish(sink);
        let unused = unused_input(&request.suite, chosen, request.strict);
        for diagnostic in earlier.into_iter().flat_map(EarlierAnswers::end).chain(unused) {
            match diagnostic.is_error() {
                true => processes.errors.push(diagnostic),
                false => sink(Event::Diagnostic(&diagnostic)),
            }
        }
        let loaded = stream.finish();
        let summary =
            tracker.conclude(processes, Remains { config, options, policy: &policy, loaded }, sink);
        Ok((plan, Summary { elapsed: clock.elapsed(), ..summary }))
    })
}

/// The implementations that run, each with how closely it is looked at first.
pub(super) fn choose(
    config: &Config,
    request: &Query,
    cached: bool,
) -> Result<Vec<Implementation>, Diagnostic> {
    let mut chosen = config.choose(&request.suite, &request.selection.implementations)?;
    let scrutiny = Scrutiny { cached, strict: request.strict };
    chosen.iter_mut().for_each(|entry| entry.scrutiny = scrutiny);
    Ok(chosen)
}

/// The known divergences that apply in a suite, by case.
pub fn known_in(known: &Known, config: &Config, suite: &Suite) -> HashMap<String, Vec<Divergence>> {
    let mut by_case = known.by_case(suite.variant());
    for entry in by_case.values_mut().flatten() {
        let seen_in = entry.timed_out_in.as_deref().and_then(|id| config.suite(Some(id)).ok());
        entry.other_timeout = seen_in.is_some_and(|seen_in| seen_in.timeout != suite.timeout);
    }
    by_case
}

fn run_shuffled(
    engine: Engine<'_>,
    mut cases: Vec<Arc<Case>>,
    seed: u64,
    sink: &mut Sink<'_>,
    tracker: &mut Tracker<'_>,
) {
    shuffle(&mut cases, seed);
    let mut results = Vec::new();
    engine.run(cases, sink, |result, _| results.push(result));
    results.sort_by_key(|result| result.case.index);
    results.iter().for_each(|result| tracker.note(result, sink));
}

/// The order that `--shuffle` gives.
pub fn shuffle<T>(cases: &mut [T], seed: u64) {
    fastrand::Rng::with_seed(seed).shuffle(cases);
}

/// What is about to run, starting now.
pub(super) fn plan(config: &Config, request: &Query, pool: &Pool) -> Plan {
    let command = command(config, &request.suite);
    Plan {
        suite: request.suite.id.clone(),
        started: SystemTime::now(),
        commit: request.digest.then(|| git::head(&config.root)).flatten(),
        selection: request.selection.clone(),
        shard: request.shard,
        shuffle: None,
        implementations: pool.identities.clone(),
        command,
    }
}

/// How a command for this config and suite begins.
pub fn command(config: &Config, suite: &Suite) -> String {
    let mut command = "orchestrator".to_owned();
    if config.file.as_os_str() != "Config.toml" {
        command += &format!(" --config {}", shell_word(&config.file.to_string_lossy()));
    }
    if suite.id != Suite::DEFAULT {
        command += &format!(" --suite {}", shell_word(&suite.id));
    }
    command
}
