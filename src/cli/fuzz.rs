//! `fuzz`: looks for divergences with generated inputs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::value::RawValue;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::config::{Config, Seconds, Selector, Suite};
use crate::explore::{
    self, Budget, Campaign, Counts, Discovery, Novelty, Observer, Settings, Target, bug_report,
};
use crate::model::{Diagnostic, Fault, Identity, Instability, Name, Selection};
use crate::report::text::{self, count, safe};
use crate::run::{self, Pool};

const INPUT_BYTES: usize = 400;
/// From this share of inputs that all reject, a run says little about the others.
const MOSTLY_REJECTED: f64 = 0.9;

#[derive(Debug, clap::Args)]
pub struct FuzzArgs {
    /// A [[fuzz]] entry, or a method whose cases are mutated [default: every entry, or else every method]
    id: Option<String>,
    /// The same seed and pool give the same inputs [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs each target gets
    #[arg(long, value_name = "N", default_value = "10000", conflicts_with = "time")]
    num: NonZeroUsize,
    /// Run for this long instead, such as 5m, shared between the targets
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    time: Option<Seconds>,
    /// When an answer counts as a hang [default: the suite's or the implementation's timeout]
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    timeout: Option<Seconds>,
    /// The longest that one finding is shrunk
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = seconds)]
    shrink_time: Seconds,
    /// Also shrink up to N more inputs that look like each finding, old or new, to find other causes
    #[arg(long, value_name = "N", default_value = "0")]
    variants: usize,
    /// Write no vectors, and leave the pool as it is
    #[arg(long)]
    no_save: bool,
    /// Where the inputs that showed new behaviours are kept [default: .orchestrator/fuzz]
    #[arg(long, value_name = "DIR")]
    pool: Option<PathBuf>,
    /// Learn nothing from the answers, and use no pool: the baseline for measuring feedback
    #[arg(long, conflicts_with = "pool")]
    blind: bool,
}

fn seconds(text: &str) -> Result<Seconds, String> {
    text.to_owned().try_into()
}

#[derive(Serialize)]
struct Report {
    seed: u64,
    targets: Vec<TargetReport>,
    faults: Vec<Fault>,
}

#[derive(Serialize)]
struct TargetReport {
    id: String,
    method: String,
    inputs: usize,
    compared: usize,
    rejected: usize,
    behaviours: usize,
    /// How many inputs each slow implementation was not asked.
    spared: BTreeMap<Name, usize>,
    findings: Vec<FindingReport>,
}

#[derive(Serialize)]
struct FindingReport {
    status: &'static str,
    split: String,
    count: usize,
    input: Option<Box<RawValue>>,
    minimal: bool,
    case: Option<String>,
    file: Option<String>,
    instability: Option<Instability>,
    causes: Vec<String>,
    report: String,
}

pub fn run(app: &App, args: &FuzzArgs) -> ExitResult {
    let (mut config, mut suite) = app.load()?;
    let targets = explore::targets(&config, &suite, args.id.as_deref())?;
    suite.timeout = args.timeout.or(suite.timeout);
    // Here a crash is what is looked for, however many come in a row.
    config.implementations.iter_mut().for_each(|one| one.max_faults = Some(NonZeroUsize::MAX));
    let shared = |time: Seconds| Budget::Time(time.0 / targets.len() as u32);
    let pools = || args.pool.clone().unwrap_or_else(|| config.state_folder().join("fuzz"));
    let command = run::command(&config, &suite);
    let settings = Settings {
        seed: args.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        budget: args.time.map_or(Budget::Inputs(args.num.get()), shared),
        shrink_time: args.shrink_time.0,
        variants: args.variants,
        save: !args.no_save,
        pools: (!args.blind).then(pools),
    };
    let mut pool = app.pool(&config, &suite)?;
    let (mut reports, mut exit) = (Vec::new(), Exit::Success);
    for target in targets.iter().take_while(|_| !app.stop.is_set()) {
        if pool.is_spoiled() {
            break;
        }
        let campaign = Campaign::new(&config, &suite, target, &settings, &mut pool, &app.stop)?;
        let (id, source, seed) = (safe(&target.fuzz.id), campaign.source(), settings.seed);
        app.console.print(&format!("fuzzing {id} from {source}, with --seed {seed}\n"));
        let bar = ProgressBar::new_spinner();
        bar.set_message("running the saved and the known cases");
        let (counts, findings) = campaign.run(&mut Watcher { app, bar, command: &command })?;
        exit = exit.max(conclude(app, &pool, target, &counts, &findings));
        app.console.diagnostics(&left_out(&config, &suite, &findings));
        let findings =
            findings.iter().map(|it| FindingReport::new(it, pool.identities(), &command));
        reports.push(TargetReport::new(target, counts, findings.collect()));
    }
    let summary = pool.finish(&mut |event| app.aside(event));
    for Fault { implementation, message, .. } in &summary.faults {
        app.console.print(&format!("fault: {implementation}: {}\n", safe(message)));
    }
    let faults = summary.faults.clone();
    app.console.print_json(&Report { seed: settings.seed, targets: reports, faults });
    app.console.diagnostics(&summary.errors);
    Ok(exit.max(Exit::from(&summary)))
}

fn share_rejected(counts: &Counts) -> f64 {
    counts.rejected as f64 / counts.inputs.max(1) as f64
}

fn tally(counts: &Counts, findings: &[Discovery]) -> String {
    format!(
        "{}, {:.0} a second, {:.0}% rejected by all, {}, {}",
        count(counts.inputs, "input"),
        counts.inputs as f64 / counts.searching.as_secs_f64().max(1e-6),
        share_rejected(counts) * 100.0,
        count(counts.behaviours, "behaviour"),
        count(findings.iter().filter(|it| it.is_new()).count(), "new finding"),
    )
}

/// Prints how a target fared, and what makes that less than it seems.
fn conclude(app: &App, pool: &Pool, target: &Target, counts: &Counts, found: &[Discovery]) -> Exit {
    let row = |finding: &Discovery| {
        let novelty = match &finding.novelty {
            Novelty::New { saved: Some((id, _)), .. } => format!("new: {}", safe(id)),
            Novelty::New { saved: None, .. } => "new".to_owned(),
            Novelty::Recorded(id) => format!("like {}", safe(id)),
            Novelty::Unstable(it) => format!("{} is {}", it.implementation, it.instability),
        };
        vec![count(finding.count, "input"), novelty, safe(&finding.split.to_string())]
    };
    let rows = text::columns(&Vec::from_iter(found.iter().map(row)), "  ");
    app.console.print(&format!("{}: {}\n{rows}", safe(&target.fuzz.id), tally(counts, found)));

    let method = target.fuzz.method();
    let ids = pool.identities().iter().map(|identity| identity.id.as_str());
    let silent = Vec::from_iter(ids.filter(|id| !counts.answered.contains(*id))).join(", ");
    let mut problems = Vec::new();
    if counts.inputs == 0 {
        let error = Diagnostic::error(format!(
            "the time ran out before any input to `{method}` was answered"
        ));
        problems.push(error.hint("give a longer --time, or a shorter --timeout"));
    } else if counts.compared == 0 && found.is_empty() {
        problems.push(match counts.answered.first() {
            None => Diagnostic::error(format!("no implementation answered `{method}`")),
            Some(_) => {
                Diagnostic::error(format!("no answer to `{method}` was compared with anything"))
                    .hint("it takes two implementations, or a generator that gives expected values")
            }
        });
    } else if !silent.is_empty() {
        problems.push(Diagnostic::warning(format!("`{method}` was not answered by {silent}")));
    }
    if (1..counts.inputs / 2).contains(&counts.compared) {
        let (compared, inputs) = (counts.compared, counts.inputs);
        let warning =
            Diagnostic::warning(format!("only {compared} of {inputs} inputs were compared"));
        problems.push(warning.hint("the others had no second answer and no expected value"));
    }
    if share_rejected(counts) >= MOSTLY_REJECTED {
        let warning =
            Diagnostic::warning("nearly all inputs were rejected, so this run proves little");
        problems
            .push(warning.hint("narrow `input`, add valid cases to mutate, or write a generator"));
    }
    for (id, spared) in &counts.spared {
        let cause =
            format!("{id} is slow or hangs, and was spared {spared} of {} inputs", counts.inputs);
        let hint =
            "a shorter --timeout makes hangs cheaper; with --num, every input goes to everyone";
        problems.push(Diagnostic::warning(cause).hint(hint));
    }
    if counts.cut_short {
        let warning = Diagnostic::warning(format!("stopped early, after {} hangs", counts.hangs));
        problems.push(warning.hint("to go on past them, give --time and a short --timeout"));
    }
    if counts.inputs > 0 || !pool.is_spoiled() {
        app.console.diagnostics(&problems);
    }
    match problems.iter().any(Diagnostic::is_error) {
        true => Exit::Untrusted,
        false => Exit::failed_if(found.iter().any(Discovery::is_new)),
    }
}

/// Warns of each saved finding that the suite will not run, and so will not fail for.
fn left_out(config: &Config, suite: &Suite, found: &[Discovery]) -> Vec<Diagnostic> {
    let selector = Selector::new(config, suite, &Selection::default(), None);
    let warnings = found.iter().filter_map(|finding| {
        let Novelty::New { saved: Some((id, file)), .. } = &finding.novelty else { return None };
        let hint = match &suite.paths {
            Some(globs) if !globs.iter().any(|glob| glob.matches(file)) => {
                "add \"vectors/regressions\" to its `paths`"
            }
            _ if !selector.would_select(id) => "add \"regressions.*\" to its `allow_tests`",
            _ => return None,
        };
        Some(Diagnostic::warning(format!("suite `{}` will not run `{id}`", suite.id)).hint(hint))
    });
    warnings.collect()
}

struct Watcher<'a> {
    app: &'a App,
    bar: ProgressBar,
    command: &'a str,
}

impl Observer for Watcher<'_> {
    fn progress(&mut self, counts: &Counts, findings: &[Discovery]) {
        self.bar.set_message(tally(counts, findings));
    }

    fn found(&mut self, finding: &Discovery, identities: &[Identity]) {
        let console = self.app.console;
        let most = if console.verbose { usize::MAX } else { INPUT_BYTES };
        let report = bug_report(finding, identities, self.command, most);
        let fate = match &finding.novelty {
            Novelty::New { saved: Some((_, file)), .. } => {
                format!("  saved as {}\n", file.display())
            }
            Novelty::Unstable(_) => "  not saved, since a vector would not hold it\n".to_owned(),
            _ => String::new(),
        };
        self.bar
            .suspend(|| console.print(&format!("{} {report}{fate}", console.paint.bad("FOUND"))));
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl TargetReport {
    fn new(target: &Target, counts: Counts, findings: Vec<FindingReport>) -> Self {
        Self {
            id: target.fuzz.id.clone(),
            method: target.fuzz.method().to_owned(),
            inputs: counts.inputs,
            compared: counts.compared,
            rejected: counts.rejected,
            behaviours: counts.behaviours,
            spared: counts.spared,
            findings,
        }
    }
}

impl FindingReport {
    fn new(finding: &Discovery, identities: &[Identity], command: &str) -> Self {
        let (status, minimal, case, file) = match &finding.novelty {
            Novelty::New { minimal, saved } => {
                let (case, file) = saved.clone().unzip();
                ("new", *minimal, case, file.map(|file| file.display().to_string()))
            }
            Novelty::Recorded(id) => ("recorded", false, Some(id.clone()), None),
            Novelty::Unstable(_) => ("unstable", false, None, None),
        };
        let input = RawValue::from_string(finding.input().node().compact()).ok();
        Self {
            status,
            split: finding.split.to_string(),
            count: finding.count,
            input,
            minimal,
            case,
            file,
            instability: match &finding.novelty {
                Novelty::Unstable(unstable) => Some(unstable.instability),
                _ => None,
            },
            causes: finding.causes().iter().map(|(id, _)| id.to_string()).collect(),
            report: bug_report(finding, identities, command, usize::MAX),
        }
    }
}
