//! The exit codes.

use crate::model::{Conclusion, Problems, Summary};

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
pub type ExitResult = Result<Exit, Problems>;

impl Exit {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Success }
    }
}

impl From<&Summary> for Exit {
    fn from(summary: &Summary) -> Self {
        match summary.conclusion() {
            Conclusion::Passed => Self::Success,
            Conclusion::Failed => Self::Failed,
            Conclusion::Untrusted => Self::Untrusted,
            Conclusion::Interrupted => Self::Interrupted,
        }
    }
}
