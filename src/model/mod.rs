//! The plain types that every stage shares. Nothing here does I/O.

mod answer;
mod case;
mod cause;
mod conflict;
mod diagnostic;
mod digest;
mod event;
mod evidence;
mod excerpt;
mod fetched;
mod fingerprint;
mod known;
mod log;
mod name;
mod rules;
mod step;
mod verdict;

pub use answer::{Answer, AnswerKind, Detail, Outcome, Rejection};
pub use case::{Case, Exemption, Limits, Origin, Parity, SourceFile};
pub use cause::{CauseId, Symptom};
pub use conflict::conflict_in;
pub use diagnostic::{Diagnostic, Problems, Severity};
pub use digest::Digest;
pub use event::{Conclusion, Event, Fault, Identity, Plan, Selection, Shard, Summary, Tally};
pub use evidence::Evidence;
pub use excerpt::Excerpt;
pub use fetched::{CHECKOUTS, Fetched, as_configured};
pub use fingerprint::Fingerprint;
pub use known::{Divergence, Stale};
pub use log::{Log, telling_lines, with_tail};
pub use name::{Name, nearest, safe, shell_word, suggestion, wildcard_matches};
pub use rules::{MatchMode, Normalise, Normaliser, Rules};
pub use step::{CaseWriter, Expectation, Golden, GoldenCodec, Recording, Slot, Step};
pub use verdict::{
    CaseResult, CaseStatus, Difference, Finding, FindingKind, Group, Instability, Mark, Side,
    Status, Verdict,
};
