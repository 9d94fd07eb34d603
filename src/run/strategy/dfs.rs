//! Depth-first search: one pass, with branch and bound if there is a score.

use super::{Passes, Unproved};
use crate::run::frontier::{Frontier, Pass};

pub(super) struct DepthFirst;

impl Passes for DepthFirst {
    fn next(&self, _: &Frontier) -> Option<Pass> {
        None
    }

    fn unproved(&self, _: &Frontier) -> Unproved {
        Unproved::Branches
    }
}
