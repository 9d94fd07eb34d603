//! The ways to spell a design from striped towels, as on day 19 of Advent of Code 2024. The key is
//! the text that is left.

use rustc_hash::{FxHashMap, FxHashSet};
use tremaux::*;

const LONGEST_TOWEL: usize = 5;

fn stripes(length: usize, dice: &mut Dice) -> String {
    (0..length).map(|_| ['r', 'g', 'b'][dice.below(3)]).collect()
}

pub fn towels(seed: u64) -> FxHashSet<String> {
    let mut dice = Dice::new(seed);
    (0..150).map(|_| stripes(dice.between(1, LONGEST_TOWEL), &mut dice)).collect()
}

pub struct Design<'a> {
    towels: &'a FxHashSet<String>,
    stripes: String,
}

impl<'a> Design<'a> {
    pub fn new(towels: &'a FxHashSet<String>, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        Self { towels, stripes: stripes(dice.between(40, 60), &mut dice) }
    }

    /// The lengths of the towels that `rest` starts with.
    fn fitting(&self, rest: &str) -> impl Iterator<Item = usize> {
        (1..=LONGEST_TOWEL.min(rest.len())).filter(|&length| self.towels.contains(&rest[..length]))
    }

    pub fn plain(&self) -> u64 {
        fn go<'a>(p: &Design, rest: &'a str, memo: &mut FxHashMap<&'a str, u64>) -> u64 {
            if rest.is_empty() {
                return 1;
            }
            if let Some(&count) = memo.get(rest) {
                return count;
            }
            let count = p.fitting(rest).map(|length| go(p, &rest[length..], memo)).sum();
            memo.insert(rest, count);
            count
        }
        go(self, &self.stripes, &mut FxHashMap::default())
    }
}

impl SearchProblem for Design<'_> {
    type State = usize;
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> usize {
        0
    }
    fn moves(&self, &at: &usize, buffer: Buffer<usize>) -> Listed {
        buffer.fill(self.fitting(&self.stripes[at..]))
    }
    fn apply(&self, at: &mut usize, length: usize) {
        *at += length;
    }
    fn goal(&self, &at: &usize) -> bool {
        at == self.stripes.len()
    }
    fn key(&self, &at: &usize, key: &mut Key) {
        key.add(&self.stripes[at..]);
    }
}
