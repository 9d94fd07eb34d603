//! Puzzles whose states recur, each beside `bfs`, `dijkstra` or `astar` of the `pathfinding` crate.

mod grid;
mod hanoi;
mod jugs;
mod klotski;
mod ladder;
mod on_heap;
mod sliding;
mod sokoban;

use std::hash::Hash;

use tremaux::SearchProblem;
use tremaux_models::{Options, Table};

fn main() {
    Table::print(&Options::from_args(), "States that recur", "`pathfinding`", |table| {
        hanoi::rows(table);
        jugs::rows(table);
        klotski::rows(table);
        sliding::rows(table);
        ladder::rows(table);
        on_heap::rows(table);
        sokoban::rows(table);
        grid::rows(table, 400);
    });
}

/// The fewest moves to a goal, by a breadth-first search that makes the model's `steps`.
fn by_bfs<P, I>(model: &P, steps: impl Fn(&P::State) -> I) -> Option<usize>
where
    P: SearchProblem<State: Copy + Eq + Hash>,
    I: Iterator<Item = P::Move>,
{
    let successors = |&state: &P::State| {
        steps(&state).map(move |step| {
            let mut next = state;
            model.apply(&mut next, step);
            next
        })
    };
    let path = pathfinding::prelude::bfs(&model.root(), successors, |state| model.goal(state));
    path.map(|path| path.len() - 1)
}
