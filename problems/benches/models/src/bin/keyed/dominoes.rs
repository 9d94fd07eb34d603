//! Domino tilings of a rectangle, cell by cell, keyed by the profile of covered cells ahead.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Dominoes {
    pub width: u32,
    pub height: u32,
}

impl Dominoes {
    /// The ways to leave `cell` covered, each as the cells ahead that it takes.
    fn covers(&self, cell: u32, covered: u32) -> impl Iterator<Item = u32> {
        let cells = self.width * self.height;
        let is_free = covered & 1 == 0;
        let across = is_free && covered & 2 == 0 && cell % self.width + 1 < self.width;
        let down = is_free && cell + self.width < cells;
        let covers = [(!is_free, 0), (across, 2), (down, 1 << self.width)];
        covers.into_iter().filter(move |&(fits, _)| fits && cell < cells).map(|(_, taken)| taken)
    }

    pub fn plain(&self) -> u64 {
        fn go(p: &Dominoes, cell: u32, covered: u32, memo: &mut FxHashMap<(u32, u32), u64>) -> u64 {
            if cell == p.width * p.height {
                return 1;
            }
            if let Some(&count) = memo.get(&(cell, covered)) {
                return count;
            }
            let count = p
                .covers(cell, covered)
                .map(|taken| go(p, cell + 1, (covered | taken) >> 1, memo))
                .sum();
            memo.insert((cell, covered), count);
            count
        }
        go(self, 0, 0, &mut FxHashMap::default())
    }
}

impl SearchProblem for Dominoes {
    type State = (u32, u32);
    type Move = u32;
    type Moves = Listed;

    fn root(&self) -> (u32, u32) {
        (0, 0)
    }
    fn moves(&self, &(cell, covered): &(u32, u32), buffer: Buffer<u32>) -> Listed {
        buffer.fill(self.covers(cell, covered))
    }
    fn apply(&self, (cell, covered): &mut (u32, u32), taken: u32) {
        *cell += 1;
        *covered = (*covered | taken) >> 1;
    }
    fn goal(&self, &(cell, _): &(u32, u32)) -> bool {
        cell == self.width * self.height
    }
    fn key(&self, state: &(u32, u32), key: &mut Key) {
        key.add(state);
    }
}
