//! The strategies: the passes that a phase makes over the tree.
//!
//! A new one is a file here, which the two lists below name, and a row in `model/policy/strategies.rs`.

pub(super) mod beam;
mod deepen;
mod dfs;
mod ida;
mod lds;
mod restarts;

use super::frontier::{Frontier, Pass};
use crate::engine::pass::PassConfig;
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::{Plan, Strategy};

#[inline]
pub(super) fn passes_of(strategy: Strategy) -> &'static dyn Passes {
    match strategy {
        Strategy::DepthFirst => &dfs::DepthFirst,
        Strategy::Beam => &beam::LastPass,
        Strategy::Deepen => &deepen::Deepen,
        Strategy::Ida => &ida::Ida,
        Strategy::Discrepancy => &lds::Discrepancy,
        Strategy::Restarts { .. } => &restarts::Restarts,
    }
}

/// What a strategy decides. All that it remembers is in the frontier's [`Pass`], and so is saved.
#[allow(unused_variables)]
pub(super) trait Passes {
    /// The first pass of the frontier's phase, which takes solutions from `target` up. The frontier
    /// still has the last pass of any phase before.
    fn first(&self, frontier: &Frontier, catalog: &Catalog, target: i64) -> Pass {
        Pass { target, ..Pass::default() }
    }

    /// Turns a plain depth-first `config` into that of the pass with this number. That may be an earlier
    /// pass than the frontier's, whose solution is to be replayed.
    fn configure(&self, config: &mut PassConfig<'_>, number: u64, frontier: &Frontier, seed: u64) {}

    /// The pass after one that has no branch left. `None` ends the phase.
    fn next(&self, frontier: &Frontier) -> Option<Pass>;

    /// For each item, the failures that the orders of the pass with this number see. `None` if the
    /// strategy does not count them.
    fn failures<'a>(&self, saved: &'a [u64], number: u64) -> Option<&'a [u64]> {
        None
    }

    /// Takes in how often the current pass has blamed an item, since it last did so.
    fn note_blames(&self, pass: &mut Pass, item: usize, count: u64) {}

    /// Whether all the solutions that one pass accepts have the same score.
    fn fixes_the_score(&self) -> bool {
        false
    }

    /// The nodes after which to ask [`gives_up`](Self::gives_up), if it ever does. Such a pass runs on
    /// one thread, so that where it ends is the same on every run.
    fn nodes_to_review(&self, frontier: &Frontier, plan: &Plan) -> Option<u64> {
        None
    }

    /// Whether to drop the rest of the pass, whose next node has this depth.
    fn gives_up(&self, frontier: &Frontier, plan: &Plan, depth: usize) -> bool {
        false
    }

    /// Where a solution that beats the best so far could still be.
    fn unproved(&self, frontier: &Frontier) -> Unproved {
        Unproved::WholeTree
    }
}

pub(super) enum Unproved {
    WholeTree,
    /// In the frontier's branches.
    Branches,
    /// Anywhere, but it has at most this value.
    UpTo(i64),
}

/// The next pass of a strategy that counts its passes, unless this one left nothing out.
fn next_if_cut_short(frontier: &Frontier) -> Option<Pass> {
    let Frontier { pass, tally, .. } = frontier;
    tally.cut_short.then(|| Pass { number: pass.number + 1, ..pass.clone() })
}
