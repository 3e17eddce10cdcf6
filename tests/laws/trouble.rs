//! Our trouble is ours: when the orchestrator lacks a descriptor, disk or memory, it exits 2, and
//! no implementation is said to fail.

use std::process::Command;

use crate::generator::{Report, Trial, Verdict, World, law};
use crate::support::Run;

/// Records the known divergences, with the soft limit of `ulimit -FLAG` lowered.
fn short_of(trial: &mut Trial<'_>, world: &World, report: &Report, flag: &str, most: u64) {
    let project = world.project();
    // With that signal ignored, a write past the limit fails as one to a full disk does.
    let script = format!("trap '' XFSZ; ulimit -S{flag} {most}; exec \"$@\"");
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_orchestrator"), "--json"]);
    command.args(["--record-known", "--reason", "why"]);
    // To see what a cache depends on behind a launcher would take most of this test's time.
    command.args(world.launcher.is_empty().then_some("--cache=cache.csv"));
    let run = Run::of(command.current_dir(project.root()));
    let last = Vec::from_iter(run.stderr.lines().rev().take(8));
    let what = format!("ulimit -{flag} {most} gave exit {:?} after {last:#?}", run.code);
    trial.run_holds(matches!(run.code, Some(0..=2)), || what.clone());
    if run.code == Some(2) {
        let is_kept = world.read_known(&project).len() == world.known.len();
        trial.run_holds(is_kept || flag == "f", || format!("entries were recorded: {what}"));
        trial.run_holds(!run.stderr.is_empty(), || format!("nothing was said: {what}"));
    }
    if matches!(run.code, Some(0 | 1)) || run.stdout.ends_with("}\n") {
        let short = Report::read(run);
        trial.run_holds(short.faults.is_empty(), || format!("{:?}: {what}", short.faults));
        if short.code != Some(2) {
            trial.run_holds(short.total == report.total, || format!("cases are missing: {what}"));
            return trial.all_alike(&what, report, &short);
        }
        for (_, case) in world.cases() {
            let Some(verdict) = short.results.iter().find(|it| it.id == case.id) else { continue };
            let lost = |verdict: &Verdict, id: &str| {
                verdict
                    .answers()
                    .any(|(of, it)| of == id && ["crash", "timeout"].contains(&&*it.kind))
            };
            for id in verdict.implementations.keys() {
                trial.holds(case, !lost(verdict, id) || lost(report.on(case), id), || what.clone());
            }
        }
    }
}

#[test]
fn a_lack_of_descriptors_fails_nobody() {
    law(|trial, world, report| {
        // A shell needs ten to start.
        let most = trial.rng.u64(11..70);
        short_of(trial, world, report, "n", most);
    });
}

#[test]
fn a_lack_of_disk_fails_nobody() {
    law(|trial, world, report| {
        let blocks = trial.rng.u64(1..8) << trial.rng.u8(..7);
        short_of(trial, world, report, "f", blocks);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_lack_of_memory_fails_nobody() {
    law(|trial, world, report| {
        // Of data, which leaves room to load the program. Each thread's stack takes 2 MiB of it.
        let kibibytes = trial.rng.u64(6_000..80_000);
        // The adapters are not to run short.
        let lift = ["sh", "-c", "ulimit -Sd $(ulimit -Hd); exec \"$@\"", "sh"];
        let world = World { launcher: lift.map(Into::into).into(), ..world.clone() };
        short_of(trial, &world, report, "d", kibibytes);
    });
}
