//! How a case's result is printed, by `solve`, `count`, `sample` and `merge`.

use std::fmt::Write;
use std::time::Instant;

use serde::Serialize;

use super::batch::Report;
use super::console::INTERRUPT;
use super::declared::Declared;
use super::failure::Failure;
use super::meter::MEMO_IS_FULL;
use super::plugins::CaseSearch;
use super::shown::{Parts, Remembered, Shown};
use crate::run::frontier::Frontier;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::search::resume::ResumeError;
use crate::tools::bound::prompt_bound;
use crate::tools::figures::plural;
use crate::tools::persist::json::json_line;

/// Text that may be printed at once is printed when it is this long.
pub(super) const PRINT_BYTES: usize = 1 << 16;
/// How much of a sample's picks is kept, so that one that comes again need not be replayed.
const REMEMBERED_BYTES: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub json: bool,
    pub show: bool,
}

impl Style {
    /// What `enumerate` and `sample` print of a solution.
    pub fn listed_parts(self) -> Parts {
        Parts { answer: false, solution: true, drawing: self.show }
    }

    /// What `solve` prints of one.
    fn solved_parts(self) -> Parts {
        Parts { answer: true, solution: self.json, drawing: self.show }
    }
}

#[derive(Serialize)]
struct Line<T> {
    case: u64,
    status: &'static str,
    #[serde(flatten)]
    result: T,
    #[serde(flatten)]
    scores: Option<Scores>,
    nodes: u64,
    seconds: f64,
}

/// What a stopped search knows of the optimum.
#[derive(Clone, Copy, Serialize)]
struct Scores {
    best_score: Option<i64>,
    bound: Option<i64>,
}

#[derive(Default, Serialize)]
struct Solved<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<u64>,
    answer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<i64>,
    solution: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drawing: Option<&'a str>,
}

#[derive(Serialize)]
struct Counted {
    count: Option<String>,
    limit_reached: bool,
}

#[derive(Serialize)]
struct CountedByScore {
    count: Option<String>,
    counts: Option<Vec<Class>>,
}

#[derive(Serialize)]
struct Class {
    score: i64,
    count: String,
}

pub(super) fn push_json(text: &mut String, value: &impl Serialize) {
    push_line(text, &json_line(value));
}

pub(super) fn push_line(text: &mut String, line: &str) {
    *text += line.trim_end_matches('\n');
    text.push('\n');
}

/// A solution as `enumerate` and `sample` print it.
pub(super) fn push_solution(text: &mut String, case: u64, shown: &Shown, style: Style) {
    #[derive(Serialize)]
    struct Listed<'a> {
        case: u64,
        solution: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        drawing: Option<&'a str>,
    }
    let solution = shown.solution.as_deref().unwrap_or_default();
    let drawing = shown.drawing.as_deref();
    if style.json {
        return push_json(text, &Listed { case, solution, drawing });
    }
    push_line(text, solution);
    if let Some(drawing) = drawing.filter(|&drawing| drawing != solution) {
        push_line(text, drawing);
    }
    // A blank line ends whatever takes several.
    if drawing.is_some() || solution.contains('\n') {
        text.push('\n');
    }
}

/// A stop, with the option that moves it where that is not plain.
pub(super) fn explain(stop: Stop) -> String {
    format!("{stop}{}", if stop == Stop::DepthLimit { " (--max-depth)" } else { "" })
}

/// The end of one case.
pub(super) struct Ending<'a> {
    pub plugin: &'a Declared,
    pub style: Style,
    pub case: u64,
    pub is_first_case: bool,
    /// Why it did not finish, if it did not.
    pub stopped: Option<&'a str>,
    pub seconds: f64,
    /// When to stop printing the best few, or a sample.
    pub deadline: Option<Instant>,
    /// Given if all earlier cases are done, so that a long answer need not be held.
    pub print_at_once: Option<Print<'a>>,
    /// What to say if a path of the frontier is not in the tree.
    pub misfit: &'a dyn Fn(ResumeError) -> Failure,
}

type Print<'a> = &'a dyn Fn(&str) -> Result<(), Failure>;

fn frontier_of(search: &dyn CaseSearch) -> &Frontier {
    search.so_far().expect("the search has a task")
}

impl Ending<'_> {
    pub fn write(&self, search: &mut dyn CaseSearch, report: &mut Report) -> Result<(), Failure> {
        let frontier = frontier_of(search);
        let task = frontier.task;
        let text = &mut report.answers;
        let takes_lines =
            matches!(task, Task::Top { .. } | Task::CountByScore | Task::Sample { .. });
        if takes_lines && !self.is_first_case && !self.style.json {
            text.push('\n');
        }
        // Any solution settles a verdict, though it may not be the one to show.
        let has_verdict =
            self.plugin.answer_is_verdict && task == Task::Solve && frontier.best.is_some();
        let is_settled = has_verdict && !self.style.json && !self.style.show;
        if let Some(reason) = self.stopped.filter(|_| !is_settled) {
            return self.write_stopped(search, reason, has_verdict, report);
        }
        match task {
            Task::Count { limit } => self.push_count(text, frontier, limit),
            Task::CountByScore => self.push_classes(text, frontier),
            Task::Enumerate => {}
            Task::Sample { .. } => self.write_kept(search, report)?,
            Task::Top { .. } if !frontier.kept.is_empty() => self.write_kept(search, report)?,
            _ => {
                let best = search.show_best(self.style.solved_parts()).map_err(self.misfit)?;
                self.push_answer(text, &best, None, search.nodes());
            }
        }
        Ok(())
    }

    fn write_stopped(
        &self,
        search: &mut dyn CaseSearch,
        reason: &str,
        has_verdict: bool,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let only_answer = Parts { answer: true, solution: false, drawing: false };
        let verdict =
            has_verdict.then(|| search.show_best(only_answer)).transpose().map_err(self.misfit)?;
        let verdict = verdict.and_then(|shown| shown.answer);
        let scores = self.plugin.objective.is_scored().then(|| self.scores(search));
        let frontier = frontier_of(search);
        self.push_unknown(&mut report.answers, frontier, verdict.as_deref(), scores);

        let mut so_far = match (frontier.counted(), scores.and_then(|scores| scores.best_score)) {
            (count, _) if count != 0 => format!("solutions so far: {count}"),
            (_, Some(score)) => format!("best score so far: {score}"),
            _ if frontier.best_value().is_some() => {
                "there is a solution, but an earlier one may exist".into()
            }
            _ => "no solution so far".into(),
        };
        if let Some(bound) = scores.and_then(|scores| scores.bound) {
            so_far += &format!("; proved bound: {bound}");
        }
        if search.statistics().is_memo_full() {
            so_far += &format!("; {MEMO_IS_FULL}");
        }
        let nodes = plural(frontier.tally.nodes, "node");
        self.note_stop(report, &format!("{reason} after {nodes}; {so_far}"));
        Ok(())
    }

    fn note_stop(&self, report: &mut Report, text: &str) {
        _ = writeln!(report.remarks, "case {}: {text}", self.case);
        report.stopped = true;
    }

    fn scores(&self, search: &mut dyn CaseSearch) -> Scores {
        let orient = |value| self.plugin.objective.orient(value);
        let best_score = frontier_of(search).best_value().map(orient);
        Scores { best_score, bound: prompt_bound(search, self.seconds).map(orient) }
    }

    /// The line that stands in for the answer of a stopped case.
    fn push_unknown(
        &self,
        text: &mut String,
        frontier: &Frontier,
        verdict: Option<&str>,
        scores: Option<Scores>,
    ) {
        let nodes = frontier.tally.nodes;
        match frontier.task {
            _ if !self.style.json => push_line(text, verdict.unwrap_or("UNKNOWN")),
            Task::Count { .. } => {
                push_json(
                    text,
                    &self.line("stopped", nodes, Counted { count: None, limit_reached: false }),
                );
            }
            Task::CountByScore => {
                push_json(
                    text,
                    &self.line("stopped", nodes, CountedByScore { count: None, counts: None }),
                );
            }
            Task::Enumerate | Task::Sample { .. } => {
                let line =
                    serde_json::json!({"case": self.case, "status": "stopped", "solution": null});
                push_json(text, &line);
            }
            _ => {
                let solved = Solved { answer: verdict, ..Solved::default() };
                push_json(text, &Line { scores, ..self.line("stopped", nodes, solved) });
            }
        }
    }

    fn push_count(&self, text: &mut String, frontier: &Frontier, limit: Option<u64>) {
        let count = frontier.counted();
        if self.style.json {
            let limit_reached = limit.is_some_and(|limit| count >= limit);
            let counted = Counted { count: Some(count.to_string()), limit_reached };
            push_json(text, &self.line(status(count != 0), frontier.tally.nodes, counted));
        } else {
            _ = writeln!(text, "{count}");
        }
    }

    fn push_classes(&self, text: &mut String, frontier: &Frontier) {
        let class = |(value, count): (_, &_)| Class {
            score: self.plugin.objective.orient(value),
            count: format!("{count}"),
        };
        let mut classes: Vec<_> =
            frontier.tally.classes().filter(|class| *class.1 != 0).map(class).collect();
        classes.sort_by_key(|class| class.score);
        if self.style.json {
            let count = frontier.counted();
            let counted = CountedByScore { count: Some(count.to_string()), counts: Some(classes) };
            push_json(text, &self.line(status(count != 0), frontier.tally.nodes, counted));
        } else {
            text.extend(classes.iter().map(|Class { score, count }| format!("{score} {count}\n")));
        }
    }

    /// The best few or a sample's picks, which are paths until their turn comes.
    fn write_kept(&self, search: &mut dyn CaseSearch, report: &mut Report) -> Result<(), Failure> {
        let is_sample = matches!(frontier_of(search).task, Task::Sample { .. });
        let parts = if is_sample { self.style.listed_parts() } else { self.style.solved_parts() };
        let nodes = search.nodes();
        let text = &mut report.answers;
        let mut remembered = Remembered::new(if is_sample { REMEMBERED_BYTES } else { 0 });
        let mut written = 0;
        let mut failure = None;
        let stop = search.show_kept(parts, self.deadline, &mut |path, replay| {
            let Some(shown) = remembered.get_or(path, replay) else { return };
            written += 1;
            if is_sample {
                push_solution(text, self.case, &shown, self.style);
            } else {
                self.push_answer(text, &shown, Some(written), nodes);
            }
            if let Some(print) = self.print_at_once.filter(|_| text.len() >= PRINT_BYTES) {
                failure = print(text).inspect_err(|_| INTERRUPT.cancel()).err();
                text.clear();
            }
        });
        failure.map_or(Ok(()), Err)?;
        if let Some(stop) = stop {
            self.push_unknown(text, frontier_of(search), None, None);
            self.note_stop(
                report,
                &format!("{stop} after printing {}", plural(written, "solution")),
            );
        }
        Ok(())
    }

    fn push_answer(&self, text: &mut String, shown: &Shown, rank: Option<u64>, nodes: u64) {
        if self.style.json {
            let solved = Solved {
                rank,
                answer: shown.answer.as_deref(),
                score: shown.score.filter(|_| rank.is_some() && self.plugin.objective.is_scored()),
                solution: shown.solution.as_deref(),
                drawing: shown.drawing.as_deref(),
            };
            push_json(text, &self.line(status(shown.score.is_some()), nodes, solved));
        } else {
            shown.answer.iter().chain(&shown.drawing).for_each(|line| push_line(text, line));
        }
    }

    fn line<T>(&self, status: &'static str, nodes: u64, result: T) -> Line<T> {
        Line { case: self.case, status, result, scores: None, nodes, seconds: self.seconds }
    }
}

fn status(has_solution: bool) -> &'static str {
    if has_solution { "solved" } else { "unsolvable" }
}
