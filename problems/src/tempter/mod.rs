//! Tempter of the Bone (HDU 1010): reach the door at exactly step T, on no cell twice.
//!
//! This file has the state, the moves, the goal and the two classic prunes. `rules` and `orders` add
//! what hard mazes need, and `large` takes over from the bitboard above 8×8. `examples/tempter.rs` is
//! the same puzzle without all that.
//!
//! ```
//! use tremaux::Search;
//! use tremaux_problems::tempter::Tempter;
//!
//! let maze = Tempter::new(&["S.X.", "..X.", "...D"], 5)?;
//! assert_eq!(Search::new(&maze).count().finished(), Some(3.into()));
//!
//! let found = Search::new(&maze).first().unwrap().expect("there is a route");
//! assert_eq!(found.state.route(&found.moves).count(), 5);
//! # Ok::<(), tremaux_problems::tempter::MazeError>(())
//! ```

mod bitboard;
mod board;
mod direction;
mod format;
mod large;
mod maze;
mod moves;
mod orders;
mod puzzle;
mod rules;
mod small;
mod walk;

use std::hint::cold_path;

use tremaux::{Buffer, Key, OnDemand, Rules, SearchProblem, reversible};

use board::Board;
pub use direction::Direction;
use direction::Sides;
use large::Large;
pub use maze::{MAX_CELLS, MazeError};
pub use moves::{Move, Moves};
pub use puzzle::Tempter;
use small::Small;

reversible! {
    /// Where the dog is, how many steps it has left, and which cells it may still use.
    pub struct Walk {
        /// In a maze of up to 8×8: the dog, the door, the steps, and a bit for each free cell.
        small: Small,
        /// In any other, the same on the undo stack. `small` is then not used.
        large: OnDemand<Large>,
    }
}

impl SearchProblem for Tempter {
    type State = Walk;
    type Move = Move;
    type Moves = Moves;

    /// A sweep decides up to two edges for each cell.
    const MAX_DEPTH: usize = 2 * MAX_CELLS;
    const RULES: Rules<Self> = rules::added_to(
        Rules::<Self>::new()
            .cut(
                "parity",
                "the steps left and the distance to the door differ in parity",
                wrong_parity,
            )
            .cut("distance", "the door is too far even without walls", too_far)
            .given_order("compass", "up, right, down, left")
            .policy("classic", "parity,distance"),
    );

    #[inline]
    fn root(&self) -> Walk {
        Walk::new(&self.maze)
    }

    #[inline(always)]
    fn moves(&self, walk: &Walk, _: Buffer<'_, Move>) -> Moves {
        Moves::in_compass_order(legal_steps(walk))
    }

    #[inline(always)]
    fn apply(&self, walk: &mut Walk, step: Move) {
        match (step, walk.large.get_mut()) {
            (Move::Step(direction), None) => {
                walk.small.move_dog(direction);
                walk.small.free &= !walk.small.dog_bit();
            }
            _ => {
                cold_path();
                walk.enlarge(&self.maze).apply(step, &self.origins);
            }
        }
    }

    #[inline(always)]
    fn goal(&self, walk: &Walk) -> bool {
        walk.steps_left() == 0 && walk.manhattan_distance() == 0
    }

    #[inline]
    fn key(&self, walk: &Walk, key: &mut Key) {
        match walk.large.get() {
            Some(large) => large.key(&self.origins, key),
            None => walk.small.key(key),
        }
    }
}

/// The dog steps on to a free cell, and with its last step through the door.
#[inline(always)]
fn legal_steps(walk: &Walk) -> Sides {
    if let Some(large) = walk.large.get() {
        cold_path();
        return large.exits();
    }
    let small = &walk.small;
    match small.steps_left() {
        2.. => small.steps_into(small.free),
        1 => {
            cold_path();
            small.steps_into(small.door_bit())
        }
        0 => 0,
    }
}

/// Each step changes the dog's chessboard colour, so a detour takes an even number of them.
#[inline(always)]
fn wrong_parity(_: &Tempter, walk: &Walk) -> bool {
    walk.steps_left() % 2 != walk.manhattan_distance() % 2
}

#[inline(always)]
fn too_far(_: &Tempter, walk: &Walk) -> bool {
    walk.manhattan_distance() > walk.steps_left()
}
