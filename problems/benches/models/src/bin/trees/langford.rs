//! Langford pairings, largest pair first, with a bit mask as the cursor.

use tremaux::*;

pub struct Langford(pub u32);

impl Langford {
    pub fn plain(&self) -> i64 {
        fn go(free: u64, pair: u32) -> i64 {
            if pair == 0 {
                return 1;
            }
            let (mut places, mut count) = (free & free >> (pair + 1), 0);
            while places != 0 {
                let place = places & places.wrapping_neg();
                count += go(free ^ place ^ place << (pair + 1), pair - 1);
                places ^= place;
            }
            count
        }
        go((1 << (2 * self.0)) - 1, self.0)
    }
}

impl SearchProblem for Langford {
    type State = (u64, u32);
    type Move = u32;
    type Moves = Bits;

    fn root(&self) -> (u64, u32) {
        ((1 << (2 * self.0)) - 1, self.0)
    }
    fn moves(&self, &(free, pair): &(u64, u32), _: Buffer<u32>) -> Bits {
        Bits(free & free >> (pair + 1))
    }
    fn apply(&self, (free, pair): &mut (u64, u32), place: u32) {
        *free ^= 1 << place | 1 << (place + *pair + 1);
        *pair -= 1;
    }
    fn goal(&self, &(_, pair): &(u64, u32)) -> bool {
        pair == 0
    }
}
