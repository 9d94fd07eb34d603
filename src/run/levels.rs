//! The short cut that is tried at the start of a phase: where states recur, a survey of each of them
//! once, cheapest first. The leader drives it in slices. It ends the search if there is no solution, and
//! otherwise gives way to the passes, which start from the cost that it has proved.

use super::explorer::Explorer;
use super::frontier::{Frontier, Phase, ShortCut};
use crate::engine::open_nodes::Cost;
use crate::engine::pass::{PassConfig, Pause, Slice};
use crate::engine::survey::Surveyed;
use crate::model::policy::plan::{MemoPlan, Strategy};
use crate::model::policy::schedule::Schedules;

/// The part of a short cut that is not saved with the frontier.
pub(super) struct Levels {
    /// The nodes that this search's walk has entered, until it is over.
    walked: Option<u64>,
}

/// What one slice of the walk did.
pub(super) struct Walked {
    pub nodes: u64,
    /// Those of them that no earlier search had entered. Only they count against a limit.
    pub new_nodes: u64,
    /// `Budget` if it wants more new nodes.
    pub pause: Pause,
}

impl Levels {
    pub const NEW: Self = Self { walked: Some(0) };

    /// Decides whether the walk is part of this call. It is never begun, nor taken further, unless it
    /// `is_allowed`; but one that a resumed frontier has paid for is repeated, to fill the memo.
    #[inline]
    pub fn begin_call(
        &mut self,
        frontier: &mut Frontier,
        schedules: &Schedules,
        has_key: bool,
        is_allowed: bool,
    ) {
        let uses_memo = has_key && schedules.plan(frontier.is_counting()).memo != MemoPlan::Off;
        frontier.short_cut.is_running &= is_allowed && uses_memo;
        let ShortCut { nodes, is_running } = frontier.short_cut;
        self.walked = self.walked.filter(|&walked| is_running || (uses_memo && walked < nodes));
    }

    /// Whether the passes must wait for it.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.walked.is_some()
    }

    /// Takes the walk on by at most the slice's budget, of which `nodes_left` may be new nodes.
    pub fn advance(
        &mut self,
        frontier: &mut Frontier,
        leader: &mut dyn Explorer,
        (config, mut slice): (&PassConfig<'_>, Slice<'_>),
        schedules: &Schedules,
        nodes_left: u64,
    ) -> Walked {
        let Some((walked, cost)) = self.walked.take().zip(config.memo.and_then(|memo| memo.cost))
        else {
            return Walked { nodes: 0, new_nodes: 0, pause: Pause::Done };
        };
        let saved = frontier.short_cut;
        let most_new = if saved.is_running { nodes_left } else { 0 };
        slice.budget = slice.budget.min(most_new.saturating_add(saved.nodes - walked));
        let is_scored = schedules.catalog.objective.is_scored();
        slice.target = if is_scored { frontier.scope.least_value() } else { 0 };

        let surveyed = leader.survey(config, &slice);

        if saved.is_running {
            frontier.record_survey(surveyed, cost);
        }
        let has_caught_up = surveyed.nodes >= saved.nodes;
        let goes_on = !surveyed.is_over && (frontier.short_cut.is_running || !has_caught_up);
        if goes_on {
            self.walked = Some(surveyed.nodes);
        } else {
            leader.end_survey();
        }
        Walked {
            nodes: surveyed.nodes - walked,
            new_nodes: frontier.short_cut.nodes - saved.nodes,
            pause: if goes_on && has_caught_up { Pause::Budget } else { Pause::Done },
        }
    }
}

impl Frontier {
    /// Whether the phase that is beginning tries the short cut first.
    pub(super) fn has_short_cut(&self, schedules: &Schedules) -> bool {
        let passes_can_use =
            |cost| cost == Cost::Depth || self.strategy(schedules) == Strategy::Ida;
        self.phase == Phase::Prove && self.cost(schedules).is_some_and(passes_can_use)
    }

    /// Takes in how far the survey has got: the first pass starts from the cost that it has proved.
    fn record_survey(&mut self, surveyed: Surveyed, cost: Cost) {
        self.tally.nodes += surveyed.nodes.saturating_sub(self.short_cut.nodes);
        self.pass.nodes_before = self.tally.nodes;
        self.short_cut.nodes = self.short_cut.nodes.max(surveyed.nodes);
        self.short_cut.is_running = !surveyed.is_over;
        match (surveyed.least_cost, cost) {
            (Some(least), Cost::Score) => {
                self.pass.target = self.pass.target.min(least.saturating_neg());
            }
            (Some(least), Cost::Depth) => {
                self.pass.number = self.pass.number.max(least.max(0) as u64);
            }
            (None, _) => self.finish(),
        }
        if self.scope.horizon.is_some_and(|horizon| self.pass.number > horizon) {
            self.finish();
        }
    }
}
