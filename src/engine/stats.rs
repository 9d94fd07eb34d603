//! Statistics of a search.

use std::fmt;

use super::levels::plan::LevelStats;
use super::memo::MemoStats;
use crate::model::observer::{Effect, Node, Observer, RuleCall, Verdict};
use crate::model::policy::catalog::{Catalog, Names, PRUNE_NAMES};
use crate::model::policy::plan::Plan;
use crate::model::problem::SearchProblem;
use crate::table::Table;

/// Nodes per depth and the work of each rule; see [`Search::with_stats`](crate::Search::with_stats).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Nodes entered at each depth, from the root's.
    pub nodes_per_depth: Vec<u64>,
    /// Solutions entered that were good enough at the time.
    pub goals: u64,
    /// Nodes without moves that were not solutions.
    pub dead_ends: u64,
    /// Every rule of the catalog, in its order.
    pub rules: Names<RuleStats>,
    /// The memo's figures.
    pub memo: MemoStats,
    /// What the search did level by level.
    pub levels: LevelStats,
    /// Whether the node entered last is a goal, and so no dead end.
    is_at_goal: bool,
}

/// The work of one rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct RuleStats {
    /// How often it ran.
    pub calls: u64,
    /// How often it cut a node or skipped moves.
    pub cuts: u64,
    /// How often it changed the state.
    pub changes: u64,
}

impl RuleStats {
    /// Whether tables have a row for it. Every problem has the rule `prune`, but many never use it.
    pub(crate) fn is_shown(&self, name: &str) -> bool {
        self.cuts + self.changes > 0 || !PRUNE_NAMES.contains(&name)
    }
}

impl Stats {
    /// All zero, with a row for each rule.
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            rules: catalog.rules.keys().map(|&name| (name, RuleStats::default())).collect(),
            ..Self::default()
        }
    }

    /// States entered, the root and pruned ones included.
    pub fn nodes(&self) -> u64 {
        self.nodes_per_depth.iter().sum()
    }

    /// A plan as text, without `prune` if that never cut.
    pub(crate) fn spell(&self, catalog: &Catalog, plan: &Plan) -> String {
        let prune = self.rules.get_index(catalog.prune().into());
        if prune.is_some_and(|(_, prune)| prune.cuts > 0) {
            catalog.spell(plan)
        } else {
            catalog.spell(&catalog.without_prune(plan))
        }
    }

    /// Whether the memo's cap has been reached, so that a larger one would help.
    pub fn is_memo_full(&self) -> bool {
        self.memo.evictions > 0
    }

    /// Adds the figures of another search. The memo's bytes are the larger of the two.
    pub fn absorb(&mut self, other: &Self) {
        let depths = self.nodes_per_depth.len().max(other.nodes_per_depth.len());
        self.nodes_per_depth.resize(depths, 0);
        self.nodes_per_depth
            .iter_mut()
            .zip(&other.nodes_per_depth)
            .for_each(|(sum, more)| *sum += more);
        self.goals += other.goals;
        self.dead_ends += other.dead_ends;
        for (name, more) in &other.rules {
            let sum = self.rules.entry(name).or_default();
            sum.calls += more.calls;
            sum.cuts += more.cuts;
            sum.changes += more.changes;
        }
        let bytes = self.memo.bytes.max(other.memo.bytes);
        self.memo.add(&other.memo);
        self.memo.bytes = bytes;
        self.levels.add(&other.levels);
    }

    #[inline(always)]
    pub(crate) fn note_node(&mut self, depth: usize) {
        #[cold]
        fn deepen(nodes_per_depth: &mut Vec<u64>, depth: usize) {
            nodes_per_depth.resize(depth, 0);
            nodes_per_depth.push(1);
        }
        match self.nodes_per_depth.get_mut(depth) {
            Some(nodes) => *nodes += 1,
            None => deepen(&mut self.nodes_per_depth, depth),
        }
    }

    #[inline(always)]
    pub(crate) fn note_goal(&mut self) {
        (self.goals, self.is_at_goal) = (self.goals + 1, true);
    }

    /// Follows `note_node` for each node that is not cut.
    #[inline(always)]
    pub(crate) fn note_moves(&mut self, has_moves: bool) {
        self.dead_ends += u64::from(!has_moves & !std::mem::take(&mut self.is_at_goal));
    }

    #[inline(always)]
    pub(crate) fn note_call<M>(&mut self, call: RuleCall<M>) {
        if let Some((_, rule)) = self.rules.get_index_mut(call.rule) {
            rule.calls += 1;
            rule.cuts += u64::from(matches!(call.effect, Effect::Cut | Effect::CutRest));
            rule.changes += u64::from(call.effect == Effect::Changed);
        }
    }
}

impl<P: SearchProblem> Observer<P> for Stats {
    #[inline]
    fn rule(&mut self, _: Node<'_, P>, call: RuleCall<P::Move>) {
        self.note_call(call);
    }

    #[inline]
    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        self.note_node(node.moves.len());
        self.goals += u64::from(verdict == Verdict::Goal);
        self.dead_ends += u64::from(verdict == Verdict::DeadEnd);
    }
}

/// Deeper searches show their depths in this many bands.
const DEPTH_ROWS: usize = 50;

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "nodes: {}\ngoals: {}\ndead ends: {}",
            self.nodes(),
            self.goals,
            self.dead_ends
        )?;
        let MemoStats { hits, dominated, stores, evictions, bytes, .. } = self.memo;
        writeln!(f, "memo: {hits} hits, {stores} stores, {evictions} evictions, {bytes} bytes")?;
        if dominated > 0 {
            writeln!(f, "dominance: {dominated} states cut")?;
        }
        let LevelStats { walks, nodes, widest, gave_way } = self.levels;
        if walks > 0 {
            let gave_way =
                gave_way.map(|reason| format!("; gave way: {reason}")).unwrap_or_default();
            writeln!(
                f,
                "levels: {walks} walks, {nodes} nodes, {widest} states at the widest{gave_way}"
            )?;
        }
        let rules = self.rules.iter().filter(|(name, rule)| rule.calls > 0 && rule.is_shown(name));
        let row = |(&name, rule): (&&str, &RuleStats)| {
            [name.into(), rule.calls.to_string(), rule.cuts.to_string(), rule.changes.to_string()]
        };
        let rules: Vec<_> = rules.map(row).collect();
        if !rules.is_empty() {
            writeln!(f, "{}", Table::of_figures(["rule", "calls", "cuts", "changes"], rules))?;
        }
        let band = self.nodes_per_depth.len().div_ceil(DEPTH_ROWS).max(1);
        let row = |(index, nodes): (usize, &[u64])| {
            let first = index * band;
            let last = first + nodes.len() - 1;
            let depths = if first == last { first.to_string() } else { format!("{first}-{last}") };
            [depths, nodes.iter().sum::<u64>().to_string()]
        };
        let rows = self.nodes_per_depth.chunks(band).enumerate().map(row);
        write!(f, "{}", Table::of_figures(["depth", "nodes"], rows))
    }
}
