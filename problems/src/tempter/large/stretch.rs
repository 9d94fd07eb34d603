//! A local search for a route of the right length, for the walk to follow.
//!
//! It starts from a shortest route, closed into a loop by an edge from the door to the start. A
//! *trial* cuts the loop and moves the two loose ends about: on to a free cell, back by one, or into
//! the route itself, which then gives up the edge that would close a ring (Pósa's rotation). If the
//! ends meet again with nothing lost, the trial stands. Otherwise it is undone.

use std::sync::Arc;

use tremaux::{Dice, Preparation, Rewind};

use super::Large;
use super::edges::Edges;
use crate::tempter::direction::Direction;
use crate::tempter::maze::Maze;

const NONE: u32 = u32::MAX;
/// The work of a slice, in steps along the route, for each pair of cells. Small mazes get little, as a
/// sweep does better there.
const WORK_PER_PAIR: u64 = 6;
const MOST_WORK: u64 = 12_000_000;
/// The work of moving an end.
const WORK_PER_MOVE: u64 = 15;

/// The moves of a trial, and of one that has gained a few steps.
const MOVES: usize = 100;
const MOVES_AFTER_GAIN: usize = 1000;
/// How far below the present length, or above the wanted one, a trial may stray.
const MOST_DRIFT: u64 = 24;
/// An end does not join the route further than this from both ends, as finding the place takes long.
const MOST_WALKED: u64 = 4096;
/// One move in so many changes ends, and one in so many goes back without need.
const SWAP_ODDS: usize = 10;
const RETREAT_ODDS: usize = 100;
/// One trial in so many may end with a loss, to get out of a local optimum.
const LOSS_ODDS: usize = 100;

/// A whole route of the right length, as each cell's two neighbours on it.
pub struct Route(Vec<[u32; 2]>);

impl Route {
    pub fn joins(&self, cell: usize, other: usize) -> bool {
        self.0[cell].contains(&(other as u32))
    }
}

pub(super) struct Attempt {
    maze: Edges,
    /// The cells that a route can use.
    cells: Vec<u32>,
    /// Each cell's two neighbours on the loop, in either order.
    links: Vec<[u32; 2]>,
    /// What the present trial has overwritten.
    overwritten: Vec<(u32, [u32; 2])>,
    steps: u64,
    dice: Dice,
    work: u64,
    /// The work that the slices so far allow.
    work_allowed: u64,
}

/// A loose end, and the neighbour that it has just parted from.
#[derive(Clone, Copy)]
struct End {
    cell: u32,
    left: u32,
}

impl Preparation for Attempt {
    /// The maze, and a seed.
    type Input = (Arc<Maze>, u64);
    type Output = Route;

    fn begin((maze, seed): &Self::Input) -> Self {
        let large = Large::usable_part(maze);
        let edges = large.edges.fork();
        let mut attempt = Self {
            cells: edges.live().map(|index| index as u32).collect(),
            links: vec![[NONE; 2]; edges.cells.len()],
            overwritten: Vec::new(),
            maze: edges,
            steps: 0,
            dice: Dice::new(*seed),
            work: 0,
            work_allowed: 0,
        };
        let (to_door, edges) = (&large.distances().to_door, &large.edges);
        let mut cell = edges.dog as usize;
        while let Some(next) =
            edges.neighbours(cell, edges.cells[cell].open).min_by_key(|&next| to_door[next])
            && to_door[next] < to_door[cell]
        {
            attempt.join(cell as u32, next as u32);
            cell = next;
            attempt.steps += 1;
        }
        attempt.join(edges.dog, edges.door);
        if cell != edges.door as usize {
            attempt.work = u64::MAX;
        }
        attempt
    }

    fn advance(&mut self, _: &Self::Input) -> Option<Route> {
        self.work_allowed += MOST_WORK.min(WORK_PER_PAIR * (self.cells.len() as u64).pow(2));
        while self.steps != self.maze.steps && self.work < self.work_allowed {
            self.try_once();
        }
        (self.steps == self.maze.steps).then(|| Route(std::mem::take(&mut self.links)))
    }
}

impl Attempt {
    fn try_once(&mut self) {
        self.work += 2;
        let head = self.cells[self.dice.below(self.cells.len())];
        let tail = self.links[head as usize][self.dice.below(2)];
        if tail == NONE || self.is_closing_edge(head, tail) {
            return;
        }
        self.overwritten.clear();
        self.cut(head, tail);
        match self.move_ends(End { cell: head, left: tail }, End { cell: tail, left: head }) {
            Some(steps) => self.steps = steps,
            None => {
                for &(cell, links) in self.overwritten.iter().rev() {
                    self.links[cell as usize] = links;
                }
            }
        }
    }

    /// Gives the length of the new route, if the ends meet.
    fn move_ends(&mut self, mut head: End, mut tail: End) -> Option<u64> {
        let (mut least, mut odds) = (self.steps, LOSS_ODDS);
        while self.dice.below(odds) == 0 {
            (least, odds) = (least.saturating_sub(2), 2);
        }
        let (wanted, mut steps) = (least..=self.maze.steps, self.steps);
        for moves in 0..MOVES_AFTER_GAIN {
            if moves > MOVES && steps <= self.steps + 4 {
                break;
            }
            self.work += WORK_PER_MOVE;
            if self.dice.below(SWAP_ODDS) == 0 {
                (head, tail) = (tail, head);
            }
            let behind = self.beyond(head.cell, NONE);
            let next = self.choose(head, behind, tail.cell, steps, wanted.contains(&steps));
            if next == NONE || (next != tail.cell && self.dice.below(RETREAT_ODDS) == 0) {
                if self.is_closing_edge(head.cell, behind) || steps + MOST_DRIFT < self.steps {
                    head.left = NONE;
                } else {
                    self.cut(head.cell, behind);
                    (head, steps) = (End { cell: behind, left: head.cell }, steps - 1);
                }
                continue;
            }
            if self.is_free(next) {
                self.join(head.cell, next);
                (head, steps) = (End { cell: next, left: NONE }, steps + 1);
                continue;
            }
            head.left = next;
            let Some((towards_head, from_tail)) = self.locate(next, head.cell, tail.cell) else {
                continue;
            };
            if let Some(shorter) =
                from_tail.map(|dropped| steps - dropped).filter(|steps| wanted.contains(steps))
            {
                while tail.cell != next {
                    let behind = self.beyond(tail.cell, NONE);
                    self.cut(std::mem::replace(&mut tail.cell, behind), behind);
                }
                self.join(head.cell, next);
                return Some(shorter);
            }
            if !self.is_closing_edge(next, towards_head) {
                self.cut(next, towards_head);
                self.join(head.cell, next);
                head.cell = towards_head;
            }
        }
        None
    }

    /// The neighbour for an end to go to: the other end if it may, else a free cell, else any. It
    /// leans towards the other end.
    #[inline]
    fn choose(&mut self, head: End, behind: u32, tail: u32, steps: u64, may_close: bool) -> u32 {
        let (layout, index) = (self.maze.layout, head.cell as usize);
        let ((row, column), (tail_row, tail_column)) =
            (layout.place(head.cell), layout.place(tail));
        let is_nearer =
            [tail_row < row, tail_column > column, tail_row > row, tail_column < column];
        let (mut best, luck) = ((0, NONE), self.dice.below(1 << 31));
        for side in Direction::all_in(self.maze.cells[index].open) {
            let next = layout.beside(index, side) as u32;
            if next == behind || next == head.left {
                continue;
            }
            if next == tail && may_close {
                return next;
            }
            let is_too_long = steps >= self.maze.steps.saturating_add(MOST_DRIFT);
            if next == tail || (self.is_free(next) && is_too_long) {
                continue;
            }
            let merit = if self.is_free(next) { 1000 } else { 1 };
            let lean = usize::from(is_nearer[side as usize]) * 25;
            best = best.max((merit + lean + (luck >> (7 * side as u32)) % 128, next));
        }
        best.1
    }

    /// Walks in from both ends to a cell of the route. Gives its neighbour on the head's side, and,
    /// if it is nearer the tail and the cells in between may go, their number.
    #[inline]
    fn locate(&mut self, cell: u32, head: u32, tail: u32) -> Option<(u32, Option<u64>)> {
        let (mut from_head, mut from_tail) = ((head, NONE), (tail, NONE));
        let (mut walked, mut may_go) = (0, true);
        while from_head.0 != cell && from_tail.0 != cell && walked < MOST_WALKED {
            may_go &= from_tail.0 != self.maze.dog && from_tail.0 != self.maze.door;
            for (here, last) in [&mut from_head, &mut from_tail] {
                (*here, *last) = (self.beyond(*here, *last), *here);
            }
            walked += 1;
        }
        self.work += walked;
        if from_tail.0 == cell {
            Some((self.beyond(cell, from_tail.1), may_go.then_some(walked)))
        } else {
            (from_head.0 == cell).then_some((from_head.1, None))
        }
    }

    #[inline(always)]
    fn is_free(&self, cell: u32) -> bool {
        self.links[cell as usize] == [NONE; 2]
    }

    /// The neighbour on the route other than `last`.
    #[inline(always)]
    fn beyond(&self, cell: u32, last: u32) -> u32 {
        let [one, other] = self.links[cell as usize];
        one ^ other ^ last
    }

    #[inline(always)]
    fn is_closing_edge(&self, one: u32, other: u32) -> bool {
        let ends = [self.maze.dog, self.maze.door];
        ends.contains(&one) && ends.contains(&other)
    }

    #[inline(always)]
    fn join(&mut self, one: u32, other: u32) {
        self.relink(one, NONE, other);
        self.relink(other, NONE, one);
    }

    #[inline(always)]
    fn cut(&mut self, one: u32, other: u32) {
        self.relink(one, other, NONE);
        self.relink(other, one, NONE);
    }

    #[inline(always)]
    fn relink(&mut self, cell: u32, old: u32, new: u32) {
        let links = &mut self.links[cell as usize];
        self.overwritten.push((cell, *links));
        links[usize::from(links[0] != old)] = new;
    }
}
