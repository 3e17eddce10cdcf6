//! How an implementation fared on some cases.

use serde::{Deserialize, Serialize};

use crate::model::{AnswerKind, Status};
use crate::store::AnswerRecord;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Share {
    Conforming,
    /// A known divergence is one too: it is excused, and still wrong.
    Wrong,
    Unsupported,
    /// It was not asked, or there was nothing to compare its answer with.
    Untested,
}

impl Share {
    pub const ALL: [Self; 4] = [Self::Conforming, Self::Wrong, Self::Unsupported, Self::Untested];

    pub fn of(answer: Option<&AnswerRecord<'_>>) -> Self {
        match answer.map(|answer| (answer.status, answer.kind)) {
            Some((Status::Passed, _)) => Self::Conforming,
            Some((_, AnswerKind::Unsupported)) => Self::Unsupported,
            Some((status, _)) if status >= Status::Warned => Self::Wrong,
            _ => Self::Untested,
        }
    }

    /// Also its class in the style sheet.
    pub fn word(self) -> &'static str {
        ["conforming", "wrong", "unsupported", "untested"][self as usize]
    }
}

/// How many cases each [`Share`] has.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shares([usize; 4]);

impl Shares {
    pub fn add(&mut self, share: Share) {
        self.0[share as usize] += 1;
    }

    pub fn get(self, share: Share) -> usize {
        self.0[share as usize]
    }

    pub fn total(self) -> usize {
        self.0.iter().sum()
    }

    /// Of all the cases, so that nobody scores by skipping.
    pub fn fraction(self) -> f64 {
        self.get(Share::Conforming) as f64 / self.total().max(1) as f64
    }

    /// Rounded down, so that only a clean sweep is 100%.
    pub fn percent(self) -> String {
        match self.get(Share::Conforming) * 1000 / self.total().max(1) {
            1000 => "100%".to_owned(),
            tenths => format!("{}.{}%", tenths / 10, tenths % 10),
        }
    }

    /// Such as "40 conforming, 2 wrong".
    pub fn words(self) -> String {
        let present = Share::ALL.into_iter().filter(|share| self.get(*share) > 0);
        Vec::from_iter(present.map(|it| format!("{} {}", self.get(it), it.word()))).join(", ")
    }
}
