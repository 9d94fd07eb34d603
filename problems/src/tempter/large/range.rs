//! Routes that are not much longer than the shortest.
//!
//! Their *slack* is the steps to spare. Such a route soon leaves each cell too far behind to come
//! back to it, so of all that it has done, only its last few steps bear on the rest.

use tremaux::{Deduced, Key};

use super::Large;
use super::deduce::{ALL_SIDES, outcome};
use super::distances::UNREACHABLE;
use crate::tempter::board::Board;

impl Large {
    /// At the root, bars the cells that are too far out of the way. With up to `most_slack`, it also
    /// makes the route [direct](Self::slack).
    pub fn bar_out_of_range(&mut self, most_slack: u64, most_cells: u32) -> Deduced {
        if self.has_moved || !self.edges.is_unfinished() {
            return Deduced::Nothing;
        }
        let (edges, distances) = (&self.edges, self.distances());
        let mut is_in_range = vec![false; edges.cells.len()];
        let (mut queue, mut read) = (vec![(edges.dog as usize, edges.steps)], 0);
        is_in_range[edges.dog as usize] = true;
        while let Some(&(index, steps)) = queue.get(read) {
            read += 1;
            for next in edges.neighbours(index, edges.cells[index].links()) {
                let distance = distances.to_door[next];
                if distance != UNREACHABLE && u64::from(distance) < steps && !is_in_range[next] {
                    is_in_range[next] = true;
                    queue.push((next, steps - 1));
                }
            }
        }
        let shortest = distances.by_neighbours(edges, edges.dog as usize);
        let slack = edges.steps.checked_sub(shortest.into()).filter(|&slack| slack <= most_slack);
        let to_door = slack.filter(|_| self.slack.is_none()).map(|_| distances.to_door.clone());
        let outside: Vec<_> = edges.live().filter(|&index| !is_in_range[index]).collect();
        drop(distances);
        let deduced = outcome(&mut self.edges, |edges| {
            outside.into_iter().for_each(|index| edges.bar(index, ALL_SIDES));
            true
        });
        let Some(to_door) = to_door else { return deduced };
        self.root_distances.extend(to_door);
        self.slack = slack;
        self.is_loose = !self.is_tight(most_cells);
        if deduced == Deduced::Failed { deduced } else { Deduced::Changed }
    }

    /// Writes the dog, the steps left, and the cells behind it that it would have time to pass again.
    pub(super) fn direct_key(&self, slack: u64, key: &mut Key) {
        let (edges, dog) = (&self.edges, self.position());
        let mut index = edges.dog as usize;
        key.push(edges.steps.min(u32::MAX.into()) << 32 | u64::from(edges.dog));
        let mut behind = smallvec::SmallVec::<[u64; 32]>::new();
        for step in edges.trail.iter().rev().take(slack as usize) {
            index = edges.layout.beside(index, step.opposite());
            let (row, column) = edges.layout.place(index as u32);
            let way_back = row.abs_diff(dog.0) + column.abs_diff(dog.1);
            if way_back as u64 + u64::from(self.root_distances[index]) <= edges.steps {
                behind.push(index as u64);
            }
        }
        behind.sort_unstable();
        for three in behind.chunks(3) {
            key.push(three.iter().fold(1, |word, index| word << 21 | index));
        }
        // No other kind of key ends so.
        key.push(u64::MAX);
    }
}
