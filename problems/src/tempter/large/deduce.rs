//! Deductions on the edges of a large maze.

use tremaux::Deduced;

use super::Large;
use super::distances::UNREACHABLE;
use super::edges::Edges;
use super::tarjan::{Arcs, Groups};
use crate::tempter::direction::{Direction, Sides, count};

pub(super) const ALL_SIDES: Sides = 15;

/// Runs `deduce` on an unfinished route, and says what came of it.
#[inline(always)]
pub(super) fn outcome(edges: &mut Edges, deduce: impl FnOnce(&mut Edges) -> bool) -> Deduced {
    let before = edges.touched.len();
    let failed = edges.is_unfinished() && !deduce(edges);
    if failed || edges.is_broken() {
        Deduced::Failed
    } else if edges.touched.len() > before {
        Deduced::Changed
    } else {
        Deduced::Nothing
    }
}

/// Shows `look` each touched cell from number `read` on, those that it touches itself included.
#[inline(always)]
fn read_news(
    edges: &mut Edges,
    read: &mut u32,
    mut look: impl FnMut(&mut Edges, usize),
) -> Deduced {
    outcome(edges, |edges| {
        while let Some(&index) = edges.touched.get(*read as usize)
            && edges.is_unfinished()
        {
            *read += 1;
            look(edges, index as usize);
        }
        true
    })
}

impl Large {
    pub(super) fn bar_dead_ends(&mut self) -> Deduced {
        read_news(&mut self.edges, &mut self.read_for_dead_ends, |edges, index| {
            let cell = edges.cells[index];
            if cell.room == 2 && count(cell.open) == 1 {
                edges.bar(index, ALL_SIDES);
            }
        })
    }

    /// Extends each end of a piece that has only one way to go.
    pub fn follow_corridors(&mut self) -> Deduced {
        read_news(&mut self.edges, &mut self.read_for_corridors, |edges, index| {
            let cell = edges.cells[index];
            if cell.is_end() && count(cell.open) == 1 {
                edges.lay(index, Direction::numbered(cell.open.trailing_zeros()));
            }
        })
    }

    pub(super) fn bar_unreachable(&mut self) -> Deduced {
        // A sweep changes most distances at every node, and the dog's tells it little.
        if self.is_swept() || !self.edges.is_unfinished() {
            return Deduced::Nothing;
        }
        let dog = self.edges.dog as usize;
        let own = self.distances().by_neighbours(&self.edges, dog);
        if own == UNREACHABLE || u64::from(own) > self.edges.steps {
            return Deduced::Failed;
        }
        let to_door = &self.distances.scratch().to_door;
        read_news(&mut self.edges, &mut self.read_for_reach, |edges, index| {
            if to_door[index] == UNREACHABLE {
                for side in Direction::all_in(edges.cells[index].open) {
                    if to_door[edges.layout.beside(index, side)] == UNREACHABLE {
                        edges.bar(index, side.bit());
                    }
                }
            }
        })
    }

    /// With each piece taken as an edge between its ends, the route is a loop, so it lies in one block.
    pub(super) fn bar_other_blocks(&mut self) -> Deduced {
        let tarjan = self.tarjan.scratch();
        outcome(&mut self.edges, |edges| {
            let (dog, last) = (edges.dog as usize, edges.mate(edges.dog as usize));
            tarjan.reset(edges);
            tarjan.begin(dog);
            tarjan.explore(edges, Groups::Blocks, last, |index| Arcs {
                sides: edges.cells[index].open,
                jump: edges.cells[index].is_end().then(|| edges.mate(index)),
            });
            tarjan.finish(dog);
            let is_outside = |index| index != dog && tarjan.group(index) != tarjan.group(last);
            let outside: Vec<_> = edges.live().filter(|&index| is_outside(index)).collect();
            outside.into_iter().for_each(|index| edges.bar(index, ALL_SIDES));
            true
        })
    }

    /// Fails if too few edges fit. If just enough do, settles those that all matchings agree on.
    pub(super) fn settle_by_matching(&mut self) -> Deduced {
        match self.matching().spare {
            None => return Deduced::Failed,
            Some(1..) => return Deduced::Nothing,
            Some(0) => {}
        }
        let settled = self.matching.scratch().settled_edges(&self.edges, self.tarjan.scratch());
        outcome(&mut self.edges, |edges| {
            settled.into_iter().all(|(index, side, is_used)| {
                if !is_used {
                    edges.bar(index, side.bit());
                    return true;
                }
                let can_lay = edges.cells[index].open & side.bit() != 0 && edges.is_unfinished();
                can_lay.then(|| edges.lay(index, side)).is_some()
            })
        })
    }
}
