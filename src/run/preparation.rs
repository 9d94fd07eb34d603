//! Before each pass, the work outside the tree that its rules and its order name. The leader does it a
//! slice at a time, and looks at the limits in between.
//!
//! The problem keeps that work, not the frontier. A rule that finds it unfinished finishes it, so
//! preparing only makes a search easier to stop, and never changes its tree.

use super::explorer::Explorer;
use super::frontier::Frontier;
use super::limits::Cancel;
use crate::engine::pass::PassConfig;

/// Which pass the current call has prepared.
pub(super) struct Readiness {
    has_preparations: bool,
    ready_for: Option<PassId>,
}

/// Whether a pass counts, its number, and the nodes before it.
type PassId = (bool, u64, u64);

fn pass_id(frontier: &Frontier) -> PassId {
    (frontier.is_counting(), frontier.pass.number, frontier.pass.nodes_before)
}

impl Readiness {
    #[inline]
    pub fn new(has_preparations: bool) -> Self {
        Self { has_preparations, ready_for: None }
    }

    /// Whether the frontier's pass must wait.
    #[inline]
    pub fn is_due(&self, frontier: &Frontier) -> bool {
        self.has_preparations && self.ready_for != Some(pass_id(frontier))
    }

    /// Does a slice, and says whether the pass can start.
    #[inline]
    pub fn advance(
        &mut self,
        frontier: &Frontier,
        leader: &mut dyn Explorer,
        config: &PassConfig<'_>,
    ) -> bool {
        let is_ready = leader.prepare(config, frontier.pass.target);
        self.ready_for = is_ready.then(|| pass_id(frontier));
        is_ready
    }

    /// For a frontier that was just resumed, and so may have lost its work with its process. This comes
    /// before the clock starts: otherwise, runs that are each shorter than the work would never end.
    pub fn catch_up(
        &mut self,
        frontier: &Frontier,
        leader: &mut dyn Explorer,
        config: &PassConfig<'_>,
        cancel: Option<&Cancel>,
    ) {
        while self.is_due(frontier) && !cancel.is_some_and(Cancel::is_cancelled) {
            self.advance(frontier, leader, config);
        }
    }
}
