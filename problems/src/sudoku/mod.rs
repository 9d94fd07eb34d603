//! Sudoku on a 9×9 grid: deductions as rules, and a choice at each node of what to branch on.
//!
//! ```
//! use tremaux::{Plugin, Search};
//! use tremaux_problems::sudoku::Sudoku;
//!
//! let line = "4...3.......6..8..........1....5..9..8....6...7.2........1.27..5.3....4.9........";
//! let puzzle = &Sudoku::parse_all(line)?[0];
//! assert_eq!(Search::new(puzzle).count_up_to(2).finished(), Some(1.into()));
//! # Ok::<(), tremaux::InputError>(())
//! ```

mod boxes;
mod format;
mod grid;
mod orders;
mod plugin;
mod rules;
mod subsets;
mod sweep;

pub use grid::Grid;
use tremaux::{Buffer, Key, Listed, Rules, SearchProblem};

/// Filling a 9×9 grid so that each row, column and 3×3 box holds each digit once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sudoku {
    givens: [u8; 81],
}

/// A move: one digit written in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The cell, from 0 in reading order.
    pub cell: u8,
    /// The digit, from 1 to 9.
    pub digit: u8,
}

impl Sudoku {
    /// The puzzle with these cells in reading order, 0 being a blank. `None` if one is above 9.
    /// Givens that clash make a puzzle with no solution.
    pub fn new(givens: [u8; 81]) -> Option<Self> {
        givens.iter().all(|&given| given <= 9).then_some(Self { givens })
    }

    /// The cells as they were given.
    pub fn givens(&self) -> &[u8; 81] {
        &self.givens
    }
}

impl SearchProblem for Sudoku {
    type State = Grid;
    type Move = Entry;
    type Moves = Listed;

    const RULES: Rules<Self> = rules::RULES;

    #[inline]
    fn root(&self) -> Grid {
        Grid::new(&self.givens)
    }

    #[inline]
    fn moves(&self, grid: &Grid, buffer: Buffer<'_, Entry>) -> Listed {
        orders::fewest(grid, buffer)
    }

    #[inline]
    fn apply(&self, grid: &mut Grid, entry: Entry) {
        grid.fill(entry.cell.into(), entry.digit);
    }

    #[inline]
    fn goal(&self, grid: &Grid) -> bool {
        grid.open == boxes::NONE
    }

    /// The open cells and their candidates. What the filled cells hold no longer matters.
    #[inline]
    fn key(&self, grid: &Grid, key: &mut Key) {
        for (place, &digits) in (0u32..).zip(&grid.digits) {
            // An open cell has its spare bit set, which tells one without candidates from a filled one.
            let open = grid.open >> place & boxes::FIRST;
            let cells = digits & boxes::all_if_any(open) | open << 9u32;
            let [top, middle, bottom, _] = cells.to_array().map(u64::from);
            key.extend(&[top | middle << 32, bottom]);
        }
    }
}
