//! A largest independent set: take or leave each vertex, with an array's iterator as the cursor.

use std::iter::Take;

use tremaux::*;

/// Each vertex's neighbours.
pub struct Independent(Vec<u64>);

impl Independent {
    pub fn new(ends: &[u64]) -> Self {
        let mut neighbours = vec![0; 64];
        for edge in ends.chunks(2) {
            neighbours[edge[0] as usize] |= 1 << edge[1];
            neighbours[edge[1] as usize] |= 1 << edge[0];
        }
        Self(neighbours)
    }

    pub fn plain(&self) -> i64 {
        fn go(neighbours: &[u64], open: u64, size: u32, best: &mut u32) {
            if size + open.count_ones() <= *best {
                return;
            }
            if open == 0 {
                *best = size;
                return;
            }
            let rest = open & (open - 1);
            go(neighbours, rest & !neighbours[open.trailing_zeros() as usize], size + 1, best);
            go(neighbours, rest, size, best);
        }
        let mut best = 0;
        go(&self.0, u64::MAX, 0, &mut best);
        best.into()
    }
}

impl SearchProblem for Independent {
    type State = (u64, u32);
    type Move = bool;
    type Moves = Take<std::array::IntoIter<bool, 2>>;

    const OBJECTIVE: Objective = Objective::Maximize;
    const RULES: Rules<Self> =
        Rules::<Self>::new().bound("open", "every open vertex", |_, &(open, size)| {
            (size + open.count_ones()).into()
        });

    fn root(&self) -> (u64, u32) {
        (u64::MAX, 0)
    }
    fn moves(&self, &(open, _): &(u64, u32), _: Buffer<bool>) -> Self::Moves {
        [true, false].into_iter().take(if open == 0 { 0 } else { 2 })
    }
    fn apply(&self, (open, size): &mut (u64, u32), take: bool) {
        let vertex = open.trailing_zeros() as usize;
        *open &= *open - 1;
        if take {
            *open &= !self.0[vertex];
            *size += 1;
        }
    }
    fn goal(&self, &(open, _): &(u64, u32)) -> bool {
        open == 0
    }
    fn score(&self, &(_, size): &(u64, u32)) -> i64 {
        size.into()
    }
}
