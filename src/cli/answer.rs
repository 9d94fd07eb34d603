//! How a case's result is printed, by `solve`, `count`, `sample` and `merge`.

use std::fmt::Write;

use serde::Serialize;

use super::batch::Report;
use super::plugins::{CaseSearch, Declared, Shown};
use crate::run::frontier::Frontier;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::search::resume::ResumeError;
use crate::tools::bound::prompt_bound;
use crate::tools::figures::plural;
use crate::tools::persist::json::json_line;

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
struct Solved {
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<u64>,
    answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<i64>,
    solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drawing: Option<String>,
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
pub(super) fn push_solution(text: &mut String, case: u64, found: &dyn Shown, style: Style) {
    #[derive(Serialize)]
    struct Listed<'a> {
        case: u64,
        solution: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        drawing: Option<&'a str>,
    }
    let (solution, drawing) = (found.text(), style.show.then(|| found.drawing()));
    if style.json {
        return push_json(text, &Listed { case, solution: &solution, drawing: drawing.as_deref() });
    }
    push_line(text, &solution);
    drawing
        .iter()
        .filter(|drawing| **drawing != solution)
        .for_each(|drawing| push_line(text, drawing));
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
}

fn frontier_of(search: &dyn CaseSearch) -> &Frontier {
    search.so_far().expect("the search has a task")
}

impl Ending<'_> {
    pub fn write(
        mut self,
        search: &mut dyn CaseSearch,
        report: &mut Report,
    ) -> Result<(), ResumeError> {
        let (text, task) = (&mut report.answers, frontier_of(search).task);
        let takes_lines =
            matches!(task, Task::Top { .. } | Task::CountByScore | Task::Sample { .. });
        if takes_lines && !self.is_first_case && !self.style.json {
            text.push('\n');
        }
        // Any solution settles a verdict, though it may not be the one to show.
        let has_verdict = self.plugin.answer_is_verdict
            && task == Task::Solve
            && frontier_of(search).best.is_some();
        self.stopped.take_if(|_| has_verdict && !self.style.json && !self.style.show);
        let Some(reason) = self.stopped else { return self.write_answer(search, text) };

        let mut verdict = None;
        if has_verdict {
            search.show_best(&mut |answer, _| verdict = Some(answer));
        }
        let scores = self.plugin.objective.is_scored().then(|| self.scores(search));
        let (frontier, nodes) = (frontier_of(search), search.nodes());
        match task {
            _ if !self.style.json => push_line(text, verdict.as_deref().unwrap_or("UNKNOWN")),
            Task::Count { .. } => self.push_json(
                text,
                false,
                nodes,
                None,
                Counted { count: None, limit_reached: false },
            ),
            Task::CountByScore => self.push_json(
                text,
                false,
                nodes,
                None,
                CountedByScore { count: None, counts: None },
            ),
            Task::Enumerate | Task::Sample { .. } => {
                push_json(
                    text,
                    &serde_json::json!({"case": self.case, "status": "stopped", "solution": null}),
                );
            }
            _ => self.push_json(
                text,
                false,
                nodes,
                scores,
                Solved { answer: verdict, ..Solved::default() },
            ),
        }
        let mut so_far = match (frontier.counted(), scores.and_then(|scores| scores.best_score)) {
            (count, _) if count != 0 => format!("solutions so far: {count}"),
            (_, Some(score)) => format!("best score so far: {score}"),
            _ if frontier.best_value().is_some() => {
                "there is a solution, but an earlier one may exist".into()
            }
            _ => "no solution so far".into(),
        };
        so_far.extend(
            scores.and_then(|scores| scores.bound).map(|bound| format!("; proved bound: {bound}")),
        );
        let _ = writeln!(
            report.remarks,
            "case {}: {reason} after {}; {so_far}",
            self.case,
            plural(nodes, "node")
        );
        report.stopped = true;
        Ok(())
    }

    fn scores(&self, search: &mut dyn CaseSearch) -> Scores {
        let orient = |value| self.plugin.objective.orient(value);
        let best_score = frontier_of(search).best_value().map(orient);
        Scores { best_score, bound: prompt_bound(search, self.seconds).map(orient) }
    }

    fn write_answer(
        &self,
        search: &mut dyn CaseSearch,
        text: &mut String,
    ) -> Result<(), ResumeError> {
        let (frontier, style) = (frontier_of(search), self.style);
        let (count, nodes) = (frontier.counted(), frontier.tally.nodes);
        match frontier.task {
            Task::Count { limit } if style.json => {
                let limit_reached = limit.is_some_and(|limit| count >= limit);
                self.push_json(
                    text,
                    count != 0,
                    nodes,
                    None,
                    Counted { count: Some(count.to_string()), limit_reached },
                );
            }
            Task::Count { .. } => _ = writeln!(text, "{count}"),
            Task::CountByScore => {
                let class = |(value, count): (_, &_)| Class {
                    score: self.plugin.objective.orient(value),
                    count: format!("{count}"),
                };
                let mut classes: Vec<_> =
                    frontier.tally.classes().filter(|class| *class.1 != 0).map(class).collect();
                classes.sort_by_key(|class| class.score);
                if style.json {
                    let counted =
                        CountedByScore { count: Some(count.to_string()), counts: Some(classes) };
                    self.push_json(text, count != 0, nodes, None, counted);
                } else {
                    text.extend(
                        classes.iter().map(|Class { score, count }| format!("{score} {count}\n")),
                    );
                }
            }
            Task::Enumerate => {}
            Task::Sample { .. } => search.show_kept(&mut |_, found| {
                found.inspect(|found| push_solution(text, self.case, *found, style));
            }),
            Task::Top { .. } if !frontier.kept.is_empty() => {
                let mut ranks = 1..;
                search.show_kept(&mut |answer, found| {
                    self.push_answer(text, answer, found, ranks.next(), nodes)
                });
            }
            _ => {
                let len = text.len();
                if !search.show_best(&mut |answer, found| {
                    self.push_answer(text, answer, found, None, nodes)
                }) {
                    text.truncate(len);
                    return Err(ResumeError);
                }
            }
        }
        Ok(())
    }

    fn push_answer(
        &self,
        text: &mut String,
        answer: String,
        found: Option<&dyn Shown>,
        rank: Option<u64>,
        nodes: u64,
    ) {
        let drawing = found.filter(|_| self.style.show).map(Shown::drawing);
        if self.style.json {
            let score = found
                .filter(|_| rank.is_some() && self.plugin.objective.is_scored())
                .map(Shown::score);
            let solved = Solved {
                rank,
                answer: Some(answer),
                score,
                solution: found.map(Shown::text),
                drawing,
            };
            self.push_json(text, found.is_some(), nodes, None, solved);
        } else {
            push_line(text, &answer);
            drawing.inspect(|drawing| push_line(text, drawing));
        }
    }

    fn push_json(
        &self,
        text: &mut String,
        solved: bool,
        nodes: u64,
        scores: Option<Scores>,
        result: impl Serialize,
    ) {
        let status = match self.stopped {
            Some(_) => "stopped",
            None if solved => "solved",
            None => "unsolvable",
        };
        push_json(
            text,
            &Line { case: self.case, status, result, scores, nodes, seconds: self.seconds },
        );
    }
}
