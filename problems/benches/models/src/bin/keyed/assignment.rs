//! The most valuable way to give each worker a job, keyed by the jobs left. It has no bound.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Assignment {
    size: usize,
    worth: Vec<u64>,
}

impl Assignment {
    pub fn new(size: usize, seed: u64) -> Self {
        Self { size, worth: tremaux_models::numbers(size * size, 1000, seed) }
    }

    fn worth(&self, worker: usize, job: u32) -> i64 {
        self.worth[worker * self.size + job as usize] as i64
    }

    pub fn plain(&self) -> Option<i64> {
        fn go(p: &Assignment, worker: usize, left: u64, memo: &mut FxHashMap<u64, i64>) -> i64 {
            if let Some(&best) = memo.get(&left) {
                return best;
            }
            let totals = Bits(left)
                .map(|job| p.worth(worker, job) + go(p, worker + 1, left ^ 1 << job, memo));
            let best = totals.max().unwrap_or(0);
            memo.insert(left, best);
            best
        }
        Some(go(self, 0, self.root().left, &mut FxHashMap::default()))
    }
}

#[derive(Clone)]
pub struct Roster {
    worker: usize,
    left: u64,
    worth: i64,
}

impl SearchProblem for Assignment {
    type State = Roster;
    type Move = u32;
    type Moves = Bits;

    const OBJECTIVE: Objective = Objective::Maximize;

    fn root(&self) -> Roster {
        Roster { worker: 0, left: (1 << self.size) - 1, worth: 0 }
    }
    fn moves(&self, roster: &Roster, _: Buffer<u32>) -> Bits {
        Bits(roster.left)
    }
    fn apply(&self, roster: &mut Roster, job: u32) {
        roster.worth += self.worth(roster.worker, job);
        roster.left ^= 1 << job;
        roster.worker += 1;
    }
    fn goal(&self, roster: &Roster) -> bool {
        roster.left == 0
    }
    fn score(&self, roster: &Roster) -> i64 {
        roster.worth
    }
    fn key(&self, roster: &Roster, key: &mut Key) {
        key.add(&roster.left);
    }
}
