//! Partitions of a number, largest part first. The same rest is reached with few parts or many.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Partitions(pub u32);

impl Partitions {
    pub fn plain(&self) -> u64 {
        fn go(left: u32, largest: u32, memo: &mut FxHashMap<(u32, u32), u64>) -> u64 {
            if left == 0 {
                return 1;
            }
            if let Some(&count) = memo.get(&(left, largest)) {
                return count;
            }
            let count =
                (1..=largest).map(|part| go(left - part, part.min(left - part), memo)).sum();
            memo.insert((left, largest), count);
            count
        }
        go(self.0, self.0, &mut FxHashMap::default())
    }
}

impl SearchProblem for Partitions {
    type State = (u32, u32);
    type Move = u32;
    type Moves = RangeInclusive<u32>;

    fn root(&self) -> (u32, u32) {
        (self.0, self.0)
    }
    fn moves(&self, &(_, largest): &(u32, u32), _: Buffer<u32>) -> RangeInclusive<u32> {
        1..=largest
    }
    fn apply(&self, (left, largest): &mut (u32, u32), part: u32) {
        *left -= part;
        *largest = part.min(*left);
    }
    fn goal(&self, &(left, _): &(u32, u32)) -> bool {
        left == 0
    }
    fn key(&self, state: &(u32, u32), key: &mut Key) {
        key.add(state);
    }
}
