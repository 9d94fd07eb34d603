//! Puzzles whose states are `Vec`s, and whose levels are wide.

use std::hash::Hash;

use pathfinding::prelude::{astar, bfs};
use tremaux::*;
use tremaux_models::Table;

/// The towers of Hanoi on four pegs, with so many disks.
struct Towers(u8);

fn top_moves(pegs: &[Vec<u8>]) -> impl Iterator<Item = (usize, usize)> {
    let fits = |from: usize, to: usize| {
        pegs[from].last().is_some_and(|disk| pegs[to].last().is_none_or(|top| disk < top))
    };
    (0..16).map(|pair| (pair / 4, pair % 4)).filter(move |&(from, to)| fits(from, to))
}

impl SearchProblem for Towers {
    type State = Vec<Vec<u8>>;
    type Move = (usize, usize);
    type Moves = Listed;

    const UNBOUNDED: bool = true;

    fn root(&self) -> Self::State {
        vec![(0..self.0).rev().collect(), vec![], vec![], vec![]]
    }
    fn moves(&self, pegs: &Self::State, buffer: Buffer<Self::Move>) -> Listed {
        buffer.fill(top_moves(pegs))
    }
    fn apply(&self, pegs: &mut Self::State, (from, to): Self::Move) {
        let disk = pegs[from].pop();
        pegs[to].extend(disk);
    }
    fn goal(&self, pegs: &Self::State) -> bool {
        pegs[3].len() == self.0.into()
    }
    fn key(&self, pegs: &Self::State, key: &mut Key) {
        key.add(pegs);
    }
}

/// A row of numbers to sort. A move turns the row by one place either way, or swaps its first two.
struct Carousel(Vec<u8>);

impl SearchProblem for Carousel {
    type State = Vec<u8>;
    type Move = u8;
    type Moves = std::ops::Range<u8>;

    const UNBOUNDED: bool = true;

    fn root(&self) -> Vec<u8> {
        self.0.clone()
    }
    fn moves(&self, _: &Vec<u8>, _: Buffer<u8>) -> Self::Moves {
        0..3
    }
    fn apply(&self, row: &mut Vec<u8>, step: u8) {
        match step {
            0 => row.rotate_left(1),
            1 => row.rotate_right(1),
            _ => row.swap(0, 1),
        }
    }
    fn goal(&self, row: &Vec<u8>) -> bool {
        row.is_sorted()
    }
    fn key(&self, row: &Vec<u8>, key: &mut Key) {
        key.add(row);
    }
}

/// A stack of pancakes to sort, where a flip costs the number of pancakes that it turns over.
struct Pancakes(Vec<u8>);

/// Each pair of neighbours that do not belong together needs a flip of at least two.
fn least_cost(stack: &[u8]) -> i64 {
    2 * stack.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count() as i64
}

impl SearchProblem for Pancakes {
    type State = (Vec<u8>, i64);
    type Move = usize;
    type Moves = std::ops::Range<usize>;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> =
        Rules::<Self>::new()
            .bound("gaps", "each gap needs a flip", |_, (stack, cost)| cost + least_cost(stack));

    fn root(&self) -> Self::State {
        (self.0.clone(), 0)
    }
    fn moves(&self, _: &Self::State, _: Buffer<usize>) -> Self::Moves {
        2..self.0.len() + 1
    }
    fn apply(&self, (stack, cost): &mut Self::State, flipped: usize) {
        stack[..flipped].reverse();
        *cost += flipped as i64;
    }
    fn goal(&self, (stack, _): &Self::State) -> bool {
        stack.is_sorted()
    }
    fn score(&self, &(_, cost): &Self::State) -> i64 {
        cost
    }
    fn key(&self, (stack, _): &Self::State, key: &mut Key) {
        key.add(stack);
    }
}

impl Pancakes {
    fn by_astar(&self) -> Option<i64> {
        let successors = |stack: &Vec<u8>| {
            let flip = |flipped: usize| {
                let mut next = stack.clone();
                next[..flipped].reverse();
                (next, flipped as i64)
            };
            (2..=stack.len()).map(flip).collect::<Vec<_>>()
        };
        let found =
            astar(&self.0, successors, |stack| least_cost(stack), |stack| stack.is_sorted());
        found.map(|(_, cost)| cost)
    }
}

fn by_bfs<P>(model: &P, steps: impl Fn(&P::State) -> Vec<P::Move>) -> Option<usize>
where
    P: SearchProblem<State: Clone + Eq + Hash>,
{
    let successors = |state: &P::State| {
        let after = |step| {
            let mut next = state.clone();
            model.apply(&mut next, step);
            next
        };
        steps(state).into_iter().map(after).collect::<Vec<_>>()
    };
    bfs(&model.root(), successors, |state| model.goal(state)).map(|path| path.len() - 1)
}

pub fn rows(table: &mut Table) {
    let towers = Towers(9);
    table.row(
        "Hanoi in `Vec`s, 9 disks; `bfs`",
        |runner| runner.first(&towers),
        || by_bfs(&towers, |pegs| top_moves(pegs).collect()),
    );
    let carousel = Carousel(vec![1, 0, 8, 7, 6, 5, 4, 3, 2]);
    table.row(
        "sorting by turns and a swap, in a `Vec`; `bfs`",
        |runner| runner.first(&carousel),
        || by_bfs(&carousel, |_| vec![0, 1, 2]),
    );
    let pancakes = Pancakes(vec![3, 7, 0, 5, 8, 2, 6, 1, 4]);
    table.row(
        "pancakes with costs and a bound, in a `Vec`; `astar`",
        |runner| runner.best(&pancakes),
        || pancakes.by_astar(),
    );
}
