//! Sudoku on the command line: printing, drawing and generating.

use std::ops::RangeInclusive;

use tremaux::{Dice, Input, InputError, Plugin, Policy, Search, Setting};

use super::{Entry, Grid, Sudoku, format};

fn line(digits: [u8; 81]) -> String {
    let text = digits.map(|digit| if digit == 0 { b'.' } else { b'0' + digit });
    String::from_utf8(text.into()).expect("digits are ASCII")
}

impl Plugin for Sudoku {
    const NAME: &'static str = "sudoku";
    const ABOUT: &'static str = "9×9 Sudoku: each digit once in each row, column and box";
    const FORMAT: &'static str =
        "81 cells on a line, or nine rows of nine; a blank is one of `. 0 _ ? * x -`";
    const SIZES: RangeInclusive<usize> = 0..=81;
    const CHECK_SIZES: RangeInclusive<usize> = 36..=47;
    const KEEPS_TABS: bool = true;
    const SETTINGS: &'static [Setting] = &[format::COLUMN];

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        Ok(format::read(input)?.map(|givens| Self { givens }))
    }

    /// A random full grid with `size` cells made blank: first those that leave the solution unique.
    fn generate(size: usize, dice: &mut Dice) -> String {
        let policy: Policy<Self> = "sweep,order=shuffled".parse().expect("the policy is valid");
        let search = |givens| Search::owning(Self { givens }).with_policy(&policy);
        let full = search([0; 81]).seed(dice.below(usize::MAX) as u64).first().unwrap();
        let mut digits = full.expect("an empty grid can be filled").state.digits();
        let mut cells: Vec<_> = (0..81).collect();
        dice.shuffle(&mut cells);

        let mut blanks = 0;
        for keep_unique in [true, false] {
            for &cell in &cells {
                let mut fewer = digits;
                if blanks < size
                    && std::mem::take(&mut fewer[cell]) != 0
                    && (!keep_unique || search(fewer).count_up_to(2).unwrap() == 1)
                {
                    (digits, blanks) = (fewer, blanks + 1);
                }
            }
        }
        line(digits)
    }

    fn solution(&self, grid: &Grid, _: &[Entry]) -> String {
        line(grid.digits())
    }

    fn label(&self, entry: Entry) -> String {
        format!("r{}c{}={}", entry.cell / 9 + 1, entry.cell % 9 + 1, entry.digit)
    }

    /// An open cell is `.`, or `!` if it has no candidate left.
    fn draw(&self, grid: &Grid, _: &[Entry]) -> String {
        let mut picture = String::new();
        for cell in 0..81 {
            picture += match cell {
                0 => "",
                _ if cell % 27 == 0 => "\n------+-------+------\n",
                _ if cell % 9 == 0 => "\n",
                _ if cell % 3 == 0 => " | ",
                _ => " ",
            };
            picture.push(match grid.candidates(cell).next() {
                None => '!',
                Some(_) if grid.is_open(cell) => '.',
                Some(digit) => char::from(b'0' + digit),
            });
        }
        picture
    }
}
