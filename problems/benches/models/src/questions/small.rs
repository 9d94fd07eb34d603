//! Many small counts with a key: the memo's default beside the better of always and never.

use std::hint::black_box;

use tremaux::*;

use crate::Table;

/// Paths across a square grid. With `REMEMBERS_PATH`, no state ever recurs.
struct Lattice<const REMEMBERS_PATH: bool>(u32);

impl<const REMEMBERS_PATH: bool> SearchProblem for Lattice<REMEMBERS_PATH> {
    type State = ([u32; 2], u64);
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> Self::State {
        ([0, 0], 1)
    }
    fn moves(&self, (at, _): &Self::State, buffer: Buffer<usize>) -> Listed {
        buffer.filter(0..2, |axis| at[axis] < self.0)
    }
    fn apply(&self, (at, path): &mut Self::State, axis: usize) {
        at[axis] += 1;
        *path = if REMEMBERS_PATH { 2 * *path + axis as u64 } else { 0 };
    }
    fn goal(&self, (at, _): &Self::State) -> bool {
        *at == [self.0; 2]
    }
    fn key(&self, &(at, path): &Self::State, key: &mut Key) {
        key.add(&(at[0], at[1], path));
    }
}

fn counts<P: SearchProblem>(problem: &P, policy: &str) -> Count {
    (0..2000)
        .map(|_| Search::new(black_box(problem)).policy(policy).unwrap().count().unwrap())
        .sum()
}

pub fn rows(table: &mut Table) {
    for (side, better) in [(3, "none"), (5, "none"), (7, "memo"), (12, "memo")] {
        let title = format!("2,000 keyed counts of {side}×{side} paths; `{better}`");
        table.row(&title, &|| counts(&Lattice::<false>(side), "default"), &|| {
            counts(&Lattice::<false>(side), better)
        });
    }
    for side in [5, 7] {
        let title = format!("2,000 keyed counts of {side}×{side} paths that never meet; `none`");
        table.row(&title, &|| counts(&Lattice::<true>(side), "default"), &|| {
            counts(&Lattice::<true>(side), "none")
        });
    }
}
