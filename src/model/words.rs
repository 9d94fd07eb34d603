//! The words of a key.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

/// A list whose first few words lie in the list itself. The compiler can then follow a short key from
/// the problem's hook into the table, and needs no loop over its words.
#[derive(Clone, Default)]
pub(crate) struct Words {
    len: usize,
    short: [u64; Self::SHORT],
    /// All the words, if they are more.
    long: Vec<u64>,
}

impl Words {
    const SHORT: usize = 4;

    #[inline(always)]
    pub fn push(&mut self, word: u64) {
        let len = self.len;
        match self.short.get_mut(len) {
            Some(slot) => *slot = word,
            None => self.push_long(word),
        }
        self.len = len + 1;
    }

    #[inline(never)]
    fn push_long(&mut self, word: u64) {
        self.lengthen().push(word);
    }

    #[inline(always)]
    pub fn extend(&mut self, words: impl ExactSizeIterator<Item = u64>) {
        let (start, end) = (self.len, self.len + words.len());
        match self.short.get_mut(start..end) {
            Some(slots) => slots.iter_mut().zip(words).for_each(|(slot, word)| *slot = word),
            None => self.extend_long(words),
        }
        self.len = end;
    }

    #[inline(never)]
    fn extend_long(&mut self, words: impl Iterator<Item = u64>) {
        self.lengthen().extend(words);
    }

    /// The long list, with the words so far.
    #[inline]
    fn lengthen(&mut self) -> &mut Vec<u64> {
        if self.len <= Self::SHORT {
            self.long.clear();
            self.long.extend(self.short);
        }
        self.long.truncate(self.len);
        &mut self.long
    }

    /// Goes back to an earlier length.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        self.short.get(..self.len).unwrap_or_else(|| &self.long[..self.len])
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Words {}

impl Hash for Words {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
