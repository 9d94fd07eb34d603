//! Whether an entry will do for a node, and what it then adds to the search.

use super::Counts;
use super::call::MemoCall;
use super::gate::Gate;
use super::shard::{Note, Shard};
use super::sums::{Sums, Values};
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::Hashed;
use crate::model::count::Count;
use crate::model::problem::NO_VALUE;

/// What the memo says of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
    /// All that its subtree adds to the search, which has been added.
    Subtree,
    /// It has no solution that is good enough, as a state with better resources had none.
    Dominated,
}

/// A node that is being looked up, and where a hit is booked.
pub(super) struct Lookup<'a> {
    pub depth: usize,
    pub value: i64,
    pub sums: &'a mut Sums,
    pub values: &'a mut Values,
    pub gate: &'a mut Gate,
}

/// What a lookup needs of its call.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub is_scored: bool,
    pub target: i64,
    pub counts: Counts,
    pub fewer_than: Option<&'a Count>,
}

impl Lookup<'_> {
    /// Books the key's entry, if there is one and it will do. Unless `is_plain`, it may be of any kind.
    #[inline(always)]
    pub fn by_equality(
        &mut self,
        shard: &mut Shard,
        key: Hashed<'_>,
        terms: Terms<'_>,
        is_plain: bool,
    ) -> Option<Note> {
        let entry = shard.find(key)?;
        if terms.is_scored {
            let upper_bound = upper_bound(self.value, entry.first as i64);
            if upper_bound < terms.target {
                self.values.pass_over(upper_bound);
            } else {
                // A subtree with a solution is searched again, unless a number is all that is wanted.
                let is_counted = match terms.counts {
                    Counts::Nothing => false,
                    Counts::AtTarget => upper_bound == terms.target,
                    Counts::FromTarget | Counts::ByValue => true,
                };
                (is_counted && entry.len > 1).then_some(())?;
                self.count(&shard.data(entry, key)[1..], terms, is_plain).then_some(())?;
                self.values.accept(upper_bound);
            }
        } else if is_plain && entry.len == 1 {
            self.sums.count.add_words(&[entry.first]);
        } else if entry.len > 0 {
            self.count(shard.data(entry, key), terms, is_plain).then_some(())?;
        }
        if !is_plain {
            shard.promote(entry.place);
        }
        shard.count_hit(entry.note, self.depth);
        self.gate.hit(entry.note.work());
        Some(entry.note)
    }

    /// Counts the solutions of an entry, unless the call must enter one of them.
    #[inline(always)]
    fn count(&mut self, digits: &[u64], terms: Terms<'_>, is_plain: bool) -> bool {
        if !is_plain && terms.counts == Counts::ByValue {
            self.sums.add_classes(digits, self.value);
            return true;
        }
        let is_too_many =
            |most: &Count| Count::from_words(digits) >= most.saturating_sub(&self.sums.count);
        let is_counted = is_plain || !terms.fewer_than.is_some_and(is_too_many);
        if is_counted {
            self.sums.count.add_words(digits);
        }
        is_counted
    }

    /// For a key whose resources are compared by order.
    pub fn by_dominance(
        &mut self,
        call: &mut MemoCall<'_>,
        key: Hashed<'_>,
        resources: &[u64],
    ) -> Option<Known> {
        // The highest gain that falls short of the target.
        let cost = call.target.saturating_sub(self.value).saturating_sub(1);
        call.access.with_shard(key, |shard, _| {
            let (place, found) = shard.find_dominant(key, Standing { cost, resources })?;
            let is_dominated = !found.resources.iter().eq(resources);
            self.values.pass_over(upper_bound(self.value, found.cost));
            shard.note_dominance(is_dominated);
            let note = shard.promote(place);
            shard.count_hit(note, self.depth);
            self.gate.hit(note.work());
            Some(if is_dominated { Known::Dominated } else { Known::Subtree })
        })
    }
}

#[inline(always)]
fn upper_bound(value: i64, gain: i64) -> i64 {
    if gain == NO_VALUE { NO_VALUE } else { value.saturating_add(gain) }
}
