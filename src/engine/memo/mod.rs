//! The table of finished subtrees, shared by all threads of a search.

pub(crate) mod call;
mod gate;
pub(crate) mod hits;
pub(crate) mod open_nodes;
pub(crate) mod recurring;
mod shard;
mod subtree;
pub(crate) mod sums;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use shard::Shard;

use super::lock;
use super::table::keys::Hashed;
use crate::model::policy::plan::MemoPlan;

/// The memo's cap unless [`Search::memo_size`](crate::Search::memo_size) sets another.
pub const DEFAULT_MEMO_BYTES: usize = 256 << 20;

const MAX_SHARDS: usize = 64;
const MIN_SHARD_BYTES: usize = 1 << 20;
/// One part in this many of the cap is for the keys of open nodes.
const SPARE_SHARE: usize = 8;

/// What the memo did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoStats {
    /// Subtrees that were not searched because it knew them.
    pub hits: u64,
    /// Those among the hits that it knew from a state with better resources.
    pub dominated: u64,
    /// Subtrees written to it.
    pub stores: u64,
    /// Entries dropped to make room, or turned away for want of it.
    pub evictions: u64,
    /// The memory that it holds.
    pub bytes: u64,
    /// The hits at another depth than that of the store.
    pub(crate) hits_at_other_depths: u64,
}

impl MemoStats {
    pub(crate) fn add(&mut self, other: &Self) {
        self.hits += other.hits;
        self.dominated += other.dominated;
        self.stores += other.stores;
        self.evictions += other.evictions;
        self.bytes += other.bytes;
        self.hits_at_other_depths += other.hits_at_other_depths;
    }

    /// Its hits and stores, less those of an earlier time.
    pub(crate) fn since(&self, earlier: &Self) -> Self {
        Self {
            hits: self.hits.saturating_sub(earlier.hits),
            stores: self.stores.saturating_sub(earlier.stores),
            hits_at_other_depths: self
                .hits_at_other_depths
                .saturating_sub(earlier.hits_at_other_depths),
            ..*self
        }
    }
}

/// How one pass uses the memo.
#[derive(Clone, Copy)]
pub(crate) struct MemoUse<'a> {
    pub table: &'a Memo,
    pub plan: MemoPlan,
    pub counts: Counts,
    pub is_counting: bool,
    pub is_scored: bool,
    pub is_unbounded: bool,
    /// Where only cheapest solutions matter, what makes one way to a state cheaper than another.
    pub cost: Option<Cost>,
    /// Whether it knows states from which no goal can be reached.
    pub has_dead_states: bool,
    /// The threads that use it.
    pub threads: usize,
}

/// The solutions that a hit may stand in for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counts {
    /// None: the solutions themselves are needed.
    Nothing,
    /// Those at the target, which none exceeds.
    AtTarget,
    /// Those at or above the target.
    FromTarget,
    /// The same, for each value.
    ByValue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cost {
    Score,
    Depth,
}

impl Cost {
    #[inline]
    pub fn of(self, value: i64, depth: usize) -> i64 {
        if self == Self::Score { -value } else { depth as i64 }
    }
}

/// Aligned so that threads on different shards share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct SharedShard(Mutex<Shard>);

pub(crate) struct Memo {
    cap: AtomicUsize,
    /// The whole table, until threads share it.
    whole: Mutex<Shard>,
    shards: OnceLock<Box<[SharedShard]>>,
}

/// The memo, for one call of the engine. A thread that is alone takes the whole table out, needs no lock,
/// and puts it back when this is dropped.
pub(crate) struct Access<'a> {
    memo: &'a Memo,
    own: Shard,
    /// Empty for a thread that is alone.
    shards: &'a [SharedShard],
    /// The cap of each shard.
    cap: usize,
}

impl Access<'_> {
    /// Lends `work` the shard of this key, with its cap.
    #[inline(always)]
    fn with_shard<T>(&mut self, key: Hashed<'_>, work: impl FnOnce(&mut Shard, usize) -> T) -> T {
        let mut locked;
        let shard = if self.shards.is_empty() {
            &mut self.own
        } else {
            locked = lock(&self.shards[Hashed::part_of(key.hash, self.shards.len())].0);
            &mut *locked
        };
        work(shard, self.cap)
    }

    /// Whether the table is this thread's alone, and has never been full.
    #[inline]
    fn is_simple(&self) -> bool {
        self.shards.is_empty() && !self.own.has_evicted()
    }
}

impl Drop for Access<'_> {
    fn drop(&mut self) {
        if self.shards.is_empty() {
            std::mem::swap(&mut self.own, &mut lock(&self.memo.whole));
        }
    }
}

impl Memo {
    #[inline]
    pub fn new(cap: usize) -> Self {
        Self { cap: cap.into(), whole: Mutex::default(), shards: OnceLock::new() }
    }

    #[inline]
    pub fn cap(&self) -> usize {
        self.cap.load(Ordering::Relaxed)
    }

    /// Drops its entries and its figures. Unless threads have shared it, it keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.shards.take();
        self.whole.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// A larger cap keeps the entries.
    #[inline]
    pub fn resize(&mut self, cap: usize) {
        if cap < self.cap() {
            *self = Self::new(cap);
        }
        *self.cap.get_mut() = cap;
    }

    /// Raises the cap while a search runs.
    pub fn grow_to(&self, cap: usize) {
        self.cap.fetch_max(cap, Ordering::Relaxed);
    }

    /// Drops its entries with their memory, and keeps its figures.
    pub fn release(&self) {
        self.all_shards().for_each(|mut shard| shard.release());
    }

    /// Notes that a walk has found no room under the cap.
    pub fn note_turned_away(&self) {
        lock(&self.whole).note_turned_away();
    }

    /// The part of the cap that the table leaves for the keys of open nodes.
    #[inline]
    fn spare_bytes(&self) -> usize {
        self.cap() / SPARE_SHARE
    }

    #[inline]
    pub fn access(&self, threads: usize) -> Access<'_> {
        let cap = self.cap() - self.spare_bytes();
        if threads == 1 && self.shards.get().is_none() {
            return Access {
                memo: self,
                own: std::mem::take(&mut lock(&self.whole)),
                shards: &[],
                cap,
            };
        }
        let shards = self.shards.get_or_init(|| self.split(cap));
        Access { memo: self, own: Shard::default(), shards, cap: shard_cap(cap, shards.len()) }
    }

    #[cold]
    fn split(&self, cap: usize) -> Box<[SharedShard]> {
        let count = 1 << (cap / MIN_SHARD_BYTES).clamp(1, MAX_SHARDS).ilog2();
        let mut shards: Vec<_> = (0..count).map(|_| Shard::default()).collect();
        lock(&self.whole).move_into(&mut shards, cap, shard_cap(cap, count));
        shards.into_iter().map(|shard| SharedShard(shard.into())).collect()
    }

    fn all_shards(&self) -> impl Iterator<Item = MutexGuard<'_, Shard>> {
        let shards = self.shards.get().into_iter().flatten().map(|shard| &shard.0);
        shards.chain([&self.whole]).map(lock)
    }

    pub fn stats(&self) -> MemoStats {
        let mut sum = MemoStats::default();
        self.all_shards().for_each(|shard| sum.add(&shard.stats()));
        sum
    }
}

fn shard_cap(cap: usize, shards: usize) -> usize {
    (cap / shards).saturating_sub(size_of::<SharedShard>())
}
