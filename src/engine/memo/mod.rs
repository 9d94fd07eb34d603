//! The table of finished subtrees, shared by all threads of a search.

mod shard;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use shard::Shard;

use crate::model::key::{Key, hash_words};

/// The memo's cap unless [`Search::memo_size`](crate::Search::memo_size) sets another.
pub const DEFAULT_MEMO_BYTES: usize = 256 << 20;

const MAX_SHARDS: usize = 64;
const MIN_SHARD_BYTES: usize = 1 << 20;
/// A table is one shard until it has this many bytes, so that a small search allocates little.
const UNSHARDED_BYTES: usize = 1 << 15;
/// One part in this many of the cap is for the keys of open nodes, or for a survey's fringe.
const SPARE_SHARE: usize = 8;

/// What the memo did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoStats {
    /// Subtrees that were not searched because it knew them.
    pub hits: u64,
    /// Subtrees written to it.
    pub stores: u64,
    /// Entries dropped to make room.
    pub evictions: u64,
    /// The memory that it holds.
    pub bytes: u64,
}

impl MemoStats {
    pub(crate) fn add(&mut self, other: &Self) {
        self.hits += other.hits;
        self.stores += other.stores;
        self.evictions += other.evictions;
        self.bytes += other.bytes;
    }
}

/// What is true of a subtree however the search got there.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// No completion gains more than this.
    pub gain: i64,
    /// Whether a limit on depth, which is then in the key, left something out.
    pub cut_short: bool,
    /// How many completions are good enough; empty if that is not known.
    pub counts: &'a [u64],
}

#[derive(Default)]
struct Locked(Mutex<Shard>);

/// Aligned so that threads on different shards share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Aligned(Locked);

impl Locked {
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Shard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Memo {
    cap: AtomicUsize,
    /// The whole table while it is small, or if the cap is.
    first: Locked,
    shards: OnceLock<Box<[Aligned]>>,
    is_full: AtomicBool,
}

impl Memo {
    #[inline]
    pub fn new(cap: usize) -> Self {
        Self {
            cap: cap.into(),
            first: Locked::default(),
            shards: OnceLock::new(),
            is_full: false.into(),
        }
    }

    #[inline]
    fn cap(&self) -> usize {
        self.cap.load(Ordering::Relaxed)
    }

    fn shard_count(&self) -> usize {
        1 << (self.cap() / MIN_SHARD_BYTES).clamp(1, MAX_SHARDS).ilog2()
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.first.0.get_mut().is_ok_and(|first| first.bytes() == 0)
            && self.shards.get().is_none()
        {
            *self.is_full.get_mut() = false;
        } else {
            *self = Self::new(self.cap());
        }
    }

    /// A larger cap keeps the entries.
    #[inline]
    pub fn resize(&mut self, cap: usize) {
        if cap < self.cap() {
            self.clear();
        }
        *self.cap.get_mut() = cap;
    }

    /// Raises the cap while a search runs.
    pub fn grow_to(&self, cap: usize) {
        self.cap.fetch_max(cap, Ordering::Relaxed);
    }

    /// The part of the cap that the table leaves to its users.
    #[inline]
    pub fn spare_bytes(&self) -> usize {
        self.cap() / SPARE_SHARE
    }

    /// Whether an entry has been dropped or turned away for want of room.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.is_full.load(Ordering::Relaxed)
    }

    /// The hash table inside a shard uses the lowest and the highest bits, so this takes others.
    #[inline]
    fn shard_of(shards: &[Aligned], hash: u64) -> &Locked {
        &shards[(hash >> 40) as usize & (shards.len() - 1)].0
    }

    #[inline]
    fn lock(&self, hash: u64) -> MutexGuard<'_, Shard> {
        self.shards.get().map_or(&self.first, |shards| Self::shard_of(shards, hash)).lock()
    }

    /// If there is an entry for `key` and it `will_do`, about the number of nodes that it saves.
    #[inline]
    pub fn find(
        &self,
        hash: u64,
        key: &[u64],
        will_do: impl FnOnce(Entry<'_>) -> bool,
    ) -> Option<u64> {
        self.lock(hash).find(hash, key, will_do)
    }

    /// Stores the entry unless a better one is there, and gives the gain of any that was. `work` is
    /// the number of nodes that it saves; the costliest entries are kept longest.
    pub fn store(&self, hash: u64, key: &[u64], entry: Entry<'_>, work: u64) -> Option<i64> {
        let share = |shards: usize| {
            ((self.cap() - self.spare_bytes()) >> shards.ilog2())
                .saturating_sub(size_of::<Aligned>())
        };
        let (mut shard, count) = match self.shards.get() {
            Some(shards) => (Self::shard_of(shards, hash).lock(), shards.len()),
            None => (self.first.lock(), 1),
        };
        let old_gain = shard.store(hash, key, entry, work, share(count));
        if shard.is_out_of_room && !self.is_full() {
            self.is_full.store(true, Ordering::Relaxed);
        }
        if count == 1 && shard.bytes() > UNSHARDED_BYTES && self.shard_count() > 1 {
            // A thread that is waiting for the first shard stores there in vain, which does no harm.
            self.shards.get_or_init(|| {
                let shards: Box<[_]> =
                    (0..self.shard_count()).map(|_| Aligned::default()).collect();
                for (key, entry, work) in shard.entries() {
                    let hash = hash_words(key);
                    let mut shard = Self::shard_of(&shards, hash).lock();
                    shard.store(hash, key, entry, work, share(shards.len()));
                    shard.stats.stores = 0;
                }
                shards
            });
            shard.clear();
        }
        old_gain
    }

    /// Notes that a state can be reached at this cost, and gives the least cost known before. Its key
    /// is the end of `keys`, from `start`.
    pub fn reach(&self, keys: &mut Key, start: usize, cost: i64) -> Option<i64> {
        /// Costs cut whole subtrees in every pass, so they outlast most other entries.
        const WORK: u64 = 1 << 8;
        keys.push(0);
        let (key, entry) =
            (&keys.words[start..], Entry { gain: cost, cut_short: false, counts: &[] });
        let known = self.store(hash_words(key), key, entry, WORK);
        keys.words.pop();
        known
    }

    pub fn stats(&self) -> MemoStats {
        let shards = self.shards.get().into_iter().flatten().map(|shard| &shard.0);
        let mut sum = MemoStats::default();
        for shard in shards.chain([&self.first]).map(Locked::lock) {
            sum.add(&MemoStats { bytes: shard.bytes() as u64, ..shard.stats });
        }
        sum
    }
}
