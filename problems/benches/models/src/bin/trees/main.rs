//! Cheap trees of many shapes, each beside the recursion that a person would write for it.

mod colouring;
mod dominoes;
mod golomb;
mod graceful;
mod grid;
mod independent;
mod knapsack;
mod knights;
mod langford;
mod latin;
mod machines;
mod partitions;
mod queens;
mod questions;
mod subsets;
mod tour;
mod walks;

use std::hint::black_box;

use tremaux_models::{Options, Table, numbers};

fn main() {
    let options = Options::from_args();
    Table::print(&options, "Model", "Plain recursion", rows);
    Table::print(&options, "Work, and what it is set beside", "The other", questions::rows);
}

fn rows(table: &mut Table) {
    macro_rules! row {
        ($title:literal, count, $model:expr) => {
            let model = black_box($model);
            table.row($title, |runner| runner.count(&model), || model.plain() as u64);
        };
        ($title:literal, best, $model:expr) => {
            let model = black_box($model);
            table.row($title, |runner| runner.best(&model), || Some(model.plain()));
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
    table.row(
        "walks on a grid in a `Vec`, with `UNDO`",
        |runner| runner.count(&grid),
        || walks.plain() as u64,
    );
    row!("knapsack", best, knapsack::Knapsack::new(numbers(25, 1000, 2)));
    row!("shortest tour", best, tour::Tour::new(13, &numbers(26, 1000, 3)));
    row!("jobs on four machines", best, machines::Machines(numbers(14, 100_000, 4)));
    row!("Golomb ruler", best, golomb::Golomb(9));
    row!("independent set", best, independent::Independent::new(&numbers(2 * 230, 64, 6)));
}
