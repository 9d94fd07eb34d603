//! The state: which digits each cell can still take.

use std::array::from_fn;

use tremaux::Bits;

use super::boxes::{
    ALL, Boxes, FIRST, GEOMETRY, NONE, all_if_any, along_band, along_stack, cells_with, each,
    in_each_box,
};

/// For each place in a box, the digits of that cell in every box.
pub(super) type Candidates = [Boxes; 9];

/// A grid being filled. Cells are numbered from 0 in reading order, and digits run from 1 to 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The digits that each cell holds or still could.
    pub(super) digits: Candidates,
    /// The cells that are not filled.
    pub(super) open: Boxes,
    /// Whether nothing has changed since `sweep`.
    pub(super) is_swept: bool,
    /// Whether `subsets` has found that the grid is not sparse. It never will be again.
    pub(super) is_dense: bool,
}

/// The digits in each row of every box, and in each column.
#[inline(always)]
pub(super) fn lines(digits: &Candidates) -> [[Boxes; 3]; 2] {
    [
        from_fn(|row| digits[3 * row] | digits[3 * row + 1] | digits[3 * row + 2]),
        from_fn(|column| digits[column] | digits[column + 3] | digits[column + 6]),
    ]
}

impl Grid {
    /// The grid with these givens. If two of them clash, no cell can take any digit.
    #[inline]
    pub(super) fn new(givens: &[u8; 81]) -> Self {
        const BITS: [u32; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
        let given: Candidates = from_fn(|place| {
            let band = |band: usize| {
                let digit = |stack: usize| {
                    BITS[usize::from(
                        givens[27 * band + place / 3 * 9 + 3 * stack + place % 3] % 16,
                    )]
                };
                digit(0) | digit(1) << 10 | digit(2) << 20
            };
            Boxes::from_array([band(0), band(1), band(2), 0])
        });
        let [rows, columns] = lines(&given);
        let either = |[one, other]: [Boxes; 2]| one | other;
        let (beside, above) =
            (rows.map(along_band).map(either), columns.map(along_stack).map(either));
        let in_box = rows[0] | rows[1] | rows[2];
        let twice_in_box = in_box ^ given.iter().fold(NONE, |sum, &digit| sum + digit);
        let clashes = (0..3).fold(twice_in_box, |all, line| {
            all | rows[line] & beside[line] | columns[line] & above[line]
        });
        let digits = from_fn(|place| {
            given[place]
                | ALL & !(all_if_any(given[place]) | in_box | beside[place / 3] | above[place % 3])
        });
        let open = ALL & !cells_with(|place| given[place]);
        let (digits, open) = if clashes == NONE { (digits, open) } else { ([NONE; 9], ALL) };
        Self { digits, open, is_swept: false, is_dense: false }
    }

    /// A cell's candidates as bits, from digit 1.
    #[inline(always)]
    pub(super) fn bits(&self, cell: usize) -> u32 {
        let address = GEOMETRY.addresses[cell];
        address.read(&self.digits[usize::from(address.place)])
    }

    /// The digits that `cell` can take, in rising order; for a filled cell, the one that it holds.
    #[inline]
    pub fn candidates(&self, cell: usize) -> impl Iterator<Item = u8> + use<> {
        Bits(self.bits(cell).into()).map(|index| index as u8 + 1)
    }

    /// Whether `cell` is still to be filled.
    #[inline]
    pub fn is_open(&self, cell: usize) -> bool {
        self.open & GEOMETRY.only[cell] != NONE
    }

    /// The digit in each cell, or 0 where it is open.
    pub fn digits(&self) -> [u8; 81] {
        let mut digits = [0; 81];
        for (place, boxes) in self.digits.iter().enumerate() {
            for unit in 0..9 {
                let bits = boxes.as_array()[unit / 3] >> (unit % 3 * 10);
                digits[unit / 3 * 27 + place / 3 * 9 + unit % 3 * 3 + place % 3] =
                    bits.trailing_zeros() as u8 + 1;
            }
        }
        each(self.open).for_each(|cell| digits[cell] = 0);
        digits
    }

    /// For each digit, the cells that hold it or still could: each box's bits, transposed.
    #[inline(always)]
    pub(super) fn places(&self) -> [Boxes; 9] {
        let mut places = self.digits;
        for (step, mask) in [(4, 0x0f), (2, 0x33), (1, 0x55)] {
            for pair in 0..4 {
                let low = pair / step * step * 2 + pair % step;
                let swapped = (places[low] >> step as u32 ^ places[low + step]) & in_each_box(mask);
                places[low] ^= swapped << step as u32;
                places[low + step] ^= swapped;
            }
        }
        // That leaves out the ninth digit and the ninth place.
        let ninth = in_each_box(0x100);
        for (digit, places) in (0u32..8).zip(&mut places) {
            *places = *places & !ninth | self.digits[8] << (8 - digit) & ninth;
        }
        places[8] = self.digits.iter().fold(NONE, |cells, &digits| cells >> 1u32 | digits & ninth);
        places
    }

    /// Takes the digits in `bits` from a cell.
    #[inline(always)]
    pub(super) fn remove(&mut self, cell: usize, bits: u32) {
        let place = usize::from(GEOMETRY.addresses[cell].place);
        self.digits[place] &= !(all_if_any(GEOMETRY.only[cell]) & in_each_box(bits));
        self.is_swept = false;
    }

    /// Writes one of a cell's candidates in it, and takes that digit from its peers.
    #[inline]
    pub(super) fn fill(&mut self, cell: usize, digit: u8) {
        let shift = u32::from(digit - 1);
        for (place, digits) in (0u32..).zip(&mut self.digits) {
            *digits &= !((GEOMETRY.peers[cell] >> place & FIRST) << shift);
        }
        self.remove(cell, 0x1ff ^ 1 << shift);
        self.open &= !GEOMETRY.only[cell];
    }
}
