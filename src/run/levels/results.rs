//! What comes of a walk: the answer to its phase, or a head start for the passes.

use super::Levels;
use crate::engine::levels::plan::{Aim, Extent, GaveWay, WalkEnd, WalkPlan};
use crate::engine::memo::{Cost, MemoStats};
use crate::engine::pass::{Found, PassConfig};
use crate::model::policy::plan::Strategy;
use crate::model::policy::schedule::Schedules;
use crate::run::explorer::Explorer;
use crate::run::frontier::{Frontier, Keep, Pass};
use crate::run::task::Task;

type Leader<'a, 'c> = (&'a mut dyn Explorer, &'a PassConfig<'c>);

impl Levels {
    /// Takes in a walk that is over, and says whether that ends the current pass.
    pub(super) fn take_result(
        &mut self,
        (end, plan, merged): (WalkEnd, &WalkPlan, &MemoStats),
        frontier: &mut Frontier,
        leader: Leader<'_, '_>,
        schedules: &Schedules,
    ) -> bool {
        let Some(watch) = &mut self.watch else { return false };
        self.has_costs |= matches!(plan.aim, Aim::Cheapest(_));
        watch.aim = None;
        match (end, plan.aim) {
            (WalkEnd::Counted(tally), _) => {
                frontier.tally.count = tally.count;
                frontier.tally.by_value = tally.by_value;
                frontier.end_phase(schedules);
                true
            }
            (WalkEnd::Searched { best, dropped }, Aim::Best) => {
                let has_improved = best.is_some_and(|best| frontier.improve(best, leader));
                if dropped < frontier.pass.target {
                    frontier.end_phase(schedules);
                    return true;
                }
                let saved = &mut frontier.short_cut;
                saved.bound = Some(saved.bound.map_or(dropped, |bound| bound.min(dropped)));
                saved.width = plan.width.unwrap_or(0) as u64;
                let nodes = std::mem::take(&mut saved.nodes);
                watch.aim = Some(Aim::Best);
                watch.note_beam(nodes, has_improved, merged);
                false
            }
            (WalkEnd::Searched { .. }, _) if frontier.is_counting() => false,
            (WalkEnd::Searched { best, .. }, _) => {
                frontier.take_cheapest(best, plan, leader, schedules)
            }
            (WalkEnd::Mapped(extent), _) => {
                self.has_dead_states = true;
                self.is_endless = extent.is_none() && frontier.counts_every_solution();
                extent.is_some_and(|extent| frontier.take_extent(extent, schedules))
            }
            (WalkEnd::GaveWay { reason, best }, aim) => {
                self.stats.gave_way = Some(reason);
                if let Some(memo) = leader.1.memo.filter(|_| reason == GaveWay::NoRoom) {
                    memo.table.note_turned_away();
                    watch.outgrown_cap = Some(memo.table.cap());
                }
                best.filter(|_| aim == Aim::Best).map(|best| frontier.improve(best, leader));
                false
            }
        }
    }
}

impl Frontier {
    /// Keeps a walk's solution if it is the best so far, and says whether it is.
    fn improve(&mut self, found: Found, (leader, config): Leader<'_, '_>) -> bool {
        let is_better = Some(found.value) > self.best_value();
        if is_better {
            leader.keep_found(config, &found);
            self.offer(found, Keep::Best);
        }
        is_better
    }

    /// Skips the passes that a walk has shown to hold no solution, and says whether there were any.
    pub(super) fn start_passes_at(&mut self, plan: &WalkPlan, least_cost: i64) -> bool {
        let mut pass = Pass { saved: Vec::new(), ..self.pass };
        match plan.aim {
            _ if self.is_counting() => {}
            Aim::Cheapest(Cost::Score) => {
                pass.target = pass.target.min(least_cost.saturating_neg())
            }
            Aim::Cheapest(Cost::Depth) => pass.number = pass.number.max(least_cost.max(0) as u64),
            _ => {}
        }
        let is_later = (pass.number, pass.target) != (self.pass.number, self.pass.target);
        if self.scope.horizon.is_some_and(|horizon| pass.number > horizon) {
            self.finish();
        } else if is_later {
            self.begin_pass(pass);
        }
        is_later
    }

    fn take_cheapest(
        &mut self,
        best: Option<Found>,
        plan: &WalkPlan,
        leader: Leader<'_, '_>,
        schedules: &Schedules,
    ) -> bool {
        let (Some(best), Aim::Cheapest(cost)) = (best, plan.aim) else {
            self.finish();
            return true;
        };
        let is_later = self.start_passes_at(plan, cost.of(best.value, best.path.len()));
        if !self.can_replay_walks(schedules) {
            return is_later;
        }
        self.improve(best, leader);
        self.end_phase(schedules);
        true
    }

    fn counts_every_solution(&self) -> bool {
        self.task == Task::CountByScore && self.scope.within.is_none()
    }

    /// The passes go no further than the solutions do. Says whether the current one is over.
    fn take_extent(&mut self, extent: Extent, schedules: &Schedules) -> bool {
        self.short_cut.extent = Some(extent);
        let is_single_pass = self.strategy(schedules) == Strategy::DepthFirst;
        let has_no_limit = is_single_pass && self.pass.target < extent.least_value;
        if extent.least_value == i64::MAX {
            self.finish();
        } else if has_no_limit {
            self.begin_pass(Pass { target: extent.least_value, ..Pass::default() });
        }
        self.finished || has_no_limit
    }
}
