//! What the rules and orders need of a maze, however it is stored.

use tremaux::Deduced;

use super::direction::Direction;

/// A row and a column, from 0.
pub(super) type Place = (usize, usize);

/// The dog and the cells that it may still use. A *free* cell is one of them other than the door.
pub(super) trait Board {
    fn position(&self) -> Place;
    fn door(&self) -> Place;
    fn steps_left(&self) -> u64;
    fn manhattan_distance(&self) -> u64;
    fn is_free(&self, place: Place) -> bool;
    /// How many free cells have the dog's chessboard colour, and how many the other.
    fn colours(&self) -> [u64; 2];
    /// The free neighbours of one of the dog's exits.
    fn onward_moves(&self, exit: Direction) -> u32;
    /// Drops cells that are cut off from the door, and fails if the dog cannot get there in time.
    fn drop_unreachable(&mut self) -> Deduced;
    /// Drops free cells with fewer than two neighbours, until none is left.
    fn drop_dead_ends(&mut self) -> Deduced;
    /// Drops the free cells that are on no path from the dog to the door. On a large board
    /// it rests below the root while more than `most_cells` are undecided.
    fn drop_pockets(&mut self, most_cells: u32) -> Deduced;
}

/// Evaluates `$body` with `$board` bound to whichever [`Board`] the walk has. Only on a small one are
/// nodes cheap enough for the layout of the code to matter.
macro_rules! on_board {
    (mut $walk:ident, |$board:ident| $body:expr) => {
        if let Some($board) = $walk.large_mut() {
            std::hint::cold_path();
            $body
        } else {
            let $board = &mut $walk.small;
            $body
        }
    };
    ($walk:ident, |$board:ident| $body:expr) => {
        if let Some($board) = $walk.large() {
            std::hint::cold_path();
            $body
        } else {
            let $board = &$walk.small;
            $body
        }
    };
}
pub(super) use on_board;
