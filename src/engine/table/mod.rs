//! The hash table of the memo and of levels: records end to end, under an index of where each lies.
//!
//! It is no general map. Keys of any length lie beside their data, its memory comes out of a
//! [`Room`], and a batch of keys can have their slots fetched ahead of time.

pub(crate) mod dominance;
pub(crate) mod keys;
pub(crate) mod room;

use keys::{Hashed, KeyForm};
use room::{Room, bytes_of};

/// Where a record lies: the index of the word after its header, and so never 0.
pub(crate) type Place = usize;

const DEAD: u64 = 1 << KeyForm::BITS;
const DATA_SHIFT: u32 = KeyForm::BITS + 1;
const FIRST_SLOTS: usize = 256;

/// A record is a header, a key, and its owner's data. The header holds the key's form, whether the
/// record is dead, `DATA_BITS` for the length of the data, and in the rest a note of the owner's.
#[derive(Default)]
pub(crate) struct Table<const DATA_BITS: u32> {
    words: Vec<u64>,
    /// Open addressing. A slot is 0, or a place with some bits of the hash above it.
    slots: Vec<u32>,
    place_mask: u32,
    /// The slots in use, and how many may be.
    keys: usize,
    most_keys: usize,
}

/// The slot of a key, and its newest record if it has any.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    slot: usize,
    pub place: Option<Place>,
}

impl<const DATA_BITS: u32> Table<DATA_BITS> {
    pub const MOST_DATA: usize = (1 << DATA_BITS) - 1;
    const NOTE_SHIFT: u32 = DATA_SHIFT + DATA_BITS;
    pub const MOST_NOTE: u64 = u64::MAX >> Self::NOTE_SHIFT;

    pub fn bytes(&self) -> usize {
        bytes_of(&self.words) + bytes_of(&self.slots)
    }

    /// The words of all its records. The next one's header goes there.
    #[inline]
    pub fn end(&self) -> usize {
        self.words.len()
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        if self.keys > 0 {
            self.forget_keys();
        }
    }

    fn forget_keys(&mut self) {
        // A large index would make each of many small fillings slow.
        if self.slots.len() > FIRST_SLOTS.max(32 * self.keys) {
            self.slots.truncate(self.slots.len() / 2);
            self.most_keys /= 2;
        }
        self.slots.fill(0);
        self.words.clear();
        self.keys = 0;
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        (hash >> 32) as usize & self.slots.len().wrapping_sub(1)
    }

    /// Reads the key's slot, and the record that it points to if `with_record`. Done for many keys in
    /// a row, their cache misses overlap.
    #[inline(always)]
    pub fn touch(&self, hash: u64, with_record: bool) -> u64 {
        let slot = self.slots.get(self.first_slot(hash)).copied().unwrap_or(0);
        if !with_record {
            return slot.into();
        }
        let is_likely = (slot ^ hash as u32) & !self.place_mask == 0;
        let place = std::hint::select_unpredictable(is_likely, slot & self.place_mask, 0);
        self.words.get(place as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn probe(&self, key: Hashed<'_>) -> Probe {
        let mut slot = self.first_slot(key.hash);
        while let Some(&held) = self.slots.get(slot).filter(|&&held| held != 0) {
            let place = (held ^ (key.hash as u32 & !self.place_mask)) as usize;
            if place <= self.place_mask as usize && self.has_key(place, key) {
                return Probe { slot, place: Some(place) };
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        Probe { slot, place: None }
    }

    #[inline(always)]
    fn has_key(&self, place: Place, key: Hashed<'_>) -> bool {
        // Most keys are too short to be worth a call of `memcmp`.
        self.form(place) == key.form
            && match *key.words {
                [word] => self.words[place] == word,
                _ => self.words[place..].iter().zip(key.words).all(|(held, word)| held == word),
            }
    }

    #[inline(always)]
    fn form(&self, place: Place) -> KeyForm {
        KeyForm((self.words[place - 1] % DEAD) as u32)
    }

    pub fn key(&self, place: Place) -> Hashed<'_> {
        Hashed::new(self.form(place), &self.words[place..])
    }

    #[inline(always)]
    fn data_range(&self, place: Place) -> std::ops::Range<usize> {
        let start = place + self.form(place).len();
        start..start + ((self.words[place - 1] >> DATA_SHIFT) as usize & Self::MOST_DATA)
    }

    #[inline(always)]
    pub fn data(&self, place: Place) -> &[u64] {
        &self.words[self.data_range(place)]
    }

    #[inline(always)]
    pub fn data_mut(&mut self, place: Place) -> &mut [u64] {
        let range = self.data_range(place);
        &mut self.words[range]
    }

    #[inline(always)]
    pub fn note(&self, place: Place) -> u64 {
        self.words[place - 1] >> Self::NOTE_SHIFT
    }

    #[inline(always)]
    pub fn set_note(&mut self, place: Place, note: u64) {
        let header = &mut self.words[place - 1];
        *header = *header % (1 << Self::NOTE_SHIFT) | note << Self::NOTE_SHIFT;
    }

    /// Makes room for so many more records, with so many words of key and data in all. False if there
    /// is none. It spoils any [`Probe`].
    #[inline(always)]
    pub fn reserve(&mut self, records: usize, words: usize, room: &Room) -> bool {
        self.has_room(records, words) || self.grow(records, words, room)
    }

    #[inline(always)]
    pub fn has_room(&self, records: usize, words: usize) -> bool {
        let most_words = self.words.capacity().min(self.place_mask as usize);
        self.keys + records <= self.most_keys && self.words.len() + records + words <= most_words
    }

    #[cold]
    fn grow(&mut self, records: usize, words: usize, room: &Room) -> bool {
        let (keys, end) = (self.keys + records, self.words.len() + records + words);
        if keys > self.most_keys || end > self.place_mask as usize {
            self.grow_index(keys, room);
        }
        keys <= self.most_keys
            && end <= self.place_mask as usize
            && room.reserve(&mut self.words, records + words)
    }

    /// Half of the slots stay free while there is room, and an eighth when there is none.
    fn grow_index(&mut self, keys: usize, room: &Room) {
        let free_bytes = room.left() + bytes_of(&self.slots);
        let mut slots = (2 * keys).next_power_of_two().max(FIRST_SLOTS);
        // While the index is small, fewer and larger steps are worth its memory.
        slots <<= u32::from(slots > FIRST_SLOTS && slots < 1 << 16);
        // The records need at least twice the memory of their slots.
        let most_bytes = free_bytes.min((free_bytes + bytes_of(&self.words)) / 3);
        let is_tight = slots * size_of::<u32>() > most_bytes;
        if is_tight {
            slots = (most_bytes / size_of::<u32>()).checked_ilog2().map_or(0, |log| 1 << log);
            slots = slots.max(self.slots.len());
        }
        let most_words = (free_bytes + bytes_of(&self.words)) / size_of::<u64>();
        let place_mask = u32::try_from(most_words.next_power_of_two() - 1).unwrap_or(u32::MAX);
        if slots != self.slots.len() || place_mask > self.place_mask {
            if !room.take(slots.saturating_sub(self.slots.capacity()) * size_of::<u32>()) {
                return;
            }
            self.place_mask = self.place_mask.max(place_mask);
            self.rebuild_index(slots);
        }
        self.most_keys = if is_tight { slots / 8 * 7 } else { slots / 2 };
    }

    fn rebuild_index(&mut self, slots: usize) {
        if slots > self.slots.capacity() {
            // The old index goes first, so that both are never held.
            self.slots = Vec::new();
            self.slots = vec![0; slots];
        } else {
            self.slots.clear();
            self.slots.resize(slots, 0);
        }
        self.keys = 0;
        let mut next = self.next_alive(0);
        while let Some(place) = next {
            let key = self.key(place);
            let (hash, probe) = (key.hash, self.probe(key));
            self.link(probe, hash, place);
            next = self.next_alive(self.data_range(place).end);
        }
    }

    /// The first live record whose header is at `start` or later.
    #[inline]
    fn next_alive(&self, mut start: usize) -> Option<Place> {
        while self.words.get(start)? & DEAD != 0 {
            start = self.data_range(start + 1).end;
        }
        Some(start + 1)
    }

    /// Its live records, oldest first.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let next = |&place: &Place| self.next_alive(self.data_range(place).end);
        std::iter::successors(self.next_alive(0), next)
    }

    /// The words of a record.
    pub fn size(&self, place: Place) -> usize {
        self.data_range(place).end + 1 - place
    }

    #[inline(always)]
    fn link(&mut self, probe: Probe, hash: u64, place: Place) {
        self.slots[probe.slot] = hash as u32 & !self.place_mask | place as u32;
        self.keys += usize::from(probe.place.is_none());
        if self.form(place).is_ordered() {
            self.set_older(place, probe.place);
        }
    }

    /// Adds a record, for which there must be room. Unless the key is ordered, it replaces any other.
    #[inline(always)]
    pub fn insert(&mut self, probe: Probe, key: Hashed<'_>, note: u64, data: &[u64]) -> Place {
        if let Some(replaced) = probe.place.filter(|_| !key.form.is_ordered()) {
            self.words[replaced - 1] |= DEAD;
        }
        let lengths = u64::from(key.form.0) | (data.len() as u64) << DATA_SHIFT;
        self.words.push(lengths | note << Self::NOTE_SHIFT);
        let place = self.words.len();
        append(&mut self.words, key.words);
        append(&mut self.words, data);
        self.link(probe, key.hash, place);
        place
    }

    /// Keeps the live records for which `new_note`, given a record's place, note and size, has one.
    pub fn retain(&mut self, mut new_note: impl FnMut(Place, u64, usize) -> Option<u64>) {
        let (mut next, mut end) = (self.next_alive(0), 0);
        while let Some(place) = next {
            let size = self.size(place);
            next = self.next_alive(place - 1 + size);
            if let Some(note) = new_note(place, self.note(place), size) {
                self.set_note(place, note);
                self.words.copy_within(place - 1..place - 1 + size, end);
                end += size;
            }
        }
        self.words.truncate(end);
        self.rebuild_index(self.slots.len());
    }

    /// Gives back the memory that its records do not use.
    pub fn shrink(&mut self) {
        self.words.shrink_to_fit();
    }
}

/// A call of `memcpy` would cost more than the one or two words that there usually are.
#[inline(always)]
fn append(list: &mut Vec<u64>, words: &[u64]) {
    match *words {
        [] => {}
        [word] => list.push(word),
        [first, second] => list.extend([first, second]),
        _ => list.extend_from_slice(words),
    }
}
