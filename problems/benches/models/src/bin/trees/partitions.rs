//! Partitions of a number, largest part first: long thin branches, with a range as the cursor.

use std::ops::RangeInclusive;

use tremaux::*;

pub struct Partitions(pub u32);

impl Partitions {
    pub fn plain(&self) -> i64 {
        fn go(left: u32, largest: u32) -> i64 {
            if left == 0 {
                return 1;
            }
            let mut count = 0;
            for part in 1..=left.min(largest) {
                count += go(left - part, part);
            }
            count
        }
        go(self.0, self.0)
    }
}

impl SearchProblem for Partitions {
    type State = (u32, u32);
    type Move = u32;
    type Moves = RangeInclusive<u32>;

    fn root(&self) -> (u32, u32) {
        (self.0, self.0)
    }
    fn moves(&self, &(left, largest): &(u32, u32), _: Buffer<u32>) -> RangeInclusive<u32> {
        1..=left.min(largest)
    }
    fn apply(&self, state: &mut (u32, u32), part: u32) {
        *state = (state.0 - part, part);
    }
    fn goal(&self, &(left, _): &(u32, u32)) -> bool {
        left == 0
    }
}
