//! `site`: reports of many runs as a static site of who conforms.
//!
//! `reading` takes from a report what the site needs, the `archive` keeps that, and the pages are
//! drawn afresh from the archive each time.

mod archive;
mod badge;
mod chart;
mod html;
mod implementation;
mod overview;
mod publish;
mod reading;
mod shares;

pub use publish::{Published, publish};
