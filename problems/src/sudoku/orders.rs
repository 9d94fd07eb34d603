//! What to branch on.

use tremaux::{Buffer, Listed};
use wide::bytemuck::cast;

use super::boxes::{Boxes, GEOMETRY, NONE, cells_with, each, without_lowest};
use super::{Entry, Grid, Sudoku};
use crate::cpu::with_best_instructions;

#[inline(always)]
fn entries(grid: &Grid, cell: usize) -> impl Iterator<Item = Entry> + use<> {
    grid.candidates(cell).map(move |digit| Entry { cell: cell as u8, digit })
}

pub(super) fn reading(_: &Sudoku, grid: &Grid, buffer: Buffer<'_, Entry>) -> Listed {
    buffer.fill(each(grid.open).min().into_iter().flat_map(|cell| entries(grid, cell)))
}

/// A set of cells in ordinary registers, where bits are counted.
type Cells = u128;

#[inline(always)]
fn peers(cell: usize) -> Cells {
    cast(GEOMETRY.peers[cell])
}

pub(super) fn fewest(grid: &Grid, buffer: Buffer<'_, Entry>) -> Listed {
    branch::<false>(grid, buffer)
}

pub(super) fn linked(_: &Sudoku, grid: &Grid, buffer: Buffer<'_, Entry>) -> Listed {
    branch::<true>(grid, buffer)
}

/// Branches on the cell that constrains most, of those with the fewest candidates. It has many open
/// peers; if `LINKED`, its digits also take many candidates from them, best of all from peers with
/// two. The digit that takes the fewest goes first, as that is the likeliest to be right.
#[inline(always)]
fn branch<const LINKED: bool>(grid: &Grid, mut buffer: Buffer<'_, Entry>) -> Listed {
    if grid.open == NONE {
        return buffer.finish();
    }
    with_best_instructions(
        #[inline(always)]
        || {
            let (tightest, candidates) = open_with_fewest(grid);
            let (places, open) =
                (cast::<_, [Cells; 9]>(grid.places()), cast::<_, Cells>(grid.open));
            let pairs: Cells = if candidates == 2 { cast(tightest) } else { 0 };
            // With the cell in its low bits, the key alone tells the winner, so the loop needs no branch.
            let mut best = 0;
            for cell in each(tightest) {
                let (mut weight, mut digits) =
                    (2 * (peers(cell) & open).count_ones(), grid.bits(cell));
                for _ in 0..if LINKED { candidates } else { 0 } {
                    let losers = peers(cell) & places[digits.trailing_zeros() as usize];
                    weight += losers.count_ones() + 4 * (losers & pairs).count_ones();
                    digits &= digits - 1;
                }
                best = best.max(weight << 8 | cell as u32);
            }
            let (cell, mut losses) = (best as usize & 0xff, [0; 10]);
            for entry in entries(grid, cell) {
                let digit = usize::from(entry.digit);
                losses[digit] = (peers(cell) & places[digit - 1]).count_ones();
                buffer.push(entry);
            }
            buffer.rank_by(|entry| losses[usize::from(entry.digit)]);
            buffer.finish()
        },
    )
}

/// The open cells with the fewest candidates, and how many that is. There must be an open cell.
#[inline(always)]
fn open_with_fewest(grid: &Grid) -> (Boxes, u32) {
    let (mut more, mut candidates) = (grid.digits, 0);
    if grid.is_swept {
        more.iter_mut().for_each(|digits| *digits = without_lowest(without_lowest(*digits)));
        candidates = 2;
    }
    loop {
        let cells = grid.open & !cells_with(|place| more[place]);
        if cells != NONE {
            return (cells, candidates);
        }
        more.iter_mut().for_each(|digits| *digits = without_lowest(*digits));
        candidates += 1;
    }
}
