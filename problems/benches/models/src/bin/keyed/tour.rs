//! The shortest round trip, keyed by the towns left and the present one.

use rustc_hash::FxHashMap;
use tremaux::*;

/// With `HAS_BOUND` it is branch and bound, and without it the recursion of Held and Karp.
pub struct Tour<const HAS_BOUND: bool> {
    distances: Vec<Vec<i64>>,
    /// The shortest way into each town.
    nearest: Vec<i64>,
}

#[derive(Clone, Copy)]
pub struct Trip {
    left: u64,
    at: usize,
    length: i64,
}

type Memo = FxHashMap<(u64, usize), i64>;

impl<const HAS_BOUND: bool> Tour<HAS_BOUND> {
    pub fn new(towns: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let places: Vec<_> =
            (0..towns).map(|_| (dice.below(1000) as f64, dice.below(1000) as f64)).collect();
        let distance = |a: usize, b: usize| {
            (places[a].0 - places[b].0).hypot(places[a].1 - places[b].1) as i64
        };
        let nearest =
            |to| (0..towns).filter(|&from| from != to).map(|from| distance(from, to)).min();
        Self {
            distances: (0..towns)
                .map(|from| (0..towns).map(|to| distance(from, to)).collect())
                .collect(),
            nearest: (0..towns).filter_map(nearest).collect(),
        }
    }

    fn bound(&self, trip: &Trip) -> i64 {
        trip.length + Bits(trip.left).map(|town| self.nearest[town as usize]).sum::<i64>()
    }

    pub fn plain(&self) -> Option<i64> {
        let root = self.root();
        if !HAS_BOUND {
            return Some(self.shortest_rest(root.left, 0, &mut Memo::default()));
        }
        let mut best = i64::MAX;
        self.branch(root, &mut best, &mut Memo::default());
        Some(best)
    }

    fn shortest_rest(&self, left: u64, at: usize, memo: &mut Memo) -> i64 {
        if let Some(&rest) = memo.get(&(left, at)) {
            return rest;
        }
        let row = &self.distances[at];
        let rests = Bits(left)
            .map(|to| row[to as usize] + self.shortest_rest(left ^ 1 << to, to as usize, memo));
        let rest = rests.min().unwrap_or(row[0]);
        memo.insert((left, at), rest);
        rest
    }

    /// The memo holds the shortest way so far to each state.
    fn branch(&self, trip: Trip, best: &mut i64, memo: &mut Memo) {
        if self.bound(&trip) >= *best {
            return;
        }
        if trip.left == 0 {
            *best = trip.length;
            return;
        }
        let shortest = memo.entry((trip.left, trip.at)).or_insert(i64::MAX);
        if *shortest <= trip.length {
            return;
        }
        *shortest = trip.length;
        for to in Bits(trip.left) {
            let mut next = trip;
            self.apply(&mut next, to);
            self.branch(next, best, memo);
        }
    }
}

impl<const HAS_BOUND: bool> SearchProblem for Tour<HAS_BOUND> {
    type State = Trip;
    type Move = u32;
    type Moves = Bits;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = if HAS_BOUND {
        Rules::<Self>::new().bound("nearest", "each town left must be entered", Self::bound)
    } else {
        Rules::new()
    };

    fn root(&self) -> Trip {
        Trip { left: (1 << self.distances.len()) - 2, at: 0, length: 0 }
    }
    fn moves(&self, trip: &Trip, _: Buffer<u32>) -> Bits {
        Bits(trip.left)
    }
    fn apply(&self, trip: &mut Trip, to: u32) {
        trip.length += self.distances[trip.at][to as usize];
        trip.left ^= 1 << to;
        trip.at = to as usize;
        if trip.left == 0 {
            trip.length += self.distances[trip.at][0];
        }
    }
    fn goal(&self, trip: &Trip) -> bool {
        trip.left == 0
    }
    fn score(&self, trip: &Trip) -> i64 {
        trip.length
    }
    fn key(&self, trip: &Trip, key: &mut Key) {
        key.add(&(trip.left, trip.at));
    }
}
