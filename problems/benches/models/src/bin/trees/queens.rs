//! N queens as in the README: a range of columns, filtered into the buffer.

use tremaux::*;

pub struct Queens(pub u32);

impl Queens {
    pub fn plain(&self) -> i64 {
        fn go(size: u32, columns: u32, up: u32, down: u32) -> i64 {
            if columns.trailing_ones() == size {
                return 1;
            }
            let mut count = 0;
            for column in 0..size {
                let square = 1 << column;
                if (columns | up | down) & square == 0 {
                    count += go(size, columns | square, (up | square) << 1, (down | square) >> 1);
                }
            }
            count
        }
        go(self.0, 0, 0, 0)
    }
}

impl SearchProblem for Queens {
    type State = [u32; 3];
    type Move = u32;
    type Moves = Listed;

    fn root(&self) -> [u32; 3] {
        [0; 3]
    }
    fn moves(&self, &[columns, up, down]: &[u32; 3], buffer: Buffer<u32>) -> Listed {
        buffer.filter(0..self.0, |column| (columns | up | down) >> column & 1 == 0)
    }
    fn apply(&self, attacks: &mut [u32; 3], column: u32) {
        let [columns, up, down] = attacks.map(|squares| squares | 1 << column);
        *attacks = [columns, up << 1, down >> 1];
    }
    fn goal(&self, attacks: &[u32; 3]) -> bool {
        attacks[0].trailing_ones() == self.0
    }
}
