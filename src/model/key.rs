//! The buffer that memo keys are written into.

use std::hash::{BuildHasher, Hash, Hasher};

use super::packer::{Packer, ShortBytes, push_wide_indices};
use super::words::Words;

/// A memo key under construction. Keys are stored and compared whole, never by their hash alone.
///
/// It is a [`Hasher`] that keeps everything it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub(crate) words: Words,
    /// Tells apart keys that pack different numbers of fields into the same words.
    pub(crate) shape: u32,
    /// The indices for which the words have only a mark.
    pub(crate) wide_indices: Vec<u64>,
    /// Less is better in each.
    pub(crate) resources: Vec<i64>,
    /// Room to pack a long value in. It is empty between calls.
    bytes: Vec<u8>,
    /// Set by the default [`SearchProblem::key`](crate::SearchProblem::key).
    pub(crate) is_from_default: bool,
}

impl Key {
    /// Appends a value whose `Hash` feeds all that its `Eq` compares, as a derived one does.
    ///
    /// The fields of one value are packed together, so `add(&(a, b))` is shorter than two calls.
    #[inline(always)]
    pub fn add(&mut self, value: &(impl Hash + ?Sized)) {
        let mut packer = Packer::new(ShortBytes::default());
        value.hash(&mut packer);
        if packer.has_wide_index {
            let (len, shape) = (self.words.len(), self.shape);
            push_wide_indices(&mut self.wide_indices, value);
            // These are as they were, but the compiler would no longer know that.
            self.words.truncate(len);
            self.shape = shape;
        }
        match packer.bytes.words() {
            Some(words) => {
                self.extend(words);
                self.shape = self.shape.wrapping_add(packer.shape);
            }
            None => self.add_long(value),
        }
    }

    #[inline(never)]
    fn add_long(&mut self, value: &(impl Hash + ?Sized)) {
        let mut packer = Packer::new(std::mem::take(&mut self.bytes));
        value.hash(&mut packer);
        self.shape = self.shape.wrapping_add(packer.shape);
        let bytes = &mut packer.bytes;
        bytes.extend([0; size_of::<u64>() - 1]);
        self.words.extend(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
        bytes.clear();
        self.bytes = packer.bytes;
    }

    /// Appends one word.
    #[inline(always)]
    pub fn push(&mut self, word: u64) {
        self.words.push(word);
    }

    /// Appends words, without their number.
    #[inline(always)]
    pub fn extend(&mut self, words: &[u64]) {
        self.words.extend(words.iter().copied());
    }

    /// Appends a resource of which less is better, such as the time so far.
    ///
    /// This claims dominance: with the rest of the key equal, a state that is no worse in each
    /// resource has every completion of the other, with at least the same gain in score. A search for
    /// one solution then cuts the worse state. Where all solutions matter, a resource is simply part
    /// of the key.
    #[inline]
    pub fn less_is_better(&mut self, resource: i64) {
        self.resources.push(resource);
    }

    /// Appends a resource of which more is better, such as the room left. See
    /// [`less_is_better`](Self::less_is_better).
    #[inline]
    pub fn more_is_better(&mut self, resource: i64) {
        self.resources.push(!resource);
    }

    /// Whether nothing was written.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty() && self.resources.is_empty()
    }
}

impl Hasher for Key {
    fn finish(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one((&self.words, &self.resources))
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.add(bytes);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.push(word);
    }
}
