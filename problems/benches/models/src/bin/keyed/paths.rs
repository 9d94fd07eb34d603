//! Hamiltonian paths from vertex 0 of a random directed graph.

use rustc_hash::FxHashMap;
use tremaux::*;

/// Each vertex's successors.
pub struct Paths(Vec<u64>);

impl Paths {
    pub fn new(vertices: usize, seed: u64) -> Self {
        Self(tremaux_models::numbers(vertices, 1 << vertices, seed))
    }

    pub fn plain(&self) -> u64 {
        fn go(p: &Paths, left: u64, at: u32, memo: &mut FxHashMap<(u64, u32), u64>) -> u64 {
            if left == 0 {
                return 1;
            }
            if let Some(&count) = memo.get(&(left, at)) {
                return count;
            }
            let count =
                Bits(left & p.0[at as usize]).map(|to| go(p, left ^ 1 << to, to, memo)).sum();
            memo.insert((left, at), count);
            count
        }
        go(self, self.root().0, 0, &mut FxHashMap::default())
    }
}

impl SearchProblem for Paths {
    type State = (u64, u32);
    type Move = u32;
    type Moves = Bits;

    fn root(&self) -> (u64, u32) {
        ((1 << self.0.len()) - 2, 0)
    }
    fn moves(&self, &(left, at): &(u64, u32), _: Buffer<u32>) -> Bits {
        Bits(left & self.0[at as usize])
    }
    fn apply(&self, (left, at): &mut (u64, u32), to: u32) {
        *left ^= 1 << to;
        *at = to;
    }
    fn goal(&self, &(left, _): &(u64, u32)) -> bool {
        left == 0
    }
    fn key(&self, &(left, at): &(u64, u32), key: &mut Key) {
        key.add(&(left, at));
    }
}
