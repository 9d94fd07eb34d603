//! Self-avoiding walks on a grid of flags, with the flags on the undo stack.

use tremaux::*;

pub struct Walks(pub usize);

reversible! {
    pub struct Trail { seen: UndoArray<bool>, at: usize, left: usize }
}

impl Walks {
    fn side(&self) -> usize {
        2 * self.0 + 3
    }
    pub fn plain(&self) -> i64 {
        fn go(seen: &mut [bool], side: usize, at: usize, left: usize) -> i64 {
            if left == 0 {
                return 1;
            }
            let mut n = 0;
            for to in [at - side, at + 1, at + side, at - 1] {
                if !seen[to] {
                    seen[to] = true;
                    n += go(seen, side, to, left - 1);
                    seen[to] = false;
                }
            }
            n
        }
        let (side, mut seen) = (self.side(), vec![false; self.side().pow(2)]);
        seen[side * side / 2] = true;
        go(&mut seen, side, side * side / 2, self.0)
    }
}

impl SearchProblem for Walks {
    type State = Trail;
    type Move = usize;
    type Moves = Listed;
    fn root(&self) -> Trail {
        let cells = self.side().pow(2);
        Trail {
            seen: (0..cells).map(|cell| cell == cells / 2).collect::<Vec<_>>().into(),
            at: cells / 2,
            left: self.0,
        }
    }
    fn moves(&self, t: &Trail, buffer: Buffer<usize>) -> Listed {
        if t.left == 0 {
            return buffer.finish();
        }
        buffer
            .filter([t.at - self.side(), t.at + 1, t.at + self.side(), t.at - 1], |to| !t.seen[to])
    }
    fn apply(&self, t: &mut Trail, to: usize) {
        t.seen.set(to, true);
        (t.at, t.left) = (to, t.left - 1);
    }
    fn goal(&self, t: &Trail) -> bool {
        t.left == 0
    }
}
