//! Suite input: a suite's `input` gives the verdicts of merging it into each input by hand, after
//! `$from` is resolved. Its known entries are its own.

use serde_json::json;

use crate::generator::{Expected, Report, Verdict, law};

#[test]
fn a_suites_input_is_merged_as_by_hand_and_its_entries_are_its_own() {
    law(|trial, world, report| {
        let mut by_hand = world.unexcused();
        by_hand.suite.input = false;
        // Only an adapter sees an input with its `$from` filled in, so the adapters merge.
        by_hand.merge = json!({"options": {"fold": 1, "more": [1]}, "x": {"deep": true}});
        let input = "input = { options = { fold = 1, more = [1] }, x = { deep = true } }";
        let project = world.project().config(&(by_hand.suite("other") + input));
        // A recording has answers only to the inputs that it was made with.
        let processes = world.ids_where(|it| !it.recorded).join(",");
        let by_hand = by_hand.run(&["--impl", &processes]);
        let flags = ["--suite", "other", "--impl", &processes, "--record-known", "--reason", "why"];
        let merged = Report::of(&project, &flags);
        trial.all_alike("by hand, and by the suite", &by_hand, &merged);
        for (_, case) in world.cases() {
            let inputs = |it: &Verdict| Vec::from_iter(it.answers().map(|(_, answer)| answer.meta));
            trial.same(case, "the inputs", inputs(by_hand.on(case)), inputs(merged.on(case)));
        }
        trial.all_alike("beside another suite's entries", report, &Report::of(&project, &[]));
    });
}

#[test]
fn a_suite_that_keeps_only_outcomes_and_asks_everyone_is_as_by_hand() {
    law(|trial, world, _| {
        let mut plain = world.live().unexcused();
        plain.suite.drops_expected = false;
        let mut by_hand = plain.clone();
        for case in by_hand.cases_mut() {
            case.implementations = None;
            for step in &mut case.steps {
                (step.expected, step.must_accept) = match step.expected {
                    None => (None, step.must_accept),
                    Some(Expected::Output(_)) => (None, true),
                    Some(Expected::Rejection(_)) => (Some(Expected::Rejection(None)), false),
                    Some(Expected::Any { or_rejection, .. }) => (None, !or_rejection),
                };
            }
        }
        let suite = plain.suite("other") + "outcome_only = true\nallowlists = false";
        let by_suite = Report::of(&plain.project().config(&suite), &["--suite", "other"]);
        trial.all_alike("by hand, and by the suite", &by_hand.run(&[]), &by_suite);
    });
}
