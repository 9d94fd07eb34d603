//! The tree of a search: as JSON Lines, as a Graphviz graph, or as a page to explore.
//!
//! ```no_run
//! # use tremaux::{Search, Task, trace::Trace};
//! # fn save(problem: impl tremaux::Plugin) -> std::io::Result<()> {
//! let trace = Trace::record(&mut Search::new(&problem), Task::Solve, Trace::DEFAULT_KEEP);
//! std::fs::write("tree.html", trace.html())
//! # }
//! ```

mod dot;
mod lines;
mod merge;
mod recorder;
mod tree;

pub use lines::JsonLines;
use recorder::Recorder;
use serde::Serialize;
use tree::Tree;

use crate::{Catalog, Plugin, Search, Stats, Stop, Task, Verdict};

/// A recorded search, folded to a size that a person can explore.
#[derive(Serialize)]
pub struct Trace {
    /// The heading of the page and the graph.
    pub title: String,
    rules: Vec<RuleNote>,
    /// One search, or the two that were merged.
    runs: Vec<Run>,
    #[serde(flatten)]
    tree: Tree,
}

#[derive(Serialize)]
struct RuleNote {
    name: &'static str,
    about: &'static str,
}

#[derive(Serialize)]
struct Run {
    policy: String,
    nodes_per_depth: Vec<u64>,
    /// For each rule, how often it cut, skipped or deduced.
    fired: Vec<u64>,
    stopped: Option<String>,
    #[serde(skip)]
    stop: Option<Stop>,
    #[serde(skip)]
    stats: Stats,
}

impl Trace {
    /// The most nodes that the page stays quick with.
    pub const DEFAULT_KEEP: usize = 100_000;

    /// Runs `task` on a fresh search, within its limits, on one thread.
    ///
    /// Past `keep` nodes, the smallest subtrees are folded into their totals. The paths to the first
    /// solutions, and to each better one, are always kept.
    pub fn record<P: Plugin>(search: &mut Search<'_, P>, task: Task, keep: usize) -> Self {
        let policy = search.current_policy().clone();
        let catalog = policy.rulebook().catalog();
        let mut recorder = Recorder::new(catalog, keep);
        let stop = search.run_watched(task, &mut recorder);
        let (kept, mut stats) = recorder.finish();
        stats.memo = search.stats().memo;
        let run = Run {
            policy: catalog.spell(policy.plan(task.is_counting())),
            nodes_per_depth: stats.nodes_per_depth.clone(),
            fired: stats.rules.values().map(|rule| rule.cuts + rule.changes).collect(),
            stopped: stop.map(|stop| stop.to_string()),
            stop,
            stats,
        };
        Self {
            title: format!("{}: {task}", P::NAME),
            rules: catalog
                .rules
                .values()
                .map(|rule| RuleNote { name: rule.name, about: rule.about })
                .collect(),
            runs: vec![run],
            tree: Tree::draw(search.problem(), &policy, &kept),
        }
    }

    /// One tree of two searches of the same problem, with the subtrees that only one entered marked.
    /// Nodes are matched by the labels of the moves to them.
    pub fn merged_with(mut self, mut other: Self) -> Self {
        self.runs.truncate(1);
        self.runs.extend(other.runs.drain(..1));
        Self { tree: merge::merge(self.tree, other.tree), ..self }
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
            include_str!("page/main.js"),
        ];
        crate::tools::page::assemble(
            include_str!("page/trace.html"),
            include_str!("page/trace.css"),
            &scripts,
            self,
        )
    }
}

/// What became of a node, in the words of all three formats, and the rule that cut it.
fn outcome(verdict: Verdict, catalog: &Catalog) -> (&'static str, Option<&'static str>) {
    match verdict {
        Verdict::Branch => ("branch", None),
        Verdict::Goal => ("goal", None),
        Verdict::DeadEnd => ("dead_end", None),
        Verdict::Cut(rule) => ("cut", Some(catalog.rules[rule].name)),
        Verdict::Memo { .. } => ("memo", None),
        Verdict::Limit => ("limit", None),
    }
}
