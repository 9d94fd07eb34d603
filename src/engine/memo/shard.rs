//! The memo's entries in one table: how each is written, and which go when it is full.

use super::MemoStats;
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::Hashed;
use crate::engine::table::room::Room;
use crate::engine::table::{Place, Probe, Table};
use crate::model::problem::NO_VALUE;

type Entries = Table<24>;

/// What is true of a subtree however the search got there.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// No completion gains more than this.
    pub gain: i64,
    /// Whether a limit on depth, which is then in the key, left something out.
    pub cut_short: bool,
    /// How many completions are good enough; empty if that is not known.
    pub counts: &'a [u64],
}

/// A record's note: its rank, two flags, and the lowest bits of its depth.
#[derive(Clone, Copy)]
pub(super) struct Note(u64);

impl Note {
    /// A rank starts at the logarithm of the work that the entry saves, and rises with each hit.
    const RANKS: u64 = 64;
    const CUT_SHORT: u64 = Self::RANKS;
    /// Without it the data holds no gain, which is then 0 if there are counts, and no value if not.
    const HAS_GAIN: u64 = 2 * Self::RANKS;
    const DEPTH_SHIFT: u32 = 8;
    const DEPTHS: usize = 32;

    /// For a subtree at this depth that took so many nodes.
    #[inline(always)]
    pub fn new(depth: usize, work: u64) -> Self {
        Self(u64::from((work | 1).ilog2()) | ((depth % Self::DEPTHS) as u64) << Self::DEPTH_SHIFT)
    }

    fn rank(self) -> u64 {
        self.0 % Self::RANKS
    }
}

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

    /// The place of the key's entry.
    #[inline(always)]
    pub fn find(&self, key: Hashed<'_>) -> Option<Place> {
        self.entries.probe(key).place
    }

    #[inline(always)]
    pub fn entry(&self, place: Place) -> Entry<'_> {
        let (note, data) = (self.entries.note(place), self.entries.data(place));
        let cut_short = note & Note::CUT_SHORT != 0;
        match data {
            [] => Entry { gain: NO_VALUE, cut_short, counts: data },
            _ if note & Note::HAS_GAIN == 0 => Entry { gain: 0, cut_short, counts: data },
            [gain, counts @ ..] => Entry { gain: *gain as i64, cut_short, counts },
        }
    }

    /// Notes a hit at this depth, and gives about the number of nodes that it saves.
    #[inline(always)]
    pub fn hit(&mut self, place: Place, depth: usize) -> u64 {
        let note = Note(self.entries.note(place));
        self.entries.set_note(place, note.0 + u64::from(note.rank() + 1 < Note::RANKS));
        self.stats.hits += 1;
        let is_at_other_depth = (note.0 >> Note::DEPTH_SHIFT) as usize != depth % Note::DEPTHS;
        self.stats.hits_at_other_depths += u64::from(is_at_other_depth);
        1 << note.rank()
    }

    /// Stores an entry unless a better one is there. `data` is its gain, then its counts.
    #[inline(always)]
    pub fn store(
        &mut self,
        key: Hashed<'_>,
        mut note: Note,
        cut_short: bool,
        mut data: &[u64],
        cap: usize,
    ) {
        let (gain, has_counts) = (data[0] as i64, data.len() > 1);
        if gain == if has_counts { 0 } else { NO_VALUE } {
            data = &data[1..];
        } else {
            note.0 |= Note::HAS_GAIN;
        }
        if cut_short {
            note.0 |= Note::CUT_SHORT;
        }
        let mut probe = self.entries.probe(key);
        if let Some(place) = probe.place {
            let old = self.entry(place);
            if !old.counts.is_empty() || (!has_counts && old.gain <= gain) {
                return;
            } else if self.entries.data(place).len() == data.len() {
                self.entries.data_mut(place).copy_from_slice(data);
                self.stats.stores += 1;
                return self.entries.set_note(place, note.0);
            }
        }
        if self.reserve(&mut probe, key, data.len(), cap) {
            self.entries.insert(probe, key, note.0, data);
        }
    }

    /// For an ordered key: an entry whose resources are no worse than these, and whose gain is no higher.
    pub fn find_dominant(
        &self,
        key: Hashed<'_>,
        node: Standing<'_>,
    ) -> Option<(Place, Standing<'_>)> {
        let place = self.entries.find_no_worse(self.entries.probe(key), node)?;
        Some((place, self.entries.standing(place)))
    }

    pub fn note_dominance(&mut self, is_dominated: bool) {
        self.stats.dominated += u64::from(is_dominated);
    }

    /// For an ordered key: stores a limit on the gain, as the cost of `entry`.
    pub fn store_ordered(&mut self, key: Hashed<'_>, note: Note, entry: Standing<'_>, cap: usize) {
        let mut probe = self.entries.probe(key);
        if self.entries.find_no_worse(probe, entry).is_none()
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
            if data > Entries::MOST_DATA || !self.make_room(words, cap) {
                self.stats.evictions += 1;
                return false;
            }
            *probe = self.entries.probe(key);
        }
        self.stats.stores += 1;
        true
    }

    /// Grows if the cap allows, and evicts otherwise.
    #[cold]
    fn make_room(&mut self, words: usize, cap: usize) -> bool {
        if words * size_of::<u64>() > cap / 4 {
            return false;
        }
        let room = Room::new(cap.saturating_sub(self.entries.bytes()));
        if !self.entries.reserve(1, words, &room) {
            self.evict_half();
        }
        self.entries.reserve(1, words, &room)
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
            let (key, data) = (entries.key(place), entries.data(place));
            let table = &mut shards[Hashed::part_of(key.hash, shards.len())].entries;
            let room = Room::new(shard_cap.saturating_sub(table.bytes()));
            if table.reserve(1, key.words.len() + data.len(), &room) {
                table.insert(table.probe(key), key, entries.note(place), data);
            }
        }
    }
}
