//! Pouring puzzles, beside a breadth-first search.

use std::ops::Range;

use tremaux::*;
use tremaux_models::Table;

use crate::by_bfs;

struct Jugs([u32; 3], u32);

impl SearchProblem for Jugs {
    type State = [u32; 3];
    type Move = usize;
    type Moves = Range<usize>;

    const UNBOUNDED: bool = true;

    fn root(&self) -> [u32; 3] {
        [0; 3]
    }
    fn moves(&self, _: &[u32; 3], _: Buffer<usize>) -> Range<usize> {
        0..12
    }
    fn apply(&self, jugs: &mut [u32; 3], step: usize) {
        match (step % 3, step / 3) {
            (from, 3) => jugs[from] = 0,
            (from, to) if from == to => jugs[to] = self.0[to],
            (from, to) => {
                let poured = jugs[from].min(self.0[to] - jugs[to]);
                (jugs[from], jugs[to]) = (jugs[from] - poured, jugs[to] + poured);
            }
        }
    }
    fn goal(&self, jugs: &[u32; 3]) -> bool {
        jugs.contains(&self.1)
    }
    fn key(&self, jugs: &[u32; 3], key: &mut Key) {
        key.add(jugs);
    }
}

pub fn rows(table: &mut Table) {
    for (title, jugs) in [
        ("three jugs with 300,000 states and no solution; `bfs`", Jugs([422, 446, 478], 1)),
        ("two jugs with a solution of 149,998 moves; `bfs`", Jugs([75_000, 75_001, 0], 37_500)),
    ] {
        table.row(title, |runner| runner.first(&jugs), || by_bfs(&jugs, |_| 0..12));
    }
}
