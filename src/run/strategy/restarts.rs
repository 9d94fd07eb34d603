//! Restarts. A round is one pass in each of the plan's orders, shuffled after the first round. A pass is
//! given up once it has backed out of its quota of nodes: the unit times its round's term of the Luby
//! sequence.

use super::{Passes, next_if_cut_short};
use crate::engine::pass::{PassConfig, Shuffle};
use crate::model::dice::child_seed;
use crate::model::policy::plan::{MoveOrder, Plan};
use crate::run::frontier::{Frontier, Pass};

pub(super) struct Restarts;

impl Passes for Restarts {
    fn configure(&self, config: &mut PassConfig<'_>, number: u64, _: &Frontier, seed: u64) {
        let (round, order) = turn(&config.schedule.plan, number);
        let by_order = order != MoveOrder::Shuffled;
        config.order = order;
        config.shuffle =
            (round > 0 || !by_order).then(|| Shuffle { seed: child_seed(seed, number), by_order });
    }

    fn next(&self, frontier: &Frontier) -> Option<Pass> {
        next_if_cut_short(frontier)
    }

    /// Reviews fall on multiples of the quota, so that stops and slices have no say in them.
    fn nodes_to_review(&self, frontier: &Frontier, plan: &Plan) -> Option<u64> {
        let quota = quota(plan, frontier.pass.number);
        Some(quota - frontier.pass_nodes() % quota)
    }

    fn gives_up(&self, frontier: &Frontier, plan: &Plan, depth: usize) -> bool {
        let backed_out_of = frontier.pass_nodes().saturating_sub(depth as u64);
        backed_out_of >= quota(plan, frontier.pass.number)
    }
}

/// The round that a pass belongs to, and its order.
fn turn(plan: &Plan, number: u64) -> (u64, MoveOrder) {
    let turns = 1 + plan.other_orders.len() as u64;
    let other = ((number % turns) as usize).checked_sub(1);
    (number / turns, other.map_or(plan.order, |other| plan.other_orders[other]))
}

fn quota(plan: &Plan, number: u64) -> u64 {
    let (round, _) = turn(plan, number);
    let unit = plan.strategy.restart_unit().expect("the plan is one of restarts");
    luby(round + 1).saturating_mul(unit.into())
}

/// Term `index`, from 1, of 1, 1, 2, 1, 1, 2, 4, …
fn luby(mut index: u64) -> u64 {
    loop {
        let half = 1 << index.ilog2();
        if index == 2 * half - 1 {
            return half;
        }
        index -= half - 1;
    }
}

#[test]
fn luby_sequence_starts_as_published() {
    let terms: Vec<_> = (1..=15).map(luby).collect();
    assert_eq!(terms, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
