//! Seeded random choices.

/// A seeded source of random choices.
///
/// The sequence (SplitMix64) is fixed here, not taken from a library that may change it, because a
/// stored checkpoint of a shuffled search must meet the same shuffles in every later release.
#[derive(Clone, Debug)]
pub struct Dice {
    state: u64,
    /// Rolls to give out first, last one first. `check` shrinks an instance by lowering them.
    loaded: Vec<u16>,
}

impl Dice {
    /// The same seed always gives the same choices.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self::loaded(seed, Vec::new())
    }

    #[inline]
    pub(crate) fn loaded(state: u64, mut loaded: Vec<u16>) -> Self {
        loaded.reverse();
        Self { state, loaded }
    }

    #[inline]
    pub(crate) fn roll(&mut self) -> u64 {
        self.state = self.state.wrapping_add(GOLDEN);
        self.loaded.pop().map_or_else(|| scramble(self.state), |roll| u64::from(roll) << 48)
    }

    /// A number in `0..bound`, or 0 if `bound` is 0. Shrinks towards 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.roll()) * bound as u128) >> 64) as usize
    }

    /// A number in `low..=high`. Shrinks towards `low`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high.saturating_sub(low) + 1)
    }

    /// True with the given probability. Shrinks towards false.
    pub fn chance(&mut self, probability: f64) -> bool {
        (self.roll() >> 11) as f64 / (1u64 << 53) as f64 >= 1.0 - probability
    }

    /// Puts `items` in a random order. Shrinks towards leaving them as they are.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for first in 0..items.len().saturating_sub(1) {
            let other = first + self.below(items.len() - first);
            items.swap(first, other);
        }
    }
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn scramble(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// The seed of child number `index` of whatever has `seed`.
#[inline]
pub(crate) fn child_seed(seed: u64, index: u64) -> u64 {
    scramble(scramble(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN)))
}
