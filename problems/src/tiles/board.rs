//! The state: a board in one word.
//!
//! A tile is known by its home cell, exclusive-or the blank's. The blank is then 0, and all goals
//! with the blank in the same cell are one puzzle.

#[inline(always)]
pub(super) fn tile_at(tiles: u64, cell: usize) -> usize {
    (tiles >> (4 * cell) & 15) as usize
}

/// A board, and how the search came to it. [`Tiles::numbers`](super::Tiles::numbers) reads its tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// Four bits for each cell, in reading order.
    pub(super) tiles: u64,
    pub(super) moves: u32,
    /// The ways of the last steps, two bits each, the latest lowest.
    pub(super) history: u32,
    pub(super) distance: u8,
    pub(super) blank: u8,
    /// The ways that the blank may go, as bits.
    pub(super) exits: u8,
}

impl Board {
    /// The moves made so far.
    #[inline]
    pub fn moves_made(&self) -> u32 {
        self.moves
    }

    /// The Manhattan distance: the rows and columns between each tile and its home, summed.
    #[inline]
    pub fn distance(&self) -> u32 {
        self.distance.into()
    }
}
