use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

use super::Rewind;

/// A part of a state that is absent until a move or a deduction builds it. A rewind to an earlier
/// mark drops it again.
///
/// It keeps the part's marks itself, so while it is absent it adds only four bytes to a mark.
///
/// ```
/// use tremaux::{OnDemand, Rewind, UndoArray};
///
/// let mut table = OnDemand::<UndoArray<u8>>::default();
/// let absent = table.mark();
/// table.get_or_build(|| vec![0; 1000].into()).set(7, 1);
/// let built = table.mark();
/// table.get_mut().unwrap().set(7, 2);
/// table.rewind(&built);
/// assert_eq!(table.get().unwrap()[7], 1);
/// table.rewind(&absent);
/// assert!(table.get().is_none());
/// ```
pub struct OnDemand<T: Rewind>(Option<Box<Built<T>>>);

struct Built<T: Rewind> {
    part: T,
    marks: Vec<T::Mark>,
}

impl<T: Rewind> OnDemand<T> {
    /// The part, if it has been built.
    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        self.0.as_deref().map(|built| &built.part)
    }

    /// The part to write to, if it has been built.
    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut().map(|built| &mut built.part)
    }

    /// The part to write to, which `build` makes if it is absent.
    #[inline(always)]
    pub fn get_or_build(&mut self, build: impl FnOnce() -> T) -> &mut T {
        &mut self.0.get_or_insert_with(|| Built::new(build)).part
    }

    #[inline(always)]
    fn restore(&mut self, mark: u32, keep_mark: bool) {
        if self.0.is_some() {
            std::hint::cold_path();
            self.0 = self.0.take().and_then(|built| built.rewind(mark, keep_mark));
        }
    }
}

/// These stay out of line, so as not to weigh on the searches that never build the part.
impl<T: Rewind> Built<T> {
    #[cold]
    #[inline(never)]
    fn new(build: impl FnOnce() -> T) -> Box<Self> {
        Box::new(Self { part: build(), marks: Vec::new() })
    }

    #[inline(never)]
    fn mark(&mut self) -> u32 {
        self.marks.push(self.part.mark());
        u32::try_from(self.marks.len()).expect("fewer than 2^32 marks are held at once")
    }

    /// Mark 0 was taken before the part was built.
    #[inline(never)]
    fn rewind(mut self: Box<Self>, mark: u32, keep_mark: bool) -> Option<Box<Self>> {
        let index = mark.checked_sub(1)? as usize;
        self.part.rewind(&self.marks[index]);
        self.marks.truncate(index + usize::from(keep_mark));
        Some(self)
    }
}

impl<T: Rewind> Default for OnDemand<T> {
    #[inline]
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Rewind + Debug> Debug for OnDemand<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl<T: Rewind + Hash> Hash for OnDemand<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.get().hash(hasher);
    }
}

impl<T: Rewind> Rewind for OnDemand<T> {
    type Mark = u32;

    #[inline(always)]
    fn mark(&mut self) -> u32 {
        self.0.as_deref_mut().map_or(0, Built::mark)
    }

    #[inline(always)]
    fn rewind(&mut self, mark: &u32) {
        self.restore(*mark, true);
    }

    #[inline(always)]
    fn rewind_once(&mut self, mark: &mut u32) {
        self.restore(*mark, false);
    }

    #[inline]
    fn fork(&self) -> Self {
        Self(self.get().map(|part| Built::new(|| part.fork())))
    }

    #[inline(always)]
    fn changed(&mut self) {
        if let Some(part) = self.get_mut() {
            std::hint::cold_path();
            part.changed();
        }
    }
}
