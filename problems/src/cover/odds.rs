//! The odds that each open option is part of a solution, estimated by belief propagation.
//!
//! Exactly one option covers an item. So each item tells each of its options: your odds are low as far
//! as those of my other options are high, going by what their other items say. An option's odds are the
//! product of what its items tell it. A few rounds of that rank the options well. Secondary items have
//! no say.
//!
//! Only the basic operations on floats are used, so every machine gets the same order of moves.

use std::ops::Range;

use tremaux::Dice;

use super::{Cover, Selection};

const ROUNDS: usize = 8;
/// An option counts as its own rival by this share. Otherwise the odds run off to extremes.
const DAMPING: f32 = 0.1;
/// The most options of the problem, and the most pairs of an uncovered item and an open option.
const MOST_OPTIONS: usize = 1 << 17;
const MOST_PAIRS: usize = 1 << 15;
/// Each restart begins the options at odds from 1 to 1 plus this, so that it makes other early choices.
const NOISE: f32 = 0.4;
/// No factor is larger than this or smaller than its inverse, which keeps every product finite.
const LARGEST: f32 = 1e4;

pub(super) struct Odds {
    /// For each option. Those of closed ones mean nothing.
    odds: Vec<f32>,
    /// Each uncovered item, with its stretch of `options`.
    items: Vec<(usize, Range<usize>)>,
    options: Vec<u32>,
}

impl Odds {
    /// `None` if the problem has too many options left.
    pub fn estimate(problem: &Cover, selection: &Selection, restart: u64) -> Option<Self> {
        let pairs: usize = selection.sizes(problem).map(|(_, size)| size).sum();
        if pairs > MOST_PAIRS || problem.option_count() > MOST_OPTIONS {
            return None;
        }
        let mut this = Self {
            odds: vec![0.0; problem.option_count()],
            items: Vec::with_capacity(selection.uncovered()),
            options: Vec::with_capacity(pairs),
        };
        for (item, _) in selection.sizes(problem) {
            let start = this.options.len();
            selection.open_options(problem, item).for_each(|option| this.options.push(option));
            this.items.push((item, start..this.options.len()));
        }
        // Multiples of one random number are spread evenly, and an option has the same at every node.
        let stride = Dice::new(restart).below(1 << 16) as u16;
        for &option in &this.options {
            let share = f32::from((option as u16).wrapping_mul(stride)) / f32::from(u16::MAX);
            this.odds[option as usize] = 1.0 + NOISE * share;
        }
        let mut messages = vec![1.0; pairs];
        (0..ROUNDS).for_each(|_| this.pass_messages(&mut messages));
        Some(this)
    }

    /// One round. For each pair, `messages` has what the item last told the option.
    fn pass_messages(&mut self, messages: &mut [f32]) {
        for (_, pairs) in &self.items {
            let (options, messages) = (&self.options[pairs.clone()], &mut messages[pairs.clone()]);
            let mut sum = 0.0;
            for (&option, message) in options.iter().zip(&mut *messages) {
                // For the moment, the option's odds by its other items alone.
                *message = bounded(self.odds[option as usize] / *message);
                sum += *message;
            }
            for (&option, message) in options.iter().zip(messages) {
                let by_others = *message;
                *message = 1.0 / bounded(sum - (1.0 - DAMPING) * by_others);
                self.odds[option as usize] = by_others * *message;
            }
        }
    }

    #[inline]
    pub fn of(&self, option: u32) -> f32 {
        self.odds[option as usize]
    }

    /// Each uncovered item, with the odds of its likeliest option.
    pub fn best_of_each_item(&self) -> impl Iterator<Item = (usize, f32)> {
        self.items.iter().map(|(item, pairs)| {
            let odds = self.options[pairs.clone()].iter().map(|&option| self.of(option));
            (*item, odds.fold(0.0, f32::max))
        })
    }
}

#[inline]
fn bounded(factor: f32) -> f32 {
    factor.clamp(1.0 / LARGEST, LARGEST)
}
