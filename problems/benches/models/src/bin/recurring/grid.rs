//! The cheapest way from corner to corner of a square grid, where entering a cell has a cost.

use pathfinding::prelude::{astar, dijkstra};
use tremaux::*;
use tremaux_models::Table;

type Cell = (u32, u32);

struct Grid<const HAS_BOUND: bool> {
    side: u32,
    costs: Vec<u8>,
}

impl<const HAS_BOUND: bool> Grid<HAS_BOUND> {
    fn new(side: u32, highest_cost: usize) -> Self {
        let mut dice = Dice::new(1);
        Self {
            side,
            costs: (0..side * side).map(|_| dice.between(1, highest_cost) as u8).collect(),
        }
    }

    fn neighbours(&self, (x, y): Cell) -> impl Iterator<Item = Cell> {
        let cells = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        cells.into_iter().filter(|&(x, y)| x < self.side && y < self.side)
    }

    fn cost(&self, (x, y): Cell) -> i64 {
        self.costs[(y * self.side + x) as usize].into()
    }

    fn steps_left(&self, (x, y): Cell) -> i64 {
        (2 * (self.side - 1) - x - y).into()
    }

    fn by_pathfinding(&self) -> Option<i64> {
        let successors = |&cell: &Cell| self.neighbours(cell).map(|next| (next, self.cost(next)));
        let is_goal = |&cell: &Cell| self.steps_left(cell) == 0;
        let found = if HAS_BOUND {
            astar(&(0, 0), successors, |&cell| self.steps_left(cell), is_goal)
        } else {
            dijkstra(&(0, 0), successors, is_goal)
        };
        found.map(|(_, cost)| cost)
    }

    fn row(&self, table: &mut Table, kind: &str) {
        let title = format!("{0}×{0} grid, {kind}", self.side);
        table.row(&title, |runner| runner.best(self), || self.by_pathfinding());
    }
}

impl<const HAS_BOUND: bool> SearchProblem for Grid<HAS_BOUND> {
    type State = (Cell, i64);
    type Move = Cell;
    type Moves = Listed;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = if HAS_BOUND {
        Rules::<Self>::new().bound("steps", "a step costs at least 1", |grid, &(cell, cost)| {
            cost + grid.steps_left(cell)
        })
    } else {
        Rules::new()
    };

    fn root(&self) -> (Cell, i64) {
        ((0, 0), 0)
    }
    fn moves(&self, &(cell, _): &(Cell, i64), buffer: Buffer<Cell>) -> Listed {
        buffer.fill(self.neighbours(cell))
    }
    fn apply(&self, (cell, cost): &mut (Cell, i64), next: Cell) {
        *cell = next;
        *cost += self.cost(next);
    }
    fn goal(&self, &(cell, _): &(Cell, i64)) -> bool {
        self.steps_left(cell) == 0
    }
    fn score(&self, &(_, cost): &(Cell, i64)) -> i64 {
        cost
    }
    fn key(&self, (cell, _): &(Cell, i64), key: &mut Key) {
        key.add(cell);
    }
}

pub fn rows(table: &mut Table, side: u32) {
    Grid::<false>::new(side, 1).row(table, "unit costs; `dijkstra`");
    Grid::<false>::new(side, 9).row(table, "weighted; `dijkstra`");
    Grid::<true>::new(side, 9).row(table, "weighted, with a bound; `astar`");
}
