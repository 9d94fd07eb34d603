//! A maze of up to 8×8 cells in one word.

use tremaux::{Bits, Deduced, Key};

use super::bitboard::{
    BLACK, DISTANCES, SIDE, flood, in_three, in_two, neighbours, shifts, sides_in,
};
use super::board::{Board, Place};
use super::direction::{Direction, Sides, count};

const DOOR_SHIFT: u32 = 6;
const STEPS_SHIFT: u32 = 16;

#[derive(Clone, Copy, Default)]
pub struct Small {
    pub(super) free: u64,
    /// The steps left, the door's cell and the dog's. As one number, a step is one addition and a
    /// snapshot never waits for several narrow writes.
    packed: u32,
}

impl Small {
    #[inline]
    pub fn new(free: u64, start: Place, door: Place, steps: u16) -> Self {
        let cell = |(row, column): Place| (row * SIDE + column) as u32;
        Self {
            free,
            packed: u32::from(steps) << STEPS_SHIFT | cell(door) << DOOR_SHIFT | cell(start),
        }
    }

    #[inline(always)]
    fn dog_cell(&self) -> usize {
        self.packed as usize % 64
    }

    #[inline(always)]
    fn door_cell(&self) -> usize {
        (self.packed >> DOOR_SHIFT) as usize % 64
    }

    #[inline(always)]
    pub(super) fn dog_bit(&self) -> u64 {
        1 << self.dog_cell()
    }

    #[inline(always)]
    pub(super) fn door_bit(&self) -> u64 {
        1 << self.door_cell()
    }

    /// The directions in which one of the `cells` lies next to the dog.
    #[inline(always)]
    pub(super) fn steps_into(&self, cells: u64) -> Sides {
        sides_in(cells, self.dog_cell())
    }

    /// The `steps`, sorted into those to a cell with no free neighbour, with one, two and three.
    #[inline(always)]
    pub(super) fn by_onward_moves(&self, steps: Sides) -> [Sides; 4] {
        let sides = shifts(self.free);
        let [one, two, three] = [neighbours(self.free), in_two(sides), in_three(sides)]
            .map(|cells| self.steps_into(cells));
        [!one, one & !two, two & !three, three].map(|class| class & steps)
    }

    /// Moves the dog by one cell, which takes one of its steps.
    #[inline(always)]
    pub(super) fn move_dog(&mut self, direction: Direction) {
        const CHANGES: [i32; 4] = [-(SIDE as i32), 1, SIDE as i32, -1];
        let change = CHANGES[direction as usize] - (1 << STEPS_SHIFT);
        self.packed = self.packed.wrapping_add_signed(change);
    }

    #[inline(always)]
    fn keep(&mut self, cells: u64) -> Deduced {
        if std::mem::replace(&mut self.free, cells) == cells {
            Deduced::Nothing
        } else {
            Deduced::Changed
        }
    }

    #[inline]
    pub fn key(&self, key: &mut Key) {
        key.extend(&[self.free, self.packed.into()]);
    }
}

impl Board for Small {
    #[inline(always)]
    fn position(&self) -> Place {
        (self.dog_cell() / SIDE, self.dog_cell() % SIDE)
    }

    #[inline(always)]
    fn door(&self) -> Place {
        (self.door_cell() / SIDE, self.door_cell() % SIDE)
    }

    #[inline(always)]
    fn steps_left(&self) -> u64 {
        (self.packed >> STEPS_SHIFT).into()
    }

    #[inline]
    fn is_free(&self, (row, column): Place) -> bool {
        row < SIDE && column < SIDE && self.free >> (row * SIDE + column) & 1 == 1
    }

    #[inline(always)]
    fn colours(&self) -> [u64; 2] {
        let own = if BLACK >> self.dog_cell() & 1 == 1 { BLACK } else { !BLACK };
        [own, !own].map(|colour| (self.free & colour).count_ones().into())
    }

    #[inline(always)]
    fn manhattan_distance(&self) -> u64 {
        DISTANCES[self.packed as usize % DISTANCES.len()].into()
    }

    #[inline(always)]
    fn onward_moves(&self, exit: Direction) -> u32 {
        count(sides_in(self.free, exit.beside(self.dog_cell(), SIDE) % 64)).into()
    }

    #[inline]
    fn drop_unreachable(&mut self) -> Deduced {
        let (dog, door) = (self.dog_bit(), self.door_bit());
        let mut reached = door;
        for _ in 1..self.steps_left() {
            let wider = reached | neighbours(reached) & self.free;
            if std::mem::replace(&mut reached, wider) == wider {
                break;
            }
        }
        let in_time = if self.steps_left() == 0 { door } else { neighbours(reached) };
        if in_time & dog == 0 { Deduced::Failed } else { self.keep(reached & self.free) }
    }

    #[inline]
    fn drop_dead_ends(&mut self) -> Deduced {
        let (ends, mut free) = (self.dog_bit() | self.door_bit(), self.free);
        loop {
            let fewer = free & in_two(shifts(free | ends));
            if std::mem::replace(&mut free, fewer) == fewer {
                return self.keep(free);
            }
        }
    }

    #[inline]
    fn drop_pockets(&mut self, _: u32) -> Deduced {
        let (dog, door) = (self.dog_bit(), self.door_bit());
        // Most often the free cells are in one piece, which one flood shows.
        let by_door = neighbours(door) & self.free;
        let mut free = self.free;
        let seed = by_door & by_door.wrapping_neg();
        if seed == 0 || neighbours(dog) & free == 0 || seed | flood(seed, free) != free {
            free = flood(dog, flood(door, free));
        }
        // A pocket hangs on a cell with three neighbours or more, which the ring around it does not
        // join up. Few cells are like that, and a flood settles each.
        let sides = shifts(free | dog | door);
        let [up, right, down, left] = sides;
        let ring_breaks = [
            up & !(right & right >> SIDE),
            right & !(down & right << SIDE),
            down & !(left & left << SIDE),
            left & !(up & left >> SIDE),
        ];
        for neck in Bits(free & in_three(sides) & in_two(ring_breaks)).map(|cell| 1 << cell) {
            free &= neck | flood(dog | door, free & !neck);
        }
        self.keep(free)
    }
}
