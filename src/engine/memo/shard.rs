//! One part of the memo: records end to end in an arena, and an index of where each starts.

use hashbrown::HashTable;

use super::{Entry, MemoStats};
use crate::model::key::hash_words;

const WORD: usize = size_of::<u64>();
const MIN_ARENA_WORDS: usize = 96;
/// Replaced records have this rank; a live one starts at the logarithm of the work that it saves,
/// and gains a rank with each hit.
const STALE: usize = 0;
const RANKS: usize = 66;
/// The header's bit above the rank.
const CUT_SHORT: u64 = 1 << 7;

/// A header word (rank, a flag, the counts' length, the key's), the gain, the key, then the counts.
#[derive(Clone, Copy)]
struct Record<'a>(&'a [u64]);

impl<'a> Record<'a> {
    const PREFIX: usize = 2;
    const LEN_BITS: u32 = 28;
    const MAX_LEN: usize = (1 << Self::LEN_BITS) - 1;

    fn at(arena: &'a [u64], start: usize) -> Self {
        let lengths = arena[start] >> 8;
        let len = Self::PREFIX
            + (lengths as usize & Self::MAX_LEN)
            + (lengths >> Self::LEN_BITS) as usize;
        Self(&arena[start..start + len])
    }

    fn header(rank: usize, key: &[u64], entry: Entry<'_>) -> u64 {
        let flag = if entry.cut_short { CUT_SHORT } else { 0 };
        rank as u64
            | flag
            | (entry.counts.len() as u64) << 8
            | (key.len() as u64) << (8 + Self::LEN_BITS)
    }

    fn rank(self) -> usize {
        (self.0[0] % CUT_SHORT) as usize
    }

    fn work(self) -> u64 {
        1 << (self.rank() - 1).min(62)
    }

    fn key(self) -> &'a [u64] {
        &self.0[Self::PREFIX..][..(self.0[0] >> (8 + Self::LEN_BITS)) as usize]
    }

    fn entry(self) -> Entry<'a> {
        Entry {
            gain: self.0[1] as i64,
            cut_short: self.0[0] & CUT_SHORT != 0,
            counts: &self.0[Self::PREFIX + self.key().len()..],
        }
    }
}

fn records(arena: &[u64]) -> impl Iterator<Item = (usize, Record<'_>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let record = (start < arena.len()).then(|| Record::at(arena, start))?;
        next += record.0.len();
        Some((start, record))
    })
}

#[derive(Default)]
pub(super) struct Shard {
    arena: Vec<u64>,
    index: HashTable<u32>,
    pub stats: MemoStats,
    /// Whether it has dropped an entry or turned one away.
    pub is_out_of_room: bool,
}

impl Shard {
    pub fn bytes(&self) -> usize {
        self.arena.capacity() * WORD + self.index.allocation_size()
    }

    #[inline]
    fn position(&self, hash: u64, key: &[u64]) -> Option<usize> {
        // Most keys are too short to be worth a call of `memcmp`.
        let is_same =
            |other: &[u64]| other.len() == key.len() && other.iter().zip(key).all(|(a, b)| a == b);
        let found =
            self.index.find(hash, |&start| is_same(Record::at(&self.arena, start as usize).key()));
        found.map(|&start| start as usize)
    }

    #[inline]
    pub fn find(
        &mut self,
        hash: u64,
        key: &[u64],
        will_do: impl FnOnce(Entry<'_>) -> bool,
    ) -> Option<u64> {
        let start = self.position(hash, key)?;
        let record = Record::at(&self.arena, start);
        let work = will_do(record.entry()).then(|| record.work())?;
        self.arena[start] += u64::from(record.rank() + 1 < RANKS);
        self.stats.hits += 1;
        Some(work)
    }

    /// Stores the entry unless a better one is there, or it cannot fit in `cap` bytes. Gives the gain of
    /// any that was there.
    pub fn store(
        &mut self,
        hash: u64,
        key: &[u64],
        entry: Entry<'_>,
        work: u64,
        cap: usize,
    ) -> Option<i64> {
        let mut old_gain = None;
        if let Some(start) = self.position(hash, key) {
            let old = Record::at(&self.arena, start).entry();
            old_gain = Some(old.gain);
            if !old.counts.is_empty() || (entry.counts.is_empty() && old.gain <= entry.gain) {
                return old_gain;
            }
            self.arena[start] &= !0xff;
            if let Ok(slot) = self.index.find_entry(hash, |&other| other as usize == start) {
                slot.remove();
            }
        }
        let len = Record::PREFIX + key.len() + entry.counts.len();
        // The other quarter is for the index, or for the old arena while it is being moved.
        let most_words = (cap / 4 * 3 / WORD).min(u32::MAX as usize);
        let can_fit = len <= (most_words / 2).min(Record::MAX_LEN);
        if can_fit && self.is_full(len) {
            self.make_room(len, most_words, cap);
        }
        if !can_fit || self.is_full(len) {
            self.is_out_of_room = true;
            return old_gain;
        }
        let (start, rank) = (self.arena.len(), 1 + work.max(1).ilog2() as usize);
        self.arena.extend([Record::header(rank, key, entry), entry.gain as u64]);
        self.arena.extend(key.iter().chain(entry.counts));
        Self::link(&mut self.index, &self.arena, hash, start);
        self.stats.stores += 1;
        old_gain
    }

    /// Each live record's key, entry and work.
    pub fn entries(&self) -> impl Iterator<Item = (&[u64], Entry<'_>, u64)> {
        let live = records(&self.arena).filter(|(_, record)| record.rank() != STALE);
        live.map(|(_, record)| (record.key(), record.entry(), record.work()))
    }

    /// Frees its memory, and keeps its figures.
    pub fn clear(&mut self) {
        (self.arena, self.index) = Default::default();
    }

    fn link(index: &mut HashTable<u32>, arena: &[u64], hash: u64, start: usize) {
        index.insert_unique(hash, start as u32, |&other| {
            hash_words(Record::at(arena, other as usize).key())
        });
    }

    fn is_full(&self, len: usize) -> bool {
        self.arena.len() + len > self.arena.capacity() || self.index.len() == self.index.capacity()
    }

    /// Grows if the cap allows, and evicts otherwise. The index is dropped first and rebuilt last,
    /// so that growing never needs more than the cap.
    #[cold]
    fn make_room(&mut self, len: usize, most_words: usize, cap: usize) {
        let live = std::mem::take(&mut self.index).len();
        let needed = self.arena.len() + len;
        let mut words = most_words;
        while words / 4 >= needed.max(MIN_ARENA_WORDS) {
            words /= 4;
        }
        let old_words = self.arena.capacity();
        if needed > old_words && words > old_words && (old_words + words) * WORD <= cap {
            self.arena.reserve_exact(words - self.arena.len());
        }
        // hashbrown takes 5 bytes for each of a power of two of buckets, plus one group of control
        // bytes, and fills 7 buckets in 8.
        let buckets = (cap / 4).saturating_sub(32) / 5;
        let most_entries = buckets.checked_ilog2().map_or(0, |log| (1 << log) / 8 * 7);
        if needed > self.arena.capacity() || live >= most_entries {
            self.evict_half();
            self.is_out_of_room = true;
        }
        self.index = HashTable::with_capacity((live * 2).max(28).min(most_entries));
        for (start, record) in records(&self.arena).filter(|(_, record)| record.rank() != STALE) {
            Self::link(&mut self.index, &self.arena, hash_words(record.key()), start);
        }
    }

    /// Drops half of the arena. The newest quarter stays, as a depth-first search is likeliest to
    /// meet those states again; of the rest, the lowest ranks go. Survivors lose a rank, so that
    /// costly records that are never hit do not stay for ever.
    fn evict_half(&mut self) {
        let newest = self.arena.len() / 4 * 3;
        let mut to_drop = [0; RANKS];
        for (_, record) in records(&self.arena).take_while(|&(start, _)| start < newest) {
            to_drop[record.rank()] += record.0.len();
        }
        let mut left = self.arena.len().div_ceil(2).saturating_sub(to_drop[STALE]);
        for words in &mut to_drop[STALE + 1..] {
            *words = left.min(*words);
            left -= *words;
        }
        let (mut read, mut write) = (0, 0);
        while read < self.arena.len() {
            let record = Record::at(&self.arena, read);
            let (rank, len) = (record.rank(), record.0.len());
            if rank == STALE || to_drop[rank] > 0 {
                to_drop[rank] = to_drop[rank].saturating_sub(len);
                self.stats.evictions += u64::from(rank != STALE);
            } else {
                self.arena.copy_within(read..read + len, write);
                self.arena[write] -= u64::from(rank > STALE + 1);
                write += len;
            }
            read += len;
        }
        self.arena.truncate(write);
    }
}
