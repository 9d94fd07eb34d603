//! A maze and its time limit.

use tremaux::Bits;

use super::bitboard::SIDE;
use super::board::Place;
use super::small::Small;
use crate::grid;

/// The most cells of a maze, walls included.
pub const MAX_CELLS: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(super) struct Maze {
    pub height: usize,
    pub width: usize,
    pub steps: u64,
    pub start: Place,
    pub door: Place,
    /// The `.` cells, a bit each, with rows [`stride`](Self::stride) apart.
    floor: smallvec::SmallVec<[u64; 1]>,
}

/// Why some rows are not a maze.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MazeError(pub(super) String);

impl std::fmt::Display for MazeError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MazeError {}

impl Maze {
    #[inline]
    pub fn is_floor(&self, (row, column): (usize, usize)) -> bool {
        row < self.height && column < self.width && {
            let bit = row * self.stride() + column;
            self.floor[bit / 64] >> (bit % 64) & 1 == 1
        }
    }

    /// Rows of a small maze lie as on its bitboard, so that setting it up is one copy.
    #[inline]
    fn stride(&self) -> usize {
        if self.is_small() { SIDE } else { self.width }
    }

    #[inline]
    fn is_small(&self) -> bool {
        self.height <= SIDE && self.width <= SIDE
    }

    /// The start as a bitboard, if the maze and its time fit in one.
    #[inline]
    pub fn bitboard(&self) -> Option<Small> {
        let steps = self.steps.try_into().ok()?;
        self.is_small().then(|| Small::new(self.floor[0], self.start, self.door, steps))
    }
}

const NOWHERE: Place = (usize::MAX, usize::MAX);

/// A maze whose cells are being read, row by row.
pub(super) struct Draft {
    maze: Maze,
    rows_read: usize,
}

impl Draft {
    #[inline]
    pub fn new(height: usize, width: usize, steps: u64) -> Result<Self, MazeError> {
        if !(2..=MAX_CELLS).contains(&height.saturating_mul(width)) {
            return Err(MazeError(format!(
                "a maze must have from 2 to {MAX_CELLS} cells, not {height}×{width}"
            )));
        }
        let mut maze =
            Maze { height, width, steps, start: NOWHERE, door: NOWHERE, floor: [0].into() };
        maze.floor.resize((height * maze.stride()).div_ceil(64), 0);
        Ok(Self { maze, rows_read: 0 })
    }

    #[inline]
    pub fn add_row(&mut self, cells: &[u8]) -> Result<(), MazeError> {
        let (row, width) = (self.rows_read, self.maze.width);
        self.rows_read += 1;
        if cells.len() != width {
            let (row, cells) = (self.rows_read, cells.len());
            return Err(MazeError(format!(
                "row {row} has {cells} cells, but the width is {width}"
            )));
        }
        let first_bit = row * self.maze.stride();
        for (column, eight) in (0..).step_by(8).zip(cells.chunks(8)) {
            let (bit, floor) = (first_bit + column, grid::bits_of(eight, b'.'));
            let spread = u128::from(floor) << (bit % 64);
            self.maze.floor[bit / 64] |= spread as u64;
            if spread >> 64 != 0 {
                self.maze.floor[bit / 64 + 1] |= (spread >> 64) as u64;
            }
            let others = !(floor | grid::bits_of(eight, b'X')) & u8::MAX >> (8 - eight.len());
            for place in Bits(others.into()).map(|place| place as usize) {
                self.add_end(eight[place], (row, column + place))?;
            }
        }
        Ok(())
    }

    fn add_end(&mut self, cell: u8, place: Place) -> Result<(), MazeError> {
        let (shown, row) = (cell.escape_ascii(), self.rows_read);
        let end = match cell {
            b'S' => &mut self.maze.start,
            b'D' => &mut self.maze.door,
            _ => return Err(MazeError(format!("unknown cell `{shown}` in row {row}"))),
        };
        match std::mem::replace(end, place) {
            NOWHERE => Ok(()),
            _ => Err(MazeError(format!("row {row} has a second `{shown}`; a maze has only one"))),
        }
    }

    #[inline]
    pub fn finish(self) -> Result<Maze, MazeError> {
        match (self.maze.start, self.maze.door) {
            (NOWHERE, _) => Err(MazeError("the maze has no start `S`".into())),
            (_, NOWHERE) => Err(MazeError("the maze has no door `D`".into())),
            _ => Ok(self.maze),
        }
    }
}
