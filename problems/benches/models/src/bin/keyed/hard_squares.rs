//! Sets of cells of a grid with no two side by side: a count that needs a `u128`.

use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use tremaux::*;

pub struct HardSquares {
    pub width: usize,
    pub height: usize,
}

impl HardSquares {
    /// 0 leaves the cell empty and 1 takes it. `taken` has the last cell of each column.
    fn choices(&self, cell: usize, taken: u32) -> Range<u32> {
        let above_and_left = 3 << (cell % self.width) >> 1;
        0..if taken & above_and_left == 0 { 2 } else { 1 }
    }

    fn after(&self, cell: usize, taken: u32, choice: u32) -> u32 {
        let column = cell % self.width;
        taken & !(1 << column) | choice << column
    }

    pub fn plain(&self) -> Count {
        type Memo = FxHashMap<(usize, u32), u128>;
        fn go(p: &HardSquares, cell: usize, taken: u32, memo: &mut Memo) -> u128 {
            if cell == p.width * p.height {
                return 1;
            }
            if let Some(&count) = memo.get(&(cell, taken)) {
                return count;
            }
            let count = p
                .choices(cell, taken)
                .map(|choice| go(p, cell + 1, p.after(cell, taken, choice), memo))
                .sum();
            memo.insert((cell, taken), count);
            count
        }
        BigUint::from(go(self, 0, 0, &mut Memo::default())).into()
    }
}

impl SearchProblem for HardSquares {
    type State = (usize, u32);
    type Move = u32;
    type Moves = Range<u32>;

    fn root(&self) -> (usize, u32) {
        (0, 0)
    }
    fn moves(&self, state: &(usize, u32), _: Buffer<u32>) -> Range<u32> {
        if self.goal(state) { 0..0 } else { self.choices(state.0, state.1) }
    }
    fn apply(&self, (cell, taken): &mut (usize, u32), choice: u32) {
        *taken = self.after(*cell, *taken, choice);
        *cell += 1;
    }
    fn goal(&self, &(cell, _): &(usize, u32)) -> bool {
        cell == self.width * self.height
    }
    fn key(&self, state: &(usize, u32), key: &mut Key) {
        key.add(state);
    }
}
