//! Domino tilings of a bitboard: two moves at most, pushed one by one.

use tremaux::*;

/// The cells, in rows of 8 bits of which the last is never one.
pub struct Dominoes(pub u64);

impl Dominoes {
    pub fn plain(&self) -> i64 {
        fn go(free: u64) -> i64 {
            if free == 0 {
                return 1;
            }
            let (cell, mut count) = (free & free.wrapping_neg(), 0);
            if free & cell << 1 != 0 {
                count += go(free ^ cell ^ cell << 1);
            }
            if free & cell << 8 != 0 {
                count += go(free ^ cell ^ cell << 8);
            }
            count
        }
        go(self.0)
    }
}

impl SearchProblem for Dominoes {
    type State = u64;
    type Move = u64;
    type Moves = Listed;

    fn root(&self) -> u64 {
        self.0
    }
    fn moves(&self, &free: &u64, mut buffer: Buffer<u64>) -> Listed {
        let cell = free & free.wrapping_neg();
        for other in [cell << 1, cell << 8] {
            if free & other != 0 {
                buffer.push(cell | other);
            }
        }
        buffer.finish()
    }
    fn apply(&self, free: &mut u64, domino: u64) {
        *free ^= domino;
    }
    fn goal(&self, &free: &u64) -> bool {
        free == 0
    }
}
