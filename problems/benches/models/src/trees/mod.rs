//! Cheap trees of many shapes, each beside the recursion that a person would write for it.

mod colouring;
mod dominoes;
mod golomb;
mod graceful;
pub mod grid;
mod independent;
mod knapsack;
mod knights;
pub mod langford;
mod latin;
mod machines;
mod partitions;
pub mod queens;
mod subsets;
pub mod tour;
mod walks;

use std::hint::black_box;

use tremaux::{Search, SearchProblem};

use crate::{Table, numbers};

pub fn count<P: SearchProblem>(mut search: Search<'_, P>) -> i64 {
    search.count().unwrap().to_u64().expect("the count fits a word") as i64
}

pub fn best<P: SearchProblem>(mut search: Search<'_, P>) -> i64 {
    search.best().unwrap().expect("there is a solution").score
}

pub fn rows(table: &mut Table) {
    macro_rules! row {
        ($title:literal, $task:ident, $model:expr) => {
            let model = black_box($model);
            table.row($title, &|| $task(Search::new(&model)), &|| black_box(&model).plain());
        };
    }
    row!("queens, filtering a range", count, queens::Queens(12));
    row!("Langford pairings", count, langford::Langford(11));
    row!("knight's tours", count, knights::Knights::new(5, 5));
    row!("subsets with a sum", count, subsets::Subsets::new(numbers(25, 100_000, 1)));
    row!("partitions of a number", count, partitions::Partitions(64));
    row!("domino tilings", count, dominoes::Dominoes(0x7f7f_7f7f_7f7f_7f7f));
    row!("graceful orderings, with `prune`", count, graceful::Graceful(11));
    row!("Latin squares, by snapshots", count, latin::Latin(7, 16));
    row!("graph colourings, with `UNDO`", count, colouring::Colouring::new(&numbers(66, 1000, 5)));
    row!("walks, with `UndoArray`", count, walks::Walks(15));
    let (grid, walks) = black_box((grid::Grid::<false>(15), walks::Walks(15)));
    table.row("walks on a grid in a `Vec`, with `UNDO`", &|| count(Search::new(&grid)), &|| {
        black_box(&walks).plain()
    });
    row!("knapsack", best, knapsack::Knapsack::new(numbers(25, 1000, 2)));
    row!("shortest tour", best, tour::Tour::new(13, &numbers(26, 1000, 3)));
    row!("jobs on four machines", best, machines::Machines(numbers(14, 100_000, 4)));
    row!("Golomb ruler", best, golomb::Golomb(9));
    row!("independent set", best, independent::Independent::new(&numbers(2 * 230, 64, 6)));
}
