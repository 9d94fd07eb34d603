//! Memo keys of a large maze: the open edges, which ends belong together, and how many edges are missing.
//!
//! All kinds of key share the memo, so their last words differ. That of a small board is below 2³²,
//! that of [`write_whole`] from there to 2⁶³, that of a front starts with the bits 10, and that of a
//! direct route is all ones.

use std::ops::Range;
use std::sync::OnceLock;

use tremaux::{Bits, Key};

use super::edges::{Cell, Edges};
use crate::tempter::direction::Direction;

const CELL_BITS: usize = 3;
const CELLS_PER_WORD: usize = 21;
/// The lowest bit of each cell in a word.
const END_BITS: u64 = 0o111_111_111_111_111_111_111;
const FRONT_TAG: u64 = 0b10 << 62;

/// Packs fields into the words of a key, with no gaps.
struct Packer<'a> {
    key: &'a mut Key,
    word: u64,
    filled: u32,
}

impl<'a> Packer<'a> {
    #[inline(always)]
    fn new(key: &'a mut Key) -> Self {
        Self { key, word: 0, filled: 0 }
    }

    /// Appends a field of fewer than 64 bits.
    #[inline(always)]
    fn pack(&mut self, bits: u64, width: u32) {
        self.word |= bits << self.filled;
        self.filled += width;
        if self.filled >= u64::BITS {
            self.key.push(self.word);
            self.filled -= u64::BITS;
            self.word = bits >> (width - self.filled);
        }
    }
}

/// The bits that a number up to `most` takes.
#[inline(always)]
fn width_of(most: usize) -> u32 {
    usize::BITS - most.leading_zeros()
}

/// Whether a live cell is an end, and two of its edges. The other two are written with its neighbours.
#[inline(always)]
fn bits_of(cell: Cell) -> u64 {
    let sides = cell.open & (Direction::Right.bit() | Direction::Down.bit());
    u64::from(sides | u8::from(cell.is_end()))
}

/// Writes every live cell.
pub(super) fn write_whole(edges: &Edges, key: &mut Key) {
    let mut packer = Packer::new(key);
    let index_width = width_of(edges.cells.len());
    let mut expected = 0;
    for index in edges.live() {
        let cell = edges.cells[index];
        let after_gap = std::mem::replace(&mut expected, index + 1) != index;
        packer.pack(u64::from(after_gap) << CELL_BITS | bits_of(cell), CELL_BITS as u32 + 1);
        if after_gap {
            packer.pack(index as u64, index_width);
        }
        if cell.is_end() {
            packer.pack(edges.mate(index) as u64, index_width);
        }
    }
    let missing = edges.missing.min(i32::MAX as u64);
    packer.key.extend(&[packer.word, missing << 32 | u64::from(edges.live_count)]);
}

/// The [`Origin`] of a maze's straight sweep, and that of its narrow one.
#[derive(Clone, Debug, Default)]
pub(in crate::tempter) struct Origins([OnceLock<Box<Origin>>; 2]);

impl Origins {
    /// Whether a sweep starts from the origin of its kind. The first to ask becomes that, and only one
    /// under other deductions can differ.
    pub(super) fn admit(&self, edges: &Edges, plan: &[u32], is_narrow: bool) -> bool {
        let origin = self.0[usize::from(is_narrow)]
            .get_or_init(|| Origin::new(edges, plan, is_narrow).into());
        origin.plan == plan && origin.cells == *edges.cells
    }

    #[inline(always)]
    pub(super) fn get(&self, is_narrow: bool) -> &Origin {
        self.0[usize::from(is_narrow)].get().expect("a sweep was admitted")
    }
}

/// The maze where a sweep began. Keys can then leave out the cells that the sweep has not reached.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    is_narrow: bool,
    cells: Vec<Cell>,
    plan: Vec<u32>,
    /// Each cell's place in the plan, or 0 if it has none.
    places: Vec<u32>,
    /// The cells that were ends.
    ends: Vec<u32>,
}

impl Origin {
    fn new(edges: &Edges, plan: &[u32], is_narrow: bool) -> Self {
        let mut places = vec![0; edges.cells.len()];
        (0..).zip(plan).for_each(|(place, &index)| places[index as usize] = place);
        let ends = plan.iter().copied().filter(|&index| edges.cells[index as usize].is_end());
        let (cells, ends) = (edges.cells.to_vec(), ends.collect());
        Self { is_narrow, cells, plan: plan.to_vec(), places, ends }
    }

    #[inline(always)]
    pub fn place(&self, index: usize) -> usize {
        self.places[index] as usize
    }

    /// Writes the cells at the places of the `front`. Those before it must have no open edge, and
    /// those after it must be as they were.
    #[inline(always)]
    pub fn write_front(&self, edges: &Edges, front: Range<usize>, key: &mut Key) {
        let mut packer = Packer::new(key);
        // No route has this many edges, so larger numbers are alike.
        let too_many = self.plan.len() + 1;
        let (place_width, gap_width) = (width_of(too_many), width_of(front.len()));
        packer.pack(self.is_narrow.into(), 1);
        packer.pack(edges.missing.min(too_many as u64), place_width);
        packer.pack(front.start as u64, place_width);
        packer.pack(front.end as u64, place_width);

        let mut first = front.start;
        for cells in self.plan[front.clone()].chunks(CELLS_PER_WORD) {
            let add = |word, &index| word << CELL_BITS | bits_of(edges.cells[index as usize]);
            let word = cells.iter().rfold(0, add);
            packer.pack(word, (CELL_BITS * cells.len()) as u32);
            // The earlier end of a piece says how far on the other is.
            for end in Bits(word & END_BITS).map(|bit| bit as usize / CELL_BITS) {
                let mate = self.place(edges.mate(cells[end] as usize));
                let gap = mate.min(front.end).saturating_sub(first + end);
                packer.pack(gap as u64, u32::from(gap > 0) * gap_width);
            }
            first += cells.len();
        }
        for &end in self.ends.iter().filter(|&&end| self.place(end as usize) >= front.end) {
            packer.pack(self.place(edges.mate(end as usize)) as u64, place_width);
        }
        if packer.filled > u64::BITS - 2 {
            packer.key.push(std::mem::take(&mut packer.word));
        }
        packer.key.push(packer.word | FRONT_TAG);
    }
}
