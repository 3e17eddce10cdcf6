//! Who is at fault when a process exits, hangs or writes a broken reply.
//!
//! [`Blame`] is a state machine with no I/O and no clock: it is told [`Event`]s, asks for
//! [`Command`]s to be carried out, and comes to [`Decision`]s. `docs/architecture.md` gives the
//! reasons for its rules.

mod inquiry;
mod machine;
mod task;
mod terms;
#[cfg(test)]
mod tests;

pub use machine::Blame;
pub use terms::{Command, Decision, Event, Loss, Reply, Sending, Settings, Streak, Way};
