//! What all puzzles share that have one shape and the blank's home in one cell.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::board::{Board, tile_at};
use super::patterns::{Halves, Patterns};
use super::repeats::Repeats;
use super::steps::{Step, Steps};

/// The size of a board, whose cells are numbered from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    /// `None` unless there are 16 cells at most, in two or more whole rows and columns.
    pub fn new(columns: usize, cells: usize) -> Option<Self> {
        (columns >= 2 && cells > columns && cells <= 16 && cells.is_multiple_of(columns))
            .then(|| Self { rows: cells / columns, columns })
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    pub fn row_and_column(self, cell: usize) -> [usize; 2] {
        [cell / self.columns, cell % self.columns]
    }

    /// The rows and columns between two cells.
    pub fn distance(self, from: usize, to: usize) -> usize {
        let (from, to) = (self.row_and_column(from), self.row_and_column(to));
        from[0].abs_diff(to[0]) + from[1].abs_diff(to[1])
    }
}

pub(super) struct Layout {
    pub shape: Shape,
    pub blank_home: usize,
    /// The row and column of each tile's home.
    pub homes: [[u8; 2]; 16],
    /// By the blank's cell and a way: the next board's `blank`, which may not go back.
    pub blank_after: [[u8; 4]; 16],
    /// For each cell, the ways that stay on the board, as bits.
    pub exits: [u8; 16],
    /// By the blank's cell, a way and the tile there: the bit of that step in [`Steps`].
    steps: [[[u8; 16]; 4]; 16],
    patterns: OnceLock<Patterns>,
    halves: OnceLock<Halves>,
    building: Mutex<()>,
    repeats: OnceLock<Repeats>,
}

impl Layout {
    /// There are only a few hundred, so each is kept for good, with the tables that it has built.
    pub fn shared(shape: Shape, blank_home: usize) -> &'static Self {
        static ALL: Mutex<BTreeMap<(Shape, usize), &'static Layout>> = Mutex::new(BTreeMap::new());
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry((shape, blank_home))
            .or_insert_with(|| Box::leak(Self::new(shape, blank_home).into()))
    }

    fn new(shape: Shape, blank_home: usize) -> Self {
        let offsets = [16 - shape.columns, 15, 1, shape.columns];
        let (mut exits, mut steps) = ([0; 16], [[[0; 16]; 4]; 16]);
        for blank in 0..shape.cells() {
            let [row, column] = shape.row_and_column(blank);
            let open = [row > 0, column > 0, column + 1 < shape.columns, row + 1 < shape.rows];
            for way in (0..4).filter(|&way| open[way]) {
                exits[blank] |= 1 << way;
                let from = (blank + offsets[way]) % 16;
                for home in 0..shape.cells() {
                    let is_nearer = shape.distance(blank, home) < shape.distance(from, home);
                    steps[blank][way][home ^ blank_home] = Step::new(way, !is_nearer).bit();
                }
            }
        }
        Self {
            shape,
            blank_home,
            homes: std::array::from_fn(|tile| {
                shape.row_and_column(tile ^ blank_home).map(|at| at as u8)
            }),
            blank_after: std::array::from_fn(|blank| {
                std::array::from_fn(|way| {
                    let cell = (blank + offsets[way]) % 16;
                    cell as u8 | (exits[cell] & !(8 >> way)) << 4
                })
            }),
            exits,
            steps,
            patterns: OnceLock::new(),
            halves: OnceLock::new(),
            building: Mutex::new(()),
            repeats: OnceLock::new(),
        }
    }

    /// The steps that the blank may take.
    #[inline(always)]
    pub fn steps(&self, board: &Board) -> Steps {
        // With the blank turned to cell 0, its neighbours are in the same cells on every board.
        let turned = board.tiles.rotate_right(4 * board.blank_cell() as u32);
        let (above, below) = (self.shape.columns.wrapping_neg() % 16, self.shape.columns % 16);
        let [up, left, right, down] = &self.steps[board.blank_cell()];
        let all = up[tile_at(turned, above)]
            | left[tile_at(turned, 15)]
            | right[tile_at(turned, 1)]
            | down[tile_at(turned, below)];
        Steps::new(all, board.exits())
    }

    /// Whether reflection in the main diagonal keeps both the board and the goal.
    #[cold]
    pub fn is_own_mirror_image(&self, tiles: u64) -> bool {
        let side = self.shape.columns;
        let mirror = |cell: usize| cell % side * side + cell / side;
        let home = |cell| tile_at(tiles, cell) ^ self.blank_home;
        self.shape.rows == side
            && mirror(self.blank_home) == self.blank_home
            && (0..side * side).all(|cell| home(mirror(cell)) == mirror(home(cell)))
    }

    #[inline]
    pub fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| Patterns::new(self))
    }

    #[inline]
    pub fn repeats(&self) -> &Repeats {
        self.repeats.get_or_init(|| Repeats::new(self.shape))
    }

    /// `None` if they are not built yet, and the search stops before they are.
    #[inline]
    pub fn halves(&self, is_stopping: &dyn Fn() -> bool) -> Option<&Halves> {
        self.halves.get().or_else(|| self.build_halves(is_stopping))
    }

    #[cold]
    fn build_halves(&self, is_stopping: &dyn Fn() -> bool) -> Option<&Halves> {
        let _only_builder = self.building.lock().unwrap_or_else(PoisonError::into_inner);
        self.halves.get().or_else(|| {
            let halves = (!is_stopping()).then(|| Halves::new(self, is_stopping))??;
            Some(self.halves.get_or_init(|| halves))
        })
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        (self.shape, self.blank_home) == (other.shape, other.blank_home)
    }
}

impl Eq for Layout {}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} with the blank's home in cell {}", self.shape, self.blank_home)
    }
}
