//! Deciding the edges line by line.
//!
//! All that the decided part passes on is where its pieces cross the frontier and which of those ends
//! belong together. So the memo meets the same few states again and again, and does the work of
//! dynamic programming.

use super::edges::Edges;
use crate::tempter::direction::count;
use crate::wavefront::{self, PLANNING_VISITS, Sequence};

/// The live cells in an order that follows the shape of the maze, where that beats straight lines.
pub(super) fn narrowest(edges: &Edges) -> Sequence {
    if edges.live_count as usize > PLANNING_VISITS {
        return Sequence { vertices: by_lines(edges), work: u128::MAX };
    }
    let cells: Vec<_> = edges.live().map(|index| index as u32).collect();
    let neighbours = |index: u32| {
        let open = edges.cells[index as usize].open;
        edges.neighbours(index as usize, open).map(|other| other as u32)
    };
    // A cell with two decided edges can be unused, an end, or full.
    wavefront::narrowest(&cells, neighbours, [by_lines(edges)], cells.len(), [0, 5, 7])
}

/// The live cells, line by line. The lines run across a long maze, for a short frontier. Otherwise
/// the sweep starts on the side with the fewest edges, where a lost cause shows soonest.
pub(super) fn by_lines(edges: &Edges) -> Vec<u32> {
    let mut cells: Vec<_> = edges.live().map(|index| index as u32).collect();
    let coordinate =
        |index: u32, axis: usize| <[_; 2]>::from(edges.layout.place(index))[axis] as i64;
    let total = |term: &dyn Fn(u32) -> i64| cells.iter().map(|&index| term(index)).sum::<i64>();
    let [(row_spread, row_tilt), (column_spread, column_tilt)] = [0, 1].map(|axis| {
        let sum = total(&|index| coordinate(index, axis));
        let off_centre = |index| coordinate(index, axis) * cells.len() as i64 - sum;
        let weight = |index: u32| i64::from(count(edges.cells[index as usize].open));
        (total(&|index| off_centre(index).abs()), total(&|index| off_centre(index) * weight(index)))
    });
    let is_long = 4 * row_spread.max(column_spread) > 5 * row_spread.min(column_spread);
    let by_columns =
        if is_long { column_spread > row_spread } else { column_tilt.abs() > row_tilt.abs() };
    cells.sort_by_cached_key(|&index| {
        let [row, column] = [(0, row_tilt), (1, column_tilt)]
            .map(|(axis, tilt)| coordinate(index, axis) * if tilt < 0 { -1 } else { 1 });
        if by_columns { (column, row) } else { (row, column) }
    });
    cells
}
