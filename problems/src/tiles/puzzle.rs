//! One puzzle: a board and its goal.

use std::fmt;

use super::board::{Board, tile_at};
use super::family::Family;
use super::layout::Shape;

/// Sliding tiles into a given order in the fewest moves. The blank is numbered 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiles {
    pub(super) family: &'static Family,
    pub(super) start: Board,
    /// The number on each tile.
    numbers: [u8; 16],
}

/// Why some numbers are not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardError {
    /// There are this many, which do not fill a board of the shape asked for.
    Size(usize),
    /// This one is not among them.
    Missing(u8),
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(count) => write!(
                f,
                "{count} numbers do not fill the board, which has its goal's shape, at least two \
                 rows and columns and at most 16 cells"
            ),
            Self::Missing(0) => write!(f, "the board has no blank, which is written 0, `x` or `_`"),
            Self::Missing(tile) => write!(f, "the board has no tile {tile}"),
        }
    }
}

impl std::error::Error for BoardError {}

/// The least number that a board of this size lacks.
pub(super) fn missing(numbers: &[u8]) -> Option<u8> {
    (0..numbers.len() as u8).find(|tile| !numbers.contains(tile))
}

impl Tiles {
    /// The puzzle that leads from these 9 or 16 numbers, in reading order, to `0 1 2 …`.
    pub fn new(numbers: &[u8]) -> Result<Self, BoardError> {
        match numbers.len() {
            count @ (9 | 16) => {
                Self::with_goal(count.isqrt(), numbers, &Vec::from_iter(0..count as u8))
            }
            count => Err(BoardError::Size(count)),
        }
    }

    /// The puzzle that leads from `start` to `goal`, both in reading order and `width` to a row.
    pub fn with_goal(width: usize, start: &[u8], goal: &[u8]) -> Result<Self, BoardError> {
        let shape = Shape::new(width, start.len()).filter(|_| goal.len() == start.len());
        let shape = shape.ok_or(BoardError::Size(start.len()))?;
        if let Some(tile) = missing(start).or(missing(goal)) {
            return Err(BoardError::Missing(tile));
        }
        let (mut homes, mut numbers) = ([0; 16], [0; 16]);
        goal.iter().enumerate().for_each(|(cell, &number)| homes[usize::from(number)] = cell);
        let home = |number: u8| homes[usize::from(number)];
        let mut board = Board { tiles: 0, moves: 0, history: 0, distance: 0, blank: 0 };
        let mut inversions = 0;
        for (cell, &number) in start.iter().enumerate() {
            let tile = home(number) ^ home(0);
            numbers[tile] = number;
            board.tiles |= (tile as u64) << (4 * cell);
            inversions += start[..cell].iter().filter(|&&other| home(other) > home(number)).count();
            if number == 0 {
                board.blank = cell as u8;
            } else {
                board.distance += shape.distance(cell, home(number)) as u8;
            }
        }
        // A move is one swap and takes the blank one cell, so it keeps the parity of their sum. A
        // board of the wrong parity gets no moves, or every policy would deepen for ever.
        let (family, blank) = (Family::of(shape, home(0)), usize::from(board.blank));
        if (inversions + shape.distance(blank, home(0))).is_multiple_of(2) {
            board.blank |= family.layout.exits[blank] << 4;
        }
        Ok(Self { family, start: board, numbers })
    }

    /// The cells in a row.
    pub fn width(&self) -> usize {
        self.family.layout.shape.columns
    }

    /// Whether the goal can be reached, as it can from half of all boards.
    #[inline]
    pub fn is_solvable(&self) -> bool {
        self.start.exits() != 0
    }

    /// The tiles of a board of this puzzle in reading order, with 0 for the blank.
    pub fn numbers(&self, board: &Board) -> impl Iterator<Item = u8> + use<> {
        let (numbers, tiles) = (self.numbers, board.tiles);
        (0..self.family.layout.shape.cells()).map(move |cell| numbers[tile_at(tiles, cell)])
    }
}
