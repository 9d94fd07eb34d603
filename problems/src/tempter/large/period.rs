//! Parity, for any modulus. Where all junctions lie on a lattice, as in most drawn mazes, the lengths
//! of two routes differ by a multiple of 4 or more.

use super::edges::Edges;
use crate::tempter::direction::Direction;

/// Whether every walk to the door that never turns round has the wrong length, modulo the greatest
/// common divisor of the differences between two such walks that end with the same step.
pub(super) fn is_wrong(edges: &Edges) -> bool {
    // The length of the first walk to enter each cell in each direction, or 0.
    let mut lengths = vec![[0u32; 4]; edges.cells.len()];
    let (mut queue, mut read, mut period) = (vec![(edges.dog as usize, 0, 0)], 0, 0);
    while let Some(&(index, way_back, length)) = queue.get(read) {
        read += 1;
        for side in Direction::all_in(edges.cells[index].links() & !way_back) {
            let next = edges.layout.beside(index, side);
            match &mut lengths[next][side as usize] {
                _ if next == edges.dog as usize => {}
                first @ 0 => {
                    *first = length + 1;
                    if next != edges.door as usize {
                        queue.push((next, side.opposite().bit(), length + 1));
                    }
                }
                first => period = gcd(period, length + 1 - *first),
            }
        }
        // That is plain parity, and open ground shows it within a few steps.
        if period == 2 {
            return false;
        }
    }
    let fits = |first: u32| edges.steps.abs_diff(first.into()).is_multiple_of(period.into());
    !lengths[edges.door as usize].into_iter().any(|first| first != 0 && fits(first))
}

fn gcd(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { gcd(other, one % other) }
}
