//! The fewest coins that make an amount, keyed by the amount left, which occurs at any depth.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Coins {
    coins: Vec<u64>,
    amount: u64,
}

impl Coins {
    pub fn new(kinds: usize, amount: u64, seed: u64) -> Self {
        let coins =
            tremaux_models::numbers(kinds, 2000, seed).iter().map(|coin| coin + 50).collect();
        Self { coins, amount }
    }

    pub fn plain(&self) -> Option<i64> {
        fn go(p: &Coins, left: u64, memo: &mut FxHashMap<u64, Option<i64>>) -> Option<i64> {
            if left == 0 {
                return Some(0);
            }
            if let Some(&fewest) = memo.get(&left) {
                return fewest;
            }
            let rests = p.coins.iter().filter_map(|&coin| go(p, left.checked_sub(coin)?, memo));
            let fewest = rests.min().map(|rest| rest + 1);
            memo.insert(left, fewest);
            fewest
        }
        go(self, self.amount, &mut FxHashMap::default())
    }
}

impl SearchProblem for Coins {
    type State = (u64, i64);
    type Move = u64;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Minimize;

    fn root(&self) -> (u64, i64) {
        (self.amount, 0)
    }
    fn moves(&self, &(left, _): &(u64, i64), buffer: Buffer<u64>) -> Listed {
        buffer.filter(self.coins.iter().copied(), |coin| coin <= left)
    }
    fn apply(&self, (left, used): &mut (u64, i64), coin: u64) {
        *left -= coin;
        *used += 1;
    }
    fn goal(&self, &(left, _): &(u64, i64)) -> bool {
        left == 0
    }
    fn score(&self, &(_, used): &(u64, i64)) -> i64 {
        used
    }
    fn key(&self, (left, _): &(u64, i64), key: &mut Key) {
        key.add(left);
    }
}
