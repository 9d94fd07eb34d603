//! N queens keyed by the attacked lines, which few placements share.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Queens(pub u32);

/// The free columns, and the squares of the next row that each kind of diagonal attacks.
type Lines = (u64, u64, u64);

impl Queens {
    fn place(&self, (free, up, down): Lines, column: u32) -> Lines {
        let square = 1 << column;
        (free ^ square, (up | square) << 1 & ((1 << self.0) - 1), (down | square) >> 1)
    }

    pub fn plain(&self) -> u64 {
        fn go(p: &Queens, lines: Lines, memo: &mut FxHashMap<Lines, u64>) -> u64 {
            let (free, up, down) = lines;
            if free == 0 {
                return 1;
            }
            if let Some(&count) = memo.get(&lines) {
                return count;
            }
            let count =
                Bits(free & !(up | down)).map(|column| go(p, p.place(lines, column), memo)).sum();
            memo.insert(lines, count);
            count
        }
        go(self, self.root(), &mut FxHashMap::default())
    }
}

impl SearchProblem for Queens {
    type State = Lines;
    type Move = u32;
    type Moves = Bits;

    fn root(&self) -> Lines {
        ((1 << self.0) - 1, 0, 0)
    }
    fn moves(&self, &(free, up, down): &Lines, _: Buffer<u32>) -> Bits {
        Bits(free & !(up | down))
    }
    fn apply(&self, lines: &mut Lines, column: u32) {
        *lines = self.place(*lines, column);
    }
    fn goal(&self, &(free, ..): &Lines) -> bool {
        free == 0
    }
    fn key(&self, lines: &Lines, key: &mut Key) {
        key.add(lines);
    }
}
