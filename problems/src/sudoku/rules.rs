//! The deductions: those that a person would make, and one that makes three of them at once.

use tremaux::{Bits, Context, Deduced, Rules};

use super::boxes::{ALL, GEOMETRY, NONE, cells_with, count, each, without_lowest};
use super::subsets::match_units;
use super::sweep::{fit_lines, sweep};
use super::{Grid, Sudoku, orders};
use crate::cpu::with_best_instructions;

pub(super) const RULES: Rules<Sudoku> = Rules::<Sudoku>::new()
    .deduce("naked", "fills each cell that has one candidate", |_, grid| repeat(grid, naked))
    .deduce("hidden", "fills a digit's only place in a row, column or box", |_, grid| {
        repeat(grid, hidden)
    })
    .deduce("locked", "a digit confined to where a line crosses a box leaves both", |_, grid| {
        repeat(grid, locked)
    })
    .deduce("sweep", "`naked`, `hidden` and `locked` in one loop over the whole grid", |_, grid| {
        with_best_instructions(
            #[inline(always)]
            || sweep(grid),
        )
    })
    .deduce_with(
        "subsets",
        "pairs, triples and so on; after `sweep`, only on sparse grids",
        subsets,
    )
    .setting("loose", "a sparse grid has this many cells of six or more candidates", 10, &[0, 20])
    .given_order("fewest", "a cell with the fewest candidates and the most open peers")
    .order("reading", "the first open cell, digits in rising order", orders::reading)
    .order("linked", "a cell with the fewest candidates, whose digits touch most", orders::linked)
    .policy("singles", "naked,hidden")
    .policy("default", "sweep,subsets,order=linked");

/// Runs `pass` until it changes nothing, or gives `None` for a contradiction.
#[inline]
fn repeat(grid: &mut Grid, pass: impl Fn(&mut Grid) -> Option<()>) -> Deduced {
    let mut result = Deduced::Nothing;
    loop {
        let before = *grid;
        match pass(grid) {
            None => return Deduced::Failed,
            Some(()) if *grid == before => return result,
            Some(()) => result = Deduced::Changed,
        }
    }
}

fn naked(grid: &mut Grid) -> Option<()> {
    for cell in each(grid.open & !cells_with(|place| without_lowest(grid.digits[place]))) {
        grid.fill(cell, grid.candidates(cell).next()?);
    }
    Some(())
}

fn hidden(grid: &mut Grid) -> Option<()> {
    for unit in &GEOMETRY.units {
        let cells = unit.map(usize::from);
        let (mut once, mut twice) = (0, 0);
        for bits in cells.map(|cell| grid.bits(cell)) {
            (once, twice) = (once | bits, twice | once & bits);
        }
        (once == 0x1ff).then_some(())?;
        for cell in cells {
            if let Some(index) = Bits((grid.bits(cell) & !twice).into()).next()
                && grid.is_open(cell)
            {
                grid.fill(cell, index as u8 + 1);
            }
        }
    }
    Some(())
}

fn locked(grid: &mut Grid) -> Option<()> {
    let digits = fit_lines(&grid.digits);
    grid.is_swept &= std::mem::replace(&mut grid.digits, digits) == digits;
    (digits.into_iter().fold(NONE, |all, digits| all | digits) == ALL).then_some(())
}

/// On a swept grid that is not sparse, the matching costs far more than the nodes that it saves.
#[inline]
fn subsets(_: &Sudoku, grid: &mut Grid, cx: Context<'_, Sudoku>) -> Deduced {
    if grid.is_swept {
        let beyond_five =
            |place| (0..5).fold(grid.digits[place], |digits, _| without_lowest(digits));
        grid.is_dense =
            grid.is_dense || i64::from(count(cells_with(beyond_five))) < cx.setting("loose");
        if grid.is_dense {
            return Deduced::Nothing;
        }
    }
    repeat(grid, match_units)
}
