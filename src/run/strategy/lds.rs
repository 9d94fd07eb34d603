//! Limited discrepancy search: pass `k` leaves the first move at most `k` times on a path.

use super::{Passes, next_if_cut_short};
use crate::engine::pass::PassConfig;
use crate::run::frontier::{Frontier, Pass};

pub(super) struct Discrepancy;

impl Passes for Discrepancy {
    fn configure(&self, config: &mut PassConfig<'_>, number: u64, _: &Frontier, _: u64) {
        config.max_discrepancies = Some(number);
    }

    fn next(&self, frontier: &Frontier) -> Option<Pass> {
        next_if_cut_short(frontier)
    }
}
