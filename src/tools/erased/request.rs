//! A search that the lab asks for, and what comes of it.

use std::time::Duration;

use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::engine::pass::LoopKind;
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::policy::catalog::Catalog;
use crate::run::limits::{Cancel, Stop};
use crate::run::options::Options;
use crate::run::progress::Progress;
use crate::run::task::Task;

type OnProgress<'a> = &'a (dyn Fn(&Progress) + Sync);

/// A search to run, on one thread. Most fields stand for the methods of `Search` with their names.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub task: Task,
    pub within: Option<i64>,
    /// Nodes deeper than this are no part of the tree.
    pub horizon: Option<u64>,
    pub seed: u64,
    pub memo_size: usize,
    /// The fastest loop to use.
    pub loop_kind: LoopKind,

    pub max_nodes: Option<u64>,
    pub time_limit: Option<Duration>,
    pub max_depth: Option<usize>,
    pub cancel: &'a Cancel,
    pub poll_every: Option<u64>,

    pub with_stats: bool,
    /// Whether the result is to have its `improvements` and its `bound`.
    pub with_quality: bool,
    pub on_progress: Option<(Duration, OnProgress<'a>)>,
}

impl<'a> Request<'a> {
    /// Without limits, but for the problem's own on depth.
    pub fn new(task: Task, cancel: &'a Cancel) -> Self {
        Self {
            task,
            within: None,
            horizon: None,
            seed: 0,
            memo_size: DEFAULT_MEMO_BYTES,
            loop_kind: LoopKind::default(),
            max_nodes: None,
            time_limit: None,
            max_depth: None,
            cancel,
            poll_every: None,
            with_stats: false,
            with_quality: false,
            on_progress: None,
        }
    }

    /// Changes the options of a new search of a problem with this `catalog`.
    pub(super) fn options(&self, mut options: Options, catalog: &Catalog) -> Options {
        options.horizon = self.horizon;
        if let Some(score) = self.within {
            options.set_within(score, catalog.objective, catalog.unbounded);
        }
        Options {
            seed: Some(self.seed),
            memo_size: self.memo_size,
            loop_kind: self.loop_kind,
            max_nodes: self.max_nodes.unwrap_or(u64::MAX),
            time_limit: self.time_limit,
            max_depth: self.max_depth.unwrap_or(options.max_depth),
            poll_every: self.poll_every,
            gathers_stats: self.with_stats,
            ..options
        }
    }
}

pub(crate) struct SearchResult {
    pub stop: Option<Stop>,
    pub nodes: u64,
    pub seconds: f64,
    pub count: Count,
    pub best_score: Option<i64>,
    /// The seconds to each solution that beat all before it, and its score.
    pub improvements: Vec<(f64, i64)>,
    /// A score that no solution beats.
    pub bound: Option<i64>,
    pub stats: Stats,
}
