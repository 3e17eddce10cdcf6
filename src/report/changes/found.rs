//! What a comparison found, and how a terminal shows it.

use std::fmt::Write;

use serde::Serialize;

use super::Run;
use crate::model::CaseStatus;
use crate::report::text::{Paint, columns, safe};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// It fails on an implementation on which it did not.
    NewlyFailing,
    /// It passes on an implementation that got it wrong.
    Fixed,
    New,
    Removed,
    /// Such as a pass that became a skip, or a failure that became known.
    Other,
    /// The earlier run lacks it, but did not run every case.
    Uncompared,
    /// A wrong answer became a crash or a timeout.
    Worse,
    /// It still fails, with another answer.
    Different,
}

impl Change {
    pub const ALL: [Self; 8] = [
        Self::NewlyFailing,
        Self::Fixed,
        Self::New,
        Self::Removed,
        Self::Other,
        Self::Uncompared,
        Self::Worse,
        Self::Different,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::NewlyFailing => "newly failing",
            Self::Fixed => "fixed",
            Self::New => "new",
            Self::Removed => "removed",
            Self::Other => "otherwise changed",
            Self::Uncompared => "not in the earlier run",
            Self::Worse => "now crashing or timing out",
            Self::Different => "failing differently",
        }
    }

    /// Whether a case that changed this way and has this status is a regression.
    pub fn regresses(self, status: CaseStatus) -> bool {
        status == CaseStatus::Failed
            && matches!(self, Self::NewlyFailing | Self::New | Self::Uncompared | Self::Worse)
    }
}

#[derive(Debug, Serialize)]
pub struct Changes {
    pub baseline: Run,
    /// The baseline, in words.
    pub since: String,
    /// What the comparison cannot tell, and why.
    pub caveats: Vec<String>,
    /// How many cases fail in a way that they were not seen to before.
    pub regressions: usize,
    pub sections: Vec<Section>,
}

#[derive(Debug, Serialize)]
pub struct Section {
    pub change: Change,
    pub title: &'static str,
    pub count: usize,
    /// The first of them, and regressions before the rest.
    pub cases: Vec<Changed>,
}

#[derive(Debug, Serialize)]
pub struct Changed {
    pub id: String,
    pub note: String,
    pub regression: bool,
}

impl Changes {
    /// The kinds of change that some case has.
    pub fn found(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.count > 0)
    }

    /// Such as "2 newly failing, 1 fixed".
    pub fn counts(&self) -> String {
        let parts = Vec::from_iter(self.found().map(|it| format!("{} {}", it.count, it.title)));
        if parts.is_empty() { "no case changed".to_owned() } else { parts.join(", ") }
    }

    /// The counts, the baseline and the caveats, for a terminal.
    pub fn headline(&self) -> String {
        let caveats = self.caveats.iter().map(|caveat| format!("  {}\n", safe(caveat)));
        format!("since {}: {}\n{}", safe(&self.since), self.counts(), String::from_iter(caveats))
    }

    /// The cases of each kind, at most `most` of them, for a terminal.
    pub fn render(&self, most: usize, paint: Paint) -> String {
        let mut out = String::new();
        for section in self.found() {
            let row = |case: &Changed| {
                let note = safe(&case.note);
                vec![safe(&case.id), if case.regression { paint.bad(&note) } else { note }]
            };
            let rows = Vec::from_iter(section.cases.iter().take(most).map(row));
            let title = paint.strong(&format!("{} {}", section.count, section.title));
            let _ = write!(out, "{title}\n{}", columns(&rows, "  "));
            if rows.len() < section.count {
                let _ =
                    writeln!(out, "  ... and {} more; see --verbose", section.count - rows.len());
            }
            out.push('\n');
        }
        out
    }
}
