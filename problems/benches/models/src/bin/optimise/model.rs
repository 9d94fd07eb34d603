//! One description of a problem, from which both Tremaux and `rpid` get the same model.

use std::cmp::Ordering;
use std::hash::Hash;
use std::time::Duration;

use rpid::prelude::{CabsParameters, SearchParameters};
use tremaux::{Buffer, Key, Listed, Objective, Rules, SearchProblem};

/// A least-cost path through states, which do not hold the cost so far.
pub trait Model {
    type State: Copy;
    type Key: Hash + Eq;

    fn start(&self) -> Self::State;
    fn steps(&self, state: &Self::State) -> impl Iterator<Item = u32>;
    /// The state after a step, and the step's cost.
    fn after(&self, state: &Self::State, step: u32) -> (Self::State, i64);
    fn is_done(&self, state: &Self::State) -> bool;
    fn is_hopeless(&self, _state: &Self::State) -> bool {
        false
    }
    /// A lower bound on the cost still to come.
    fn least_rest(&self, state: &Self::State) -> i64;
    fn key(&self, state: &Self::State) -> Self::Key;
    /// Among states with equal keys, less of this is better.
    fn resource(&self, _state: &Self::State) -> Option<i64> {
        None
    }
}

pub struct ForTremaux<'a, M>(pub &'a M);

impl<M: Model> SearchProblem for ForTremaux<'_, M> {
    type State = (M::State, i64);
    type Move = u32;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> =
        Rules::<Self>::new().bound("rest", "the least cost to come", |model, (state, cost)| {
            cost + model.0.least_rest(state)
        });

    fn root(&self) -> Self::State {
        (self.0.start(), 0)
    }
    fn moves(&self, (state, _): &Self::State, buffer: Buffer<u32>) -> Listed {
        buffer.fill(self.0.steps(state))
    }
    fn apply(&self, (state, cost): &mut Self::State, step: u32) {
        let (next, step_cost) = self.0.after(state, step);
        *state = next;
        *cost += step_cost;
    }
    fn goal(&self, (state, _): &Self::State) -> bool {
        self.0.is_done(state)
    }
    fn prune(&self, (state, _): &Self::State) -> bool {
        self.0.is_hopeless(state)
    }
    fn score(&self, &(_, cost): &Self::State) -> i64 {
        cost
    }
    fn key(&self, (state, _): &Self::State, key: &mut Key) {
        key.add(&self.0.key(state));
        if let Some(resource) = self.0.resource(state) {
            key.less_is_better(resource);
        }
    }
}

struct ForRpid<'a, M>(&'a M);

impl<M: Model> rpid::Dp for ForRpid<'_, M> {
    type State = M::State;
    type CostType = i64;
    type Label = u32;

    fn get_target(&self) -> M::State {
        self.0.start()
    }
    fn get_successors(&self, state: &M::State) -> impl IntoIterator<Item = (M::State, i64, u32)> {
        self.0.steps(state).filter_map(|step| {
            let (next, cost) = self.0.after(state, step);
            (!self.0.is_hopeless(&next)).then_some((next, cost, step))
        })
    }
    fn get_base_cost(&self, state: &M::State) -> Option<i64> {
        self.0.is_done(state).then_some(0)
    }
}

impl<M: Model> rpid::Dominance for ForRpid<'_, M> {
    type State = M::State;
    type Key = M::Key;

    fn get_key(&self, state: &M::State) -> M::Key {
        self.0.key(state)
    }
    fn compare(&self, a: &M::State, b: &M::State) -> Option<Ordering> {
        Some(self.0.resource(b).cmp(&self.0.resource(a)))
    }
}

impl<M: Model> rpid::Bound for ForRpid<'_, M> {
    type State = M::State;
    type CostType = i64;

    fn get_dual_bound(&self, state: &M::State) -> Option<i64> {
        Some(self.0.least_rest(state))
    }
}

/// What `rpid`'s complete anytime beam search finds.
pub fn by_cabs(model: &impl Model, limit: Option<Duration>) -> rpid::Solution<i64, u32> {
    let time_limit = limit.map(|limit| limit.as_secs_f64());
    let parameters = SearchParameters { quiet: true, time_limit, ..Default::default() };
    rpid::solvers::create_cabs(ForRpid(model), parameters, CabsParameters::default()).search()
}
