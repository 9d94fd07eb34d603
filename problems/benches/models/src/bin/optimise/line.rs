//! Simple assembly line balancing: the fewest stations that do all tasks in a permitted order, each
//! within the cycle time.

use tremaux::{Bits, Dice};

use crate::model::Model;

const CYCLE: i64 = 1000;

pub struct Line {
    times: Vec<i64>,
    predecessors: Vec<u64>,
    /// The tasks that take over half a cycle, of which no two share a station.
    long_tasks: u64,
}

#[derive(Clone, Copy)]
pub struct Station {
    left: u64,
    /// The time taken in the open station.
    used: i64,
}

impl Line {
    pub fn random(tasks: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let times: Vec<_> = (0..tasks).map(|_| dice.between(150, 700) as i64).collect();
        let predecessors =
            |task| (0..task).filter(|_| dice.chance(0.12)).map(|earlier| 1 << earlier).sum();
        Self {
            predecessors: (0..tasks).map(predecessors).collect(),
            long_tasks: (0..tasks)
                .filter(|&task| 2 * times[task] > CYCLE)
                .map(|task| 1 << task)
                .sum(),
            times,
        }
    }

    fn fits(&self, station: &Station, task: u32) -> bool {
        station.used + self.times[task as usize] <= CYCLE
    }
}

impl Model for Line {
    type State = Station;
    type Key = u64;

    fn start(&self) -> Station {
        Station { left: u64::MAX >> (64 - self.times.len()), used: CYCLE }
    }
    /// A task opens a new station only if none fits in this one, which loses no optimum.
    fn steps(&self, station: &Station) -> impl Iterator<Item = u32> {
        let is_ready = |&task: &u32| self.predecessors[task as usize] & station.left == 0;
        let ready: u64 = Bits(station.left).filter(is_ready).map(|task| 1 << task).sum();
        let fitting: u64 =
            Bits(ready).filter(|&task| self.fits(station, task)).map(|task| 1 << task).sum();
        Bits(if fitting == 0 { ready } else { fitting })
    }
    fn after(&self, station: &Station, task: u32) -> (Station, i64) {
        let left = station.left ^ 1 << task;
        let time = self.times[task as usize];
        if self.fits(station, task) {
            (Station { left, used: station.used + time }, 0)
        } else {
            (Station { left, used: time }, 1)
        }
    }
    fn is_done(&self, station: &Station) -> bool {
        station.left == 0
    }
    fn least_rest(&self, station: &Station) -> i64 {
        let work: i64 = Bits(station.left).map(|task| self.times[task as usize]).sum();
        let by_work = (work + station.used - 1) / CYCLE;
        let long_tasks = i64::from((station.left & self.long_tasks).count_ones());
        by_work.max(long_tasks - i64::from(2 * station.used < CYCLE))
    }
    fn key(&self, station: &Station) -> u64 {
        station.left
    }
    fn resource(&self, station: &Station) -> Option<i64> {
        Some(station.used)
    }
}
