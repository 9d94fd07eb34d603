//! What all puzzles share that have one shape and the blank's home in one cell.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::board::{Board, tile_at};
use super::patterns::{Halves, Patterns};
use super::repeats::Repeats;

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
    /// What each way adds to the blank's cell, modulo 16.
    pub offsets: [u8; 4],
    /// For each cell, the ways that stay on the board, as bits.
    pub exits: [u8; 16],
    /// By the blank's cell, a way and the tile there: the way's bit if that tile would get nearer home.
    homeward: [[[u8; 16]; 4]; 16],
    patterns: OnceLock<Patterns>,
    halves: OnceLock<Halves>,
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
        let (mut exits, mut homeward) = ([0; 16], [[[0; 16]; 4]; 16]);
        for blank in 0..shape.cells() {
            let [row, column] = shape.row_and_column(blank);
            let open = [row > 0, column > 0, column + 1 < shape.columns, row + 1 < shape.rows];
            for way in (0..4).filter(|&way| open[way]) {
                exits[blank] |= 1 << way;
                let from = (blank + offsets[way]) % 16;
                for home in 0..shape.cells() {
                    let is_nearer = shape.distance(blank, home) < shape.distance(from, home);
                    homeward[blank][way][home ^ blank_home] = u8::from(is_nearer) << way;
                }
            }
        }
        Self {
            shape,
            blank_home,
            homes: std::array::from_fn(|tile| {
                shape.row_and_column(tile ^ blank_home).map(|at| at as u8)
            }),
            offsets: offsets.map(|offset| offset as u8),
            exits,
            homeward,
            patterns: OnceLock::new(),
            halves: OnceLock::new(),
            repeats: OnceLock::new(),
        }
    }

    /// The ways in which the blank would push a tile nearer its home.
    #[inline(always)]
    pub fn homeward(&self, board: &Board) -> u8 {
        // With the blank turned to cell 0, its neighbours are at the offsets.
        let turned = board.tiles.rotate_right(4 * u32::from(board.blank));
        let [above, below] = [0, 3].map(|way| usize::from(self.offsets[way] % 16));
        let [up, left, right, down] = &self.homeward[usize::from(board.blank % 16)];
        up[tile_at(turned, above)]
            | left[tile_at(turned, 15)]
            | right[tile_at(turned, 1)]
            | down[tile_at(turned, below)]
    }

    /// Whether reflection in the main diagonal keeps both the board and the goal.
    #[cold]
    pub fn is_own_mirror_image(&self, board: &Board) -> bool {
        let side = self.shape.columns;
        let mirror = |cell: usize| cell % side * side + cell / side;
        let home = |cell| tile_at(board.tiles, cell) ^ self.blank_home;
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

    #[inline]
    pub fn halves(&self) -> &Halves {
        self.halves.get_or_init(|| Halves::new(self))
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
