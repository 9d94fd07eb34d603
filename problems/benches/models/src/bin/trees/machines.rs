//! The shortest schedule of jobs on four machines.

use std::ops::Range;

use tremaux::*;

pub struct Machines(pub Vec<u64>);

impl SearchProblem for Machines {
    type State = ([u32; 4], usize);
    type Move = usize;
    type Moves = Range<usize>;
    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = Rules::<Self>::new().bound("span", "so far", |p, s| p.score(s));
    fn root(&self) -> Self::State {
        ([0; 4], 0)
    }
    fn moves(&self, s: &Self::State, _: Buffer<usize>) -> Range<usize> {
        0..if s.1 < self.0.len() { 4 } else { 0 }
    }
    fn apply(&self, s: &mut Self::State, machine: usize) {
        s.0[machine] += self.0[s.1] as u32;
        s.1 += 1
    }
    fn goal(&self, s: &Self::State) -> bool {
        s.1 == self.0.len()
    }
    fn score(&self, s: &Self::State) -> i64 {
        s.0.into_iter().fold(0, u32::max).into()
    }
}

impl Machines {
    pub fn plain(&self) -> i64 {
        fn go(jobs: &[u64], load: &mut [u32; 4], best: &mut u32) {
            let span = load.iter().copied().fold(0, u32::max);
            if span >= *best {
                return;
            }
            let Some((&job, later)) = jobs.split_first() else {
                *best = span;
                return;
            };
            for machine in 0..4 {
                load[machine] += job as u32;
                go(later, load, best);
                load[machine] -= job as u32;
            }
        }
        let mut best = u32::MAX;
        go(&self.0, &mut [0; 4], &mut best);
        best.into()
    }
}
