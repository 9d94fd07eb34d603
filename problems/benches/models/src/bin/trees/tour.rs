//! The shortest open tour from city 0.

use tremaux::*;

pub struct Tour {
    n: usize,
    far: Vec<i64>,
}

impl Tour {
    pub fn new(n: usize, xy: &[u64]) -> Self {
        let far = (0..n * n).map(|i| (i / n, i % n)).map(|(a, b)| {
            (xy[a] as f64 - xy[b] as f64).hypot(xy[n + a] as f64 - xy[n + b] as f64) as i64
        });
        Self { n, far: far.collect() }
    }
    pub fn plain(&self) -> i64 {
        fn go(p: &Tour, left: u64, at: usize, cost: i64, best: &mut i64) {
            if cost >= *best {
                return;
            }
            if left == 0 {
                *best = cost;
                return;
            }
            let mut next = left;
            while next != 0 {
                let to = next.trailing_zeros() as usize;
                go(p, left ^ 1 << to, to, cost + p.far[at * p.n + to], best);
                next &= next - 1;
            }
        }
        let mut best = i64::MAX;
        go(self, (1 << self.n) - 2, 0, 0, &mut best);
        best
    }
}

impl SearchProblem for Tour {
    type State = (u64, usize, i64);
    type Move = u32;
    type Moves = Bits;
    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = Rules::<Self>::new().bound("cost", "so far", |_, s| s.2);
    fn root(&self) -> Self::State {
        ((1 << self.n) - 2, 0, 0)
    }
    fn moves(&self, s: &Self::State, _: Buffer<u32>) -> Bits {
        Bits(s.0)
    }
    fn apply(&self, s: &mut Self::State, to: u32) {
        *s = (s.0 ^ 1 << to, to as usize, s.2 + self.far[s.1 * self.n + to as usize])
    }
    fn goal(&self, s: &Self::State) -> bool {
        s.0 == 0
    }
    fn score(&self, s: &Self::State) -> i64 {
        s.2
    }
}
