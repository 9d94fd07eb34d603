//! The puzzles that come with Tremaux. Each module is a plugin written against the public API alone.

pub mod clique;
pub mod cover;
mod cpu;
pub mod firenet;
mod grid;
pub mod queens;
pub mod sudoku;
pub mod tempter;
pub mod tiles;
mod wavefront;

#[cfg(doctest)]
#[doc = include_str!("../../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/recipes.md")]
struct Recipes;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Library;
