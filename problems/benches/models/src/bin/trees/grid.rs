//! Self-avoiding walks on a grid in a plain `Vec`, with the problem's own undo.

use tremaux::*;

/// With `EVERY_LENGTH`, the shorter walks are solutions too.
pub struct Grid<const EVERY_LENGTH: bool>(pub usize);

#[derive(Clone)]
pub struct Walk {
    seen: Vec<bool>,
    pub at: usize,
    pub left: usize,
}

impl<const EVERY_LENGTH: bool> Grid<EVERY_LENGTH> {
    fn side(&self) -> usize {
        2 * self.0 + 3
    }
}

impl<const EVERY_LENGTH: bool> SearchProblem for Grid<EVERY_LENGTH> {
    type State = Walk;
    type Move = isize;
    type Moves = Listed;

    const UNDO: Option<fn(&Self, &mut Walk, isize)> = Some(|_, walk, step| {
        walk.seen[walk.at] = false;
        walk.at = walk.at.wrapping_add_signed(-step);
        walk.left += 1;
    });

    fn root(&self) -> Walk {
        let cells = self.side().pow(2);
        Walk {
            seen: (0..cells).map(|cell| cell == cells / 2).collect(),
            at: cells / 2,
            left: self.0,
        }
    }
    fn moves(&self, walk: &Walk, buffer: Buffer<isize>) -> Listed {
        if walk.left == 0 {
            return buffer.finish();
        }
        let side = self.side() as isize;
        buffer.filter([-side, 1, side, -1], |step| !walk.seen[walk.at.wrapping_add_signed(step)])
    }
    fn apply(&self, walk: &mut Walk, step: isize) {
        walk.at = walk.at.wrapping_add_signed(step);
        walk.seen[walk.at] = true;
        walk.left -= 1;
    }
    fn goal(&self, walk: &Walk) -> bool {
        EVERY_LENGTH || walk.left == 0
    }
}
