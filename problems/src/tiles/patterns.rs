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

use memmap2::MmapMut;
use tremaux::Preparation;
use wide::u64x2;

use super::board::{Board, tile_at};
use super::layout::{Layout, Shape};
use super::table::{Detours, Distances, States};

/// Lays a board on the upright one.
pub(super) struct Images {
    /// The shape and the blank's home of the board whose tables serve.
    pub upright: Shape,
    pub image_home: usize,
    /// The image of each cell, twice.
    cells: [Vec<usize>; 2],
    blank_home: usize,
}

impl Images {
    pub fn new(layout: &Layout) -> Self {
        let Layout { shape, blank_home, .. } = *layout;
        let upright =
            Shape { rows: shape.rows.max(shape.columns), columns: shape.rows.min(shape.columns) };
        let mut images = images(shape, upright);
        images.sort_by_key(|image| image[blank_home]);
        let image_home = images[0][blank_home];
        let cells =
            [0, usize::from(images[1][blank_home] == image_home)].map(|at| images[at].clone());
        Self { upright, image_home, cells, blank_home }
    }

    /// The home cells of each group's tiles on the upright board. `usual` gives them for one with the
    /// blank's home in cell 0.
    fn groups(&self, usual: fn(Shape) -> Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        let mut groups = usual(self.upright);
        let homes = groups.iter_mut().flatten();
        homes.filter(|home| **home == self.image_home).for_each(|home| *home = 0);
        groups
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

/// Builds the tables of [`Patterns`], a group in each slice.
pub(super) struct SmallTables(Vec<Vec<u8>>);

impl Preparation for SmallTables {
    type Input = Images;
    type Output = Vec<Vec<u8>>;

    fn begin(_: &Images) -> Self {
        Self(Vec::new())
    }

    fn advance(&mut self, images: &Images) -> Option<Self::Output> {
        let (Self(tables), groups) = (self, images.groups(small_groups));
        let group = &groups[tables.len()];
        let states = States::new(images.upright, group.len());
        let mut distances = Distances::new(&states, images.image_home, group);
        while distances.deepen(&states) {}
        tables.push(distances.by_placement(&states));
        (tables.len() == groups.len()).then(|| std::mem::take(tables))
    }
}

/// Groups of up to five tiles, whose tables are quick to build and to read.
pub(super) struct Patterns {
    /// Four bits for each tile, group after group: its cell.
    cells: Parts,
    /// Their lengths are powers of two.
    tables: &'static [Vec<u8>],
}

impl Patterns {
    pub fn new(images: &Images, tables: &'static [Vec<u8>]) -> Self {
        let homes = images.groups(small_groups).concat();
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
        for table in self.tables {
            for (sum, placements) in sums.iter_mut().zip(&mut placements) {
                *sum += u32::from(table[*placements as usize & (table.len() - 1)]);
                *placements >>= table.len().trailing_zeros();
            }
        }
        sums[0].max(sums[1])
    }
}

/// Builds the tables of [`Halves`], one after the other.
pub(super) struct LargeTables {
    states: States,
    groups: Vec<Vec<usize>>,
    tables: Vec<MmapMut>,
    /// How far the next table has got, if it is begun.
    stage: Option<Stage>,
}

enum Stage {
    Searching(Distances),
    Filling(Detours),
}

impl Preparation for LargeTables {
    type Input = Images;
    type Output = (States, [MmapMut; 2]);

    fn begin(images: &Images) -> Self {
        let groups = images.groups(halves);
        let states = States::new(images.upright, groups[0].len());
        Self { states, groups, tables: Vec::new(), stage: None }
    }

    fn advance(&mut self, images: &Images) -> Option<Self::Output> {
        let (states, group) = (&self.states, &self.groups[self.tables.len()]);
        self.stage = match self.stage.take() {
            None => Some(Stage::Searching(Distances::new(states, images.image_home, group))),
            Some(Stage::Searching(mut distances)) => Some(if distances.deepen(states) {
                Stage::Searching(distances)
            } else {
                Stage::Filling(Detours::new(states, distances))
            }),
            Some(Stage::Filling(mut detours)) => {
                if detours.fill_block(states, group) {
                    Some(Stage::Filling(detours))
                } else {
                    self.tables.push(detours.table);
                    None
                }
            }
        };
        if self.tables.len() < 2 {
            return None;
        }
        Some((states.clone(), [self.tables.remove(0), self.tables.remove(0)]))
    }
}

/// Two groups of up to seven tiles, whose tables also know where the blank is. A tile that is left
/// over counts with its Manhattan distance.
pub(super) struct Halves {
    /// A byte for each tile of a group: its cell, beside that of a tile of the other group.
    cells: Parts,
    /// 16 bits each: the cells that the groups fill, and the blank's cell.
    zones: Parts,
    tables: &'static (States, [MmapMut; 2]),
}

impl Halves {
    pub fn new(images: &Images, tables: &'static (States, [MmapMut; 2])) -> Self {
        let groups = images.groups(halves);
        let find = |home| {
            (0..2).find_map(|half| {
                Some((half, groups[half].iter().position(|&other| other == home)?))
            })
        };
        let cells = images.parts(|home, cell| {
            find(home).map_or(0, |(half, tile)| (cell as u64) << (8 * tile + 4 * half))
        });
        let zones = images.parts(|home, cell| match find(home) {
            Some((half, _)) => 1 << (16 * half + cell),
            None if home == images.image_home => (cell as u64) << 32,
            None => 0,
        });
        Self { cells, zones, tables }
    }

    /// A number of moves that no solution of the board is below.
    #[inline]
    pub fn moves_left(&self, board: &Board) -> u32 {
        board.distance() + 2 * self.detours(board.tiles)
    }

    /// Inlined, it would slow the policies without it.
    #[inline(never)]
    fn detours(&self, tiles: u64) -> u32 {
        let (states, [first, second]) = self.tables;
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
