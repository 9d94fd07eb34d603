//! The heuristics. Each gives the moves so far plus a number that the rest cannot beat.

use tremaux::{Context, Keeps, Rules, Skip};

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
    .bound_with("patterns", "the moves that each group of tiles needs, from tables", patterns)
    .skip("mirror", "of two first steps that are mirror images, the second", mirror)
    .keeps(Keeps::OneBelow)
    .skip_with("repeats", "a run of steps that another run can stand in for", repeats)
    .keeps(Keeps::One)
    .setting("small", "tables are read in passes of this difficulty", NEVER, &[0, 54])
    .setting("large", "large groups take over in passes of this difficulty", NEVER, &[88])
    .setting(
        "detours",
        "`patterns` also reads them on a path with this many detours",
        5,
        &[0, NEVER],
    )
    .setting("length", "and on one that cannot end in fewer moves than this", 43, &[0, NEVER])
    .given_order("homeward", "first the steps that bring a tile nearer its home")
    .policy(
        "default",
        "manhattan,patterns,mirror,repeats,small=54,large=88,detours=999,length=999",
    );

const NEVER: i64 = 999;

#[inline(always)]
fn manhattan(_: &Tiles, board: &Board, step: Step) -> i64 {
    (board.moves_made() + board.distance() + 2 * u32::from(step.is_detour())).into()
}

#[inline(always)]
fn conflicts(puzzle: &Tiles, board: &Board) -> i64 {
    (board.moves_made() + board.distance() + 2 * stepping_out(puzzle.layout, board.tiles)).into()
}

/// The tiles that are in their home row cannot pass each other there. All but a rising run of them
/// must step out and back, at two moves each that the Manhattan distance leaves out. So for columns.
#[inline(never)]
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

/// How long the pass is likely to be: its limit, and twice the detours that the limit allows. Unlike
/// a count of calls, this gives a board the same bound every time.
#[inline(always)]
fn difficulty(puzzle: &Tiles, cx: Context<'_, Tiles>) -> i64 {
    let limit = cx.score_limit().filter(|_| puzzle.is_solvable()).unwrap_or(0);
    2 * limit.clamp(0, 255) - i64::from(puzzle.start.distance())
}

/// IDA* comes late to a path like this, so an easy search ends before it.
#[inline(always)]
fn is_long(puzzle: &Tiles, board: &Board, cx: Context<'_, Tiles>) -> bool {
    let length = i64::from(board.moves_made() + board.distance());
    let detours = (length - i64::from(puzzle.start.distance())) / 2;
    (detours >= cx.setting("detours") || length >= cx.setting("length")) && puzzle.is_solvable()
}

#[inline(always)]
fn patterns(puzzle: &Tiles, board: &Board, cx: Context<'_, Tiles>) -> i64 {
    let (layout, difficulty) = (puzzle.layout, difficulty(puzzle, cx));
    // In two rows the blank has little choice, so passes grow slowly.
    let eighths = if layout.shape.rows.min(layout.shape.columns) == 2 { 5 } else { 8 };
    let left = if difficulty * eighths / 8 >= cx.setting("large") {
        layout
            .halves(&move || cx.is_stopping())
            .map_or(board.distance(), |halves| halves.moves_left(board))
    } else if difficulty >= cx.setting("small")
        || layout.shape.cells() <= 9
        || is_long(puzzle, board, cx)
    {
        layout.patterns().moves_left(board.tiles)
    } else {
        board.distance()
    };
    (board.moves_made() + left).into()
}

/// Up mirrors left, and right mirrors down. Like `repeats`, it keeps the first in the order of ways.
#[inline(always)]
fn mirror(puzzle: &Tiles, board: &Board, step: Step) -> Skip {
    (board.moves == 0 && step.way() % 2 == 1 && puzzle.layout.is_own_mirror_image(board.tiles))
        .into()
}

#[inline(always)]
fn repeats(puzzle: &Tiles, board: &Board, step: Step, cx: Context<'_, Tiles>) -> Skip {
    let is_on = difficulty(puzzle, cx) >= cx.setting("small");
    (is_on && puzzle.layout.repeats().ends(step.added_to(board.history), board.moves_made() + 1))
        .into()
}
