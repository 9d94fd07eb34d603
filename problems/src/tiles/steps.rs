//! The moves.

use std::fmt;

/// A move: the way that the blank goes, and whether the tile that it meets is pushed away from home.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step(u8);

/// The ways are numbered so that opposite ones add up to 3.
const LETTERS: [char; 4] = ['U', 'L', 'R', 'D'];

impl Step {
    pub(super) fn new(way: usize, is_detour: bool) -> Self {
        Self(way as u8 + 4 * u8::from(is_detour))
    }

    pub(super) fn bit(self) -> u8 {
        1 << self.0
    }

    /// `U`, `D`, `L` or `R`.
    pub fn letter(self) -> char {
        LETTERS[self.way()]
    }

    /// Whether it raises the Manhattan distance by one. Any other step lowers it by one.
    #[inline(always)]
    pub fn is_detour(self) -> bool {
        self.0 & 4 != 0
    }

    /// Its number among up, left, right and down.
    #[inline(always)]
    pub(super) fn way(self) -> usize {
        usize::from(self.0 % 4)
    }

    #[inline(always)]
    pub(super) fn added_to(self, history: u32) -> u32 {
        history << 2 | self.way() as u32
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.letter())
    }
}

/// The untried steps from a board. Detours come last.
#[derive(Clone, Copy, Debug)]
pub struct Steps(u32);

impl Steps {
    /// Those of the `steps` that go one of the `ways`. Both are sets of bits.
    #[inline(always)]
    pub(super) fn new(steps: u8, ways: u8) -> Self {
        Self((steps & (ways | ways << 4)).into())
    }
}

impl Iterator for Steps {
    type Item = Step;

    #[inline(always)]
    fn next(&mut self) -> Option<Step> {
        (self.0 != 0).then(|| {
            let step = Step(self.0.trailing_zeros() as u8);
            self.0 &= self.0 - 1;
            step
        })
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        tremaux::Bits(self.0.into()).size_hint()
    }
}
