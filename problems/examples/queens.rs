//! A whole puzzle with its own command line: `cargo run --example queens -- count queens`.

use tremaux::{Buffer, Listed, SearchProblem};

struct Queens(u32);

impl SearchProblem for Queens {
    type State = [u32; 3]; // The next row's attacked squares: by column and by each diagonal.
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
    fn prune(&self, &[columns, up, down]: &[u32; 3]) -> bool {
        let two_rows_on = columns | up << 1 | down >> 1;
        columns.count_ones() + 2 <= self.0 && two_rows_on.trailing_ones() >= self.0
    }
}

use tremaux::{Cli, Dice, Input, InputError, Plugin};

impl Plugin for Queens {
    const NAME: &'static str = "queens";

    fn parse(input: &mut Input) -> Result<Option<Self>, InputError> {
        Ok(Some(Queens(input.number("the board size", 1..=32)?)))
    }
    fn generate(size: usize, _: &mut Dice) -> String {
        size.to_string()
    }
    fn label(&self, column: u32) -> String {
        (column + 1).to_string()
    }
}

fn main() -> std::process::ExitCode {
    Cli::new().plugin::<Queens>().run()
}
