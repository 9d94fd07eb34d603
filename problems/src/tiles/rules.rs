//! The heuristics. Each gives the moves so far plus a number that the rest cannot beat.

use tremaux::Rules;

use super::board::tile_at;
use super::layout::Layout;
use super::{Board, Step, Tiles};

pub(super) const RULES: Rules<Tiles> = Rules::<Tiles>::new()
    .sorted_move_bound(
        "manhattan",
        "each tile must cross the rows and columns to its home",
        manhattan,
    )
    .bound("conflicts", "that, and tiles in their home line must pass each other", conflicts)
    .bound("patterns", "the moves that each group of tiles needs, from tables", patterns)
    .bound("walking", "the moves that sort the tiles into rows, and into columns", walking)
    .given_order("homeward", "first the steps that bring a tile nearer its home")
    .policy("default", "manhattan,patterns,walking");

#[inline(always)]
fn manhattan(_: &Tiles, board: &Board, step: Step) -> i64 {
    (board.moves + board.distance() + 2 * u32::from(step.is_detour())).into()
}

#[inline(always)]
fn conflicts(puzzle: &Tiles, board: &Board) -> i64 {
    (board.moves + board.distance() + 2 * stepping_out(puzzle.layout, board.tiles)).into()
}

/// The tiles that are in their home row cannot pass each other there. All but a rising run of them
/// must step out and back, at two moves each that the Manhattan distance leaves out. So for columns.
fn stepping_out(layout: &Layout, tiles: u64) -> u32 {
    let (mut stepping_out, mut columns) = (0, [Line::default(); 8]);
    for row in 0..layout.shape.rows {
        let mut line = Line::default();
        for (column, crossing) in columns[..layout.shape.columns].iter_mut().enumerate() {
            let tile = tile_at(tiles, row * layout.shape.columns + column);
            let [home_row, home_column] = layout.homes[tile].map(usize::from);
            stepping_out += line.add(tile != 0 && home_row == row, home_column);
            stepping_out += crossing.add(tile != 0 && home_column == column, home_row);
        }
    }
    stepping_out
}

/// Finds the longest rising run by patience sorting, with the tops of the piles as bits.
#[derive(Clone, Copy, Default)]
struct Line {
    tops: u32,
}

impl Line {
    /// Gives 1 if the tile belongs in the line, but does not make its run longer.
    #[inline(always)]
    fn add(&mut self, belongs: bool, home: usize) -> u32 {
        let card = u32::from(belongs) << home;
        let higher = self.tops & card.wrapping_neg();
        self.tops ^= card | higher & higher.wrapping_neg();
        u32::from(higher != 0)
    }
}

/// A large board's tables are read only on a path with this many detours, or one that cannot end in
/// fewer than this many moves. IDA* comes to such paths late, so an easy search ends before the
/// tables are built; and unlike a count of calls, this gives a board the same bound every time.
const HARD_DETOURS: u32 = 5;
const HARD_LENGTH: u32 = 43;

#[inline(always)]
fn is_hard(puzzle: &Tiles, board: &Board) -> bool {
    let hard = HARD_LENGTH.min(puzzle.start.distance() + 2 * HARD_DETOURS);
    board.moves + board.distance() >= hard && puzzle.is_solvable()
}

#[inline(always)]
fn patterns(puzzle: &Tiles, board: &Board) -> i64 {
    let left = if puzzle.layout.shape.cells() <= 9 || is_hard(puzzle, board) {
        puzzle.layout.patterns().moves_left(board.tiles)
    } else {
        board.distance()
    };
    (board.moves + left).into()
}

#[inline(always)]
fn walking(puzzle: &Tiles, board: &Board) -> i64 {
    let tables = if is_hard(puzzle, board) { puzzle.layout.walking() } else { None };
    (board.moves + tables.map_or(board.distance(), |tables| tables.moves_left(board))).into()
}
