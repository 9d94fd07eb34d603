//! Progress on standard error: a bar on a terminal, or log lines when asked for.

use std::fmt::Display;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::{lock, remark};
use crate::run::progress::{Progress, Reporter};
use crate::tools::figures::{plural, rough, time};

pub(super) const MEMO_IS_FULL: &str = "the memo is full (raise --memo-size)";

const BAR_DELAY: Duration = Duration::from_secs(1);
const BAR_EVERY: Duration = Duration::from_millis(200);
const BAR_STEPS: f64 = 1000.0;

pub(super) struct Meter {
    started: Instant,
    log_every: Option<Duration>,
    input_bytes: Option<u64>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// `None` if nothing is ever to be shown.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
    cases: u64,
    bytes: u64,
    nodes: u64,
}

impl Meter {
    pub fn new(log_every: Option<Duration>, input_bytes: Option<u64>) -> Self {
        let started = Instant::now();
        let delay = log_every.or(std::io::stderr().is_terminal().then_some(BAR_DELAY));
        let state =
            State { due: delay.and_then(|delay| started.checked_add(delay)), ..State::default() };
        Self { started, log_every, input_bytes, state: Mutex::new(state) }
    }

    /// Adds finished cases with the bytes of their text, and nodes.
    pub fn add(&self, cases: u64, bytes: u64, nodes: u64) {
        let mut state = lock(&self.state);
        state.cases += cases;
        state.bytes += bytes;
        state.nodes += nodes;
    }

    /// Shows the figures if it is time. `running` gives those of a long case, with its number.
    pub fn show(&self, running: impl FnOnce() -> Option<(u64, Progress)>) {
        self.update(|state| {
            let elapsed = self.started.elapsed().as_secs_f64();
            let mut text = format!(
                "{} done, {} nodes/s",
                plural(state.cases, "case"),
                rough((state.nodes as f64 / elapsed).round())
            );
            let (share, seconds_left) = match (running(), self.input_bytes) {
                (Some((case, progress)), _) => {
                    text += &format!(", case {case}: {:.1}% of the tree", progress.share * 100.0);
                    text.extend((progress.pass > 1).then(|| format!(" in pass {}", progress.pass)));
                    text.extend(progress.best_score.map(|score| format!(", best {score}")));
                    text.extend(progress.is_memo_full.then(|| format!(", {MEMO_IS_FULL}")));
                    (progress.share, progress.time_left.map(|left| left.as_secs_f64()))
                }
                (None, Some(total)) if state.bytes > 0 => {
                    let share = (state.bytes as f64 / total as f64).min(1.0);
                    (share, Some(elapsed * (1.0 - share) / share))
                }
                (None, _) => (0.0, None),
            };
            text.extend(seconds_left.map(|left| format!(", about {} left", time(left))));
            (share, text)
        });
    }

    /// How often a search that runs in one go is to report, if at all.
    pub fn report_every(&self) -> Option<Duration> {
        lock(&self.state).due.map(|_| self.log_every.unwrap_or(BAR_DELAY / 2))
    }

    /// Takes the reports of such a search.
    pub fn reporter(&self, case: u64) -> impl Fn(&Progress) + Sync {
        let nodes = AtomicU64::new(0);
        move |progress| {
            let before = nodes.swap(progress.nodes, Ordering::Relaxed);
            self.add(0, 0, progress.nodes.saturating_sub(before));
            self.show(|| Some((case, progress.clone())));
        }
    }

    /// The same, for one that takes a ticker.
    pub fn ticker(&self, case: u64) -> Option<Reporter<'_>> {
        let mut ticker = Reporter::new(self.report_every()?, Box::new(self.reporter(case)));
        ticker.begin(0);
        Some(ticker)
    }

    /// Writes a line of the log.
    pub fn log(&self, text: impl Display) {
        remark(format_args!(
            "progress after {}: {text}",
            time(self.started.elapsed().as_secs_f64())
        ));
    }

    /// Shows a step of work that is not a batch of cases, if it is time.
    pub fn show_step(&self, share: f64, text: &str) {
        self.update(|_| (share, text.into()));
    }

    fn update(&self, describe: impl FnOnce(&State) -> (f64, String)) {
        let mut state = lock(&self.state);
        let now = Instant::now();
        if state.due.is_none_or(|due| now < due) {
            return;
        }
        let (share, text) = describe(&state);
        if self.log_every.is_some() {
            self.log(text);
        } else {
            let bar = state.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{bar:12} {wide_msg}")
                    .expect("the template is valid");
                ProgressBar::new(BAR_STEPS as u64).with_style(style)
            });
            bar.set_position((share * BAR_STEPS) as u64);
            bar.set_message(text);
        }
        // The share of a tree is found by replaying paths, which may be slow for a huge state.
        state.due = now.checked_add(self.log_every.unwrap_or(BAR_EVERY).max(now.elapsed() * 30));
    }

    /// Runs something that prints, with the bar out of its way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        let bar = lock(&self.state).bar.clone();
        match bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(bar) = lock(&self.state).bar.take() {
            bar.finish_and_clear();
        }
    }
}
