//! Two ways to settle a maze without searching its tree: finding a route by local search, and proving
//! the longest route too short. Either may lead nowhere, so each gets one more slice in every pass.

use std::sync::{Arc, OnceLock};

use tremaux::Prepared;

use super::longest::Proof;
use super::stretch::{Attempt, Route};
use crate::tempter::maze::Maze;

/// The local search starts afresh at ever longer intervals. The longest bounds the cost of resuming.
const PASSES_PER_ATTEMPT: (u64, u64) = (8, 64);

#[derive(Clone, Debug)]
pub(in crate::tempter) struct Outlook {
    maze: Arc<Maze>,
    proof: Prepared<Proof>,
    attempts: Attempts,
}

/// A place for each attempt, in a binary tree that grows as they are asked for.
#[derive(Clone, Debug, Default)]
struct Attempts {
    own: Prepared<Attempt>,
    children: OnceLock<Box<[Attempts; 2]>>,
}

impl Attempts {
    fn numbered(&self, number: u64) -> &Self {
        let Some(earlier) = number.checked_sub(1) else { return self };
        &self.numbered(earlier / 2).children.get_or_init(Box::default)[earlier as usize % 2]
    }
}

impl Outlook {
    pub fn new(maze: &Maze) -> Self {
        Self { maze: maze.clone().into(), proof: Prepared::new(), attempts: Attempts::default() }
    }

    pub fn prepare_longest(&self, slices: u64) -> bool {
        self.proof.advance_within(&self.maze, slices)
    }

    /// Whether so many slices prove that.
    pub fn is_longest_too_short(&self, slices: u64) -> bool {
        self.proof.get_within(&self.maze, slices) == Some(&true)
    }

    pub fn prepare_route(&self, pass: u64) -> bool {
        let first = first_pass_of_attempt(pass);
        if let Some(earlier) = first.checked_sub(1) {
            self.attempt(first_pass_of_attempt(earlier)).abandon();
        }
        self.attempt(first).advance_within(&(self.maze.clone(), first), pass - first + 1)
    }

    /// The route that the local search has by this pass. It depends on nothing but the maze and that
    /// number, as the order of a stored search must.
    pub fn route(&self, pass: u64) -> Option<&Route> {
        let first = first_pass_of_attempt(pass);
        self.attempt(first).get_within(&(self.maze.clone(), first), pass - first + 1)
    }

    fn attempt(&self, first_pass: u64) -> &Prepared<Attempt> {
        &self.attempts.numbered(first_pass / PASSES_PER_ATTEMPT.0).own
    }
}

fn first_pass_of_attempt(pass: u64) -> u64 {
    let (fewest, most) = PASSES_PER_ATTEMPT;
    pass - pass % (1 << pass.clamp(fewest, most).ilog2())
}
