//! The hash table of the memo and of levels: records end to end, under an index of where each lies.
//!
//! It is no general map. Keys of any length lie beside their data, its memory comes out of a
//! [`Room`], and a batch of keys can have their slots fetched ahead of time.

pub(crate) mod dominance;
pub(crate) mod keys;
pub(crate) mod room;

use std::ops::Range;

use keys::{Hashed, KeyForm};
use room::{Room, bytes_of};

/// Where a record lies: the index of its header. The first word is not used, so that it is never 0.
pub(crate) type Place = usize;

const DEAD: u64 = 1 << KeyForm::BITS;
const DATA_SHIFT: u32 = KeyForm::BITS + 1;
const FIRST_SLOTS: usize = 256;
const CACHED_SLOTS: usize = 1 << 18;
const READY_WORDS: usize = 1 << 11;

/// A record is a header, a key, and its owner's data. The header holds the key's form, whether the
/// record is dead, `DATA_BITS` for the length of the data, and in the rest a note of the owner's.
#[derive(Default)]
pub(crate) struct Table<const DATA_BITS: u32> {
    /// The records, whose last word is at `end`, and a little room that is ready for more.
    words: Vec<u64>,
    end: usize,
    /// Open addressing. A slot is 0, or a place with the highest bits of the hash above it.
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
    header: u64,
    /// The word after that record's key, which is the first of its data if it has any.
    pub first: u64,
}

impl Probe {
    #[inline(always)]
    fn vacant(slot: usize) -> Self {
        Self { slot, place: None, header: 0, first: 0 }
    }
}

impl<const DATA_BITS: u32> Table<DATA_BITS> {
    pub const MOST_DATA: usize = (1 << DATA_BITS) - 1;
    const NOTE_SHIFT: u32 = DATA_SHIFT + DATA_BITS;
    pub const MOST_NOTE: u64 = u64::MAX >> Self::NOTE_SHIFT;

    #[inline]
    pub fn bytes(&self) -> usize {
        bytes_of(&self.words) + bytes_of(&self.slots)
    }

    /// The words of all its records.
    #[inline]
    pub fn end(&self) -> usize {
        self.end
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
        if self.slots.len() > FIRST_SLOTS.max(64 * self.keys) {
            self.slots.truncate(self.slots.len() / 2);
            self.most_keys /= 2;
        }
        self.slots.fill(0);
        self.end = 0;
        self.keys = 0;
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        hash as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash >> 32) as u32 & !self.place_mask
    }

    /// Where the key with this hash lies if it is in its first slot, and otherwise 0. It has no branch to
    /// mispredict, and so serves to fetch memory ahead of time.
    #[inline(always)]
    pub fn likely_place(&self, hash: u64) -> Place {
        let place = self.slots.get(self.first_slot(hash)).map_or(0, |slot| slot ^ self.tag(hash));
        std::hint::select_unpredictable(place <= self.place_mask, place, 0) as Place
    }

    /// The note at that place.
    #[inline(always)]
    pub fn likely_note(&self, hash: u64) -> u64 {
        self.words.get(self.likely_place(hash)).map_or(0, |header| header >> Self::NOTE_SHIFT)
    }

    #[inline(always)]
    pub fn probe(&self, key: Hashed<'_>) -> Probe {
        let mut slot = self.first_slot(key.hash);
        while let Some(&held) = self.slots.get(slot).filter(|&&held| held != 0) {
            // With another tag, this lies beyond the words.
            let place = (held ^ self.tag(key.hash)) as usize;
            if let Some(&[header, ref words @ .., first]) = self.words.get(place..place.wrapping_add(key.words.len() + 2))
                && header % DEAD == u64::from(key.form.0)
                // Most keys are too short to be worth a call of `memcmp`.
                && words.iter().zip(key.words).all(|(held, word)| held == word)
            {
                return Probe { slot, place: Some(place), header, first };
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        Probe::vacant(slot)
    }

    #[inline(always)]
    fn form(&self, place: Place) -> KeyForm {
        KeyForm((self.words[place] % DEAD) as u32)
    }

    #[inline(always)]
    pub fn key(&self, place: Place) -> Hashed<'_> {
        Hashed::with_resources(self.form(place), &self.words[place + 1..]).0
    }

    #[inline(always)]
    fn data_range(&self, place: Place, key_len: usize) -> Range<usize> {
        let start = place + 1 + key_len;
        start..start + ((self.words[place] >> DATA_SHIFT) as usize & Self::MOST_DATA)
    }

    /// The data of the record at `place`, which has this key.
    #[inline(always)]
    pub fn data(&self, place: Place, key: Hashed<'_>) -> &[u64] {
        &self.words[self.data_range(place, key.words.len())]
    }

    #[inline(always)]
    pub fn data_mut(&mut self, place: Place, key: Hashed<'_>) -> &mut [u64] {
        let range = self.data_range(place, key.words.len());
        &mut self.words[range]
    }

    /// The first word of that data, which must have one.
    #[inline(always)]
    pub fn first_word(&mut self, place: Place, key: Hashed<'_>) -> &mut u64 {
        &mut self.words[place + 1 + key.words.len()]
    }

    #[inline(always)]
    pub fn note(&self, place: Place) -> u64 {
        self.words[place] >> Self::NOTE_SHIFT
    }

    /// The note and the length of the data of the record that was found.
    #[inline(always)]
    pub fn found(probe: Probe) -> (u64, usize) {
        (probe.header >> Self::NOTE_SHIFT, (probe.header >> DATA_SHIFT) as usize & Self::MOST_DATA)
    }

    #[inline(always)]
    pub fn set_note(&mut self, place: Place, note: u64) {
        let header = &mut self.words[place];
        *header = (*header % (1 << Self::NOTE_SHIFT)) | (note << Self::NOTE_SHIFT);
    }

    /// Makes room for so many more records, with so many words of key and data in all. False if there
    /// is none. It spoils any [`Probe`].
    #[inline(always)]
    pub fn reserve(&mut self, records: usize, words: usize, room: &Room) -> bool {
        self.has_room(records, words) || self.grow(records, words, room)
    }

    #[inline(always)]
    pub fn has_room(&self, records: usize, words: usize) -> bool {
        self.keys + records <= self.most_keys && self.end + records + words + 2 <= self.words.len()
    }

    #[cold]
    fn grow(&mut self, records: usize, words: usize, room: &Room) -> bool {
        let (keys, end) = (self.keys + records, self.end + records + words + 2);
        if keys > self.most_keys || end > self.place_mask as usize {
            self.grow_index(keys, room);
        }
        let missing = end.saturating_sub(self.words.len());
        if keys > self.most_keys
            || end > self.place_mask as usize
            || !room.reserve(&mut self.words, missing)
        {
            return false;
        }
        // Memory that is not written yet costs nothing, so only a little is made ready at a time.
        let ready = (end + READY_WORDS.min(4 * end + 128))
            .min(self.words.capacity())
            .min(self.place_mask as usize);
        self.words.resize(ready.max(self.words.len()), 0);
        true
    }

    /// Most of the slots stay free while there is room, and an eighth when there is none.
    fn grow_index(&mut self, keys: usize, room: &Room) {
        let free_bytes = room.left() + bytes_of(&self.slots);
        let mut slots = (2 * keys).next_power_of_two().max(FIRST_SLOTS);
        // While the index fits the cache, fewer steps and shorter probes are worth its memory.
        if keys > FIRST_SLOTS / 2 && slots <= CACHED_SLOTS {
            slots = (8 * keys).next_power_of_two().min(2 * CACHED_SLOTS);
        }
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
        self.most_keys = match slots {
            _ if is_tight => slots / 8 * 7,
            ..=FIRST_SLOTS => slots / 2,
            _ if slots <= CACHED_SLOTS => slots / 4,
            _ => slots / 2,
        };
    }

    fn rebuild_index(&mut self, slots: usize) {
        if slots > self.slots.capacity() {
            // The old index goes first, so that both are never held.
            self.slots = Vec::new();
            self.slots.reserve_exact(slots);
        }
        self.slots.clear();
        self.slots.resize(slots, 0);
        self.keys = 0;
        let mut next = self.next_alive(1);
        while let Some(place) = next {
            let key = self.key(place);
            let probe =
                if key.form.is_ordered() { self.probe(key) } else { self.free_slot(key.hash) };
            self.link(probe, key.form, key.hash, place);
            next = self.next_alive(self.record_end(place));
        }
    }

    #[inline(always)]
    fn free_slot(&self, hash: u64) -> Probe {
        let mut slot = self.first_slot(hash);
        while self.slots[slot] != 0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        Probe::vacant(slot)
    }

    #[inline(always)]
    fn record_end(&self, place: Place) -> usize {
        self.data_range(place, self.form(place).len()).end
    }

    /// The first live record whose header is at `start` or later.
    #[inline(always)]
    fn next_alive(&self, mut start: usize) -> Option<Place> {
        while start <= self.end && self.words[start] & DEAD != 0 {
            start = self.record_end(start);
        }
        (start <= self.end).then_some(start)
    }

    /// Its live records, oldest first.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        std::iter::successors(self.next_alive(1), |&place| self.next_alive(self.record_end(place)))
    }

    /// The words of a record.
    pub fn size(&self, place: Place) -> usize {
        self.record_end(place) - place
    }

    #[inline(always)]
    fn link(&mut self, probe: Probe, form: KeyForm, hash: u64, place: Place) {
        self.slots[probe.slot] = self.tag(hash) | place as u32;
        self.keys += usize::from(probe.place.is_none());
        if form.is_ordered() {
            self.set_older(place, form, probe.place);
        }
    }

    /// Adds a record, for which there must be room. Unless the key is ordered, it replaces any other.
    #[inline(always)]
    pub fn insert(&mut self, probe: Probe, key: Hashed<'_>, note: u64, data: &[u64]) -> Place {
        if let Some(replaced) = probe.place.filter(|_| !key.form.is_ordered()) {
            self.words[replaced] |= DEAD;
        }
        let place = self.end + 1;
        self.end = place + key.words.len() + data.len();
        let record = &mut self.words[place..place + 1 + key.words.len() + data.len()];
        record[0] =
            u64::from(key.form.0) | (data.len() as u64) << DATA_SHIFT | note << Self::NOTE_SHIFT;
        let (key_words, data_words) = record[1..].split_at_mut(key.words.len());
        copy_words(key_words, key.words);
        copy_words(data_words, data);
        self.link(probe, key.form, key.hash, place);
        place
    }

    /// Keeps the live records for which `new_note`, given a record's place, note and size, has one.
    pub fn retain(&mut self, mut new_note: impl FnMut(Place, u64, usize) -> Option<u64>) {
        let (mut next, mut end) = (self.next_alive(1), 0);
        while let Some(place) = next {
            let size = self.size(place);
            next = self.next_alive(place + size);
            if let Some(note) = new_note(place, self.note(place), size) {
                self.set_note(place, note);
                self.words.copy_within(place..place + size, end + 1);
                end += size;
            }
        }
        self.end = end;
        self.rebuild_index(self.slots.len());
    }

    /// Gives back the memory that its records do not use.
    pub fn shrink(&mut self) {
        self.words.truncate(self.end + 2);
        self.words.shrink_to_fit();
    }
}

/// A call of `memcpy` would cost more than the one or two words that there usually are.
#[inline(always)]
fn copy_words(to: &mut [u64], from: &[u64]) {
    match (to, from) {
        ([], _) => {}
        ([to], &[word]) => *to = word,
        ([first, second], &[one, other]) => [*first, *second] = [one, other],
        (to, _) => to.copy_from_slice(from),
    }
}

/// The same at the end of a list.
#[inline(always)]
pub(crate) fn append_words(list: &mut Vec<u64>, words: &[u64]) {
    match *words {
        [] => {}
        [word] => list.push(word),
        [first, second] => list.extend([first, second]),
        _ => list.extend_from_slice(words),
    }
}
