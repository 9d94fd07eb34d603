//! The number of paths to each node of a level, exact at any size.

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
    pub fn clear(&mut self) {
        self.words.clear();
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

    #[inline(always)]
    pub fn push(&mut self, count: &[u64]) {
        if let (1, &[count]) = (self.width, count) {
            return self.words.push(count);
        }
        let end = self.words.len() + self.width;
        self.words.extend_from_slice(count);
        self.words.resize(end, 0);
    }

    pub fn set(&mut self, node: usize, count: &[u64]) {
        let (low, high) = self.words[node * self.width..][..self.width].split_at_mut(count.len());
        low.copy_from_slice(count);
        high.fill(0);
    }

    /// False if the sum needs more room than there is.
    #[inline(always)]
    pub fn add(&mut self, node: usize, count: &[u64], room: &Room) -> bool {
        let mut carry = false;
        if let (1, &[count]) = (self.width, count) {
            (self.words[node], carry) = self.words[node].overflowing_add(count);
        } else {
            let (low, high) =
                self.words[node * self.width..][..self.width].split_at_mut(count.len());
            for (sum, &word) in low.iter_mut().zip(count) {
                (*sum, carry) = sum.carrying_add(word, carry);
            }
            for sum in high {
                (*sum, carry) = sum.overflowing_add(carry.into());
            }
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
