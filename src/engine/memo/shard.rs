//! The memo's entries in one table: how each is written, and which go when it is full.

use super::MemoStats;
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::{Hashed, KeyForm};
use crate::engine::table::room::Room;
use crate::engine::table::{Place, Probe, Table};

type Entries = Table<23>;

/// A record's note: its rank, a flag, and the lowest bits of its depth.
#[derive(Clone, Copy)]
pub(super) struct Note(u64);

impl Note {
    /// A rank starts at the logarithm of the work that the entry saves, and rises with each hit.
    const RANKS: u64 = 32;
    const CUT_SHORT: u64 = Self::RANKS;
    const DEPTH_SHIFT: u32 = 6;

    /// For a subtree at this depth that took so many nodes.
    #[inline(always)]
    pub fn new(depth: usize, work: u64, cut_short: bool) -> Self {
        let flag = if cut_short { Self::CUT_SHORT } else { 0 };
        let depth = u64::from(depth as u8) << Self::DEPTH_SHIFT;
        Self(u64::from((work | 1).ilog2()).min(Self::RANKS - 1) | flag | depth)
    }

    #[inline(always)]
    fn rank(self) -> u64 {
        self.0 % Self::RANKS
    }

    /// About the number of nodes that the entry saves.
    #[inline(always)]
    pub fn work(self) -> u64 {
        1 << self.rank()
    }

    /// Whether a limit on depth, which is then in the key, left something out.
    pub fn is_cut_short(self) -> bool {
        self.0 & Self::CUT_SHORT != 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub place: Place,
    pub note: Note,
    /// The words of its data, and the first of them.
    pub len: usize,
    pub first: u64,
}

/// An entry's data is what is true of a subtree however the search got there. With a score, it begins with
/// the most that a completion gains. Then come the digits of the count, if that is known. Without a
/// score, an entry that has no digits has no solution.
#[derive(Default)]
pub(super) struct Shard {
    entries: Entries,
    stats: MemoStats,
}

impl Shard {
    pub fn stats(&self) -> MemoStats {
        MemoStats { bytes: self.entries.bytes() as u64, ..self.stats }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.stats = MemoStats::default();
    }

    pub fn release(&mut self) {
        self.entries = Entries::default();
    }

    pub fn note_turned_away(&mut self) {
        self.stats.evictions += 1;
    }

    #[inline]
    pub fn has_evicted(&self) -> bool {
        self.stats.evictions > 0
    }

    /// The key's entry.
    #[inline(always)]
    pub fn find(&self, key: Hashed<'_>) -> Option<Entry> {
        let probe = self.entries.probe(key);
        let (note, len) = Entries::found(probe);
        Some(Entry { place: probe.place?, note: Note(note), len, first: probe.first })
    }

    #[inline(always)]
    pub fn data(&self, entry: Entry, key: Hashed<'_>) -> &[u64] {
        self.entries.data(entry.place, key)
    }

    #[inline(always)]
    pub fn count_hit(&mut self, note: Note, depth: usize) {
        self.stats.hits += 1;
        let is_at_other_depth = (note.0 >> Note::DEPTH_SHIFT) as u8 != depth as u8;
        self.stats.hits_at_other_depths += u64::from(is_at_other_depth);
    }

    /// Has an entry that was hit stay longer in a full table.
    #[inline]
    pub fn promote(&mut self, place: Place) -> Note {
        let note = Note(self.entries.note(place));
        if self.has_evicted() && note.rank() + 1 < Note::RANKS {
            self.entries.set_note(place, note.0 + 1);
        }
        note
    }

    /// Stores an entry, unless the one that is there `is_as_good`.
    #[inline(always)]
    pub fn store(
        &mut self,
        key: Hashed<'_>,
        (note, data): (Note, &[u64]),
        is_as_good: impl FnOnce(&[u64]) -> bool,
        cap: usize,
    ) {
        let mut probe = self.entries.probe(key);
        if let Some(place) = probe.place {
            let old = self.entries.data_mut(place, key);
            if is_as_good(old) {
                return;
            } else if old.len() == data.len() {
                old.iter_mut().zip(data).for_each(|(old, &word)| *old = word);
                self.stats.stores += 1;
                return self.entries.set_note(place, note.0);
            }
        }
        if self.reserve(&mut probe, key, data.len(), cap) {
            self.entries.insert(probe, key, note.0, data);
        }
    }

    /// For an ordered key: an entry whose resources are no worse than these, and whose gain is no higher.
    #[inline]
    pub fn find_dominant(
        &self,
        key: Hashed<'_>,
        node: Standing<'_>,
    ) -> Option<(Place, Standing<'_>)> {
        self.entries.find_no_worse(self.entries.probe(key), key, node)
    }

    pub fn note_dominance(&mut self, is_dominated: bool) {
        self.stats.dominated += u64::from(is_dominated);
    }

    /// For an ordered key: stores a limit on the gain, as the cost of `entry`.
    pub fn store_ordered(&mut self, key: Hashed<'_>, note: Note, entry: Standing<'_>, cap: usize) {
        let mut probe = self.entries.probe(key);
        if self.entries.find_no_worse(probe, key, entry).is_none()
            && self.reserve(&mut probe, key, entry.words(), cap)
        {
            self.entries.insert_standing(probe, key, note.0, entry, |_| {});
        }
    }

    /// Makes room for one more entry, and says whether that could be done.
    #[inline(always)]
    fn reserve(&mut self, probe: &mut Probe, key: Hashed<'_>, data: usize, cap: usize) -> bool {
        let words = key.words.len() + data;
        if data > Entries::MOST_DATA || !self.entries.has_room(1, words) {
            let Some(fresh) = self.make_room(key.form, key.words, data, cap) else { return false };
            *probe = fresh;
        }
        self.stats.stores += 1;
        true
    }

    /// Grows if the cap allows, and evicts otherwise. Gives the key's new slot.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self, form: KeyForm, key: &[u64], data: usize, cap: usize) -> Option<Probe> {
        let words = key.len() + data;
        let room = Room::new(cap.saturating_sub(self.entries.bytes()));
        let could_fit = data <= Entries::MOST_DATA && words * size_of::<u64>() <= cap / 4;
        if could_fit && !self.entries.reserve(1, words, &room) {
            self.evict_half();
        }
        if !(could_fit && self.entries.reserve(1, words, &room)) {
            self.note_turned_away();
            return None;
        }
        Some(self.entries.probe(Hashed::new(form, key)))
    }

    /// Drops half of the words. The newest quarter stays, as a depth-first search is likeliest to meet
    /// those states again; of the rest, the lowest ranks go. Survivors lose a rank, so that costly
    /// entries that are never hit do not stay for ever.
    fn evict_half(&mut self) {
        let entries = &mut self.entries;
        let (mut to_drop, mut alive) = ([0; Note::RANKS as usize], 0);
        for place in entries.places() {
            alive += entries.size(place);
            if place <= entries.end() / 4 * 3 {
                to_drop[Note(entries.note(place)).rank() as usize] += entries.size(place);
            }
        }
        let mut left = alive.saturating_sub(entries.end() / 2);
        for words in &mut to_drop {
            *words = left.min(*words);
            left -= *words;
        }
        entries.retain(|_, note, size| {
            let rank = Note(note).rank();
            let to_drop = &mut to_drop[rank as usize];
            let is_kept = *to_drop == 0;
            *to_drop = to_drop.saturating_sub(size);
            self.stats.evictions += u64::from(!is_kept);
            is_kept.then_some(note - rank.min(1))
        });
    }

    /// Hands its entries to the shards of their keys. Both are held for a moment, within `cap`.
    pub fn move_into(&mut self, shards: &mut [Self], cap: usize, shard_cap: usize) {
        while self.entries.end() * size_of::<u64>() > cap / 4 {
            self.evict_half();
        }
        let mut entries = std::mem::take(&mut self.entries);
        entries.shrink();
        for place in entries.places() {
            let key = entries.key(place);
            let data = entries.data(place, key);
            let table = &mut shards[Hashed::part_of(key.hash, shards.len())].entries;
            let room = Room::new(shard_cap.saturating_sub(table.bytes()));
            if table.reserve(1, key.words.len() + data.len(), &room) {
                table.insert(table.probe(key), key, entries.note(place), data);
            }
        }
    }
}
