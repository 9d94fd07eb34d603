//! Restarts. A round is one pass in each of the plan's orders, shuffled after the first round. A pass is
//! given up once it has backed out of its quota of nodes: the unit times its round's term of the Luby
//! sequence. Each pass sees how often the passes before it blamed each item.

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
        let Frontier { pass, best, .. } = frontier;
        let has_best = best.as_ref().is_some_and(|best| best.pass == pass.number);
        let next = next_if_cut_short(frontier)?;
        Some(Pass { saved: Learnt::read(&pass.saved).for_pass(next.number, has_best), ..next })
    }

    fn failures<'a>(&self, saved: &'a [u64], number: u64) -> Option<&'a [u64]> {
        let learnt = Learnt::read(saved);
        Some(if number == learnt.pass { learnt.totals } else { learnt.totals_at_best })
    }

    fn note_blames(&self, pass: &mut Pass, item: usize, count: u64) {
        Learnt::add_blames(&mut pass.saved, pass.number, item, count);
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

/// The saved state: three tables of failures, by item. Its words are the pass, the lengths of the first
/// two tables, and then the tables. There are no words until something is blamed.
#[derive(Default)]
struct Learnt<'a> {
    pass: u64,
    /// As they stood when that pass began.
    totals: &'a [u64],
    /// The same for the earlier pass that found the best solution, whose path needs them to replay.
    totals_at_best: &'a [u64],
    /// Those of the pass itself, so far.
    blames: &'a [u64],
}

impl<'a> Learnt<'a> {
    fn read(saved: &'a [u64]) -> Self {
        Self::try_read(saved).unwrap_or_default()
    }

    fn try_read(saved: &'a [u64]) -> Option<Self> {
        let (&[pass, totals_len, at_best_len], tables) = saved.split_first_chunk()?;
        let (totals, rest) = tables.split_at_checked(totals_len as usize)?;
        let (totals_at_best, blames) = rest.split_at_checked(at_best_len as usize)?;
        Some(Self { pass, totals, totals_at_best, blames })
    }

    fn words(&self) -> Vec<u64> {
        let head = [self.pass, self.totals.len() as u64, self.totals_at_best.len() as u64];
        [&head, self.totals, self.totals_at_best, self.blames].concat()
    }

    fn add_blames(saved: &mut Vec<u64>, pass: u64, item: usize, count: u64) {
        if Learnt::try_read(saved).is_none() {
            *saved = Learnt { pass, ..Learnt::default() }.words();
        }
        let place = saved.len() - Learnt::read(saved).blames.len() + item;
        saved.resize(saved.len().max(place + 1), 0);
        saved[place] = saved[place].saturating_add(count);
    }

    /// The words that the next pass starts with. `has_best` if this one found the best solution so far.
    fn for_pass(&self, pass: u64, has_best: bool) -> Vec<u64> {
        let mut totals = self.totals.to_vec();
        totals.resize(totals.len().max(self.blames.len()), 0);
        for (total, &count) in totals.iter_mut().zip(self.blames) {
            *total = total.saturating_add(count);
        }
        if totals.is_empty() {
            return Vec::new();
        }
        let totals_at_best = if has_best { self.totals } else { self.totals_at_best };
        Learnt { pass, totals: &totals, totals_at_best, blames: &[] }.words()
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
