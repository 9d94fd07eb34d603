//! The 40,861,647,040,079,968 games of English peg solitaire from the centre to the centre, keyed
//! by the least of a position's 8 images.

use rustc_hash::FxHashMap;
use tremaux::*;

/// A row is a byte, of which 7 bits are used.
const HOLES: u64 = 0x1c_1c_7f_7f_7f_1c_1c;
const CENTRE: u64 = 1 << 27;

pub struct Pegs;

/// Lends `visit` each jump, as the three holes that it changes.
fn jumps(pegs: u64, mut visit: impl FnMut(u64)) {
    let empty = HOLES & !pegs;
    for step in [1, 8] {
        let line = 1 | 1 << step | 1 << (2 * step);
        let forwards = pegs & empty >> (2 * step);
        let backwards = empty & pegs >> (2 * step);
        Bits((forwards | backwards) & pegs >> step).for_each(|first| visit(line << first));
    }
}

fn transpose(mut pegs: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let differing = (pegs ^ pegs >> shift) & mask;
        pegs ^= differing | differing << shift;
    }
    pegs
}

fn least_image(pegs: u64) -> u64 {
    let upside_down = |pegs: u64| pegs.swap_bytes() >> 8;
    let least_of_four = |pegs: u64| {
        let turned = pegs.reverse_bits() >> 9;
        pegs.min(turned).min(upside_down(pegs)).min(upside_down(turned))
    };
    least_of_four(pegs).min(least_of_four(transpose(pegs)))
}

impl Pegs {
    pub fn plain(&self) -> u64 {
        fn go(pegs: u64, memo: &mut FxHashMap<u64, u64>) -> u64 {
            if pegs == CENTRE {
                return 1;
            }
            let image = least_image(pegs);
            if let Some(&count) = memo.get(&image) {
                return count;
            }
            let mut count = 0;
            jumps(pegs, |jump| count += go(pegs ^ jump, memo));
            memo.insert(image, count);
            count
        }
        let games = go(self.root(), &mut FxHashMap::default());
        assert_eq!(games, 40_861_647_040_079_968);
        games
    }
}

impl SearchProblem for Pegs {
    type State = u64;
    type Move = u64;
    type Moves = Listed;

    fn root(&self) -> u64 {
        HOLES ^ CENTRE
    }
    fn moves(&self, &pegs: &u64, mut buffer: Buffer<u64>) -> Listed {
        jumps(pegs, |jump| buffer.push(jump));
        buffer.finish()
    }
    fn apply(&self, pegs: &mut u64, jump: u64) {
        *pegs ^= jump;
    }
    fn goal(&self, &pegs: &u64) -> bool {
        pegs == CENTRE
    }
    fn key(&self, &pegs: &u64, key: &mut Key) {
        key.add(&least_image(pegs));
    }
}
