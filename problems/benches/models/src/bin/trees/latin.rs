//! Latin squares with a fixed first row and column, cell by cell: a state too large to copy for free.

use tremaux::*;

/// The side, and the cells to fill.
pub struct Latin(pub usize, pub usize);

#[derive(Clone)]
pub struct Square {
    cells: [u8; 81],
    rows: [u16; 9],
    columns: [u16; 9],
    next: usize,
}

impl Latin {
    fn place(&self, next: usize) -> (usize, usize) {
        (1 + next / (self.0 - 1), 1 + next % (self.0 - 1))
    }

    pub fn plain(&self) -> i64 {
        fn go(latin: &Latin, square: &mut Square, next: usize) -> i64 {
            if next == latin.1 {
                return 1;
            }
            let ((row, column), mut count) = (latin.place(next), 0);
            for digit in 0..latin.0 as u8 {
                if (square.rows[row] | square.columns[column]) >> digit & 1 == 0 {
                    square.cells[9 * row + column] = digit;
                    square.rows[row] ^= 1 << digit;
                    square.columns[column] ^= 1 << digit;
                    count += go(latin, square, next + 1);
                    square.rows[row] ^= 1 << digit;
                    square.columns[column] ^= 1 << digit;
                }
            }
            count
        }
        go(self, &mut self.root(), 0)
    }
}

impl SearchProblem for Latin {
    type State = Square;
    type Move = u8;
    type Moves = Listed;

    fn root(&self) -> Square {
        let firsts = std::array::from_fn(|line| 1 << line);
        Square { cells: [0; 81], rows: firsts, columns: firsts, next: 0 }
    }
    fn moves(&self, square: &Square, buffer: Buffer<u8>) -> Listed {
        if self.goal(square) {
            return buffer.finish();
        }
        let (row, column) = self.place(square.next);
        let taken = square.rows[row] | square.columns[column];
        buffer.filter(0..self.0 as u8, |digit| taken >> digit & 1 == 0)
    }
    fn apply(&self, square: &mut Square, digit: u8) {
        let (row, column) = self.place(square.next);
        square.cells[9 * row + column] = digit;
        square.rows[row] |= 1 << digit;
        square.columns[column] |= 1 << digit;
        square.next += 1;
    }
    fn goal(&self, square: &Square) -> bool {
        square.next == self.1
    }
}
