//! Looks at the tree without searching it: random paths, and bounds on what is left.

use std::ops::ControlFlow;

use super::pass::Branch;
use super::position::WIDEST;
use super::rules::RuleRunner;
use crate::model::dice::Dice;
use crate::model::moves::MoveStore;
use crate::model::problem::{NO_VALUE, SearchProblem, apply, value_of};
use crate::model::undo::Rewind;

/// What random probes may do, and have done.
pub(crate) struct Probing {
    pub dice: Dice,
    pub target: i64,
    /// How many moves a probe may make.
    pub horizon: u64,
    /// Moves listed and made so far.
    pub work: u64,
}

/// Follows random paths. It never backtracks, so it is no second search loop.
pub(crate) struct Prober<'a, P: SearchProblem> {
    pub rules: RuleRunner<'a, P>,
    pub store: MoveStore<P::Move>,
    pub probing: &'a mut Probing,
}

impl<P: SearchProblem> Prober<'_, P> {
    /// One unbiased guess at the nodes and solutions at and below `state`, which it leaves changed.
    pub fn probe(&mut self, state: &mut P::State) -> (f64, f64) {
        let problem = self.rules.problem;
        let (mut weight, mut nodes, mut solutions) = (1.0, 1.0, 0.0);
        if !self.survives(state) {
            return (nodes, solutions);
        }
        let mut steps = Vec::new();
        for depth in 0.. {
            if problem.goal(state) && value_of(problem, state) >= self.probing.target {
                solutions += weight;
            }
            self.list_steps(state, &mut steps);
            if steps.is_empty() || depth == self.probing.horizon {
                break;
            }
            nodes += weight * steps.len() as f64;
            // A probe that followed a cut child would end there and tell nothing of the depths.
            if !self.rules.schedule.on_nodes.is_empty() || P::UNBOUNDED {
                let mark = state.mark();
                steps.retain(|&step| {
                    apply(problem, state, step);
                    let survives = self.survives(state);
                    state.rewind(&mark);
                    survives
                });
            }
            let Some(&step) = steps.get(self.probing.dice.below(steps.len())) else { break };
            weight *= steps.len() as f64;
            apply(problem, state, step);
            self.survives(state);
        }
        (nodes, solutions)
    }

    /// A guess at the nodes that a move from `state` leads to.
    pub fn probe_after(&mut self, state: &mut P::State, step: P::Move) -> f64 {
        let rules = &self.rules;
        if rules.judge_move(&rules.schedule.on_moves, state, step, self.probing.target).is_break() {
            return 0.0;
        }
        apply(rules.problem, state, step);
        self.probe(state).0
    }

    fn list_steps(&mut self, state: &P::State, steps: &mut Vec<P::Move>) {
        let rules = &self.rules;
        steps.clear();
        if rules.schedule.on_moves.is_empty() {
            steps.extend(rules.moves(state, &mut self.store));
            self.probing.work += steps.len() as u64;
            return;
        }
        for step in rules.moves(state, &mut self.store) {
            self.probing.work += 1;
            match rules.judge_move(&rules.schedule.on_moves, state, step, self.probing.target) {
                ControlFlow::Continue(_) => steps.push(step),
                ControlFlow::Break(cutoff) if cutoff.rest => break,
                ControlFlow::Break(_) => {}
            }
        }
    }

    fn survives(&mut self, state: &mut P::State) -> bool {
        self.probing.work += 1;
        self.rules
            .judge_node(&self.rules.schedule.on_nodes, state, self.probing.target)
            .is_continue()
    }
}

impl<P: SearchProblem> RuleRunner<'_, P> {
    /// The most that the rules allow a solution in `branch` to be worth, if it is worth `target`.
    /// The pass must not shuffle. `state` is the root's. Once it `is_late`, it judges no more nodes.
    pub fn upper_bound(
        &self,
        mut state: P::State,
        branch: &Branch,
        target: i64,
        is_late: &dyn Fn() -> bool,
    ) -> i64 {
        let (schedule, mut store) = (self.schedule, MoveStore::default());
        let bound_of = |judged: ControlFlow<_, i64>| judged.continue_value().unwrap_or(NO_VALUE);
        let bound_of_move = |state: &P::State, step| {
            bound_of(self.judge_move(&schedule.on_moves, state, step, target))
        };
        let (mut most, mut on_path) = (NO_VALUE, i64::MAX);
        for depth in 0..branch.path.len().max(1) {
            // As in a replay, so that deductions lead to the same state.
            let then = branch.targets.iter().rfind(|change| change.0 as usize <= depth);
            let then = then.map_or(NO_VALUE, |change| change.1);
            on_path = on_path.min(bound_of(self.judge_node(&schedule.on_nodes, &mut state, then)));
            let Some(&index) = branch.path.get(depth) else { return on_path };
            let mut steps = self.moves(&state, &mut store).skip(index as usize);
            let next = (depth + 1 < branch.path.len()).then(|| steps.next()).flatten();
            let (steps, mark): (Vec<_>, _) = (steps.take(WIDEST).collect(), state.mark());
            for &step in steps.iter().filter(|_| depth >= branch.min_depth as usize) {
                let by_move = bound_of_move(&state, step);
                if steps.len() == WIDEST {
                    most = most.max(on_path);
                } else if is_late() {
                    most = most.max(on_path.min(by_move));
                } else if on_path.min(by_move) > most {
                    apply(self.problem, &mut state, step);
                    let by_node = bound_of(self.judge_node(&schedule.on_nodes, &mut state, target));
                    most = most.max(on_path.min(by_move).min(by_node));
                    state.rewind(&mark);
                }
            }
            match next {
                Some(step) if is_late() => {
                    return most.max(on_path.min(bound_of_move(&state, step)));
                }
                Some(step) if on_path > most => apply(self.problem, &mut state, step),
                _ => break,
            }
        }
        most
    }
}
