//! The tour with time windows that travels least. Town 0 is the depot, and waiting is free.

use std::error::Error;

use tremaux::{Bits, Dice};

use crate::model::Model;

/// The files' times have up to five decimals.
const SCALE: f64 = 1e5;

pub struct Tour {
    travel: Vec<Vec<i64>>,
    /// Each town's earliest and latest time.
    windows: Vec<(i64, i64)>,
    /// The least travel by way of any towns.
    quickest: Vec<Vec<i64>>,
    least_in: Vec<i64>,
    least_out: Vec<i64>,
}

#[derive(Clone, Copy)]
pub struct Trip {
    /// The towns to go to, which include the depot until the tour is over.
    left: u64,
    at: usize,
    time: i64,
}

impl Tour {
    fn new(travel: Vec<Vec<i64>>, windows: Vec<(i64, i64)>) -> Self {
        let towns = windows.len();
        let mut quickest = travel.clone();
        for via in 0..towns {
            for from in 0..towns {
                for to in 0..towns {
                    quickest[from][to] =
                        quickest[from][to].min(quickest[from][via] + quickest[via][to]);
                }
            }
        }
        let others = |town| (0..towns).filter(move |&other| other != town);
        let least_in =
            (0..towns).filter_map(|to| others(to).map(|from| travel[from][to]).min()).collect();
        let least_out =
            (0..towns).filter_map(|from| others(from).map(|to| travel[from][to]).min()).collect();
        Self { travel, windows, quickest, least_in, least_out }
    }

    /// Reads the number of towns, the matrix of travel times, and the windows.
    pub fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let mut words = text.split_whitespace();
        let towns: usize = words.next().ok_or("the file is empty")?.parse()?;
        let times = words.map(|word| word.parse().map(|time: f64| (time * SCALE).round() as i64));
        let times = times.collect::<Result<Vec<_>, _>>()?;
        if !(2..=64).contains(&towns) || times.len() != towns * (towns + 2) {
            return Err("expected 2 to 64 towns, their travel times and their windows".into());
        }
        let (travel, windows) = times.split_at(towns * towns);
        let windows = windows.chunks(2).map(|window| (window[0], window[1])).collect();
        Ok(Self::new(travel.chunks(towns).map(<[i64]>::to_vec).collect(), windows))
    }

    /// Towns in a square of side 1,000, with windows of up to `width` around a random tour's times.
    pub fn random(towns: usize, width: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let places: Vec<_> =
            (0..towns).map(|_| (dice.below(1000) as f64, dice.below(1000) as f64)).collect();
        let row = |&(x, y): &(f64, f64)| {
            places.iter().map(|to| (x - to.0).hypot(y - to.1) as i64).collect()
        };
        let travel: Vec<Vec<i64>> = places.iter().map(row).collect();
        let mut order: Vec<_> = (0..towns).collect();
        dice.shuffle(&mut order[1..]);
        let mut windows = vec![(0, i64::MAX); towns];
        let mut time = 0;
        for leg in order.windows(2) {
            time += travel[leg[0]][leg[1]];
            windows[leg[1]] =
                (time - dice.below(width / 2) as i64, time + dice.below(width / 2) as i64);
        }
        Self::new(travel, windows)
    }
}

impl Model for Tour {
    type State = Trip;
    type Key = (u64, usize);

    fn start(&self) -> Trip {
        Trip { left: u64::MAX >> (64 - self.windows.len()), at: 0, time: 0 }
    }
    fn steps(&self, trip: &Trip) -> impl Iterator<Item = u32> {
        let towns = if trip.left == 1 { 1 } else { trip.left & !1 };
        let travel = &self.travel[trip.at];
        Bits(towns)
            .filter(move |&to| trip.time + travel[to as usize] <= self.windows[to as usize].1)
    }
    fn after(&self, trip: &Trip, to: u32) -> (Trip, i64) {
        let at = to as usize;
        let travel = self.travel[trip.at][at];
        let time = self.windows[at].0.max(trip.time + travel);
        (Trip { left: trip.left ^ 1 << to, at, time }, travel)
    }
    fn is_done(&self, trip: &Trip) -> bool {
        trip.left == 0
    }
    fn is_hopeless(&self, trip: &Trip) -> bool {
        let quickest = &self.quickest[trip.at];
        Bits(trip.left)
            .any(|town| trip.time + quickest[town as usize] > self.windows[town as usize].1)
    }
    fn least_rest(&self, trip: &Trip) -> i64 {
        if trip.left == 0 {
            return 0;
        }
        let sum = |towns, least: &[i64]| Bits(towns).map(|town| least[town as usize]).sum::<i64>();
        sum(trip.left, &self.least_in).max(sum(trip.left & !1 | 1 << trip.at, &self.least_out))
    }
    fn key(&self, trip: &Trip) -> (u64, usize) {
        (trip.left, trip.at)
    }
    fn resource(&self, trip: &Trip) -> Option<i64> {
        Some(trip.time)
    }
}
