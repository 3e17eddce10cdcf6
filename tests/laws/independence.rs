//! Independence: whether an answer matches the expected value, and on what evidence, does not
//! depend on another implementation, or on that one's skips and known entries.

use crate::generator::{Case, Corpus, Expected, Finding, Implementation, Verdict, law};

#[test]
fn an_answer_matches_its_expected_value_in_company_as_it_does_alone() {
    law(|trial, world, report| {
        let id = trial.pick(&world.ids_where(Implementation::is_live));
        let alone = world.run(&["--impl", &id]);
        for (_, case) in world.cases().filter(|(_, case)| !case.cross) {
            if world.entries(case).iter().any(|entry| entry["implementation"] == *id) {
                continue;
            }
            let (alone, company) = (alone.on(case), report.on(case));
            let what = format!("{id} alone and in company");
            trial.same(case, &what, matches(alone, &id), matches(company, &id));
            if alone.status_of(&id) == Some("passed") && !case.has_round_trip() {
                trial.same(case, &what, &alone.evidence, &company.evidence);
                let disputed = company.blamed(Finding::is_dispute).iter().any(|it| it.0 == id);
                let passed = company.status_of(&id) == Some("passed");
                trial.holds(case, passed || disputed, || format!("{id} passes only alone"));
            }
        }
    });
}

/// Where an implementation misses the expected values, and which of several it chose.
fn matches(verdict: &Verdict, id: &str) -> String {
    let mut misses = verdict.blamed(|finding| finding.kind == "expected");
    misses.retain(|(answer, ..)| *answer == id);
    let own = verdict.answers().filter(|(of, _)| *of == id);
    format!("{misses:?} {:?}", Vec::from_iter(own.map(|(_, answer)| answer.choice)))
}

#[test]
fn others_dispute_only_what_the_expected_value_leaves_open() {
    law(|trial, world, report| {
        for (corpus, case) in world.cases().filter(|_| !world.suite.drops_expected) {
            for finding in report.on(case).findings.iter().filter(|it| it.is_dispute()) {
                trial.holds(case, is_open(corpus, case, finding), || format!("{finding:?}"));
            }
        }
    });
}

fn is_open(corpus: &Corpus, case: &Case, finding: &Finding) -> bool {
    match &case.step(&finding.step).expected {
        _ if corpus.evidence == Some("none") => true,
        Some(Expected::Output(expected)) if corpus.mode == "subset" => {
            let differences = finding.groups.iter().filter_map(|group| group.difference.as_ref());
            let mut places = differences.map(|it| it["pointer"].as_str().unwrap());
            places.all(|place| expected.pointer(place).is_none())
        }
        Some(Expected::Output(expected)) => expected.pointer(&finding.field).is_none(),
        Some(Expected::Rejection(_)) => false,
        Some(Expected::Any { .. }) => corpus.mode == "subset" || !finding.field.is_empty(),
        None => true,
    }
}
