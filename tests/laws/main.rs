//! The laws: what holds for every project, tested on generated ones.

#[path = "../support/mod.rs"]
mod support;

mod freshness;
mod roles;
