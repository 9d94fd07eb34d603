//! A hundred jobs on one machine with the least weighted tardiness.

use tremaux::{Bits, Dice};

use crate::model::Model;

const JOBS: usize = 100;

struct Job {
    length: i64,
    due: i64,
    weight: i64,
}

/// The jobs, by due date.
pub struct Tardiness(Vec<Job>);

#[derive(Clone, Copy)]
pub struct Schedule {
    left: u128,
    time: i64,
}

impl Tardiness {
    /// Due dates lie between these percentages of the total length.
    pub fn random(earliest: usize, latest: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let lengths: Vec<_> = (0..JOBS).map(|_| dice.between(1, 100)).collect();
        let total: usize = lengths.iter().sum();
        let job = |length| Job {
            length: length as i64,
            due: dice.between(total * earliest / 100, total * latest / 100) as i64,
            weight: dice.between(1, 10) as i64,
        };
        let mut jobs: Vec<_> = lengths.into_iter().map(job).collect();
        jobs.sort_by_key(|job| job.due);
        Self(jobs)
    }
}

impl Model for Tardiness {
    type State = Schedule;
    type Key = u128;

    fn start(&self) -> Schedule {
        Schedule { left: (1 << JOBS) - 1, time: 0 }
    }
    fn steps(&self, schedule: &Schedule) -> impl Iterator<Item = u32> {
        Bits(schedule.left as u64).chain(Bits((schedule.left >> 64) as u64).map(|job| job + 64))
    }
    fn after(&self, schedule: &Schedule, job: u32) -> (Schedule, i64) {
        let Job { length, due, weight } = self.0[job as usize];
        let time = schedule.time + length;
        (Schedule { left: schedule.left ^ 1 << job, time }, weight * (time - due).max(0))
    }
    fn is_done(&self, schedule: &Schedule) -> bool {
        schedule.left == 0
    }
    /// No job starts before now.
    fn least_rest(&self, schedule: &Schedule) -> i64 {
        self.steps(schedule).map(|job| self.after(schedule, job).1).sum()
    }
    fn key(&self, schedule: &Schedule) -> u128 {
        schedule.left
    }
}
