//! What is wrong with a failed answer, in a form that answers with one cause share.

use std::fmt;
use std::str::FromStr;

use super::{Digest, Name};
use crate::json::Pointer;

#[derive(Debug, Clone)]
pub struct Symptom {
    /// Its index. There is none where a case fails for lack of evidence.
    pub answer: Option<usize>,
    pub field: Option<Pointer>,
    /// Who is at fault; empty with no answer.
    pub implementation: Name,
    pub method: Name,
    /// Such as "wrong /hex in hash.sha256". It holds nothing that is particular to the case.
    pub what: String,
    /// Within a case, the same for outputs that say the same.
    pub side: usize,
}

/// Such as `3fa2c1d4-go,python`. It is made of nothing but what is wrong and with whom, so it means
/// the same in every run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CauseId {
    digest: u32,
    implementations: Vec<Name>,
}

fn digest(what: &str) -> u32 {
    let digest = Digest::of(what);
    u32::from_be_bytes(std::array::from_fn(|at| digest.as_bytes()[at]))
}

impl CauseId {
    pub fn new(what: &str, implementations: &[Name]) -> Self {
        let mut implementations = implementations.to_vec();
        implementations.sort();
        Self { digest: digest(what), implementations }
    }

    /// An id with no implementation covers them all.
    pub fn covers(&self, symptom: &Symptom) -> bool {
        (self.implementations.is_empty() || self.implementations.contains(&symptom.implementation))
            && self.digest == digest(&symptom.what)
    }
}

impl fmt::Display for CauseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.digest)?;
        let mut ids = self.implementations.iter().enumerate();
        ids.try_for_each(|(at, id)| write!(f, "{}{id}", if at == 0 { '-' } else { ',' }))
    }
}

impl FromStr for CauseId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (digits, ids) = text.split_once('-').unwrap_or((text, ""));
        let digest = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 8);
        let digest =
            digest.ok_or("copy the id that a run prints after CAUSE, such as 3fa2c1d4-go")?;
        let implementations = ids.split(',').filter(|id| !id.is_empty()).map(Name::from).collect();
        Ok(Self { digest, implementations })
    }
}
