//! One policy's searches of one case.

use super::bench::Bench;
use super::results::CaseResult;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::tools::erased::ErasedCase;
use crate::tools::erased::request::SearchResult;
use crate::tools::figures::plural;

/// The longest search of a case, and the times of its repeats.
pub(super) struct Attempt<'a> {
    pub case: &'a ErasedCase<'a>,
    pub result: SearchResult,
    /// What policies must agree on: the verdict, and the count or optimum. `None` if it did not finish.
    pub answer: Option<String>,
    /// Whether it ran out of its share of the budget, as opposed to a limit on each case.
    pub wants_more_time: bool,
    /// Those of the runs that did the same work again.
    pub repeat_seconds: Vec<f64>,
    /// What two runs gave that should have done the same work, and did not.
    pub unrepeated: Option<[String; 2]>,
}

fn answer(bench: &Bench<'_>, result: &SearchResult) -> String {
    let task = bench.request.task;
    let has_optimum = bench.catalog.objective.is_scored() && task != Task::First;
    match result.best_score.filter(|_| has_optimum) {
        Some(score) if task.is_counting() => format!("{} with score {score}", result.count),
        None if task.is_counting() => result.count.to_string(),
        Some(score) => format!("score {score}"),
        None if result.best_score.is_some() => "solved".into(),
        None => "no solution".into(),
    }
}

impl<'a> Attempt<'a> {
    pub fn new(bench: &Bench<'_>, case: &'a ErasedCase<'a>, result: SearchResult) -> Self {
        Self {
            case,
            answer: result.stop.is_none().then(|| answer(bench, &result)),
            result,
            wants_more_time: false,
            repeat_seconds: Vec::new(),
            unrepeated: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.answer.is_some()
    }

    /// Whether another run should do the same work.
    pub fn is_repeatable(&self) -> bool {
        matches!(self.result.stop, None | Some(Stop::NodeLimit)) && self.unrepeated.is_none()
    }

    fn work(&self) -> String {
        let answer = self.answer.as_deref().unwrap_or("no answer");
        format!("{answer} in {}", plural(self.result.nodes, "node"))
    }

    /// Takes the time of a further run, if that did the same work.
    pub fn add_repeat(&mut self, repeat: &Self) {
        if repeat.result.stop == Some(Stop::Cancelled) {
            return;
        }
        if repeat.answer == self.answer && repeat.result.nodes == self.result.nodes {
            self.repeat_seconds.push(repeat.result.seconds);
        } else {
            self.unrepeated = Some([self.work(), repeat.work()]);
        }
    }

    /// Gives way to a run that had more time.
    pub fn replace_by(&mut self, mut longer: Self) {
        if longer.is_finished() && longer.result.nodes < self.result.nodes {
            longer.unrepeated = Some([self.work(), longer.work()]);
        }
        *self = longer;
    }

    /// That of its fastest run. Every run does the same work, and the machine can only add to it.
    pub fn seconds(&self) -> f64 {
        self.repeat_seconds.iter().copied().fold(self.result.seconds, f64::min)
    }

    /// How much longer the median run took.
    pub fn spread(&self) -> f64 {
        let mut sorted = [&[self.result.seconds], &self.repeat_seconds[..]].concat();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2] - sorted[0]
    }

    /// The seconds to each better solution, at the pace of its fastest run, and its score.
    pub fn improvements(&self) -> impl DoubleEndedIterator<Item = (f64, i64)> {
        let pace = self.seconds() / self.result.seconds.max(f64::MIN_POSITIVE);
        self.result.improvements.iter().map(move |&(seconds, score)| (seconds * pace, score))
    }

    /// The last of them.
    pub fn best(&self) -> Option<(f64, i64)> {
        self.improvements().next_back()
    }

    pub fn case_result(&self) -> CaseResult {
        CaseResult {
            case: self.case.number,
            answer: self.answer.clone(),
            nodes: self.result.nodes,
            seconds: self.seconds(),
            best_score: self.best().map(|(_, score)| score),
            bound: self.result.bound,
            seconds_to_best: self.best().map(|(seconds, _)| seconds),
        }
    }
}
