//! The buffer that memo keys are written into.

use std::hash::{BuildHasher, Hash, Hasher};

/// A memo key under construction. Keys are stored and compared whole, never by their hash alone.
///
/// It is a [`Hasher`] that keeps everything it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub(crate) words: Vec<u64>,
    /// Set by the default [`SearchProblem::key`](crate::SearchProblem::key).
    pub(crate) is_from_default: bool,
}

impl Key {
    /// Appends a value whose `Hash` feeds all that its `Eq` compares, as a derived one does.
    #[inline]
    pub fn add(&mut self, value: &(impl Hash + ?Sized)) {
        value.hash(self);
    }

    /// Appends one word. Packing small fields into words makes the smallest keys.
    #[inline]
    pub fn push(&mut self, word: u64) {
        self.words.push(word);
    }

    /// Appends words, without their number.
    #[inline]
    pub fn extend(&mut self, words: &[u64]) {
        self.words.extend_from_slice(words);
    }
}

macro_rules! write_as_word {
    ($($method:ident: $int:ty),*) => {$(
        #[inline]
        fn $method(&mut self, number: $int) {
            self.push(number as u64);
        }
    )*};
}

impl Hasher for Key {
    fn finish(&self) -> u64 {
        hash_words(&self.words)
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        // The length tells the padding from real zero bytes.
        self.push(bytes.len() as u64);
        let (whole, rest) = bytes.as_chunks();
        self.words.extend(whole.iter().map(|&word| u64::from_le_bytes(word)));
        if !rest.is_empty() {
            self.push(rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    write_as_word!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_usize: usize);
}

#[inline]
pub(crate) fn hash_words(words: &[u64]) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    words.iter().for_each(|&word| hasher.write_u64(word));
    hasher.finish()
}
