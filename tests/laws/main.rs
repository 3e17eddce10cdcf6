//! The laws: what holds for every project, tested on generated ones.

#[path = "../support/served.rs"]
mod served;
#[path = "../support/mod.rs"]
mod support;

mod blame;
mod excuses;
mod freshness;
mod generator;
mod guard;
mod independence;
mod one_verdict;
mod oracle;
mod roles;
mod suite_input;
mod trouble;
mod vanishing;
