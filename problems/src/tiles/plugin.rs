//! Sliding tiles on the command line: printing, drawing and generating.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use tremaux::{Dice, Input, InputError, Plugin, SearchProblem, Setting};

use super::board::Board;
use super::format;
use super::puzzle::Tiles;
use super::steps::Step;

/// Up to this `--size`, half of the generated boards are 8-puzzles. None needs more moves.
const LONGEST_8_PUZZLE: usize = 31;

impl Plugin for Tiles {
    const NAME: &'static str = "tiles";
    const ABOUT: &'static str =
        "the 8-puzzle, the 15-puzzle and oblong boards, in the fewest moves";
    const FORMAT: &'static str = "a line `goal blank-last` or `goal blank-first`, then 9 or 16 numbers on a line, or a row on each; 0 is the blank";
    const SIZES: RangeInclusive<usize> = 0..=10_000;
    const CHECK_SIZES: RangeInclusive<usize> = 0..=9;
    const SETTINGS: &'static [Setting] = format::SETTINGS;

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        format::read(input)
    }

    /// The board that `size` random moves lead to from the goal.
    fn generate(size: usize, dice: &mut Dice) -> String {
        let cells = if size > LONGEST_8_PUZZLE || dice.chance(0.5) { 16 } else { 9 };
        let solved = Self::new(&Vec::from_iter(0..cells)).expect("the goal is a board");
        let mut board = solved.root();
        for _ in 0..size {
            let steps: SmallVec<[Step; 4]> = solved.family.layout.steps(&board).collect();
            solved.apply(&mut board, steps[dice.below(steps.len())]);
        }
        let numbers: Vec<_> = solved.numbers(&board).map(|number| number.to_string()).collect();
        format!("goal blank-first\n{}", numbers.join(" "))
    }

    fn solution(&self, _: &Board, moves: &[Step]) -> String {
        moves.iter().map(|step| step.letter()).collect()
    }

    fn draw(&self, board: &Board, moves: &[Step]) -> String {
        let show = |number| if number == 0 { " .".into() } else { format!("{number:2}") };
        let cells: Vec<String> = self.numbers(board).map(show).collect();
        let mut lines: Vec<_> = cells.chunks(self.width()).map(|row| row.join(" ")).collect();
        if !moves.is_empty() {
            lines.push(format!("after {}", self.solution(board, moves)));
        }
        lines.join("\n")
    }
}
