//! Nine bits for each box of the grid, laid out so that one vector instruction works on all boxes.
//!
//! A lane is a band of three boxes, and the fourth lane is empty. Each box has a spare bit above its
//! nine, which takes a carry. The bits are digits, or else the box's cells in reading order.

use wide::bytemuck::cast;
use wide::u32x4;

pub(super) type Boxes = u32x4;

/// The same ten bits in every box.
#[inline(always)]
pub(super) const fn in_each_box(bits: u32) -> Boxes {
    let band = bits | bits << 10 | bits << 20;
    Boxes::from_array([band, band, band, 0])
}

pub(super) const NONE: Boxes = in_each_box(0);
pub(super) const ALL: Boxes = in_each_box(0x1ff);
pub(super) const FIRST: Boxes = in_each_box(1);
const SPARE: Boxes = in_each_box(0x200);

/// The spare bit of each box that is not empty.
#[inline(always)]
fn any(boxes: Boxes) -> Boxes {
    (boxes + ALL) & SPARE
}

/// All nine bits of each box that is not empty.
#[inline(always)]
pub(super) fn all_if_any(boxes: Boxes) -> Boxes {
    let any = any(boxes);
    any - (any >> 9u32)
}

/// Each box without its lowest bit.
#[inline(always)]
pub(super) fn without_lowest(boxes: Boxes) -> Boxes {
    boxes & ((boxes | SPARE) - FIRST)
}

/// Gives each box the bits of the next and of the last box of its band. They spill past the band.
#[inline(always)]
pub(super) fn along_band(boxes: Boxes) -> [Boxes; 2] {
    [boxes >> 10u32 | boxes << 20u32, boxes >> 20u32 | boxes << 10u32]
}

/// The same for its stack.
#[inline(always)]
pub(super) fn along_stack(boxes: Boxes) -> [Boxes; 2] {
    let [top, middle, bottom, spare] = boxes.to_array();
    [[middle, bottom, top, spare], [bottom, top, middle, spare]].map(Boxes::from_array)
}

/// The set of cells for which `digits` gives any, when asked for each place in a box.
#[inline(always)]
pub(super) fn cells_with(digits: impl Fn(usize) -> Boxes) -> Boxes {
    (0..9).fold(NONE, |cells, place| (cells | any(digits(place))) >> 1u32)
}

/// Where a cell is kept.
#[derive(Clone, Copy)]
pub(super) struct Address {
    /// Among the cells of its box.
    pub place: u8,
    pub band: u8,
    /// Of its box in the band's lane.
    pub shift: u8,
}

impl Address {
    /// The nine bits of the cell's box.
    #[inline(always)]
    pub fn read(self, boxes: &Boxes) -> u32 {
        boxes.as_array()[usize::from(self.band % 4)] >> self.shift & 0x1ff
    }
}

pub(super) struct Geometry {
    pub addresses: [Address; 81],
    /// For each bit of a set of cells, its cell.
    cells: [u8; 128],
    /// For each cell, the set of that cell alone.
    pub only: [Boxes; 81],
    /// For each cell, the 20 others that share a unit with it.
    pub peers: [Boxes; 81],
    /// The cells of the rows, the columns and the boxes.
    pub units: [[u8; 9]; 27],
}

pub(super) static GEOMETRY: Geometry = {
    const fn address(cell: usize) -> Address {
        let (row, column) = (cell as u8 / 9, cell as u8 % 9);
        Address { place: row % 3 * 3 + column % 3, band: row / 3, shift: column / 3 * 10 }
    }
    const fn box_of(cell: usize) -> usize {
        cell / 27 * 3 + cell % 9 / 3
    }
    let mut all = Geometry {
        addresses: [address(0); 81],
        cells: [0; 128],
        only: [NONE; 81],
        peers: [NONE; 81],
        units: [[0; 9]; 27],
    };
    let mut cell = 0;
    while cell < 81 {
        let (mut only, mut peers, mut other) = ([0; 4], [0; 4], 0);
        while other < 81 {
            if cell / 9 == other / 9 || cell % 9 == other % 9 || box_of(cell) == box_of(other) {
                let (set, at) =
                    (if other == cell { &mut only } else { &mut peers }, address(other));
                set[at.band as usize] |= 1 << (at.shift + at.place);
            }
            other += 1;
        }
        let at = address(cell);
        (all.only[cell], all.peers[cell]) = (Boxes::from_array(only), Boxes::from_array(peers));
        all.addresses[cell] = at;
        all.cells[(32 * at.band + at.shift + at.place) as usize] = cell as u8;
        all.units[cell / 9][cell % 9] = cell as u8;
        all.units[9 + cell % 9][cell / 9] = cell as u8;
        all.units[18 + box_of(cell)][at.place as usize] = cell as u8;
        cell += 1;
    }
    all
};

/// The number of bits.
#[inline(always)]
pub(super) fn count(bits: Boxes) -> u32 {
    cast::<_, u128>(bits).count_ones()
}

/// The cells of a set, box by box.
#[inline(always)]
pub(super) fn each(cells: Boxes) -> impl Iterator<Item = usize> {
    let [top, middle, bottom, _] = cells.to_array().map(u128::from);
    let mut left = top | middle << 32 | bottom << 64;
    std::iter::from_fn(move || {
        (left != 0).then(|| {
            let bit = left.trailing_zeros() as usize;
            left &= left - 1;
            GEOMETRY.cells[bit % 128].into()
        })
    })
}
