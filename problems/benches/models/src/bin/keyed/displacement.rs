//! Permutations counted by how far their items move in all.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Displacement(pub u32);

impl Displacement {
    pub fn plain(&self) -> BTreeMap<i64, Count> {
        type Memo = FxHashMap<u64, Vec<u64>>;
        /// Adds the counts by distance of the items left to `total`, `shift` places up.
        fn add(place: u32, left: u64, shift: usize, total: &mut Vec<u64>, memo: &mut Memo) {
            let mut add_to_total = |counts: &[u64]| {
                total.resize(total.len().max(shift + counts.len()), 0);
                total[shift..].iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            };
            if let Some(counts) = memo.get(&left) {
                return add_to_total(counts);
            }
            let mut counts = if left == 0 { vec![1] } else { Vec::new() };
            for item in Bits(left) {
                add(place + 1, left ^ 1 << item, place.abs_diff(item) as usize, &mut counts, memo);
            }
            add_to_total(&counts);
            memo.insert(left, counts);
        }
        let mut total = Vec::new();
        add(0, self.root().1, 0, &mut total, &mut Memo::default());
        (0..)
            .zip(total)
            .filter(|&(_, count)| count > 0)
            .map(|(score, count)| (score, count.into()))
            .collect()
    }
}

impl SearchProblem for Displacement {
    type State = (u32, u64, i64);
    type Move = u32;
    type Moves = Bits;

    const OBJECTIVE: Objective = Objective::Maximize;

    fn root(&self) -> Self::State {
        (0, (1 << self.0) - 1, 0)
    }
    fn moves(&self, &(_, left, _): &Self::State, _: Buffer<u32>) -> Bits {
        Bits(left)
    }
    fn apply(&self, (place, left, distance): &mut Self::State, item: u32) {
        *distance += i64::from(place.abs_diff(item));
        *left ^= 1 << item;
        *place += 1;
    }
    fn goal(&self, &(_, left, _): &Self::State) -> bool {
        left == 0
    }
    fn score(&self, &(.., distance): &Self::State) -> i64 {
        distance
    }
    fn key(&self, (_, left, _): &Self::State, key: &mut Key) {
        key.add(left);
    }
}
