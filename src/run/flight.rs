//! One case, from the moment that it is admitted until it is reported.

use std::sync::Arc;

use super::EarlierAnswers;
use crate::host::Job;
use crate::model::{Answer, Case, Identity, Name, Outcome, Verdict};

pub struct Flight {
    pub ticket: u64,
    pub case: Arc<Case>,
    pub answers: Vec<Answer>,
    /// The bytes of the case and of its recalled answers. Hosts account for fresh ones.
    pub weight: usize,
    /// The jobs that are not back yet.
    pub waiting: usize,
    /// Whether the last step of a `cross` case is still to be asked.
    pub to_cross: bool,
    pub verdict: Option<Verdict>,
}

/// Takes a job for the implementation at an index, and says whether there is one to run it.
pub type Dispatch<'a> = dyn FnMut(usize, Job) -> bool + 'a;

impl Flight {
    /// Asks every implementation whose answers are not in `earlier`.
    pub fn launch(
        ticket: u64,
        case: Arc<Case>,
        identities: &[Identity],
        mut earlier: Option<&mut (dyn EarlierAnswers + '_)>,
        dispatch: &mut Dispatch<'_>,
    ) -> Self {
        let mut flight = Self {
            ticket,
            case: case.clone(),
            answers: Vec::new(),
            weight: 0,
            waiting: 0,
            to_cross: false,
            verdict: None,
        };
        let mut recall = |identity| earlier.as_mut()?.recall(&case, identity);
        // Who reads whom cannot be pieced together from several runs, so it is all or nothing.
        let whole = !case.cross
            || takers(&case, identities).all(|(_, identity)| recall(identity).is_some());
        for (index, identity) in takers(&case, identities) {
            let job = Job {
                steps: 0..case.steps.len() - usize::from(case.cross),
                ..Job::whole(ticket, case.clone())
            };
            match whole.then(|| recall(identity)).flatten() {
                Some(answers) => flight.answers.extend(answers),
                None => {
                    flight.to_cross = case.cross;
                    flight.ask(index, identity, job, dispatch);
                }
            }
        }
        for identity in
            identities.iter().filter(|identity| case.skip.is_none() && case.allows(&identity.id))
        {
            let skip =
                skip_reason(&case, identity).map(|reason| Outcome::Skipped(reason.to_owned()));
            flight.answers.extend(skip.map(|skip| Answer::new(identity.id.clone(), 0, skip)));
        }
        flight.weight = case.weight() + flight.answers.iter().map(Answer::weight).sum::<usize>();
        flight
    }

    fn ask(&mut self, index: usize, identity: &Identity, job: Job, dispatch: &mut Dispatch<'_>) {
        let lacking = job.methods().find(|(_, method)| !identity.supports(method));
        match lacking.map(|(step, method)| (step, format!("`{method}` is not among its methods"))) {
            Some((step, cause)) => {
                self.answers.push(job.answer(&identity.id, step, Outcome::Unsupported(cause)))
            }
            None => self.waiting += usize::from(dispatch(index, job)),
        }
    }

    /// Gives what each producer made to every implementation, for the last step.
    pub fn cross(&mut self, identities: &[Identity], dispatch: &mut Dispatch<'_>) {
        self.to_cross = false;
        self.sort(identities);
        let (case, last) = (self.case.clone(), self.case.steps.len() - 1);
        let by_producer = self.answers.chunk_by(|a, b| a.implementation == b.implementation);
        let finished =
            by_producer.filter(|own| own.len() == last && own[last - 1].outcome.is_opinion());
        let products = finished.filter_map(|own| {
            Some((own[0].implementation.clone(), case.steps[last].resolve(&case.steps, own).ok()?))
        });
        for product in products.collect::<Vec<_>>() {
            for (index, identity) in takers(&case, identities) {
                let job = Job {
                    steps: last..last + 1,
                    produced: Some(product.clone()),
                    ..Job::whole(self.ticket, case.clone())
                };
                self.ask(index, identity, job, dispatch);
            }
        }
    }

    /// Puts the answers in an order that does not depend on who was faster.
    pub fn sort(&mut self, identities: &[Identity]) {
        let place = |id: &Name| identities.iter().position(|identity| identity.id == *id);
        self.answers.sort_by_key(|answer| {
            (place(&answer.implementation), answer.step, answer.producer.as_ref().map(place))
        });
    }
}

fn skip_reason<'a>(case: &'a Case, identity: &Identity) -> Option<&'a str> {
    case.exemptions
        .iter()
        .find(|exemption| exemption.covers(&identity.id, None))
        .map(|exemption| exemption.reason.as_str())
        .or((case.cross && identity.recorded.is_some())
            .then_some("a recording cannot read what others write"))
}

/// The implementations that the case is put to, with their indexes.
pub fn takers<'a>(
    case: &'a Case,
    identities: &'a [Identity],
) -> impl Iterator<Item = (usize, &'a Identity)> {
    let takes = |identity: &Identity| {
        case.skip.is_none() && case.allows(&identity.id) && skip_reason(case, identity).is_none()
    };
    identities.iter().enumerate().filter(move |(_, identity)| takes(identity))
}
