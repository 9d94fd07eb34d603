//! Jobs on one machine with the least weighted tardiness: branch and bound, keyed by the jobs left.

use tremaux::*;

struct Job {
    length: i64,
    due: i64,
    weight: i64,
}

/// The jobs, by due date.
pub struct Tardiness(Vec<Job>);

#[derive(Clone, Copy)]
pub struct Schedule {
    left: u64,
    time: i64,
    cost: i64,
}

impl Tardiness {
    pub fn new(jobs: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut roll = |low, high| dice.between(low, high) as i64;
        let job =
            |_| Job { length: roll(1, 100), due: roll(5 * jobs, 35 * jobs), weight: roll(1, 10) };
        let mut jobs: Vec<_> = (0..jobs).map(job).collect();
        jobs.sort_by_key(|job| job.due);
        Self(jobs)
    }

    fn cost(&self, job: u32, start: i64) -> i64 {
        let job = &self.0[job as usize];
        job.weight * (start + job.length - job.due).max(0)
    }

    fn bound(&self, schedule: &Schedule) -> i64 {
        schedule.cost + Bits(schedule.left).map(|job| self.cost(job, schedule.time)).sum::<i64>()
    }

    pub fn plain(&self) -> Option<i64> {
        // The least cost so far of each set of jobs.
        type Memo = rustc_hash::FxHashMap<u64, i64>;
        fn go(p: &Tardiness, schedule: Schedule, best: &mut i64, memo: &mut Memo) {
            let least = memo.entry(schedule.left).or_insert(i64::MAX);
            if schedule.cost >= *least {
                return;
            }
            *least = schedule.cost;
            if p.bound(&schedule) >= *best {
                return;
            }
            if schedule.left == 0 {
                *best = schedule.cost;
            }
            for job in Bits(schedule.left) {
                let mut next = schedule;
                p.apply(&mut next, job);
                go(p, next, best, memo);
            }
        }
        let mut best = i64::MAX;
        go(self, self.root(), &mut best, &mut Memo::default());
        Some(best)
    }
}

impl SearchProblem for Tardiness {
    type State = Schedule;
    type Move = u32;
    type Moves = Bits;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> =
        Rules::<Self>::new().bound("now", "no job starts before now", Self::bound);

    fn root(&self) -> Schedule {
        Schedule { left: (1 << self.0.len()) - 1, time: 0, cost: 0 }
    }
    fn moves(&self, schedule: &Schedule, _: Buffer<u32>) -> Bits {
        Bits(schedule.left)
    }
    fn apply(&self, schedule: &mut Schedule, job: u32) {
        schedule.cost += self.cost(job, schedule.time);
        schedule.time += self.0[job as usize].length;
        schedule.left ^= 1 << job;
    }
    fn goal(&self, schedule: &Schedule) -> bool {
        schedule.left == 0
    }
    fn score(&self, schedule: &Schedule) -> i64 {
        schedule.cost
    }
    fn key(&self, schedule: &Schedule, key: &mut Key) {
        key.add(&schedule.left);
    }
}
