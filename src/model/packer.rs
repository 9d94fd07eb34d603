//! Packs the fields of a value end to end, as its `Hash` gives them.

use std::hash::{Hash, Hasher};

/// What stands for an index that does not fit in four bytes.
const WIDE: u32 = u32::MAX;

pub(super) trait Bytes {
    fn put(&mut self, bytes: &[u8]);
}

impl Bytes for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

const WORD: usize = size_of::<u64>();
const SHORT_WORDS: usize = 4;

/// Room for the usual value. Filling it calls nothing, so the value's `hash` is inlined, and the compiler
/// works out where each field goes. It is written in whole words, as reading a word that was just written
/// in pieces stalls the processor.
#[derive(Default)]
pub(super) struct ShortBytes {
    /// The last is only there to be written to.
    words: [u64; SHORT_WORDS + 1],
    len: usize,
}

impl ShortBytes {
    /// Its bytes, filled up with zeros. `None` if the value did not fit.
    #[inline(always)]
    pub fn words(&self) -> Option<&[u64]> {
        self.words[..SHORT_WORDS].get(..self.len.div_ceil(WORD))
    }

    #[inline(always)]
    fn put_word(&mut self, at: usize, word: u64) {
        let shifted = u128::from(word) << (at % WORD * 8);
        self.words[at / WORD % SHORT_WORDS] |= shifted as u64;
        self.words[at / WORD % SHORT_WORDS + 1] |= (shifted >> u64::BITS) as u64;
    }
}

impl Bytes for ShortBytes {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        let start = self.len;
        self.len = start.saturating_add(bytes.len());
        if self.len > SHORT_WORDS * WORD {
            return;
        }
        let (words, rest) = bytes.as_chunks();
        for (index, &word) in words.iter().enumerate() {
            self.put_word(start + index * WORD, u64::from_le_bytes(word));
        }
        let last = match *rest {
            [] => return,
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        self.put_word(self.len - rest.len(), last);
    }
}

pub(super) struct Packer<B> {
    pub bytes: B,
    /// Tells apart values that pack different numbers of fields into the same bytes.
    pub shape: u32,
    pub has_wide_index: bool,
}

impl<B: Bytes> Packer<B> {
    #[inline(always)]
    pub fn new(bytes: B) -> Self {
        Self { bytes, shape: 0, has_wide_index: false }
    }
}

macro_rules! write_as_field {
    ($($method:ident: $int:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, field: $int) {
            self.shape = self.shape.wrapping_add(1);
            self.bytes.put(&field.to_le_bytes());
        }
    )*};
}

impl<B: Bytes> Hasher for Packer<B> {
    fn finish(&self) -> u64 {
        self.shape.into()
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.shape = self.shape.wrapping_mul(3).wrapping_add(bytes.len() as u32);
        self.bytes.put(bytes);
    }

    write_as_field!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    /// Indices and lengths nearly always fit in four bytes.
    #[inline(always)]
    fn write_usize(&mut self, index: usize) {
        let narrow = u32::try_from(index).unwrap_or(WIDE);
        self.write_u32(narrow);
        self.has_wide_index |= narrow == WIDE;
    }

    #[inline(always)]
    fn write_isize(&mut self, offset: isize) {
        self.write_usize(as_index(offset));
    }
}

/// Small offsets of either sign become narrow indices.
#[inline(always)]
fn as_index(offset: isize) -> usize {
    (offset as usize).wrapping_add(1 << 31)
}

/// Appends the indices of a value that are too wide to pack.
#[cold]
#[inline(never)]
pub(super) fn push_wide_indices(indices: &mut Vec<u64>, value: &(impl Hash + ?Sized)) {
    value.hash(&mut WideIndices(indices));
}

struct WideIndices<'a>(&'a mut Vec<u64>);

impl Hasher for WideIndices<'_> {
    fn finish(&self) -> u64 {
        0
    }

    fn write(&mut self, _: &[u8]) {}

    fn write_usize(&mut self, index: usize) {
        self.0.extend((index >= WIDE as usize).then_some(index as u64));
    }

    fn write_isize(&mut self, offset: isize) {
        self.write_usize(as_index(offset));
    }
}
