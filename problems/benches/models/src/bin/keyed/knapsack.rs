//! The 0/1 knapsack, keyed by the next item and the room left. It has no bound.

use rustc_hash::FxHashMap;
use tremaux::*;

pub struct Knapsack {
    /// Each item's weight and worth.
    items: Vec<(usize, i64)>,
    room: usize,
}

impl Knapsack {
    pub fn new(items: usize, heaviest: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let items: Vec<_> =
            (0..items).map(|_| (dice.between(1, heaviest), dice.between(1, 1000) as i64)).collect();
        Self { room: items.iter().map(|&(weight, _)| weight).sum::<usize>() / 2, items }
    }

    pub fn plain(&self) -> Option<i64> {
        type Memo = FxHashMap<(usize, usize), i64>;
        fn go(p: &Knapsack, item: usize, room: usize, memo: &mut Memo) -> i64 {
            let Some(&(weight, worth)) = p.items.get(item) else { return 0 };
            if let Some(&best) = memo.get(&(item, room)) {
                return best;
            }
            let with =
                if weight <= room { worth + go(p, item + 1, room - weight, memo) } else { 0 };
            let best = with.max(go(p, item + 1, room, memo));
            memo.insert((item, room), best);
            best
        }
        Some(go(self, 0, self.room, &mut Memo::default()))
    }
}

#[derive(Clone)]
pub struct Bag {
    item: usize,
    room: usize,
    worth: i64,
}

impl SearchProblem for Knapsack {
    type State = Bag;
    type Move = bool;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Maximize;

    fn root(&self) -> Bag {
        Bag { item: 0, room: self.room, worth: 0 }
    }
    fn moves(&self, bag: &Bag, buffer: Buffer<bool>) -> Listed {
        match self.items.get(bag.item) {
            Some(&(weight, _)) => buffer.filter([true, false], |take| !take || weight <= bag.room),
            None => buffer.finish(),
        }
    }
    fn apply(&self, bag: &mut Bag, take: bool) {
        if take {
            let (weight, worth) = self.items[bag.item];
            bag.room -= weight;
            bag.worth += worth;
        }
        bag.item += 1;
    }
    fn goal(&self, bag: &Bag) -> bool {
        bag.item == self.items.len()
    }
    fn score(&self, bag: &Bag) -> i64 {
        bag.worth
    }
    fn key(&self, bag: &Bag, key: &mut Key) {
        key.add(&(bag.item, bag.room));
    }
}
