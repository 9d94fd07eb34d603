//! Open knight's tours from a corner, with lists of neighbours.

use tremaux::*;

pub struct Knights(Vec<Vec<usize>>);

#[derive(Clone)]
pub struct Tour {
    at: usize,
    seen: u64,
    length: usize,
}

impl Knights {
    pub fn new(rows: usize, columns: usize) -> Self {
        let is_jump = |a: usize, b: usize| {
            (a / columns).abs_diff(b / columns) * (a % columns).abs_diff(b % columns) == 2
        };
        let squares = 0..rows * columns;
        Self(
            squares.clone().map(|a| squares.clone().filter(|&b| is_jump(a, b)).collect()).collect(),
        )
    }

    pub fn plain(&self) -> i64 {
        fn go(jumps: &[Vec<usize>], at: usize, seen: u64, length: usize) -> i64 {
            if length == jumps.len() {
                return 1;
            }
            let mut count = 0;
            for &to in &jumps[at] {
                if seen >> to & 1 == 0 {
                    count += go(jumps, to, seen | 1 << to, length + 1);
                }
            }
            count
        }
        go(&self.0, 0, 1, 1)
    }
}

impl SearchProblem for Knights {
    type State = Tour;
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> Tour {
        Tour { at: 0, seen: 1, length: 1 }
    }
    fn moves(&self, tour: &Tour, buffer: Buffer<usize>) -> Listed {
        buffer.fill(self.0[tour.at].iter().copied().filter(|to| tour.seen >> to & 1 == 0))
    }
    fn apply(&self, tour: &mut Tour, to: usize) {
        *tour = Tour { at: to, seen: tour.seen | 1 << to, length: tour.length + 1 };
    }
    fn goal(&self, tour: &Tour) -> bool {
        tour.length == self.0.len()
    }
}
