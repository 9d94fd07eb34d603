//! IDA*: each pass accepts only the best score that the pass before could not rule out.

use super::{Passes, Unproved};
use crate::engine::pass::PassConfig;
use crate::model::policy::catalog::Catalog;
use crate::run::frontier::{Frontier, Pass};

/// The target before anything is ruled out. The first pass only reads the bounds at the root.
const UNREACHABLE: i64 = i64::MAX;

pub(super) struct Ida;

impl Passes for Ida {
    fn first(&self, frontier: &Frontier, _: &Catalog, target: i64) -> Pass {
        let is_proved = frontier.best.is_some();
        Pass { target: if is_proved { target } else { UNREACHABLE }, ..Pass::default() }
    }

    fn configure(&self, config: &mut PassConfig<'_>, _: u64, _: &Frontier, _: u64) {
        // The next target is the true worth of what is dropped, which a rule that read this one would hide.
        config.reveals_target = false;
    }

    fn next(&self, frontier: &Frontier) -> Option<Pass> {
        let target = frontier.tally.upper_bound;
        let pass = Pass { number: frontier.pass.number + 1, target, ..Pass::default() };
        let worst = frontier.short_cut.extent.map_or(i64::MIN, |extent| extent.least_value);
        (target >= frontier.scope.least_value().max(worst)).then_some(pass)
    }

    fn fixes_the_score(&self) -> bool {
        true
    }

    fn unproved(&self, frontier: &Frontier) -> Unproved {
        match frontier.pass.target {
            UNREACHABLE => Unproved::WholeTree,
            target => Unproved::UpTo(target),
        }
    }
}
