//! What an engine has met on its branch so far. A subtree's entry is the difference that it makes.

use crate::engine::tally::Classes;
use crate::model::count::Count;
use crate::model::out_of_line::OutOfLine;
use crate::model::problem::NO_VALUE;

#[derive(Default)]
pub(crate) struct Sums {
    /// All the solutions.
    pub count: Count,
    /// In a count by value, those of the current call, and those below each open node.
    pub classes: Classes,
    pub(super) open_classes: Vec<Classes>,
}

impl Sums {
    /// Takes the classes of the current call, if it has any.
    #[inline(never)]
    pub fn take_classes(&mut self) -> Option<OutOfLine<Classes>> {
        (!self.classes.is_empty()).then(|| std::mem::take(&mut self.classes).into())
    }

    pub fn add_class(&mut self, value: i64, count: &Count, is_new: bool) {
        let own = is_new.then_some(&mut self.classes);
        for classes in own.into_iter().chain(self.open_classes.last_mut()) {
            *classes.entry(value).or_default() += count;
        }
    }

    /// Adds the classes of an entry, for a node with this value.
    #[inline(never)]
    pub(super) fn add_classes(&mut self, mut words: &[u64], value: i64) {
        while let [gain, len, rest @ ..] = words {
            let (digits, rest) = rest.split_at(*len as usize);
            let count = Count::from_words(digits);
            self.add_class(value.wrapping_add(*gain as i64), &count, true);
            self.count += &count;
            words = rest;
        }
    }

    /// Ends the innermost open node, and gives its classes.
    pub(super) fn close_classes(&mut self) -> Classes {
        let classes = self.open_classes.pop().unwrap_or_default();
        classes.iter().for_each(|(&value, count)| self.add_class(value, count, false));
        classes
    }
}

/// The highest values that a call has met.
pub(crate) struct Values {
    /// Below the innermost open node: of what was not good enough, and of anything else.
    pub passed_over: i64,
    pub accepted: i64,
    /// Of what was not good enough before that node was opened.
    pub passed_over_before: i64,
}

impl Values {
    /// For a call that goes on below an open node, where so much has been met.
    #[inline]
    pub fn after(accepted: i64) -> Self {
        Self { passed_over: NO_VALUE, accepted, passed_over_before: NO_VALUE }
    }

    #[inline(always)]
    pub fn pass_over(&mut self, value: i64) {
        self.passed_over = self.passed_over.max(value);
    }

    #[inline(always)]
    pub fn accept(&mut self, value: i64) {
        self.accepted = self.accepted.max(value);
    }

    /// No solution below the innermost open node is worth more.
    #[inline(always)]
    pub fn highest(&self) -> i64 {
        self.passed_over.max(self.accepted)
    }

    /// Gives the highest value below a node that is closed, and goes on with what its parent had met.
    #[inline(always)]
    pub(super) fn close(&mut self, of_parent: i64) -> i64 {
        let highest = self.highest();
        self.accept(of_parent);
        highest
    }

    /// Starts afresh for a node that is opened, and gives what its parent had met.
    #[inline(always)]
    pub(super) fn open(&mut self) -> i64 {
        let highest = self.highest();
        let passed_over_before = self.passed_over_before.max(self.passed_over);
        *self = Self { passed_over: NO_VALUE, accepted: NO_VALUE, passed_over_before };
        highest
    }
}
