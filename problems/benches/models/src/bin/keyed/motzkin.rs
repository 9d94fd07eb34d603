//! Paths that go up, level or down and end on the ground: a count that needs a big integer.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use tremaux::*;

/// The number of steps.
pub struct Motzkin(pub i32);

impl Motzkin {
    pub fn plain(&self) -> Count {
        type Memo = FxHashMap<(i32, i32), BigUint>;
        // It adds to the caller's total, so that a hit copies no digits.
        fn add(left: i32, height: i32, total: &mut BigUint, memo: &mut Memo) {
            if left == 0 {
                *total += 1u32;
            } else if let Some(count) = memo.get(&(left, height)) {
                *total += count;
            } else {
                let mut count = BigUint::ZERO;
                for next in (height - 1..=height + 1).filter(|next| (0..left).contains(next)) {
                    add(left - 1, next, &mut count, memo);
                }
                *total += &count;
                memo.insert((left, height), count);
            }
        }
        let mut total = BigUint::ZERO;
        add(self.0, 0, &mut total, &mut Memo::default());
        total.into()
    }
}

impl SearchProblem for Motzkin {
    type State = (i32, i32);
    type Move = i32;
    type Moves = Listed;

    fn root(&self) -> (i32, i32) {
        (self.0, 0)
    }
    fn moves(&self, &(left, height): &(i32, i32), buffer: Buffer<i32>) -> Listed {
        buffer.filter(-1..=1, |rise| (0..left).contains(&(height + rise)))
    }
    fn apply(&self, (left, height): &mut (i32, i32), rise: i32) {
        *left -= 1;
        *height += rise;
    }
    fn goal(&self, &(left, _): &(i32, i32)) -> bool {
        left == 0
    }
    fn key(&self, state: &(i32, i32), key: &mut Key) {
        key.add(state);
    }
}
