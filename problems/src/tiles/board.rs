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
    /// The ways of the last steps, two bits each, the latest lowest.
    pub(super) history: u32,
    pub(super) moves: u16,
    pub(super) distance: u8,
    /// Its cell in the low four bits, and above them the ways that it may go. A board of 16 bytes
    /// fits two registers.
    pub(super) blank: u8,
}

impl Board {
    /// The moves made so far.
    #[inline]
    pub fn moves_made(&self) -> u32 {
        self.moves.into()
    }

    /// The Manhattan distance: the rows and columns between each tile and its home, summed.
    #[inline]
    pub fn distance(&self) -> u32 {
        self.distance.into()
    }

    #[inline(always)]
    pub(super) fn blank_cell(&self) -> usize {
        usize::from(self.blank % 16)
    }

    #[inline(always)]
    pub(super) fn exits(&self) -> u8 {
        self.blank / 16
    }
}
