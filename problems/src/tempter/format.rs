//! The judge's format, the drawing and the generator.

use std::ops::RangeInclusive;

use tremaux::{Dice, Input, InputError, Plugin, Solution};

use super::maze::Draft;
use super::{MAX_CELLS, Move, Tempter, Walk};
use crate::grid;

const CELLS: &[u8] = b".XSD";

impl Plugin for Tempter {
    const NAME: &'static str = "tempter";
    const ALIASES: &'static [&'static str] = &["hdu1010"];
    const ABOUT: &'static str = "Tempter of the Bone: reach the door at exactly step T";
    const FORMAT: &'static str =
        "per case `N M T`, then N rows of M cells from `.XSD`; `0 0 0` ends the file";
    const SIZES: RangeInclusive<usize> = 2..=MAX_CELLS.isqrt();
    const CHECK_SIZES: RangeInclusive<usize> = 2..=4;
    const TERMINATOR: &'static str = "0 0 0";
    const ANSWER_IS_VERDICT: bool = true;

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        grid::skip_titles(input, CELLS)?;
        let height = input.number("the height", 0..=MAX_CELLS)?;
        let width = input.number("the width", 0..=MAX_CELLS)?;
        let steps = input.number("the time T", 0..=u64::MAX)?;
        if (height, width, steps) == (0, 0, 0) {
            return Ok(None);
        }
        let mut draft = Draft::new(height, width, steps).map_err(|error| input.error(error.0))?;
        grid::read(input, height, width, CELLS, |row| draft.add_row(row).map_err(|error| error.0))?;
        let maze = draft.finish().map_err(|error| input.error(error.0))?;
        Ok(Some(Self::of(maze)))
    }

    fn generate(size: usize, dice: &mut Dice) -> String {
        // Some are long and thin, so that even small sizes try the board of large mazes.
        let thin = size < 9 && dice.chance(0.3);
        let (height, width) = if thin { (size.div_ceil(2), 9) } else { (size, size) };
        let walls = dice.below(26) as f64 / 100.0;
        let mut cells: Vec<_> =
            (0..height * width).map(|_| if dice.chance(walls) { 'X' } else { '.' }).collect();
        let start = dice.below(cells.len());
        let door = (start + 1 + dice.below(cells.len() - 1)) % cells.len();
        (cells[start], cells[door]) = ('S', 'D');

        let distance =
            (start / width).abs_diff(door / width) + (start % width).abs_diff(door % width);
        let room = cells.iter().filter(|&&cell| cell != 'X').count().saturating_sub(distance);
        let steps = distance + 2 * dice.below(room / 2 + 1) + usize::from(dice.chance(0.1));
        let rows: Vec<_> = cells.chunks(width).map(String::from_iter).collect();
        format!("{height} {width} {steps}\n{}", rows.join("\n"))
    }

    fn answer(&self, solution: Option<&Solution<Self>>) -> String {
        if solution.is_some() { "YES" } else { "NO" }.into()
    }

    fn solution(&self, walk: &Walk, moves: &[Move]) -> String {
        walk.route(moves).map(|step| step.letter()).collect()
    }

    fn label(&self, step: Move) -> String {
        match step {
            Move::Step(exit) => exit.letter().into(),
            Move::Lay | Move::LayNarrow => "lay".into(),
            Move::Bar | Move::BarNarrow => "bar".into(),
        }
    }

    fn draw(&self, walk: &Walk, moves: &[Move]) -> String {
        /// A free cell, by the sides on which edges are laid.
        const PIECES: [&str; 13] = [".", "╵", "╶", "└", "╷", "│", "┌", "", "╴", "┘", "─", "", "┐"];
        let index = |(row, column)| row * self.maze.width + column;
        let laid = |place| walk.large().map_or(0, |large| large.laid(place));
        let mut cells: Vec<_> = (0..self.maze.height * self.maze.width)
            .map(|cell| match (cell / self.maze.width, cell % self.maze.width) {
                place if walk.is_free(place) => PIECES[usize::from(laid(place))],
                place if self.is_floor(place) => "-",
                _ => "X",
            })
            .collect();
        let mut dog = index(self.maze.start);
        for step in walk.route(moves) {
            cells[dog] = ["^", ">", "v", "<"][step as usize];
            dog = step.beside(dog, self.maze.width);
        }
        cells[dog] = "@";
        cells[index(self.maze.door)] = "D";
        let rows: Vec<_> = cells.chunks(self.maze.width).map(|row| row.join(" ")).collect();
        format!("{}\nsteps left: {}", rows.join("\n"), walk.steps_left())
    }
}
