//! A board's shape, and the steps on it once the blank's home is known.

use super::board::{Board, tile_at};
use super::steps::{Step, Steps};

/// The size of a board, whose cells are numbered from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl Layout {
    pub fn new(shape: Shape, blank_home: usize) -> Self {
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
}
