//! What the user asks of a campaign.

use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, Clone, Copy)]
pub enum Budget {
    Inputs(usize),
    Time(Duration),
}

pub struct Settings {
    pub seed: u64,
    pub budget: Budget,
    /// For each finding.
    pub shrink_time: Duration,
    /// How many more inputs of each lead are shrunk, though a finding accounts for them.
    pub variants: usize,
    /// Whether vectors and pools are written.
    pub save: bool,
    /// The folder of the pools. With none, answers have no bearing on later inputs.
    pub pools: Option<PathBuf>,
}
