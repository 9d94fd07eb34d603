//! The judge's file format, the drawing and the generator.

use std::ops::RangeInclusive;

use tremaux::{Dice, Input, InputError, Plugin, SearchProblem};

use super::bitboard::Bitboard;
use super::{FireNet, MAX_CELLS, Placement, Step};
use crate::grid;

const ALPHABET: &[u8] = b".X";

impl Plugin for FireNet {
    const NAME: &'static str = "firenet";
    const ALIASES: &'static [&'static str] = &["hdu1045"];
    const ABOUT: &'static str =
        "the most blockhouses with no two in sight of each other (HDU 1045)";
    const FORMAT: &'static str =
        "a size (or a height and a width), then rows of `.` and `X` for a wall; a 0 ends the file";
    const SIZES: RangeInclusive<usize> = 1..=MAX_CELLS.isqrt();
    const CHECK_SIZES: RangeInclusive<usize> = 1..=4;
    const TERMINATOR: &'static str = "0";

    #[inline]
    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        grid::skip_titles(input, ALPHABET)?;
        let height = input.number("the board size", 0..=MAX_CELLS)?;
        if height == 0 {
            return Ok(None);
        }
        let has_width = !input.at_line_end()
            && input.peek_line()?.is_some_and(|rest| rest.as_bytes()[0].is_ascii_digit());
        let width = if has_width { input.number("the width", 1..=MAX_CELLS)? } else { height };
        if width.saturating_mul(height) > MAX_CELLS {
            return Err(input.error(format!(
                "a board of {height}×{width} is too large; the limit is {MAX_CELLS} cells"
            )));
        }
        let mut streets = Bitboard::default();
        grid::read(input, height, width, ALPHABET, |row| {
            streets.extend(row, b'.');
            Ok(())
        })?;
        Ok(Some(Self::from_streets(streets, width)))
    }

    fn generate(size: usize, dice: &mut Dice) -> String {
        let walls = dice.between(0, 50) as f64 / 100.0;
        let mut text = size.to_string();
        for _ in 0..size {
            text.push('\n');
            text.extend((0..size).map(|_| if dice.chance(walls) { 'X' } else { '.' }));
        }
        text
    }

    fn label(&self, step: Step) -> String {
        match step.cell() {
            Some(cell) => format!("r{}c{}", cell / self.width() + 1, cell % self.width() + 1),
            None => "pass".into(),
        }
    }

    fn solution(&self, placement: &Placement, _: &[Step]) -> String {
        self.lay_out(&self.marked_cells(placement))
    }

    /// Streets that are passed over or in a blockhouse's sight are `-`.
    fn draw(&self, placement: &Placement, _: &[Step]) -> String {
        let mut cells = self.marked_cells(placement);
        if !self.goal(placement) {
            let settled = placement.steps.iter().enumerate().flat_map(|(turn, step)| {
                let segment = self.turns(placement.is_planned).segment(turn);
                step.cell()
                    .map(|cell| self.board.crossing(segment, cell as u32))
                    .into_iter()
                    .chain([segment])
            });
            for cell in
                settled.flat_map(|segment| self.board.cells_of(segment)).map(|cell| cell as usize)
            {
                if cells[cell] == b'.' {
                    cells[cell] = b'-';
                }
            }
        }
        self.lay_out(&cells)
    }
}

impl FireNet {
    fn marked_cells(&self, placement: &Placement) -> Vec<u8> {
        let mut cells: Vec<_> =
            (0..self.cells()).map(|cell| ALPHABET[usize::from(self.is_wall(cell))]).collect();
        placement.steps.iter().filter_map(|step| step.cell()).for_each(|cell| cells[cell] = b'O');
        cells
    }

    fn lay_out(&self, cells: &[u8]) -> String {
        let rows: Vec<_> = cells.chunks(self.width()).collect();
        String::from_utf8(rows.join(&b'\n')).expect("cells are ASCII")
    }
}
