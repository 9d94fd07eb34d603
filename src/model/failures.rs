//! What rules blame on numbered items, for the orders that learn from it.

use std::sync::{Mutex, PoisonError};

use foldhash::fast::FixedState;
use hashbrown::HashMap;

/// Items are numbered modulo this, so that no number can make the table of totals huge.
const ITEMS: usize = 1 << 20;

/// What the rules and orders of one pass see of the failures.
#[derive(Clone, Copy, Default)]
pub(crate) struct Failures<'a> {
    /// For each item, the blames of earlier passes. Those past its end have none.
    pub totals: &'a [u64],
    /// Takes the new ones. A replay has none, as its nodes were judged before.
    pub blames: Option<&'a Blames>,
}

impl Failures<'_> {
    #[inline]
    pub fn of(&self, item: usize) -> u64 {
        self.totals.get(item % ITEMS).copied().unwrap_or(0)
    }

    #[inline]
    pub fn blame(&self, item: usize) {
        if let Some(blames) = self.blames {
            blames.add(item % ITEMS);
        }
    }
}

/// How often each item was blamed in one slice of a pass.
#[derive(Default)]
pub(crate) struct Blames(Mutex<HashMap<usize, u64, FixedState>>);

impl Blames {
    fn add(&self, item: usize) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(item).or_default() += 1;
    }

    /// Gives each item with its count, and starts afresh.
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, u64)> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).drain()
    }
}
