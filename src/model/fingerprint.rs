//! What tells one state of an implementation from another.

use super::Digest;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Fingerprint {
    /// Of its entry in the config, its sources, and the files that its commands name.
    pub named: Digest,
    /// The part that is the same on every machine with the same code. Older reports lack it.
    pub portable: Option<Digest>,
    /// Of all that its answers depend on, here. Without it, no work may be skipped.
    pub whole: Option<Digest>,
}
