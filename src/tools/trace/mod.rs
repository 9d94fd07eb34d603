//! The tree of a search: as JSON Lines, as a Graphviz graph, or as a page to explore.
//!
//! ```no_run
//! # fn save(problem: impl tremaux::SearchProblem) -> std::io::Result<()> {
//! tremaux::trace_page!(&problem, tremaux::Task::Solve, "tree.html")
//! # }
//! ```

mod adapter;
mod dot;
pub(crate) mod lines;
mod merge;
mod recorder;
mod tree;

pub(crate) use adapter::Setup;
pub use lines::JsonLines;
use merge::{Guide, Merged};
use recorder::Recorder;
use serde::Serialize;
use tree::Tree;

use super::figures::{grouped, plural};
use super::page;
use super::plugin::Plugin;
use super::view::View;
use crate::engine::stats::{RuleStats, Stats};
use crate::model::policy::plan::{LevelsPlan, Strategy};
use crate::model::policy::schedule::Schedules;
use crate::model::problem::{Objective, SearchProblem};
use crate::run::frontier::Frontier;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::search::Search;

/// Runs a [`Task`](crate::Task) on any problem, and writes its tree as a page:
/// `trace_page!(&problem, Task::Solve, "tree.html")` gives an `io::Result<()>`.
///
/// Moves and states are shown as by [`view!`](crate::view). To choose the policy, limits or texts, use
/// [`Trace::record_with`](crate::trace::Trace::record_with).
#[macro_export]
macro_rules! trace_page {
    ($problem:expr, $task:expr, $path:expr $(,)?) => {
        match $problem {
            problem => {
                let (mut search, view) = ($crate::Search::new(problem), $crate::view!(of problem));
                let keep = $crate::trace::Trace::DEFAULT_KEEP;
                let trace = $crate::trace::Trace::record_with(&mut search, $task, keep, view);
                ::std::fs::write($path, trace.html())
            }
        }
    };
}

/// A recorded search, folded to a size that a person can explore.
#[derive(Serialize)]
pub struct Trace {
    /// The heading of the page and the graph.
    pub title: String,
    /// One search, or the two that are merged.
    runs: Vec<Record>,
}

#[derive(Serialize)]
pub(crate) struct Record {
    policy: String,
    answer: String,
    is_scored: bool,
    stopped: Option<String>,
    /// Whether the policy asks for levels or a beam, which a traced search does without.
    asks_for_levels: bool,
    rules: Vec<RuleNote>,
    nodes_per_depth: Vec<u64>,
    goals: u64,
    dead_ends: u64,
    memo_hits: u64,
    dominated: u64,
    /// What `--stats` prints.
    stats_text: String,
    #[serde(flatten)]
    tree: Tree,
    #[serde(skip)]
    stop: Option<Stop>,
    #[serde(skip)]
    stats: Stats,
}

#[derive(Serialize)]
struct RuleNote {
    name: &'static str,
    about: &'static str,
    #[serde(flatten)]
    work: RuleStats,
}

impl Record {
    fn new(
        frontier: &Frontier,
        schedules: &Schedules,
        stop: Option<Stop>,
        stats: Stats,
        tree: Tree,
    ) -> Self {
        let catalog = &schedules.catalog;
        let prune = catalog.rules[usize::from(catalog.prune())];
        let rules = catalog.rules().zip(stats.rules.values());
        let rules = rules.filter(|(rule, work)| rule.name != prune.name || work.cuts > 0);
        let plan = schedules.plan(frontier.task.is_counting());
        Self {
            policy: stats.spell(catalog, plan),
            asks_for_levels: plan.levels == LevelsPlan::On || plan.strategy == Strategy::Beam,
            answer: answer(frontier, catalog.objective),
            is_scored: catalog.objective.is_scored(),
            stopped: stop.map(|stop| stop.to_string()),
            rules: rules
                .map(|(rule, &work)| RuleNote { name: rule.name, about: rule.about, work })
                .collect(),
            nodes_per_depth: stats.nodes_per_depth.clone(),
            goals: stats.goals,
            dead_ends: stats.dead_ends - tree.weak_goals,
            memo_hits: stats.memo.hits - stats.memo.dominated,
            dominated: stats.memo.dominated,
            stats_text: stats.to_string(),
            tree,
            stop,
            stats,
        }
    }
}

/// The result of the task, in words.
fn answer(frontier: &Frontier, objective: Objective) -> String {
    let (task, count, best) = (frontier.task, frontier.counted(), frontier.best_value());
    let score = best.filter(|_| objective.is_scored()).map(|value| objective.orient(value));
    let of_score = score.map_or(String::new(), |score| format!(" of score {score}"));
    let note = match task {
        _ if !frontier.finished => " so far",
        Task::Count { limit: Some(limit) } if count == limit => " (the limit)",
        _ => "",
    };
    let within = frontier.scope.within.map(|value| objective.orient(value).to_string());
    let within = within.or(frontier.scope.horizon.map(|depth| plural(depth, "move")));
    let note = within.map_or(note.into(), |within| format!(" within {within}{note}"));
    match (best, score) {
        _ if count != 0 && !frontier.is_seeking() => {
            let figure = count.to_u64().map_or_else(|| count.to_string(), grouped);
            format!("{figure} solution{}{of_score}{note}", if count == 1 { "" } else { "s" })
        }
        (None, _) => format!("no solution{note}"),
        (_, Some(score)) if task != Task::First => format!("best score {score}{note}"),
        _ => format!("a solution{of_score}{note}"),
    }
}

impl Trace {
    /// The most nodes that the page stays quick with.
    pub const DEFAULT_KEEP: usize = 100_000;

    /// Runs `task` from its start, within the search's limits, on one thread.
    ///
    /// Past `keep` nodes, the smallest subtrees are folded into their totals. The paths to the first
    /// solutions, to each better one and to the largest failed subtrees are always kept.
    pub fn record<P: Plugin>(search: &mut Search<'_, P>, task: Task, keep: usize) -> Self {
        Self::record_with(search, task, keep, View::plugin())
    }

    /// [`record`](Self::record) for any problem, with the labels and drawings of `view`.
    pub fn record_with<P: SearchProblem>(
        search: &mut Search<'_, P>,
        task: Task,
        keep: usize,
        view: View<P>,
    ) -> Self {
        Self::record_each(view.name(), 1, task, keep, &mut |_, setup| setup.record(search, view))
    }

    /// Records one search or two; `record` runs the one of that number afresh.
    ///
    /// A parting would be lost in a subtree that is small for one search and large for the other. So
    /// a search that folded such a subtree is recorded again, keeping what the other kept.
    pub(crate) fn record_each(
        name: &str,
        searches: usize,
        task: Task,
        keep: usize,
        record: &mut dyn FnMut(usize, Setup) -> Record,
    ) -> Self {
        let mut record = |side, recorder, guide| record(side, Setup { task, recorder, guide });
        let mut runs: Vec<_> =
            (0..searches).map(|side| record(side, Recorder::new(keep), None)).collect();
        if let [first, second] = &runs[..] {
            let guides = Guide::for_both([first, second]);
            for (side, (run, guide)) in runs.iter_mut().zip(guides).enumerate() {
                if guide.is_some() && matches!(run.stop, None | Some(Stop::NodeLimit)) {
                    let recorder = Recorder::repeating(run.tree.threshold, run.tree.failure_floor);
                    let again = record(side, recorder, guide);
                    if again.stop == run.stop {
                        *run = again;
                    }
                }
            }
        }
        Self { title: format!("{name}: {task}"), runs }
    }

    /// One tree of two searches of the same problem, with the places where they part ranked.
    /// Nodes are matched by the labels of the moves to them.
    pub fn merged_with(mut self, mut other: Self) -> Self {
        self.runs.truncate(1);
        self.runs.push(other.runs.swap_remove(0));
        self
    }

    fn merged(&self) -> Option<Merged> {
        let [first, second] = &self.runs[..] else { return None };
        Some(merge::merge([first, second]))
    }

    /// What stopped the search, or either of two, if anything did.
    pub fn stop(&self) -> Option<Stop> {
        self.runs.iter().find_map(|run| run.stop)
    }

    /// The statistics of the search, or of the first of two.
    pub fn stats(&self) -> &Stats {
        &self.runs[0].stats
    }

    /// One HTML file that opens offline.
    pub fn html(&self) -> String {
        let scripts = [
            include_str!("page/model.js"),
            include_str!("page/tree.js"),
            include_str!("page/charts.js"),
            include_str!("page/panel.js"),
            include_str!("page/lists.js"),
            include_str!("page/main.js"),
        ];
        let (html, style) = (include_str!("page/trace.html"), include_str!("page/trace.css"));
        page::assemble(html, style, &scripts, &(self, self.merged()))
    }
}
