//! Square 0/1 matrices with so many ones in each row and column: a state on the undo stack.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Margins {
    pub side: usize,
    pub ones: usize,
}

reversible! {
    pub struct Matrix {
        // The ones that each column still needs.
        needs: UndoArray<u8>,
        placed: usize,
        // The first column in which this row's next one may stand.
        first: usize,
    }
}

impl Margins {
    fn first_after(&self, placed: usize, column: usize) -> usize {
        if placed.is_multiple_of(self.ones) { 0 } else { column + 1 }
    }

    pub fn plain(&self) -> u64 {
        // A map for each first column, so that a lookup borrows the needs and copies nothing.
        type Memo = [FxHashMap<Vec<u8>, u64>];
        fn go(p: &Margins, needs: &mut [u8], placed: usize, first: usize, memo: &mut Memo) -> u64 {
            if placed == p.side * p.ones {
                return 1;
            }
            if let Some(&count) = memo[first].get(&*needs) {
                return count;
            }
            let mut count = 0;
            for column in first..p.side {
                if needs[column] > 0 {
                    needs[column] -= 1;
                    count += go(p, needs, placed + 1, p.first_after(placed + 1, column), memo);
                    needs[column] += 1;
                }
            }
            memo[first].insert(needs.to_vec(), count);
            count
        }
        let mut memo = vec![FxHashMap::default(); self.side + 1];
        go(self, &mut vec![self.ones as u8; self.side], 0, 0, &mut memo)
    }
}

impl SearchProblem for Margins {
    type State = Matrix;
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> Matrix {
        Matrix { needs: vec![self.ones as u8; self.side].into(), placed: 0, first: 0 }
    }
    fn moves(&self, matrix: &Matrix, buffer: Buffer<usize>) -> Listed {
        buffer.filter(matrix.first..self.side, |column| matrix.needs[column] > 0)
    }
    fn apply(&self, matrix: &mut Matrix, column: usize) {
        matrix.needs.update(column, |need| need - 1);
        matrix.placed += 1;
        matrix.first = self.first_after(matrix.placed, column);
    }
    fn goal(&self, matrix: &Matrix) -> bool {
        matrix.placed == self.side * self.ones
    }
    fn key(&self, matrix: &Matrix, key: &mut Key) {
        key.add(&(&matrix.needs[..], matrix.first));
    }
}
