//! What an author writes against: the trait, its rules and policies, moves, keys and undo stacks.

pub(crate) mod context;
pub(crate) mod count;
pub(crate) mod dice;
pub(crate) mod failures;
pub(crate) mod key;
pub(crate) mod migration;
#[cfg(doctest)]
mod mistakes;
pub(crate) mod moves;
pub(crate) mod observer;
pub(crate) mod out_of_line;
mod packer;
pub(crate) mod policy;
pub(crate) mod prepared;
pub(crate) mod problem;
pub(crate) mod rule;
pub(crate) mod rules;
pub(crate) mod undo;
mod words;
