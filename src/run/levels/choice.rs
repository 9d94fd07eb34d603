//! Whether a phase goes level by level, when, and how widely.
//!
//! Where states recur, or the policy says so, it does from the start. Otherwise the passes go first, and
//! the memo's hits show whether levels would merge anything.

use crate::engine::levels::plan::{Aim, WalkPlan};
use crate::engine::memo::{Cost, Memo, MemoStats};
use crate::model::policy::plan::{LevelsPlan, MemoPlan, MoveOrder, Strategy};
use crate::model::policy::schedule::Schedules;
use crate::model::problem::{ANY_VALUE, Objective};
use crate::run::frontier::{Frontier, Phase};
use crate::run::strategy::beam::{self, Beams};
use crate::run::task::Task;

/// The passes' nodes at the first review. They double from one review to the next.
const FIRST_REVIEW: u64 = 1 << 10;
/// A walk of whole levels does all the passes' work again, which only a larger search makes up for.
const FIRST_REVIEW_WITHOUT_BEAM: u64 = 1 << 12;
/// Keys repeat if there is a hit for each so many stores.
const STORES_PER_HIT: u64 = 8;

/// What a review needs of its search.
#[derive(Clone, Copy)]
pub(in crate::run) struct Situation<'a> {
    pub schedules: &'a Schedules,
    pub memo: &'a Memo,
    pub has_key: bool,
    /// That of the node that a pass is at.
    pub depth: usize,
}

pub(super) enum Choice {
    Never,
    /// Ask again after so many nodes.
    After(u64),
    Now {
        plan: WalkPlan,
        most_nodes: u64,
    },
}

/// The reviews of one phase.
pub(super) struct Watch {
    phase: Phase,
    /// `None` if levels are of no more use.
    pub aim: Option<Aim>,
    /// Whether walks follow each other with no passes in between.
    is_committed: bool,
    /// Whether keys have been seen to repeat, or a beam has beaten the passes.
    is_promising: bool,
    /// Whether a walk was under way when the frontier was taken. It then begins again at once.
    is_resumed: bool,
    /// The frontier's nodes and the memo's figures when it began, and the nodes of walks since.
    first_node: u64,
    first_stats: MemoStats,
    walked: u64,
    /// The nodes of the last beam, and about how deep the tree is.
    last_beam: u64,
    depth: usize,
    /// The passes' nodes that come before the first walk.
    head_start: u64,
    /// The memo's cap, if a walk has given way for want of room.
    pub outgrown_cap: Option<usize>,
}

impl Watch {
    #[inline]
    pub fn new(frontier: &Frontier, situation: Situation<'_>, has_costs: bool) -> Self {
        let aim = frontier.aim(situation, has_costs);
        let plan = situation.schedules.plan(frontier.is_counting());
        let is_committed = plan.levels == LevelsPlan::On
            || plan.strategy == Strategy::Beam
            || matches!(aim, Some(Aim::Cheapest(_)))
            || (aim == Some(Aim::Extent) && frontier.task == Task::CountByScore);
        let saved = &frontier.short_cut;
        let is_resumed = saved.is_running;
        let head_start = match aim {
            _ if is_committed || is_resumed => 0,
            // The passes may have no end, so the nodes of earlier runs count, however short each was.
            Some(Aim::Extent) => {
                saved.trial_at.max(FIRST_REVIEW).saturating_sub(frontier.tally.nodes)
            }
            Some(Aim::Best) if situation.schedules.get(false).has_bounds => FIRST_REVIEW,
            _ => FIRST_REVIEW_WITHOUT_BEAM,
        };
        let is_late = aim.is_some() && frontier.tally.nodes > 0;
        Self {
            phase: frontier.phase.clone(),
            aim,
            is_committed,
            is_resumed,
            first_node: frontier.tally.nodes,
            first_stats: if is_late { situation.memo.stats() } else { MemoStats::default() },
            is_promising: false,
            walked: 0,
            last_beam: 0,
            depth: 0,
            head_start: head_start.max(saved.failures.saturating_mul(saved.nodes.div_ceil(2))),
            outgrown_cap: None,
        }
    }

    /// False in another phase, and once a cap that was too small has been raised.
    #[inline]
    pub fn holds(&self, frontier: &Frontier, memo: &Memo) -> bool {
        self.phase == frontier.phase && self.outgrown_cap.is_none_or(|cap| memo.cap() <= cap)
    }

    pub fn note_walked(&mut self, nodes: u64) {
        self.walked += nodes;
    }

    /// Takes in a beam that has not settled the phase.
    pub fn note_beam(&mut self, nodes: u64, has_improved: bool, merged: &MemoStats) {
        self.is_promising |= has_improved || keys_repeat(merged);
        self.last_beam = nodes;
    }

    #[inline]
    pub fn choose(&mut self, frontier: &Frontier, situation: Situation<'_>) -> Choice {
        let Some(aim) = self.aim else { return Choice::Never };
        let searched = frontier.tally.nodes - self.first_node - self.walked;
        if searched < self.head_start {
            return Choice::After(self.head_start - searched);
        }
        self.choose_now(aim, searched, frontier, situation)
    }

    fn choose_now(
        &mut self,
        aim: Aim,
        searched: u64,
        frontier: &Frontier,
        situation: Situation<'_>,
    ) -> Choice {
        let Situation { schedules, memo, .. } = situation;
        let mut plan = frontier.walk_plan(aim, schedules);
        let mut most_nodes = u64::MAX;
        self.is_promising |=
            aim != Aim::Extent && keys_repeat(&memo.stats().since(&self.first_stats));
        match plan.width {
            _ if self.is_committed => {}
            Some(width) => {
                let best = frontier.best.as_ref().map_or(0, |best| best.path.len());
                self.depth = self.depth.max(situation.depth).max(best);
                let beams =
                    Beams { so_far: self.walked, last: self.last_beam, width, depth: self.depth };
                let due = beams.passes_due(self.is_promising);
                if searched < due && !self.is_resumed {
                    // The memo's hits may bring that forward.
                    return Choice::After((due - searched).min(searched.max(FIRST_REVIEW)));
                }
            }
            None if self.is_promising => {}
            None if self.is_resumed || frontier.tally.nodes >= frontier.short_cut.trial_at => {
                most_nodes = trial_nodes(aim, frontier);
            }
            None => return Choice::After(searched.max(FIRST_REVIEW)),
        }
        self.is_resumed = false;
        if (self.is_committed || self.is_promising) && memo.stats().bytes > memo.cap() as u64 / 4 {
            memo.release();
        }
        plan.bytes = memo.cap().saturating_sub(memo.stats().bytes as usize);
        Choice::Now { plan, most_nodes }
    }
}

/// The nodes of a walk that is only a trial. The passes may well end before the solutions' extent is known.
/// For other aims, the passes begin at the bottom of the tree, and keys may repeat only nearer its top.
fn trial_nodes(aim: Aim, frontier: &Frontier) -> u64 {
    let before = frontier.tally.nodes.saturating_sub(frontier.short_cut.nodes);
    (if aim == Aim::Extent { before } else { before.isqrt() * 16 }).max(FIRST_REVIEW)
}

/// The frontier's nodes at the trial after one that has shown nothing.
pub(super) fn next_trial(aim: Aim, nodes: u64) -> u64 {
    nodes.saturating_mul(if aim == Aim::Extent { 2 } else { 8 })
}

/// Whether states are met again, and at the same depth.
pub(super) fn keys_repeat(stats: &MemoStats) -> bool {
    stats.hits * STORES_PER_HIT > stats.stores && stats.hits_at_other_depths * 8 <= stats.hits
}

impl Frontier {
    /// What a walk could find out for the current phase.
    #[inline]
    fn aim(
        &self,
        Situation { schedules, has_key, .. }: Situation<'_>,
        has_costs: bool,
    ) -> Option<Aim> {
        let schedule = schedules.get(self.is_counting());
        let plan = &schedule.plan;
        let is_asked_for = plan.levels == LevelsPlan::On || plan.strategy == Strategy::Beam;
        let has_memo = has_key && plan.memo != MemoPlan::Off;
        if plan.levels == LevelsPlan::Off || !(is_asked_for || has_memo) {
            return None;
        } else if schedules.catalog.unbounded {
            return self.aim_where_states_recur(schedules, has_costs).filter(|_| has_memo);
        }
        // A walk would do without the rules that depend on the way to a state.
        if !matches!(plan.strategy, Strategy::DepthFirst | Strategy::Beam)
            || (schedule.nonlocal != 0 && !is_asked_for)
        {
            return None;
        }
        match (&self.phase, self.task) {
            (Phase::Prove, _) if self.wants_leftmost(schedules) => None,
            (Phase::Prove, _) => self.can_replay_walks(schedules).then_some(Aim::Best),
            // The passes may stop early at a limit.
            (_, Task::Count { limit: Some(_) }) if !is_asked_for => None,
            (_, Task::Count { .. } | Task::CountByScore) => {
                Some(Aim::Count(self.memo_counts(schedules)))
            }
            _ => None,
        }
    }

    fn aim_where_states_recur(&self, schedules: &Schedules, has_costs: bool) -> Option<Aim> {
        let is_limited = match schedules.catalog.objective {
            Objective::None => self.scope.horizon.is_some(),
            Objective::Minimize => self.scope.least_value() > ANY_VALUE,
            Objective::Maximize => false,
        };
        match self.cost(schedules) {
            // A resumed count needs the costs that went with its process.
            Some(cost) if self.is_counting() => {
                (!has_costs && self.short_cut.nodes > 0).then_some(Aim::Cheapest(cost))
            }
            Some(Cost::Score) if self.strategy(schedules) != Strategy::Ida => None,
            Some(cost) => Some(Aim::Cheapest(cost)),
            None => {
                (!is_limited && !matches!(self.phase, Phase::Pick { .. })).then_some(Aim::Extent)
            }
        }
    }

    /// Whether the path to a walk's solution means the same in the passes.
    pub(super) fn can_replay_walks(&self, schedules: &Schedules) -> bool {
        let schedule = schedules.get(false);
        schedule.plan.order != MoveOrder::Shuffled
            && schedule.deductions.iter().all(|rule| schedule.nonlocal >> rule & 1 == 0)
    }

    fn walk_plan(&self, aim: Aim, schedules: &Schedules) -> WalkPlan {
        let schedule = schedules.get(self.is_counting());
        let plan = &schedule.plan;
        let is_asked_for = plan.levels == LevelsPlan::On || plan.strategy == Strategy::Beam;
        let leaves_costs = self.task.is_counting() || !self.can_replay_walks(schedules);
        let target = match aim {
            _ if !schedules.catalog.objective.is_scored() => 0,
            Aim::Count(_) | Aim::Best => self.pass.target,
            Aim::Cheapest(_) => self.scope.least_value(),
            Aim::Extent => ANY_VALUE,
        };
        let is_beam = aim == Aim::Best && beam::is_used(plan, schedule.has_bounds);
        WalkPlan {
            aim,
            target,
            horizon: self.scope.horizon,
            width: is_beam.then(|| beam::next_width(plan, self.short_cut.width)),
            dominance: plan.dominance
                && (aim == Aim::Best || (matches!(aim, Aim::Cheapest(_)) && !leaves_costs)),
            is_optional: !is_asked_for && !aim.states_recur(),
            leaves_costs,
            bytes: 0,
        }
    }
}
