//! That a run is alive: a bar on a terminal, and elsewhere, as in a CI log, a line now and then.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::Console;
use super::text::clipped;
use crate::model::{Answer, Case, CaseStatus, Event, Name};

const PERIOD: Duration = Duration::from_secs(30);
/// Answers come far more often than anyone reads of them.
const REFRESH: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    /// What the next line says. A thread prints it, since a build or a hang sends no events.
    state: Arc<Mutex<String>>,
    /// Dropping it ends that thread.
    alive: Option<mpsc::Sender<()>>,
    refreshed: Option<Instant>,
    /// Those being built, and then those that run.
    implementations: Vec<Name>,
    failed: usize,
}

impl Progress {
    pub fn new(console: Console) -> Self {
        let style =
            ProgressStyle::with_template("{elapsed:>4} [{wide_bar}] {pos}/{len} answers  {msg}")
                .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::stderr())
            .with_style(style.progress_chars("=> "));
        Self::with(bar, PERIOD, move |line| console.remark(&line))
    }

    fn with(bar: ProgressBar, period: Duration, print: impl Fn(String) + Send + 'static) -> Self {
        let state = Arc::new(Mutex::new("reading the cases and starting".to_owned()));
        let alive = bar.is_hidden().then(|| {
            let ((alive, ended), state, start) = (mpsc::channel(), state.clone(), Instant::now());
            thread::spawn(move || {
                while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                    let state = state.lock().map(|state| state.clone()).unwrap_or_default();
                    print(format!("after {} s: {state}\n", start.elapsed().as_secs()));
                }
            });
            alive
        });
        Self { bar, state, alive, refreshed: None, implementations: Vec::new(), failed: 0 }
    }

    fn set(&self, text: String) {
        self.state.lock().into_iter().for_each(|mut state| state.clone_from(&text));
    }

    pub fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Building(id) => {
                self.implementations.push(id.clone());
                self.set(format!("building and starting {}", self.implementations.join(", ")));
            }
            Event::Began(plan) => {
                self.implementations =
                    plan.implementations.iter().map(|it| it.id.clone()).collect();
            }
            Event::Judged(result) if result.verdict.status == CaseStatus::Failed => {
                self.failed += 1;
                self.bar.set_message(format!("{} failed", self.failed));
            }
            Event::Progress { done, asked, .. } if !self.bar.is_hidden() => {
                self.bar.update(|state| {
                    state.set_len(asked as u64);
                    state.set_pos(done as u64);
                })
            }
            Event::Progress { done, asked, oldest }
                if self.refreshed.is_none_or(|last| last.elapsed() >= REFRESH) =>
            {
                self.refreshed = Some(Instant::now());
                let waiting = oldest.map(|(case, answers)| self.waiting(case, answers));
                let (failed, waiting) = (self.failed, waiting.unwrap_or_default());
                self.set(format!("{done} of {asked} answers so far, {failed} failed{waiting}"));
            }
            Event::Ended(..) => {
                self.bar.finish_and_clear();
                self.alive.take();
            }
            _ => {}
        }
    }

    fn waiting(&self, case: &Case, answers: &[Answer]) -> String {
        let is_silent =
            |id: &&Name| case.allows(id) && answers.iter().all(|it| it.implementation != **id);
        let ids = Vec::from_iter(self.implementations.iter().filter(is_silent).map(Name::as_str));
        let who = if ids.is_empty() { String::new() } else { format!(" on {}", ids.join(", ")) };
        format!("; waiting for {}{who}", clipped(&case.id, 200))
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Origin, Outcome};

    #[test]
    fn with_no_terminal_lines_name_what_is_slow_although_no_event_comes() {
        let (lines, printed) = mpsc::channel();
        let print = move |line| _ = lines.send(line);
        let mut progress = Progress::with(ProgressBar::hidden(), Duration::from_millis(1), print);
        let says = |text: &str| printed.iter().take(10_000).any(|line| line.contains(text));
        ["go", "zig"].into_iter().for_each(|id| progress.event(Event::Building(&id.into())));
        assert!(says("building and starting go, zig"));

        let case = Case::new("t", "slow", Origin::default(), Vec::new(), Arc::default());
        let answers = [Answer::new("go".into(), 0, Outcome::Limit(String::new()))];
        progress.event(Event::Progress { done: 1, asked: 2, oldest: Some((&case, &answers)) });
        assert!(says("1 of 2 answers so far, 0 failed; waiting for t/slow on zig"));
        drop(progress);
        assert!(printed.iter().take(100_000).count() < 100_000, "the lines end with the run");
    }
}
