//! Keeps the code that drops a value out of users' crates.
//!
//! The compiler makes that code anew in each unit that needs it, even for a type that is not generic. For
//! the trees and tables of a search, it would be a tenth of each rebuild of a user's program.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

/// A `T` that is dropped by one call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OutOfLine<T: Reset>(ManuallyDrop<T>);

/// A type whose default owns no memory.
pub(crate) trait Reset {
    fn reset_to_default(&mut self);
}

macro_rules! drop_out_of_line {
    ($type:ty) => {
        impl $crate::model::out_of_line::Reset for $type {
            #[inline(never)]
            fn reset_to_default(&mut self) {
                *self = Self::default();
            }
        }
    };
}
pub(crate) use drop_out_of_line;

impl<T: Reset> From<T> for OutOfLine<T> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }
}

impl<T: Reset> Drop for OutOfLine<T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.reset_to_default();
    }
}

impl<T: Reset> Deref for OutOfLine<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Reset> DerefMut for OutOfLine<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
