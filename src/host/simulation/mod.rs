//! Drives blame through seeded schedules of faults, and holds it to the Blame law.
//!
//! `SCHEDULES=N` sets how many, and `FIRST_SCHEDULE=N` the seed to start from.

mod law;
mod schedule;

use std::env;
use std::panic::catch_unwind;

use schedule::Schedule;

fn number(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

#[test]
fn every_fault_is_blamed_on_its_own_case_or_listed_and_no_other_case_suffers() {
    let (first, count) = (number("FIRST_SCHEDULE", 0), number("SCHEDULES", 10_000));
    let mut seen = law::Seen::default();
    for seed in first..first + count {
        let checked = catch_unwind(|| {
            let record = Schedule::draw(seed).run();
            law::check(&record).unwrap_or_else(|breach| panic!("{breach}\n{record}"))
        });
        seen += checked.unwrap_or_else(|_| panic!("repeat with FIRST_SCHEDULE={seed} SCHEDULES=1"));
    }
    println!("{count} schedules: {seen:?}");
    if count >= 1000 {
        assert!(seen.blamed as u64 > count / 2 && seen.faults as u64 > count / 2, "too tame");
        assert!(seen.absorbed * 20 < seen.faults, "the exception has become the rule");
    }
}
