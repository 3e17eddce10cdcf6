//! The reasons given so far. One bug often shows as several causes, so each can be given again.

use std::collections::BTreeSet;

use crate::report::text::clipped;
use crate::store::Known;

const LISTED: usize = 30;

pub struct Reasons {
    /// Each keeps its number throughout a sitting.
    all: Vec<String>,
    last: Option<String>,
}

impl Reasons {
    pub fn of(known: &Known) -> Self {
        let all = BTreeSet::from_iter(known.entries.iter().map(|entry| &entry.reason));
        Self { all: all.into_iter().cloned().collect(), last: None }
    }

    pub fn question(&self) -> String {
        let listed = self.all.iter().enumerate().skip(self.all.len().saturating_sub(LISTED));
        let lines = listed.map(|(at, reason)| format!("{:>2}  {}\n", at + 1, clipped(reason, 200)));
        let again = match (self.all.is_empty(), &self.last) {
            (true, _) => "",
            (false, None) => " A number repeats that reason.",
            (false, Some(_)) => " A number repeats that reason, and = the last.",
        };
        format!("{}Why do they diverge?{again} A blank line goes back.\n", String::from_iter(lines))
    }

    /// The reason that a reply stands for.
    pub fn read(&self, typed: &str) -> Result<String, String> {
        let earlier = match typed.parse::<usize>() {
            Ok(number) => self.all.get(number.wrapping_sub(1)),
            Err(_) if typed == "=" => self.last.as_ref(),
            Err(_) => return Ok(typed.to_owned()),
        };
        earlier.cloned().ok_or_else(|| format!("{typed} stands for no reason yet"))
    }

    pub fn used(&mut self, reason: String) {
        if !self.all.contains(&reason) {
            self.all.push(reason.clone());
        }
        self.last = Some(reason);
    }
}
