//! The items that have at most one option left, noted as they lose the others.

use tremaux::{UndoStack, reversible};

reversible! {
    /// A sweep needs to know no more of the sizes than this, which is cheaper to keep than their least.
    pub(super) struct Scarce {
        items: UndoStack<u32>,
        /// How many of them are known to be covered.
        passed: u32,
        /// Whether one has no option. It then stays uncovered.
        is_stuck: bool,
    }
}

impl Scarce {
    pub fn new(sizes: &[i32]) -> Self {
        let mut scarce = Self { items: UndoStack::default(), passed: 0, is_stuck: false };
        (0..).zip(sizes).for_each(|(item, &size)| scarce.note(item, size));
        scarce
    }

    #[inline(always)]
    pub fn note(&mut self, item: u32, size: i32) {
        if size <= 1 {
            self.items.push(item);
            self.is_stuck |= size == 0;
        }
    }

    #[inline(always)]
    pub fn pass_covered(&mut self, is_covered: impl Fn(usize) -> bool) {
        while self.first().is_some_and(&is_covered) {
            self.passed += 1;
        }
    }

    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        self.items.get(self.passed as usize).map(|&item| item as usize)
    }

    #[inline(always)]
    pub fn fewest_up_to_two(&self) -> u32 {
        if self.is_stuck { 0 } else { 2 - u32::from(self.first().is_some()) }
    }
}
