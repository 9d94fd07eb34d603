//! How a case's result is printed, by `solve`, `count` and `merge`.

use std::fmt::Write;

use serde::Serialize;

use super::batch::Report;
use crate::tools::figures::plural;
use crate::tools::persist::json::json_line;
use crate::{Plugin, Search, Task};

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub json: bool,
    pub show: bool,
}

#[derive(Serialize)]
struct Line<T> {
    case: u64,
    status: &'static str,
    #[serde(flatten)]
    result: T,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct Solved {
    answer: Option<String>,
    solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drawing: Option<String>,
}

#[derive(Serialize)]
struct Counted {
    count: Option<String>,
    limit_reached: bool,
}

pub(super) fn push_json(text: &mut String, value: &impl Serialize) {
    *text += &json_line(value);
    text.push('\n');
}

pub(super) fn push_line(text: &mut String, line: &str) {
    *text += line.trim_end_matches('\n');
    text.push('\n');
}

/// The end of one case.
pub(super) struct Ending<'a> {
    pub case: u64,
    pub task: Task,
    /// Why it did not finish, if it did not.
    pub stopped: Option<&'a dyn std::fmt::Display>,
    pub seconds: f64,
}

impl Ending<'_> {
    pub fn write<P: Plugin>(&self, search: &mut Search<'_, P>, style: Style, report: &mut Report) {
        let is_settled = P::ANSWER_IS_VERDICT
            && self.task == Task::Solve
            && !(style.json || style.show)
            && search.best_score().is_some();
        if is_settled && self.stopped.is_some() {
            return Self { stopped: None, ..*self }.write(search, style, report);
        }
        let finished = self.stopped.is_none();
        let text = &mut report.answers;
        match self.task {
            Task::First | Task::Solve => {
                let found = if finished { search.take_solution() } else { None };
                let problem = search.problem();
                let answer = finished.then(|| problem.answer(found.as_ref()));
                let drawing = found
                    .as_ref()
                    .filter(|_| style.show)
                    .map(|found| problem.draw(&found.state, &found.moves));
                if style.json {
                    let solution =
                        found.as_ref().map(|found| problem.solution(&found.state, &found.moves));
                    self.push_json(
                        text,
                        found.is_some(),
                        search.nodes(),
                        Solved { answer, solution, drawing },
                    );
                } else {
                    answer.iter().chain(&drawing).for_each(|lines| push_line(text, lines));
                }
            }
            Task::Count { limit } => {
                let count = search.counted();
                if style.json {
                    let limit_reached = finished && limit.is_some_and(|limit| count >= limit);
                    self.push_json(
                        text,
                        count != 0,
                        search.nodes(),
                        Counted { count: finished.then(|| count.to_string()), limit_reached },
                    );
                } else if finished {
                    let _ = writeln!(text, "{count}");
                }
            }
            Task::Enumerate if style.json && !finished => push_json(
                text,
                &serde_json::json!({"case": self.case, "status": "stopped", "solution": null}),
            ),
            Task::Enumerate => {}
        }
        if let Some(reason) = self.stopped {
            report.stopped = true;
            report.answers += if style.json { "" } else { "UNKNOWN\n" };
            let _ = writeln!(
                report.remarks,
                "case {}: {reason} after {}; {}",
                self.case,
                plural(search.nodes(), "node"),
                self.so_far(search)
            );
        }
    }

    fn push_json(&self, text: &mut String, solved: bool, nodes: u64, result: impl Serialize) {
        let status = match self.stopped {
            Some(_) => "stopped",
            None if solved => "solved",
            None => "unsolvable",
        };
        push_json(text, &Line { case: self.case, status, result, nodes, seconds: self.seconds });
    }

    fn so_far<P: Plugin>(&self, search: &Search<'_, P>) -> String {
        let count = search.counted();
        match search.best_score() {
            _ if count != 0 => format!("solutions so far: {count}"),
            Some(score) if P::OBJECTIVE.is_scored() => format!("best score so far: {score}"),
            Some(_) => "there is a solution, but an earlier one may exist".into(),
            None => "no solution so far".into(),
        }
    }
}
