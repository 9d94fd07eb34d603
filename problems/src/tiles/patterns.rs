//! Additive pattern tables.
//!
//! The tiles are split into groups. A group's table holds, for every placement of its tiles, the
//! fewest moves *of those tiles* that bring them home. No move counts for two groups, so the
//! entries can be added.
//!
//! A board is as far from the goal as its images under turns and reflections are from theirs. Tables
//! are built only for an upright board with the blank's home as near the top left as can be. Where
//! two images are like that, they give two sums, and the larger is taken.

use std::sync::Arc;

use tremaux::Bits;

use super::board::tile_at;
use super::layout::{Layout, Shape};

/// A *placement* has four bits for each tile of a group: its cell.
pub(super) struct Patterns {
    /// By cell, then by tile: its part of all groups' placements, end to end, for both images.
    parts: [[[u64; 2]; 16]; 16],
    /// Their lengths are powers of two.
    tables: Arc<[Vec<u8>]>,
}

impl Patterns {
    pub fn new(layout: &Layout) -> Self {
        let Layout { shape, blank_home, .. } = *layout;
        let upright =
            Shape { rows: shape.rows.max(shape.columns), columns: shape.rows.min(shape.columns) };
        let mut images = images(shape, upright);
        images.sort_by_key(|image| image[blank_home]);
        let image_home = images[0][blank_home];
        let second = usize::from(images[1][blank_home] == image_home);

        let groups = groups(upright, image_home);
        let tiles = groups.concat();
        let mut parts = [[[0; 2]; 16]; 16];
        for (side, image) in [&images[0], &images[second]].into_iter().enumerate() {
            for (home, imaged) in image.iter().enumerate() {
                let Some(slot) = tiles.iter().position(|tile| tile == imaged) else { continue };
                for (cell, &imaged) in image.iter().enumerate() {
                    parts[cell][home ^ blank_home][side] = (imaged as u64) << (4 * slot);
                }
            }
        }
        let tables = match Layout::shared(upright, image_home) {
            standard if standard != layout => standard.patterns().tables.clone(),
            _ => groups.iter().map(|group| table(Frame::new(shape), blank_home, group)).collect(),
        };
        Self { parts, tables }
    }

    /// A number of moves that no solution of the board with these `tiles` is below.
    #[inline]
    pub fn moves_left(&self, tiles: u64) -> u32 {
        let mut placements = [0; 2];
        for (cell, parts) in self.parts.iter().enumerate() {
            let [direct, mirrored] = parts[tile_at(tiles, cell)];
            placements = [placements[0] | direct, placements[1] | mirrored];
        }
        let mut sums = [0; 2];
        for table in self.tables.iter() {
            for (sum, placements) in sums.iter_mut().zip(&mut placements) {
                *sum += u32::from(table[*placements as usize & (table.len() - 1)]);
                *placements >>= table.len().trailing_zeros();
            }
        }
        sums[0].max(sums[1])
    }
}

/// The ways to lay a board on an upright one, each as the image of every cell.
fn images(shape: Shape, upright: Shape) -> Vec<Vec<usize>> {
    let fits = |&turn: &u8| shape.rows == shape.columns || (turn & 1 != 0) == (shape != upright);
    let image = |turn: u8, cell| {
        let [row, column] = shape.row_and_column(cell);
        let [row, column] = if turn & 1 == 0 { [row, column] } else { [column, row] };
        let row = if turn & 2 == 0 { row } else { upright.rows - 1 - row };
        let column = if turn & 4 == 0 { column } else { upright.columns - 1 - column };
        row * upright.columns + column
    };
    (0..8)
        .filter(fits)
        .map(|turn| (0..shape.cells()).map(|cell| image(turn, cell)).collect())
        .collect()
}

/// The home cells of each group's tiles. Tiles that lie close together get in each other's way most.
fn groups(upright: Shape, blank_home: usize) -> Vec<Vec<usize>> {
    let (cells, size) = match (upright.rows, upright.columns) {
        (3, 3) => (vec![1, 2, 4, 5, 3, 6, 7, 8], 4),
        (4, 4) => (vec![1, 4, 5, 8, 12, 2, 3, 6, 7, 11, 9, 10, 13, 14, 15], 5),
        _ => ((1..upright.cells()).rev().collect(), if upright.cells() <= 9 { 4 } else { 5 }),
    };
    let swapped = |&cell: &usize| if cell == blank_home { 0 } else { cell };
    cells.chunks(size).map(|group| group.iter().map(swapped).collect()).collect()
}

/// A board's cells as bits.
#[derive(Clone, Copy)]
struct Frame {
    all: u32,
    /// The cells that have one to their left.
    inner: u32,
    width: usize,
}

impl Frame {
    fn new(shape: Shape) -> Self {
        let inner =
            (0..shape.cells()).filter(|cell| cell % shape.columns > 0).map(|cell| 1 << cell);
        Self { all: (1 << shape.cells()) - 1, inner: inner.sum(), width: shape.columns }
    }

    /// The cells next to any of `cells`, and some below the board.
    #[inline]
    fn neighbours(self, cells: u32) -> u32 {
        cells << 1 & self.inner
            | (cells & self.inner) >> 1
            | cells << self.width
            | cells >> self.width
    }

    /// The cells that the blank can reach from `start` through `free`.
    #[inline]
    fn region(self, start: u32, free: u32) -> u16 {
        let mut reached = start;
        loop {
            let grown = reached | self.neighbours(reached) & free;
            if grown == reached {
                return reached as u16;
            }
            reached = grown;
        }
    }
}

/// Fills a group's table level by level from the goal. The other tiles move for free, so all that
/// matters of the blank is the region that the group's tiles shut it in.
fn table(frame: Frame, blank_home: usize, group: &[usize]) -> Vec<u8> {
    let cell_of = |placement: u32, slot: usize| placement >> (4 * slot) & 15;
    let free_in = |placement| {
        (0..group.len()).fold(frame.all, |free, slot| free ^ 1 << cell_of(placement, slot))
    };

    let home = group.iter().rev().fold(0, |placement, &cell| placement << 4 | cell as u32);
    let mut table = vec![0; 1 << (4 * group.len())];
    let mut blanks_seen = vec![0u16; table.len()];
    blanks_seen[home as usize] = frame.region(1 << blank_home, free_in(home));
    let mut level = vec![(home, blanks_seen[home as usize])];
    let mut moves = 0;
    while !level.is_empty() {
        moves += 1;
        for (placement, blanks) in std::mem::take(&mut level) {
            let free = free_in(placement);
            for slot in 0..group.len() {
                let from = cell_of(placement, slot);
                for to in Bits((frame.neighbours(1 << from) & u32::from(blanks)).into()) {
                    let next = placement ^ (from ^ to) << (4 * slot);
                    let seen = &mut blanks_seen[next as usize];
                    if *seen & 1 << from == 0 {
                        if *seen == 0 {
                            table[next as usize] = moves;
                        }
                        let blanks = frame.region(1 << from, free ^ 1 << from ^ 1 << to);
                        *seen |= blanks;
                        level.push((next, blanks));
                    }
                }
            }
        }
    }
    table
}
