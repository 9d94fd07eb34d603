//! Writing the entry of a subtree that is done.

use smallvec::SmallVec;

use super::Counts;
use super::call::MemoCall;
use super::shard::{Note, Shard};
use super::sums::Classes;
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::{Hashed, KeyForm};
use crate::model::count::Count;
use crate::model::problem::NO_VALUE;

#[derive(Clone, Copy)]
pub(super) struct Subtree<'a> {
    pub form: KeyForm,
    /// The words of its key, resources included.
    pub key: &'a [u64],
    pub note: Note,
    /// That of its root, and the highest that a solution in it can have.
    pub value: i64,
    pub highest: i64,
}

impl Subtree<'_> {
    /// The most that a completion gains, unless that is out of range.
    #[inline(always)]
    fn gain(self) -> Option<u64> {
        let gain = self.highest.checked_sub(self.value).filter(|&gain| gain != NO_VALUE);
        if self.highest == NO_VALUE { Some(NO_VALUE) } else { gain }.map(|gain| gain as u64)
    }

    /// Stores it, given the engine's count of solutions now and when it began.
    #[inline(always)]
    pub fn store(self, call: &mut MemoCall<'_>, now: &Count, before: &Count) {
        let is_counted = call.memo.counts != Counts::Nothing;
        if call.memo.is_scored {
            match self.gain() {
                Some(gain) if is_counted && now != before => {
                    self.store_count(call, &[gain], now, before)
                }
                Some(gain) => self.put(call, &[gain]),
                None => {}
            }
        } else if !is_counted {
            // Without a count, an entry can only say that there is no solution.
            if now == before {
                self.put(call, &[]);
            }
        } else if let (Some(now), Some(before)) = (now.to_u64(), before.to_u64()) {
            self.put(call, &[now - before]);
        } else {
            self.store_count(call, &[], now, before);
        }
    }

    #[inline(never)]
    fn store_count(self, call: &mut MemoCall<'_>, gain: &[u64], now: &Count, before: &Count) {
        let mut data = SmallVec::<[u64; 8]>::from_slice(gain);
        now.saturating_sub(before).write_words(&mut data);
        self.put_any(call, &data);
    }

    /// Stores each class as its gain, its length and its digits.
    #[inline(never)]
    pub fn store_classes(self, call: &mut MemoCall<'_>, classes: &Classes) {
        let Some(gain) = self.gain() else { return };
        let mut data = Vec::from_iter(call.memo.is_scored.then_some(gain));
        for (value, count) in classes {
            data.extend([value.wrapping_sub(self.value) as u64, 0]);
            let start = data.len();
            count.write_words(&mut data);
            data[start - 1] = (data.len() - start) as u64;
        }
        self.put_any(call, &data);
    }

    /// The usual lengths of key get code without loops.
    #[inline(always)]
    fn put(self, call: &mut MemoCall<'_>, data: &[u64]) {
        let (is_scored, cap) = (call.memo.is_scored, call.access.cap);
        let shard = &mut call.access.own;
        match *self.key {
            _ if !call.is_plain || self.form.is_ordered() => return self.put_any(call, data),
            [word] => self.put_in(
                shard,
                Hashed::new(self.form.unordered(), &[word]),
                data,
                (is_scored, cap),
            ),
            [first, second] => self.put_in(
                shard,
                Hashed::new(self.form.unordered(), &[first, second]),
                data,
                (is_scored, cap),
            ),
            _ => self.put_any(call, data),
        }
        call.is_plain &= !call.access.own.has_evicted();
    }

    #[inline(never)]
    fn put_any(self, call: &mut MemoCall<'_>, data: &[u64]) {
        let (key, resources) = Hashed::with_resources(self.form, self.key);
        let is_scored = call.memo.is_scored;
        call.access.with_shard(key, |shard, cap| {
            if key.form.is_ordered() {
                let cost = data.first().map_or(NO_VALUE, |&gain| gain as i64);
                shard.store_ordered(key, self.note, Standing { cost, resources }, cap);
            } else {
                self.put_in(shard, key, data, (is_scored, cap));
            }
        });
    }

    #[inline(always)]
    fn put_in(
        self,
        shard: &mut Shard,
        key: Hashed<'_>,
        data: &[u64],
        (is_scored, cap): (bool, usize),
    ) {
        // A count is exact, and a lower gain cuts more.
        let is_as_good = |old: &[u64]| match (old, data) {
            (&[old], &[gain]) if is_scored => old as i64 <= gain as i64,
            ([_], _) => !is_scored,
            _ => true,
        };
        shard.store(key, (self.note, data), is_as_good, cap);
    }
}
