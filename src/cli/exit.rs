//! The exit codes.

use crate::model::{Problems, Summary};

/// Where several apply, the greatest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// All that ran passed or was known.
    Success = 0,
    /// A case or a gate failed.
    Failed = 1,
    /// The run cannot be trusted.
    Untrusted = 2,
    Interrupted = 130,
}

/// How a command ends. Problems are printed, and exit with 2.
pub type Ending = Result<Exit, Problems>;

impl Exit {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Success }
    }
}

impl From<&Summary> for Exit {
    fn from(summary: &Summary) -> Self {
        match summary {
            Summary { interrupted: true, .. } => Self::Interrupted,
            Summary { errors, .. } if !errors.is_empty() => Self::Untrusted,
            _ => Self::failed_if(summary.failed()),
        }
    }
}
