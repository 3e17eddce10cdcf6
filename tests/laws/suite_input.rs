//! Suite input: a suite's `input` gives the verdicts of merging it into each input by hand, after
//! `$from` is resolved. Its known entries are its own.

use serde_json::json;

use crate::generator::{Report, Verdict, law};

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
