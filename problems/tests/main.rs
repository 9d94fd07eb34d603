//! The tests of the bundled problems and of the command, in one binary: each further binary would
//! compile the engine for its problems again. A file that is not listed here is not run.

mod cli;
mod clique;
mod clique_files;
mod cover;
mod examples;
mod firenet;
mod queens;
mod released_frontiers;
mod released_trees;
mod scored;
mod sudoku;
mod tempter;
mod tiles;
mod tutorial;
