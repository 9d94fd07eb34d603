//! Whether an entry will do for a node, and what it then adds to the search.

use super::call::MemoCall;
use super::shard::Entry;
use super::{Counts, MemoUse};
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::Hashed;
use crate::engine::tally::Tally;
use crate::model::count::Count;
use crate::model::problem::NO_VALUE;

/// What the memo says of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
    /// It has no solution that is good enough.
    Nothing,
    /// The same, as a state with better resources had none.
    Dominated,
    /// Its solutions, which have been counted.
    Solutions,
}

/// Where a hit is booked: in the call's tally, and in the innermost open node. Each way to find one
/// gives what is known, and about the nodes that it saves.
pub(super) struct Finding<'a> {
    pub tally: &'a mut Tally,
    pub below: Option<&'a mut Tally>,
}

impl Finding<'_> {
    #[inline(always)]
    pub fn by_equality(
        &mut self,
        call: &mut MemoCall<'_>,
        key: Hashed<'_>,
        depth: usize,
        value: i64,
    ) -> Option<(Known, u64)> {
        let &mut MemoCall { target, fewer_than, memo: MemoUse { counts, .. }, .. } = call;
        call.access.with_shard(key, |shard, _| {
            let place = shard.find(key)?;
            let entry = shard.entry(place);
            let upper_bound = upper_bound(value, entry.gain);
            let known = if upper_bound < target {
                self.pass_over(upper_bound, entry.cut_short);
                Known::Nothing
            } else {
                // A subtree with a solution is searched again, unless a number is all that is wanted.
                let is_counted = match counts {
                    Counts::Nothing => false,
                    Counts::AtTarget => upper_bound == target,
                    Counts::FromTarget | Counts::ByValue => true,
                };
                (is_counted && !entry.counts.is_empty()).then_some(())?;
                self.count(entry, counts, value, fewer_than)?
            };
            Some((known, shard.hit(place, depth)))
        })
    }

    #[inline(never)]
    pub fn by_dominance(
        &mut self,
        call: &mut MemoCall<'_>,
        key: Hashed<'_>,
        resources: &[u64],
        depth: usize,
        value: i64,
    ) -> Option<(Known, u64)> {
        // The highest gain that falls short of the target.
        let cost = call.target.saturating_sub(value).saturating_sub(1);
        call.access.with_shard(key, |shard, _| {
            let (place, found) = shard.find_dominant(key, Standing { cost, resources })?;
            let known =
                if found.resources == resources { Known::Nothing } else { Known::Dominated };
            self.pass_over(upper_bound(value, found.cost), false);
            shard.note_dominance(known == Known::Dominated);
            Some((known, shard.hit(place, depth)))
        })
    }

    #[inline(always)]
    fn book(&mut self, add: impl Fn(&mut Tally)) {
        add(self.tally);
        if let Some(below) = &mut self.below {
            add(below);
        }
    }

    #[inline(always)]
    fn pass_over(&mut self, upper_bound: i64, cut_short: bool) {
        self.book(|tally| {
            tally.upper_bound = tally.upper_bound.max(upper_bound);
            tally.cut_short |= cut_short;
        });
    }

    #[inline(always)]
    fn count(
        &mut self,
        entry: Entry<'_>,
        counts: Counts,
        value: i64,
        fewer_than: Option<&Count>,
    ) -> Option<Known> {
        if counts == Counts::ByValue {
            self.count_classes(entry.counts, value);
        } else {
            let count = Count::from_words(entry.counts);
            if fewer_than.is_some_and(|most| count >= most.saturating_sub(&self.tally.count)) {
                return None;
            }
            self.book(|tally| tally.count += &count);
        }
        self.pass_over(NO_VALUE, entry.cut_short);
        if let Some(below) = &mut self.below {
            below.upper_bound = below.upper_bound.max(upper_bound(value, entry.gain));
        }
        Some(Known::Solutions)
    }

    #[inline(never)]
    fn count_classes(&mut self, mut words: &[u64], value: i64) {
        while let [gain, len, rest @ ..] = words {
            let (digits, rest) = rest.split_at(*len as usize);
            let count = Count::from_words(digits);
            self.book(|tally| tally.add_class(value.wrapping_add(*gain as i64), &count));
            self.book(|tally| tally.count += &count);
            words = rest;
        }
    }
}

#[inline(always)]
fn upper_bound(value: i64, gain: i64) -> i64 {
    if gain == NO_VALUE { NO_VALUE } else { value.saturating_add(gain) }
}
