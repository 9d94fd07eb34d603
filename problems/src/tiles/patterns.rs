//! Additive pattern tables.
//!
//! The tiles are split into groups. A group's table holds, for every placement of its tiles, the
//! fewest moves *of those tiles* that bring them home. No move counts for two groups, so the
//! entries can be added.
//!
//! A board is as far from the goal as its images under turns and reflections are from theirs. Tables
//! are built only for an upright board with the blank's home as near the top left as can be. Where
//! two images are like that, they give two sums, and the larger is taken.

use std::array::from_fn;
use std::sync::Arc;

use memmap2::MmapMut;
use wide::u64x2;

use super::board::{Board, tile_at};
use super::layout::{Layout, Shape};
use super::table::States;
use crate::cpu::with_best_instructions;

/// Lays a board on the upright one.
struct Images {
    /// The layout whose tables serve.
    standard: &'static Layout,
    /// The home cells of each group's tiles there.
    groups: Vec<Vec<usize>>,
    /// The image of each cell, twice.
    cells: [Vec<usize>; 2],
    blank_home: usize,
}

impl Images {
    /// `groups` gives those of an upright board with the blank's home in cell 0.
    fn new(layout: &Layout, groups: fn(Shape) -> Vec<Vec<usize>>) -> Self {
        let Layout { shape, blank_home, .. } = *layout;
        let upright =
            Shape { rows: shape.rows.max(shape.columns), columns: shape.rows.min(shape.columns) };
        let mut images = images(shape, upright);
        images.sort_by_key(|image| image[blank_home]);
        let image_home = images[0][blank_home];
        let cells =
            [0, usize::from(images[1][blank_home] == image_home)].map(|at| images[at].clone());
        let mut groups = groups(upright);
        groups.iter_mut().flatten().filter(|home| **home == image_home).for_each(|home| *home = 0);
        Self { standard: Layout::shared(upright, image_home), groups, cells, blank_home }
    }

    /// Asks `part` what a tile adds to a word, given its home and its cell in an image.
    fn parts(&self, part: impl Fn(usize, usize) -> u64) -> Parts {
        let part = |cell: usize, tile: usize, image: &Vec<usize>| {
            image
                .get(tile ^ self.blank_home)
                .zip(image.get(cell))
                .map_or(0, |(&home, &cell)| part(home, cell))
        };
        Parts(from_fn(|cell| {
            from_fn(|tile| {
                u64x2::from_array(self.cells.each_ref().map(|image| part(cell, tile, image)))
            })
        }))
    }
}

/// By cell, then by tile: its bits in a word for each image.
struct Parts([[u64x2; 16]; 16]);

impl Parts {
    #[inline(always)]
    fn of(&self, tiles: u64) -> u64x2 {
        (0..16).fold(u64x2::ZERO, |words, cell| words | self.0[cell][tile_at(tiles, cell)])
    }
}

/// Groups of up to five tiles, whose tables are quick to build and to read.
pub(super) struct Patterns {
    /// Four bits for each tile, group after group: its cell.
    cells: Parts,
    /// Their lengths are powers of two.
    tables: Arc<[Vec<u8>]>,
}

impl Patterns {
    pub fn new(layout: &Layout) -> Self {
        let images = Images::new(layout, small_groups);
        let tables = match images.standard {
            standard if standard != layout => standard.patterns().tables.clone(),
            _ => {
                let states = |group: &[usize]| States::new(layout.shape, group.len());
                let table =
                    |group: &Vec<_>| states(group).moves_by_placement(layout.blank_home, group);
                images.groups.iter().map(table).collect()
            }
        };
        let homes = images.groups.concat();
        let slot = |home| homes.iter().position(|&other| other == home);
        Self {
            cells: images
                .parts(|home, cell| slot(home).map_or(0, |slot| (cell as u64) << (4 * slot))),
            tables,
        }
    }

    /// A number of moves that no solution is below. Inlined, it would slow the policies without it.
    #[inline(never)]
    pub fn moves_left(&self, tiles: u64) -> u32 {
        let (mut placements, mut sums) = (self.cells.of(tiles).to_array(), [0; 2]);
        for table in self.tables.iter() {
            for (sum, placements) in sums.iter_mut().zip(&mut placements) {
                *sum += u32::from(table[*placements as usize & (table.len() - 1)]);
                *placements >>= table.len().trailing_zeros();
            }
        }
        sums[0].max(sums[1])
    }
}

/// Two groups of up to seven tiles, whose tables also know where the blank is. A tile that is left
/// over counts with its Manhattan distance.
pub(super) struct Halves {
    /// A byte for each tile of a group: its cell, beside that of a tile of the other group.
    cells: Parts,
    /// 16 bits each: the cells that the groups fill, and the blank's cell.
    zones: Parts,
    tables: Arc<(States, [MmapMut; 2])>,
}

impl Halves {
    pub fn new(layout: &Layout, is_stopping: &dyn Fn() -> bool) -> Option<Self> {
        let images = Images::new(layout, halves);
        let tables = match images.standard {
            standard if standard != layout => standard.halves(is_stopping)?.tables.clone(),
            _ => {
                let states = States::new(layout.shape, images.groups[0].len());
                let table = |half: usize| {
                    states.detours(layout.blank_home, &images.groups[half], is_stopping)
                };
                let tables = [table(0)?, table(1)?];
                Arc::new((states, tables))
            }
        };
        let find = |home| {
            (0..2).find_map(|half| {
                Some((half, images.groups[half].iter().position(|&other| other == home)?))
            })
        };
        let cells = images.parts(|home, cell| {
            find(home).map_or(0, |(half, tile)| (cell as u64) << (8 * tile + 4 * half))
        });
        let zones = images.parts(|home, cell| match find(home) {
            Some((half, _)) => 1 << (16 * half + cell),
            None if home == images.standard.blank_home => (cell as u64) << 32,
            None => 0,
        });
        Some(Self { cells, zones, tables })
    }

    /// A number of moves that no solution of the board is below.
    #[inline]
    pub fn moves_left(&self, board: &Board) -> u32 {
        let tiles = board.tiles;
        board.distance()
            + 2 * with_best_instructions(
                #[inline(always)]
                move || self.detours(tiles),
            )
    }

    #[inline(always)]
    fn detours(&self, tiles: u64) -> u32 {
        let (states, [first, second]) = &*self.tables;
        let (cells, zones) = (self.cells.of(tiles), self.zones.of(tiles).to_array());
        let low = u64x2::splat(0x0f0f_0f0f_0f0f_0f0f);
        let orders = [states.order_numbers(cells & low), states.order_numbers(cells >> 4u32 & low)];
        let mut detours = 0;
        for (side, zones) in zones.into_iter().enumerate() {
            let blank = (zones >> 32) as usize;
            let sum = states.read(first, zones as u16, blank, orders[0][side])
                + states.read(second, (zones >> 16) as u16, blank, orders[1][side]);
            detours = sum.max(detours);
        }
        detours.into()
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

/// Tiles whose homes lie close together get in each other's way most.
fn small_groups(upright: Shape) -> Vec<Vec<usize>> {
    let (homes, size) = match (upright.rows, upright.columns) {
        (3, 3) => (vec![1, 2, 4, 5, 3, 6, 7, 8], 4),
        (4, 4) => (vec![1, 4, 5, 8, 12, 2, 3, 6, 7, 11, 9, 10, 13, 14, 15], 5),
        _ => ((1..upright.cells()).rev().collect(), if upright.cells() <= 9 { 4 } else { 5 }),
    };
    homes.chunks(size).map(<[_]>::to_vec).collect()
}

fn halves(upright: Shape) -> Vec<Vec<usize>> {
    let homes = Vec::from_iter(1..upright.cells());
    homes.chunks_exact(homes.len() / 2).take(2).map(<[_]>::to_vec).collect()
}
