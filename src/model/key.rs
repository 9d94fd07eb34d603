//! The buffer that memo keys are written into.

use std::hash::{BuildHasher, Hash, Hasher};

use super::words::Words;

/// A memo key under construction. Keys are stored and compared whole, never by their hash alone.
///
/// It is a [`Hasher`] that keeps everything it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub(crate) words: Words,
    /// Tells apart keys that pack different numbers of fields into the same words.
    pub(crate) shape: u32,
    /// Less is better in each.
    pub(crate) resources: Vec<i64>,
    /// Set by the default [`SearchProblem::key`](crate::SearchProblem::key).
    pub(crate) is_from_default: bool,
}

impl Key {
    /// Appends a value whose `Hash` feeds all that its `Eq` compares, as a derived one does.
    ///
    /// The fields of one value are packed together, so `add(&(a, b))` is shorter than two calls.
    #[inline(always)]
    pub fn add(&mut self, value: &(impl Hash + ?Sized)) {
        let mut packer = Packer { key: self, word: 0, filled: 0, shape: 0, has_wide: false };
        value.hash(&mut packer);
        packer.end_word();
        let Packer { shape, has_wide, .. } = packer;
        self.shape = self.shape.wrapping_add(shape);
        if has_wide {
            self.add_wide_indices(value);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_wide_indices(&mut self, value: &(impl Hash + ?Sized)) {
        value.hash(&mut WideIndices(self));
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
}

/// Packs the fields of one value into words. It starts on a fresh word, so that the compiler works out
/// where each field goes.
struct Packer<'a> {
    key: &'a mut Key,
    /// The word being filled, and how many of its bits are.
    word: u64,
    filled: u32,
    shape: u32,
    /// Whether an index did not fit in half a word. Such indices follow the value in full.
    has_wide: bool,
}

impl Packer<'_> {
    #[inline(always)]
    fn put(&mut self, field: u64, bits: u32) {
        if self.filled + bits > u64::BITS {
            self.end_word();
        }
        self.word |= field << self.filled;
        self.filled += bits;
    }

    #[inline(always)]
    fn end_word(&mut self) {
        if self.filled > 0 {
            self.key.words.push(self.word);
        }
        self.word = 0;
        self.filled = 0;
    }
}

macro_rules! write_as_field {
    ($($method:ident: $int:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, field: $int) {
            self.shape = self.shape.wrapping_add(1);
            self.put(field.into(), <$int>::BITS);
        }
    )*};
}

impl Hasher for Packer<'_> {
    fn finish(&self) -> u64 {
        self.key.finish() ^ self.word
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.shape = self.shape.wrapping_mul(3).wrapping_add(bytes.len() as u32);
        // A length has usually left half a word free.
        let mut rest = bytes;
        if let Some((half, later)) = rest.split_first_chunk().filter(|_| self.filled == u32::BITS) {
            self.put(u32::from_le_bytes(*half).into(), u32::BITS);
            rest = later;
        }
        let (words, rest) = rest.as_chunks();
        if !words.is_empty() {
            self.end_word();
            self.key.words.extend(words.iter().map(|&word| u64::from_le_bytes(word)));
        }
        if !rest.is_empty() {
            let last = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            self.put(last, rest.len() as u32 * u8::BITS);
        }
    }

    write_as_field!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64);

    /// Indices and lengths nearly always fit in half a word.
    #[inline(always)]
    fn write_usize(&mut self, index: usize) {
        let half = u32::try_from(index).unwrap_or(WIDE);
        self.has_wide |= half == WIDE;
        self.write_u32(half);
    }

    #[inline(always)]
    fn write_isize(&mut self, offset: isize) {
        self.write_usize(as_index(offset));
    }
}

/// What stands for an index that is too wide to pack.
const WIDE: u32 = u32::MAX;

/// Small offsets of either sign become narrow indices.
#[inline(always)]
fn as_index(offset: isize) -> usize {
    (offset as usize).wrapping_add(1 << 31)
}

/// Appends the indices of a value that were too wide to pack.
struct WideIndices<'a>(&'a mut Key);

impl Hasher for WideIndices<'_> {
    fn finish(&self) -> u64 {
        self.0.finish()
    }

    fn write(&mut self, _: &[u8]) {}

    fn write_usize(&mut self, index: usize) {
        if index >= WIDE as usize {
            self.0.push(index as u64);
        }
    }

    fn write_isize(&mut self, offset: isize) {
        self.write_usize(as_index(offset));
    }
}
