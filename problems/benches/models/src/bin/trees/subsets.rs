//! Subsets with a given sum, with two cuts.

use std::ops::Range;

use tremaux::*;

pub struct Subsets {
    items: Vec<u64>,
    rest: Vec<u64>,
    sum: u64,
}

impl Subsets {
    pub fn new(items: Vec<u64>) -> Self {
        let rest: Vec<u64> = (0..=items.len()).map(|i| items[i..].iter().sum()).collect();
        Self { sum: rest[0] / 2, items, rest }
    }
    pub fn plain(&self) -> i64 {
        fn go(p: &Subsets, i: usize, sum: u64) -> i64 {
            if sum > p.sum || sum + p.rest[i] < p.sum {
                return 0;
            }
            if i == p.items.len() {
                return (sum == p.sum) as i64;
            }
            go(p, i + 1, sum) + go(p, i + 1, sum + p.items[i])
        }
        go(self, 0, 0)
    }
}

impl SearchProblem for Subsets {
    type State = (usize, u64);
    type Move = u64;
    type Moves = Range<u64>;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("over", "too much", |p, s| s.1 > p.sum)
        .cut("short", "too little", |p, s| s.1 + p.rest[s.0] < p.sum);
    fn root(&self) -> (usize, u64) {
        (0, 0)
    }
    fn moves(&self, s: &(usize, u64), _: Buffer<u64>) -> Range<u64> {
        0..if s.0 < self.items.len() { 2 } else { 0 }
    }
    fn apply(&self, s: &mut (usize, u64), take: u64) {
        *s = (s.0 + 1, s.1 + take * self.items[s.0])
    }
    fn goal(&self, s: &(usize, u64)) -> bool {
        s.0 == self.items.len() && s.1 == self.sum
    }
}
