//! Whether a failure is one that a vector would hold, and if not, why.

use std::iter::repeat_n;

use super::asker::{Asker, Sample};
use super::shrink::Failure;
use crate::model::{CaseResult, Instability, Name, Problems};
use crate::run::is_unchanged;

const REPEATS: usize = 8;
/// How often the inputs before a failure must lead to it again, for it to be put down to them.
const REPLAYS: usize = 4;

/// Who answers otherwise from one time to the next.
#[derive(Debug, Clone, PartialEq)]
pub struct Unstable {
    pub implementation: Name,
    pub instability: Instability,
}

/// The first implementation whose answer is not what it was.
fn changed(first: &CaseResult, again: &CaseResult) -> Option<Name> {
    let mut pairs = first.answers.iter().zip(&again.answers);
    let differing = pairs.find(|(a, b)| !is_unchanged(&first.case.rules, &a.outcome, &b.outcome));
    differing.map(|(answer, _)| answer.implementation.clone())
}

/// Asks the running processes again. `earlier` are the inputs that came just before.
pub fn when_repeated(
    asker: &mut Asker,
    failure: &Failure,
    earlier: &[Sample],
) -> Result<Option<Unstable>, Problems> {
    let (first, sample) = (&failure.result, Sample::of(&failure.result.case));
    let times = if failure.lead.is_costly() { 0 } else { REPEATS };
    let repeats = asker.ask(repeat_n(sample.clone(), times))?;
    let Some(implementation) = repeats.iter().find_map(|again| changed(first, again)) else {
        return Ok(None);
    };
    // Chance shows no pattern. State does: the same inputs in the same order fail again.
    let mut follows = repeats[1..].windows(2).all(|pair| changed(&pair[0], &pair[1]).is_none());
    for _ in 0..REPLAYS {
        follows = follows && {
            let results = asker.ask(earlier.iter().cloned().chain([sample.clone()]))?;
            results.get(earlier.len()).is_some_and(|again| changed(first, again).is_none())
        };
    }
    let instability = if follows { Instability::OrderDependent } else { Instability::Flaky };
    Ok(Some(Unstable { implementation, instability }))
}

/// Asks the running processes again, and then fresh ones. What cannot be asked any more, as after
/// Ctrl-C, counts as stable: it is better kept than lost.
pub fn when_fresh(asker: &mut Asker, failure: &Failure) -> Result<Option<Unstable>, Problems> {
    if let Some(unstable) = when_repeated(asker, failure, &[])? {
        return Ok(Some(unstable));
    }
    let Some(again) = asker.confirm(Sample::of(&failure.result.case))? else { return Ok(None) };
    let flaky = changed(&failure.result, &again).map(|id| (id, Instability::Flaky));
    let mut marked = again.marked();
    let marked =
        marked.find_map(|(answer, mark)| Some((answer.implementation.clone(), mark.instability?)));
    Ok(flaky
        .or(marked)
        .map(|(implementation, instability)| Unstable { implementation, instability }))
}
