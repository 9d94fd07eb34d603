//! The towers of Hanoi on four pegs.

use tremaux::*;
use tremaux_models::Table;

use crate::by_bfs;

/// The number of disks.
struct Hanoi(u32);

/// The disks on each peg, the smallest as bit 0.
type Pegs = [u16; 4];

fn steps(pegs: Pegs) -> impl Iterator<Item = (usize, usize)> {
    let pairs = (0..16).map(|pair| (pair / 4, pair % 4));
    pairs.filter(move |&(from, to)| pegs[from].trailing_zeros() < pegs[to].trailing_zeros())
}

impl SearchProblem for Hanoi {
    type State = Pegs;
    type Move = (usize, usize);
    type Moves = Listed;

    const UNBOUNDED: bool = true;

    fn root(&self) -> Pegs {
        [(1 << self.0) - 1, 0, 0, 0]
    }
    fn moves(&self, pegs: &Pegs, buffer: Buffer<Self::Move>) -> Listed {
        buffer.fill(steps(*pegs))
    }
    fn apply(&self, pegs: &mut Pegs, (from, to): Self::Move) {
        let disk = 1 << pegs[from].trailing_zeros();
        pegs[from] ^= disk;
        pegs[to] ^= disk;
    }
    fn goal(&self, pegs: &Pegs) -> bool {
        pegs[3] == (1 << self.0) - 1
    }
    fn key(&self, pegs: &Pegs, key: &mut Key) {
        key.add(pegs);
    }
}

pub fn rows(table: &mut Table) {
    for disks in [7, 9] {
        let hanoi = Hanoi(disks);
        table.row(
            &format!("Hanoi on four pegs, {disks} disks; `bfs`"),
            |runner| runner.first(&hanoi),
            || by_bfs(&hanoi, |&pegs| steps(pegs)),
        );
    }
}
