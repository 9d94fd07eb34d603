//! The maze as edges between cells, each open, laid or barred.
//!
//! Laid edges form *pieces* of the route, anywhere in the maze. The dog and the door count as the two
//! ends of one more piece, so the task is to close all pieces into one loop. The dog walks along laid
//! edges as soon as they reach it.

use tremaux::{Bits, UndoArray, UndoStack, reversible};

use super::layout::Layout;
use crate::tempter::board::Place;
use crate::tempter::direction::{Direction, Sides};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cell {
    pub open: Sides,
    /// Laid, and not yet walked.
    pub laid: Sides,
    /// How many more edges it can take: 1 at the end of a piece, and 0 inside one.
    pub room: u8,
}

impl Cell {
    #[inline(always)]
    pub fn links(self) -> Sides {
        self.open | self.laid
    }

    #[inline(always)]
    pub fn is_end(self) -> bool {
        self.room == 1
    }
}

reversible! {
    pub(super) struct Edges {
        pub layout: Layout,
        pub cells: UndoArray<Cell>,
        /// For the end of a piece, its other end; for an unused cell, itself.
        mates: UndoArray<u32>,
        /// A bit for each *live* cell, which is one with an open edge.
        live: UndoArray<u64>,
        pub live_count: u32,
        /// The cells with any links, by colour.
        pub linked: [u32; 2],
        /// Every cell, and again whenever it loses an edge, so that rules need only read the news.
        pub touched: UndoStack<u32>,
        pub trail: UndoStack<Direction>,
        pub dog: u32,
        pub door: u32,
        /// The edges still to be laid.
        pub missing: u64,
        pub steps: u64,
        pieces: u32,
        /// Whether some end has no open edge.
        stuck: bool,
    }
}

impl Edges {
    pub fn new(layout: Layout, ends: [Place; 2], steps: u64, free: impl Fn(Place) -> bool) -> Self {
        let (height, width) = layout.size();
        let mut cells = vec![Cell::default(); height * width];
        for place in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
            let index = layout.index(place);
            cells[index].room = if ends.contains(&place) { 1 } else { 2 * u8::from(free(place)) };
            for (side, is_inside) in [(Direction::Up, place.0 > 0), (Direction::Left, place.1 > 0)]
            {
                let other = layout.beside(index, side);
                if is_inside && cells[index].room > 0 && cells[other].room > 0 {
                    cells[index].open |= side.bit();
                    cells[other].open |= side.opposite().bit();
                }
            }
        }
        let (mut live, mut linked) = (vec![0; cells.len().div_ceil(64)], [0; 2]);
        let touched: Vec<_> =
            (0..).zip(&cells).filter(|(_, cell)| cell.open != 0).map(|(index, _)| index).collect();
        for &index in &touched {
            live[index as usize / 64] |= 1 << (index % 64);
            linked[index as usize % 2] += 1;
        }
        let [dog, door] = ends.map(|place| layout.index(place));
        let mut edges = Self {
            layout,
            stuck: cells[dog].open == 0 || cells[door].open == 0,
            mates: Vec::from_iter(0..cells.len() as u32).into(),
            cells: cells.into(),
            live: live.into(),
            live_count: touched.len() as u32,
            linked,
            touched: touched.into(),
            trail: UndoStack::default(),
            dog: dog as u32,
            door: door as u32,
            missing: steps,
            steps,
            pieces: 1,
        };
        edges.pair(dog, door);
        edges
    }

    #[inline(always)]
    pub fn mate(&self, end: usize) -> usize {
        self.mates[end] as usize
    }

    /// The live cells, by rising index.
    #[inline(always)]
    pub fn live(&self) -> impl Iterator<Item = usize> {
        let words = self.live.iter().enumerate();
        words.flat_map(|(number, &word)| Bits(word).map(move |bit| number * 64 + bit as usize))
    }

    #[inline(always)]
    pub fn neighbours(&self, index: usize, sides: Sides) -> impl Iterator<Item = usize> + use<> {
        let layout = self.layout;
        Direction::all_in(sides).map(move |side| layout.beside(index, side))
    }

    /// Whether the route is plainly past completing: each piece still needs an edge at each end.
    #[inline(always)]
    pub fn is_broken(&self) -> bool {
        self.stuck || self.missing < self.pieces.into()
    }

    #[inline(always)]
    pub fn is_unfinished(&self) -> bool {
        self.missing > 0 && !self.is_broken()
    }

    /// Replaces a cell by one with fewer open or laid edges.
    #[inline(always)]
    fn write(&mut self, index: usize, cell: Cell) {
        let old = self.cells.set(index, cell);
        if old.open != 0 && cell.open == 0 {
            self.live.update(index / 64, |word| word & !(1 << (index % 64)));
            self.live_count -= 1;
            self.stuck |= cell.is_end();
        }
        self.linked[index % 2] -= u32::from(old.links() != 0 && cell.links() == 0);
        self.touched.push(index as u32);
    }

    /// Bars those of a cell's `sides` that are open.
    #[inline]
    pub fn bar(&mut self, index: usize, sides: Sides) {
        let cell = self.cells[index];
        if cell.open & sides != 0 {
            self.write(index, Cell { open: cell.open & !sides, ..cell });
            self.bar_from_outside(index, cell.open & sides);
        }
    }

    #[inline(always)]
    fn bar_from_outside(&mut self, index: usize, sides: Sides) {
        for side in Direction::all_in(sides) {
            let other = self.layout.beside(index, side);
            let cell = self.cells[other];
            self.write(other, Cell { open: cell.open & !side.opposite().bit(), ..cell });
        }
    }

    /// Lays an open edge of an [unfinished](Self::is_unfinished) route.
    pub fn lay(&mut self, index: usize, side: Direction) {
        let other = self.layout.beside(index, side);
        let (first, last) = (self.mate(index), self.mate(other));
        self.missing -= 1;
        self.pieces += 1;
        for (index, side) in [(index, side), (other, side.opposite())] {
            let Cell { open, laid, room } = self.cells[index];
            let (mut open, laid) = (open & !side.bit(), laid | side.bit());
            if room == 1 {
                self.pieces -= 1;
                self.bar_from_outside(index, std::mem::take(&mut open));
            }
            self.write(index, Cell { open, laid, room: room - 1 });
        }
        if first != other {
            self.pair(first, last);
        }
        self.advance();
    }

    /// Notes the two ends of a piece. An edge between them would close the loop, as only the last may.
    #[inline(always)]
    fn pair(&mut self, first: usize, last: usize) {
        self.mates.set(first, last as u32);
        self.mates.set(last, first as u32);
        if (self.pieces, self.missing) != (1, 1) {
            self.bar(first, self.layout.sides_towards(first, last));
        }
    }

    #[inline(always)]
    fn advance(&mut self) {
        let mut dog = self.dog as usize;
        while let Some(side) = Direction::all_in(self.cells[dog].laid).next() {
            self.write(dog, Cell::default());
            dog = self.layout.beside(dog, side);
            let cell = self.cells[dog];
            self.write(dog, Cell { laid: cell.laid & !side.opposite().bit(), ..cell });
            self.trail.push(side);
            self.steps -= 1;
        }
        self.dog = dog as u32;
    }
}
