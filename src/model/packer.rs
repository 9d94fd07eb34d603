//! Packs the fields of a value end to end, as its `Hash` gives them.

use std::hash::{BuildHasher, Hash, Hasher};

/// What stands for an index that does not fit in four bytes.
const WIDE: u32 = u32::MAX;

pub(super) trait Bytes: AsRef<[u8]> {
    fn put(&mut self, bytes: &[u8]);
}

impl Bytes for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

/// Room for the usual value. Filling it calls nothing, so the value's `hash` is inlined, and the compiler
/// works out where each field goes.
#[derive(Default)]
pub(super) struct ShortBytes {
    bytes: [u8; 32],
    len: usize,
}

impl ShortBytes {
    /// Its bytes, filled up with zeros. `None` if the value did not fit.
    #[inline(always)]
    pub fn words(&self) -> Option<impl ExactSizeIterator<Item = u64>> {
        let words = self.bytes.as_chunks().0.get(..self.len.div_ceil(size_of::<u64>()))?;
        Some(words.iter().map(|&word| u64::from_le_bytes(word)))
    }
}

impl AsRef<[u8]> for ShortBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Bytes for ShortBytes {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        let end = self.len.saturating_add(bytes.len());
        if let Some(room) = self.bytes.get_mut(self.len..end) {
            room.copy_from_slice(bytes);
        }
        self.len = end;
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
        foldhash::quality::FixedState::default().hash_one(self.bytes.as_ref())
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
