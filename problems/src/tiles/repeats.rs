//! Runs of steps that another run can stand in for, after Taylor and Korf.
//!
//! The other run moves the tiles in the same way, keeps the blank within the same rectangle, and is
//! shorter or comes first in the order of the ways. The first of the shortest solutions has no run
//! that can be replaced so.

use std::collections::HashMap;

use super::layout::Shape;

/// The most steps of a run.
const LONGEST: u32 = 10;

/// A *history* has two bits for each step, the latest lowest.
pub(super) struct Repeats {
    /// A bit for each history of [`LONGEST`] steps that ends in a run which can be replaced.
    histories: Vec<u64>,
}

/// A run from the middle of a board that is large enough for any start.
#[derive(Clone, Copy)]
struct Run {
    history: u32,
    tiles: [u8; 49],
    /// The blank's row and column.
    blank: [usize; 2],
    /// The rows and columns that it has been in, as bits.
    visited: [u32; 2],
}

impl Repeats {
    pub fn new(shape: Shape) -> Self {
        let (sides, width) = ([shape.rows, shape.columns], 2 * shape.columns - 1);
        let after = |run: &Run, way: u32| {
            let (mut next, axis) = (*run, usize::from(way == 1 || way == 2));
            next.history = run.history << 2 | way;
            next.blank[axis] = (run.blank[axis] + 2 * usize::from(way >= 2)).checked_sub(1)?;
            next.visited[axis] |= 1 << next.blank[axis];
            (next.visited[axis].count_ones() as usize <= sides[axis]).then(|| {
                let [from, to] = [run.blank, next.blank].map(|[row, column]| row * width + column);
                next.tiles.swap(from, to);
                next
            })
        };
        let (blank, tiles) = (sides.map(|side| side - 1), std::array::from_fn(|cell| cell as u8));
        let mut level = vec![Run { history: 0, tiles, blank, visited: blank.map(|at| 1 << at) }];
        let mut earlier = HashMap::<_, Vec<[u32; 2]>>::new();
        let mut repeats = Self { histories: vec![0; (1 << (2 * LONGEST)) / 64] };
        for len in 1..=LONGEST {
            for run in std::mem::take(&mut level) {
                let ways = (0..4).filter(|way| len == 1 || way + run.history % 4 != 3);
                for next in ways.filter_map(|way| after(&run, way)) {
                    if repeats.ends(next.history, len) {
                        continue;
                    }
                    let others = earlier.entry(next.tiles).or_default();
                    if others
                        .iter()
                        .any(|other| (0..2).all(|axis| other[axis] & !next.visited[axis] == 0))
                    {
                        for history in
                            (next.history as usize..1 << (2 * LONGEST)).step_by(1 << (2 * len))
                        {
                            repeats.histories[history / 64] |= 1 << (history % 64);
                        }
                    } else {
                        others.push(next.visited);
                        level.push(next);
                    }
                }
            }
        }
        repeats
    }

    /// Whether a history of `len` steps ends in a run that can be replaced.
    #[inline]
    pub fn ends(&self, mut history: u32, len: u32) -> bool {
        if len < LONGEST {
            // No run turns back, so none can reach past a step before the first that does.
            history |= (3 - (history >> (2 * len - 2))) << (2 * len);
        }
        let history = history as usize % (1 << (2 * LONGEST));
        self.histories[history / 64] >> (history % 64) & 1 != 0
    }
}
