//! Naked and hidden pairs, triples and so on, all found by one matching of cells to digits.
//!
//! On a sparse grid, three digits can be left with two cells of a unit while no single shows it. A
//! search that branches elsewhere then fails in the same way millions of times.

use tremaux::Bits;

use super::Grid;
use super::boxes::GEOMETRY;

/// In each unit, keeps the candidates that are part of some way to give every cell its own digit.
pub(super) fn match_units(grid: &mut Grid) -> Option<()> {
    for unit in &GEOMETRY.units {
        let candidates = unit.map(|cell| grid.bits(cell.into()));
        let mut matching = Matching { candidates, holders: [0; 9], taken: 0 };
        (0..9).all(|cell| matching.assign(cell, &mut 0)).then_some(())?;
        let reach = matching.reach();
        for (digit, holder) in matching.holders.into_iter().enumerate() {
            // A cell can take another's digit only if a chain of such moves leads back to its own.
            let is_stuck = |&other: &u32| reach[other as usize] >> digit & 1 == 0;
            let lost =
                Bits(candidates[holder].into()).filter(is_stuck).map(|other| 1 << other).sum();
            if lost != 0 {
                grid.remove(unit[holder].into(), lost);
            }
        }
    }
    Some(())
}

/// A unit's cells and the digits are counted from 0 here, and sets of digits are bits.
struct Matching {
    candidates: [u32; 9],
    /// For each digit that is taken, the cell that it is matched to.
    holders: [usize; 9],
    taken: u32,
}

impl Matching {
    /// Gives `cell` a new digit, taking one that is not yet in `tried` from its holder if it must.
    fn assign(&mut self, cell: usize, tried: &mut u32) -> bool {
        let (free, held) = (self.candidates[cell] & !self.taken, self.candidates[cell] & !*tried);
        *tried |= held;
        let digit = Bits(free.into()).next().or_else(|| {
            Bits(held.into()).find(|&digit| self.assign(self.holders[digit as usize], tried))
        });
        digit
            .inspect(|&digit| {
                (self.holders[digit as usize], self.taken) = (cell, self.taken | 1 << digit)
            })
            .is_some()
    }

    /// For each digit, those that its holder can take from theirs, directly or through others.
    fn reach(&self) -> [u32; 9] {
        let mut reach = self.holders.map(|cell| self.candidates[cell]);
        for through in 0..9 {
            let onward = reach[through];
            reach = reach.map(|set| set | ((set >> through & 1) * onward));
        }
        reach
    }
}
