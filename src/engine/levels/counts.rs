//! The number of paths to each node of a level, exact at any size.

use std::ops::Range;

use crate::engine::table::append_words;
use crate::engine::table::room::Room;

/// Numbers end to end, each in as many words as the largest needs, lowest first.
pub(super) struct PathCounts {
    words: Vec<u64>,
    width: usize,
}

impl Default for PathCounts {
    fn default() -> Self {
        Self { words: Vec::new(), width: 1 }
    }
}

impl PathCounts {
    /// The one path to the root.
    pub fn one() -> Self {
        Self { words: vec![1], width: 1 }
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Becomes some numbers of `other`, if that has any.
    pub fn copy_from(&mut self, other: &Self, numbers: Range<usize>) {
        self.width = other.width;
        self.words.clear();
        let words = other.words.get(numbers.start * self.width..numbers.end * self.width);
        self.words.extend_from_slice(words.unwrap_or_default());
    }

    pub fn drop_first(&mut self, numbers: usize, room: &Room) {
        room.drop_first(&mut self.words, numbers * self.width);
    }

    #[inline(always)]
    pub fn lowest_word(&self, node: usize) -> Option<u64> {
        self.words.get(node * self.width).copied()
    }

    #[inline(always)]
    pub fn get(&self, node: usize) -> &[u64] {
        &self.words[node * self.width..][..self.width]
    }

    /// Makes room for so many more numbers, as wide as those of `source`.
    pub fn reserve(&mut self, more: usize, source: &Self, room: &Room) -> bool {
        (self.width >= source.width || self.widen(source.width, room))
            && room.reserve(&mut self.words, more * self.width)
    }

    /// Appends a number of `source`, which is no wider.
    #[inline(always)]
    pub fn push(&mut self, source: &Self, from: u32) {
        if self.width == 1 {
            self.words.push(source.words[from as usize]);
        } else {
            self.push_wide(source.get(from as usize));
        }
    }

    #[inline(never)]
    fn push_wide(&mut self, count: &[u64]) {
        let end = self.words.len() + self.width;
        append_words(&mut self.words, count);
        self.words.resize(end, 0);
    }

    pub fn set(&mut self, node: usize, count: &[u64]) {
        let (low, high) = self.words[node * self.width..][..self.width].split_at_mut(count.len());
        low.copy_from_slice(count);
        high.fill(0);
    }

    /// Adds a number of `source`, which is no wider. False if the sum needs more room than there is.
    #[inline(always)]
    pub fn add(&mut self, node: usize, source: &Self, from: u32, room: &Room) -> bool {
        if self.width == 1
            && let Some(sum) = self.words[node].checked_add(source.words[from as usize])
        {
            self.words[node] = sum;
            return true;
        }
        self.add_wide(node, source.get(from as usize), room)
    }

    #[inline(never)]
    fn add_wide(&mut self, node: usize, count: &[u64], room: &Room) -> bool {
        let mut carry = false;
        let (low, high) = self.words[node * self.width..][..self.width].split_at_mut(count.len());
        for (sum, &word) in low.iter_mut().zip(count) {
            (*sum, carry) = sum.carrying_add(word, carry);
        }
        for sum in high {
            (*sum, carry) = sum.overflowing_add(carry.into());
        }
        !carry || self.carry_over(node, room)
    }

    #[cold]
    fn carry_over(&mut self, node: usize, room: &Room) -> bool {
        let has_room = self.widen(self.width + 1, room);
        if has_room {
            self.words[(node + 1) * self.width - 1] = 1;
        }
        has_room
    }

    /// It keeps room for as many numbers as before.
    #[cold]
    fn widen(&mut self, width: usize, room: &Room) -> bool {
        let (len, capacity) = (self.words.len() / self.width, self.words.capacity() / self.width);
        let more = capacity * width - self.words.len();
        if !room.reserve(&mut self.words, more) {
            return false;
        }
        self.words.resize(len * width, 0);
        for node in (0..len).rev() {
            self.words.copy_within(node * self.width..(node + 1) * self.width, node * width);
            self.words[node * width + self.width..(node + 1) * width].fill(0);
        }
        self.width = width;
        true
    }
}
