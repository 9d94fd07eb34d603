//! Sliding tiles, up to the 15-puzzle: a tree without end, searched by IDA*, with heuristics as rules.
//!
//! ```
//! use tremaux::Search;
//! use tremaux_problems::tiles::Tiles;
//!
//! let puzzle = Tiles::with_goal(3, &[8, 6, 7, 2, 5, 4, 3, 0, 1], &[1, 2, 3, 4, 5, 6, 7, 8, 0])?;
//! assert_eq!(Search::new(&puzzle).best().unwrap().map(|found| found.score), Some(31));
//! # Ok::<(), tremaux_problems::tiles::BoardError>(())
//! ```

mod board;
mod format;
mod layout;
mod patterns;
mod plugin;
mod repeats;
mod rules;
mod steps;
mod table;

use std::fmt;

pub use board::Board;
use board::tile_at;
use layout::{Layout, Shape};
pub use steps::{Step, Steps};
use tremaux::{Buffer, Key, Objective, Rules, SearchProblem};

/// Sliding tiles into a given order in the fewest moves. The blank is numbered 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiles {
    layout: &'static Layout,
    start: Board,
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
fn missing(numbers: &[u8]) -> Option<u8> {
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
        let (layout, blank) = (Layout::shared(shape, home(0)), usize::from(board.blank));
        if (inversions + shape.distance(blank, home(0))).is_multiple_of(2) {
            board.blank |= layout.exits[blank] << 4;
        }
        Ok(Self { layout, start: board, numbers })
    }

    /// The cells in a row.
    pub fn width(&self) -> usize {
        self.layout.shape.columns
    }

    /// Whether the goal can be reached, as it can from half of all boards.
    #[inline]
    pub fn is_solvable(&self) -> bool {
        self.start.exits() != 0
    }

    /// The tiles of a board of this puzzle in reading order, with 0 for the blank.
    pub fn numbers(&self, board: &Board) -> impl Iterator<Item = u8> + use<> {
        let (numbers, tiles) = (self.numbers, board.tiles);
        (0..self.layout.shape.cells()).map(move |cell| numbers[tile_at(tiles, cell)])
    }
}

impl SearchProblem for Tiles {
    type State = Board;
    type Move = Step;
    type Moves = Steps;

    const RULES: Rules<Self> = rules::RULES;
    const OBJECTIVE: Objective = Objective::Minimize;
    const UNBOUNDED: bool = true;
    const MAX_DEPTH: usize = u16::MAX as usize - 1;

    #[inline]
    fn root(&self) -> Board {
        self.start
    }

    /// Any step but the one that takes back the last, which no shortest solution does.
    #[inline(always)]
    fn moves(&self, board: &Board, _: Buffer<'_, Step>) -> Steps {
        self.layout.steps(board)
    }

    #[inline(always)]
    fn apply(&self, board: &mut Board, step: Step) {
        let blank = self.layout.blank_after[board.blank_cell()][step.way()];
        let (from, to) = (usize::from(blank % 16), board.blank_cell());
        let tile = tile_at(board.tiles, from) as u64;
        *board = Board {
            tiles: board.tiles ^ tile << (4 * from) ^ tile << (4 * to),
            history: step.added_to(board.history),
            moves: board.moves + 1,
            distance: board.distance + 2 * u8::from(step.is_detour()) - 1,
            blank,
        };
    }

    #[inline]
    fn goal(&self, board: &Board) -> bool {
        board.distance == 0
    }

    #[inline]
    fn score(&self, board: &Board) -> i64 {
        board.moves.into()
    }

    #[inline]
    fn key(&self, board: &Board, key: &mut Key) {
        key.extend(&[board.tiles, board.exits().into()]);
    }
}
