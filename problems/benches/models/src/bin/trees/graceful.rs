//! Orderings whose neighbours differ by distinct amounts: every unused number, and a `prune`.

use tremaux::*;

pub struct Graceful(pub u8);

#[derive(Clone, Default)]
pub struct Row {
    numbers: [u8; 16],
    length: usize,
    used: u32,
    differences: u32,
    repeats: bool,
}

impl Graceful {
    pub fn plain(&self) -> i64 {
        fn go(size: u8, numbers: &mut [u8; 16], length: usize, used: u32, differences: u32) -> i64 {
            if length == usize::from(size) {
                return 1;
            }
            let mut count = 0;
            for number in (0..size).filter(|number| used >> number & 1 == 0) {
                let difference =
                    if length == 0 { 0 } else { 1 << number.abs_diff(numbers[length - 1]) };
                if differences & difference == 0 {
                    numbers[length] = number;
                    count +=
                        go(size, numbers, length + 1, used | 1 << number, differences | difference);
                }
            }
            count
        }
        go(self.0, &mut [0; 16], 0, 0, 0)
    }
}

impl SearchProblem for Graceful {
    type State = Row;
    type Move = u8;
    type Moves = Listed;

    fn root(&self) -> Row {
        Row::default()
    }
    fn moves(&self, row: &Row, buffer: Buffer<u8>) -> Listed {
        buffer.filter(0..self.0, |number| row.used >> number & 1 == 0)
    }
    fn apply(&self, row: &mut Row, number: u8) {
        if row.length > 0 {
            let difference = 1 << number.abs_diff(row.numbers[row.length - 1]);
            row.repeats |= row.differences & difference != 0;
            row.differences |= difference;
        }
        row.numbers[row.length] = number;
        row.length += 1;
        row.used |= 1 << number;
    }
    fn goal(&self, row: &Row) -> bool {
        row.length == usize::from(self.0) && !row.repeats
    }
    fn prune(&self, row: &Row) -> bool {
        row.repeats
    }
}
