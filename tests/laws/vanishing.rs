//! Nothing vanishes: every selected case has one result. Every configured corpus, implementation
//! and suite input is used, or the run says that it was not.

use std::collections::BTreeSet;

use crate::generator::{Case, Report, law};
use crate::support::Run;

#[test]
fn every_selected_case_has_one_result_with_a_word_on_each_implementation() {
    law(|trial, world, report| {
        let count = |status: &str| report.results.iter().filter(|it| it.status == status).count();
        let tally = [report.passed, report.failed, report.known, report.skipped];
        let counted = ["passed", "failed", "known", "skipped"].map(count);
        trial.run_holds(tally == counted, || format!("the tally is {tally:?}, not {counted:?}"));
        for (_, case) in world.cases() {
            let verdict = report.on(case);
            let asked = world.ids().into_iter().filter(|id| case.allows(id));
            let asked = BTreeSet::from_iter(asked.filter(|_| !world.is_skipped(case)));
            let heard = verdict.implementations.keys().cloned().collect();
            trial.same(case, "who is listed", asked, heard);
            let is_explained = verdict.status != "skipped" || verdict.reason.is_some();
            trial.holds(case, is_explained, || "skipped for no reason".into());
        }

        let (mut flags, mut selected) = (Vec::new(), Vec::from_iter(world.cases().map(|it| it.1)));
        if trial.rng.bool() {
            flags.extend(["--filter", "c0*", "--filter", "*/3"]);
            selected.retain(|case| case.id.starts_with("c0") || case.id.ends_with("/3"));
        }
        if trial.rng.bool() {
            flags.extend(["--tag", "red", "--tag", "green", "--tag", "blue"]);
            selected.retain(|case| case.tags.iter().any(|tag| tag != "rare"));
        }
        if trial.rng.bool() {
            flags.extend(["--shard", "2/2"]);
            selected = selected.into_iter().skip(1).step_by(2).collect();
        }
        let part = world.run(&flags);
        let wanted = Vec::from_iter(selected.iter().map(|case: &&Case| &case.id));
        let listed = Vec::from_iter(part.results.iter().map(|verdict| &verdict.id));
        let is_whole = listed == wanted && part.total == wanted.len();
        trial.run_holds(is_whole, || format!("{flags:?} gave {listed:?}, not {wanted:?}"));
        trial.all_alike("among fewer cases", report, &part);
    });
}

#[test]
fn what_is_configured_and_not_used_is_named() {
    law(|trial, world, _| {
        let mut twin = world.live();
        twin.suite.input = true;
        let everyone = Some(world.ids());
        twin.cases_mut()
            .for_each(|it| it.implementations = it.implementations.take().or(everyone.clone()));
        let program = |id: &str, name: &str| {
            format!("[[implementation]]\nid = '{id}'\nexec.m.command = ['{name}']\n")
        };
        let absent = program("absent", "no-such-program") + "optional = 'local'";
        let project = twin.project().config(&program("unasked", "true")).config(&absent);
        let (in_ci, hollow) = (trial.seed % 4 == 2, trial.seed % 4 == 3);
        let emptied = format!("vectors/{}.json", trial.pick(&world.corpora).name);
        if hollow {
            project.write(&emptied, r#"{"vectors": []}"#);
        }
        let mut command = project.command(&["--json"]);
        command.env_remove("CI").envs(in_ci.then_some(("CI", "true")));
        let run = Report::read(Run::from(command.output().unwrap()));
        let (said, words) = match (in_ci, hollow) {
            (true, _) => (&run.errors, vec!["absent"]),
            (_, true) => (&run.errors, vec![&*emptied]),
            _ => (&run.warnings, vec!["absent", "is put to unasked", "no command of unasked"]),
        };
        for word in words {
            let is_said = said.iter().any(|line| line.contains(word));
            trial.run_holds(is_said, || format!("no word of `{word}` in {said:?}"));
        }
        let is_refused = run.code == Some(2);
        trial.run_holds(is_refused == (in_ci || hollow), || format!("exit {:?}", run.code));
    });
}
