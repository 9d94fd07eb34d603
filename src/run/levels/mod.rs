//! The short cut through a phase: walks level by level, which the leader drives in slices while the
//! passes wait. A walk answers the whole phase, or leaves the passes what it has found and proved.

mod choice;
mod results;
pub(crate) mod short_cut;

pub(super) use choice::Situation;
use choice::{Choice, Watch, keys_repeat, next_trial};

use super::explorer::Explorer;
use super::frontier::Frontier;
use crate::engine::levels::plan::{Aim, LevelStats, WalkPlan};
use crate::engine::memo::{Memo, MemoStats};
use crate::engine::pass::{PassConfig, Pause, Slice};
use crate::model::policy::schedule::Schedules;

/// The part of the short cut that is not saved with the frontier.
#[derive(Default)]
pub(super) struct Levels {
    /// `None` until the first review of a phase.
    watch: Option<Watch>,
    /// The frontier's nodes at the next review.
    review_at: u64,
    walk: Option<Walking>,
    /// What walks have left in this search's memo.
    has_costs: bool,
    pub has_dead_states: bool,
    /// Whether a count of all solutions has been shown to have no end.
    pub is_endless: bool,
    pub stats: LevelStats,
    /// The figures of the walks that are over, and of the one that is not.
    merged: [MemoStats; 2],
}

struct Walking {
    plan: WalkPlan,
    /// The number of the pass, as rules and orders see it throughout.
    pass: u64,
    /// The memo's cap, from which its room was worked out.
    cap: usize,
    nodes: u64,
    /// A trial is dropped after so many, unless it has shown that keys repeat.
    most_nodes: u64,
}

/// What one slice of a walk did.
pub(super) struct Advanced {
    pub nodes: u64,
    /// Those of them that no earlier search had entered. Only they count against a limit.
    pub new_nodes: u64,
    /// `Budget` if it wants more new nodes.
    pub pause: Pause,
    /// Whether the pass that was waiting is over, so that its branches no longer matter.
    pub ends_pass: bool,
}

impl Levels {
    /// Drops any walk, for a call that must search by passes alone, or under a lower cap.
    pub fn stand_down(&mut self, leader: &mut dyn Explorer) {
        leader.drop_walk();
        self.walk = None;
        self.watch = None;
        self.close_figures();
    }

    /// Whether the cap has been lowered below what a walk may take.
    #[inline]
    pub fn exceeds_cap(&self, memo: &Memo) -> bool {
        self.walk.as_ref().is_some_and(|walk| walk.plan.bytes > memo.cap())
    }

    /// Whether the passes must wait for a walk.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.walk.is_some()
    }

    /// The nodes that the passes may enter before the next review.
    #[inline]
    pub fn nodes_to_review(&self, frontier: &Frontier) -> u64 {
        self.watch
            .as_ref()
            .map_or(u64::MAX, |_| self.review_at.saturating_sub(frontier.tally.nodes))
    }

    /// Decides whether a walk is to begin now, and says so.
    #[inline]
    pub fn review(&mut self, frontier: &mut Frontier, situation: Situation<'_>) -> bool {
        let holds = |watch: &Watch| watch.holds(frontier, situation.memo);
        let is_watched = self.watch.as_ref().is_some_and(holds);
        if is_watched && (self.is_due() || frontier.tally.nodes < self.review_at) {
            return false;
        }
        if !is_watched {
            // Helpers may have ended the phase of a walk that was waiting for them.
            self.walk = None;
            self.watch = Some(Watch::new(frontier, situation, self.has_costs));
        }
        match self.watch.as_mut().map_or(Choice::Never, |watch| watch.choose(frontier, situation)) {
            Choice::Never => self.review_at = u64::MAX,
            Choice::After(nodes) => self.review_at = frontier.tally.nodes.saturating_add(nodes),
            Choice::Now { plan, most_nodes } => {
                // Only the first walk can repeat the nodes of an earlier search.
                if self.stats.walks > 0 {
                    frontier.short_cut.nodes = 0;
                }
                frontier.short_cut.begin_walk();
                self.stats.walks += 1;
                self.walk = Some(Walking {
                    plan,
                    pass: frontier.pass.number,
                    cap: situation.memo.cap(),
                    nodes: 0,
                    most_nodes,
                });
            }
        }
        self.is_due()
    }

    /// Takes the walk on by at most the slice's budget, of which `nodes_left` may be new nodes.
    pub fn advance(
        &mut self,
        frontier: &mut Frontier,
        leader: &mut dyn Explorer,
        (mut config, mut slice): (PassConfig<'_>, Slice<'_>),
        schedules: &Schedules,
        (nodes_left, threads): (u64, usize),
    ) -> Advanced {
        let mut walk = self.walk.take().expect("a walk is due");
        let free_nodes = frontier.short_cut.nodes.saturating_sub(walk.nodes);
        slice.budget = slice.budget.min(nodes_left.saturating_add(free_nodes));
        slice.budget = slice.budget.min(walk.most_nodes - walk.nodes);
        config.number = walk.pass;
        // The cap may have been raised since.
        let cap = config.memo.map_or(walk.cap, |memo| memo.table.cap()).max(walk.cap);
        walk.plan.bytes += cap - std::mem::replace(&mut walk.cap, cap);

        let walked = leader.walk(&config, &slice, &walk.plan, threads);

        let new_nodes = walked.nodes.saturating_sub(free_nodes);
        walk.nodes += walked.nodes;
        frontier.short_cut.note_progress(walk.nodes);
        frontier.tally.nodes += new_nodes;
        frontier.pass.nodes_before += new_nodes;
        self.stats.nodes += walked.nodes;
        self.stats.widest = self.stats.widest.max(walked.stats.widest);
        self.merged[1] = walked.stats.memo;
        self.watch.iter_mut().for_each(|watch| watch.note_walked(new_nodes));

        let mut advanced =
            Advanced { nodes: walked.nodes, new_nodes, pause: Pause::Done, ends_pass: false };
        advanced.ends_pass = frontier.start_passes_at(&walk.plan, walked.least_cost);
        if walk.plan.aim != Aim::Extent
            && keys_repeat(&walked.stats.memo)
            && walk.nodes == walk.most_nodes
        {
            walk.most_nodes = u64::MAX;
        }
        if walked.end.is_some() || walk.nodes == walk.most_nodes || frontier.finished {
            leader.drop_walk();
            frontier.short_cut.end_walk(walk.nodes);
            let merged = self.close_figures();
            self.review_at = 0;
            if let Some(end) = walked.end {
                let ended = (end, &walk.plan, &merged);
                advanced.ends_pass |=
                    self.take_result(ended, frontier, (leader, &config), schedules);
            } else {
                frontier.short_cut.nodes = 0;
                frontier.short_cut.trial_at = next_trial(walk.plan.aim, frontier.tally.nodes);
            }
        } else {
            if walked.nodes >= free_nodes {
                advanced.pause = Pause::Budget;
            }
            self.walk = Some(walk);
        }
        advanced
    }

    /// Adds the figures of a walk that is over to those of the earlier ones, and gives them.
    fn close_figures(&mut self) -> MemoStats {
        let merged = std::mem::take(&mut self.merged[1]);
        self.merged[0].add(&MemoStats { bytes: 0, ..merged });
        merged
    }

    /// The memo's figures, with those of the walks' tables.
    pub fn memo_stats(&self, memo: &Memo) -> MemoStats {
        let mut stats = memo.stats();
        self.merged.iter().for_each(|merged| stats.add(merged));
        stats
    }
}
