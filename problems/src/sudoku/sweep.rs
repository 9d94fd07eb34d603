//! Singles and locked candidates, for all cells and digits at once and with one branch a round.

use std::array::from_fn;

use tremaux::Deduced;

use super::boxes::{ALL, Boxes, FIRST, NONE, all_if_any, along_band, along_stack, cells_with};
use super::grid::{Candidates, Grid, lines};

/// A band's three rows and three boxes each take a digit once, so its places pair them off. It can
/// be where a row crosses a box only if the other two rows can take the other two boxes. The same
/// holds for the columns and boxes of a stack.
#[inline(always)]
pub(super) fn fit_lines(digits: &Candidates) -> Candidates {
    #[inline(always)]
    fn fitting([first, second, third]: [[Boxes; 2]; 3]) -> [Boxes; 3] {
        let paired = |one: [Boxes; 2], other: [Boxes; 2]| one[0] & other[1] | one[1] & other[0];
        [paired(second, third), paired(first, third), paired(first, second)]
    }
    let [rows, columns] = lines(digits);
    let rows = fitting(from_fn(|row| along_band(rows[row])));
    let columns = fitting(from_fn(|column| along_stack(columns[column])));
    from_fn(|place| digits[place] & rows[place / 3] & columns[place % 3])
}

#[inline(always)]
fn sum(digits: &Candidates) -> Boxes {
    digits.iter().fold(NONE, |sum, &digits| sum + digits)
}

/// Singles are found within boxes only. Fitting the lines takes one from its row and column, and
/// leaves a digit that has one place in a line with one place in its box.
#[inline(always)]
pub(super) fn sweep(grid: &mut Grid) -> Deduced {
    let mut digits = grid.digits;
    // Candidates are only ever taken away, so their sum shows whether any were.
    let first_sum = sum(&digits);
    let mut last_sum = first_sum;
    let solved = loop {
        digits = fit_lines(&digits);
        let (mut once, mut twice) = (NONE, NONE);
        for &digits in &digits {
            (once, twice) = (once | digits, twice | once & digits);
        }
        let (mut singles, mut solved) = ([NONE; 9], NONE);
        for (digits, single) in digits.iter_mut().zip(&mut singles) {
            *digits &= !(twice & all_if_any(*digits & !twice));
            // A cell without candidates borrows from its neighbour here, but then the grid fails anyway.
            *single = *digits & !all_if_any(*digits & (*digits - FIRST));
            solved |= *single;
        }
        // A digit with no place, two cells that need one digit, or two digits that need one cell.
        if (twice | solved) ^ ALL | solved ^ sum(&singles) != NONE {
            return Deduced::Failed;
        }
        digits = from_fn(|place| digits[place] & !solved | singles[place]);
        if std::mem::replace(&mut last_sum, sum(&digits)) == last_sum {
            break solved;
        }
    };
    if cells_with(|place| digits[place]) != ALL {
        return Deduced::Failed;
    }
    let open = cells_with(|place| digits[place] & !solved);
    let changes = first_sum ^ last_sum | open ^ grid.open;
    (grid.digits, grid.open, grid.is_swept) = (digits, open, true);
    if changes == NONE { Deduced::Nothing } else { Deduced::Changed }
}
