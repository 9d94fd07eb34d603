//! Writing the entry of a subtree that is done.

use smallvec::SmallVec;

use super::Counts;
use super::call::MemoCall;
use super::shard::{Note, Shard};
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::{Hashed, KeyForm};
use crate::engine::tally::Classes;
use crate::model::count::Count;
use crate::model::problem::NO_VALUE;

/// A key's form, and its words with its resources.
type KeyWords<'a> = (KeyForm, &'a [u64]);

#[derive(Clone, Copy)]
pub(super) struct Subtree {
    pub note: Note,
    /// That of its root, and the highest that a solution in it can have.
    pub value: i64,
    pub highest: i64,
    pub is_scored: bool,
}

impl Subtree {
    /// The most that a completion gains, unless that is out of range.
    #[inline(always)]
    fn gain(self) -> Option<u64> {
        let gain = self.highest.checked_sub(self.value).filter(|&gain| gain != NO_VALUE);
        if self.highest == NO_VALUE { Some(NO_VALUE) } else { gain }.map(|gain| gain as u64)
    }

    /// What its entry holds: its gain if it has a score, and whether its count follows. `None` if no entry
    /// would be of use.
    #[inline(always)]
    fn contents(self, counts: Counts, has_solutions: bool) -> Option<(Option<u64>, bool)> {
        let is_counted = counts != Counts::Nothing;
        if self.is_scored {
            Some((Some(self.gain()?), is_counted && has_solutions))
        } else {
            // Without a count, an entry can only say that there is no solution.
            (is_counted || !has_solutions).then_some((None, is_counted))
        }
    }

    /// Stores it, with so many solutions, in a call that `is_plain`.
    #[inline(always)]
    pub fn store_plainly(self, call: &mut MemoCall<'_>, key: Hashed<'_>, solutions: u64) {
        let Some((gain, has_count)) = self.contents(call.memo.counts, solutions > 0) else {
            return;
        };
        let data = [gain.unwrap_or(solutions), solutions];
        let len = usize::from(gain.is_some()) + usize::from(has_count);
        self.put_in(&mut call.access.own, key, &data[..len], call.access.cap);
        call.is_plain = !call.access.own.has_evicted();
    }

    /// The same in any call.
    pub fn store(self, call: &mut MemoCall<'_>, key: KeyWords<'_>, solutions: &Count) {
        let Some((gain, has_count)) = self.contents(call.memo.counts, *solutions != 0) else {
            return;
        };
        let mut data = SmallVec::<[u64; 8]>::from_slice(gain.as_slice());
        if has_count {
            solutions.write_words(&mut data);
        }
        self.put(call, key, &data);
    }

    /// Stores each class as its gain, its length and its digits.
    pub fn store_classes(self, call: &mut MemoCall<'_>, key: KeyWords<'_>, classes: &Classes) {
        let Some(gain) = self.gain() else { return };
        let mut data = Vec::from_iter(self.is_scored.then_some(gain));
        for (value, count) in classes {
            data.extend([value.wrapping_sub(self.value) as u64, 0]);
            let start = data.len();
            count.write_words(&mut data);
            data[start - 1] = (data.len() - start) as u64;
        }
        self.put(call, key, &data);
    }

    fn put(self, call: &mut MemoCall<'_>, (form, words): KeyWords<'_>, data: &[u64]) {
        let (key, resources) = Hashed::with_resources(form, words);
        call.access.with_shard(key, |shard, cap| {
            if key.form.is_ordered() {
                let cost = data.first().map_or(NO_VALUE, |&gain| gain as i64);
                shard.store_ordered(key, self.note, Standing { cost, resources }, cap);
            } else {
                self.put_in(shard, key, data, cap);
            }
        });
        call.is_plain &= call.access.is_simple();
    }

    #[inline(always)]
    fn put_in(self, shard: &mut Shard, key: Hashed<'_>, data: &[u64], cap: usize) {
        // A count is exact, and a lower gain cuts more.
        let is_as_good = |old: &[u64]| match (old, data) {
            (&[old], &[gain]) if self.is_scored => old as i64 <= gain as i64,
            ([_], _) => !self.is_scored,
            _ => true,
        };
        shard.store(key, (self.note, data), is_as_good, cap);
    }
}
