//! Sliding tiles, up to the 15-puzzle: a tree without end, searched by IDA*, with heuristics as rules.
//!
//! ```
//! use tremaux::Search;
//! use tremaux_problems::tiles::Tiles;
//!
//! let puzzle = Tiles::with_goal(3, &[8, 6, 7, 2, 5, 4, 3, 0, 1], &[1, 2, 3, 4, 5, 6, 7, 8, 0])?;
//! assert_eq!(Search::new(&puzzle).best().unwrap().map(|found| found.score), Some(31));
//! # Ok::<(), tremaux_problems::tiles::BoardError>(())
//! ```

mod board;
mod conflicts;
mod family;
mod format;
mod layout;
mod patterns;
mod plugin;
mod puzzle;
mod repeats;
mod steps;
mod table;

use tremaux::{Buffer, Context, Keeps, Key, Objective, Rules, SearchProblem, Skip};

pub use board::Board;
use board::tile_at;
use conflicts::stepping_out;
pub use puzzle::{BoardError, Tiles};
pub use steps::{Step, Steps};

impl SearchProblem for Tiles {
    type State = Board;
    type Move = Step;
    type Moves = Steps;

    const RULES: Rules<Self> = RULES;
    const OBJECTIVE: Objective = Objective::Minimize;
    const UNBOUNDED: bool = true;
    const MAX_DEPTH: usize = u16::MAX as usize - 1;

    #[inline]
    fn root(&self) -> Board {
        self.start
    }

    /// Any step but the one that takes back the last, which no shortest solution does.
    #[inline(always)]
    fn moves(&self, board: &Board, _: Buffer<'_, Step>) -> Steps {
        self.family.layout.steps(board)
    }

    #[inline(always)]
    fn apply(&self, board: &mut Board, step: Step) {
        let blank = self.family.layout.blank_after[board.blank_cell()][step.way()];
        let (from, to) = (usize::from(blank % 16), board.blank_cell());
        let tile = tile_at(board.tiles, from) as u64;
        *board = Board {
            tiles: board.tiles ^ tile << (4 * from) ^ tile << (4 * to),
            history: step.added_to(board.history),
            moves: board.moves + 1,
            distance: board.distance + 2 * u8::from(step.is_detour()) - 1,
            blank,
        };
    }

    #[inline]
    fn goal(&self, board: &Board) -> bool {
        board.distance == 0
    }

    #[inline]
    fn score(&self, board: &Board) -> i64 {
        board.moves.into()
    }

    #[inline]
    fn key(&self, board: &Board, key: &mut Key) {
        key.extend(&[board.tiles, board.exits().into()]);
    }
}

/// The bounds give the moves so far plus a number that the rest cannot beat.
const RULES: Rules<Tiles> = Rules::<Tiles>::new()
    .sorted_move_bound(
        "manhattan",
        "each tile must cross the rows and columns to its home",
        manhattan,
    )
    .bound("conflicts", "that, and tiles in their home line must pass each other", conflicts)
    .bound_with("patterns", "the moves that each group of tiles needs, from tables", patterns)
    .prepared_by(build_tables)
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
    (board.moves_made() + board.distance() + 2 * stepping_out(&puzzle.family.layout, board.tiles))
        .into()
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
fn reads_large_tables(puzzle: &Tiles, cx: Context<'_, Tiles>) -> bool {
    let shape = puzzle.family.layout.shape;
    // In two rows the blank has little choice, so passes grow slowly.
    let eighths = if shape.rows.min(shape.columns) == 2 { 5 } else { 8 };
    difficulty(puzzle, cx) * eighths / 8 >= cx.setting("large")
}

#[inline(always)]
fn reads_small_tables(puzzle: &Tiles, cx: Context<'_, Tiles>) -> bool {
    difficulty(puzzle, cx) >= cx.setting("small") || puzzle.family.layout.shape.cells() <= 9
}

fn build_tables(puzzle: &Tiles, cx: Context<'_, Tiles>) -> bool {
    if reads_large_tables(puzzle, cx) {
        puzzle.family.prepare_halves()
    } else {
        !reads_small_tables(puzzle, cx) || puzzle.family.prepare_patterns()
    }
}

#[inline(always)]
fn patterns(puzzle: &Tiles, board: &Board, cx: Context<'_, Tiles>) -> i64 {
    let left = if reads_large_tables(puzzle, cx) {
        puzzle.family.halves().moves_left(board)
    } else if reads_small_tables(puzzle, cx) || is_long(puzzle, board, cx) {
        puzzle.family.patterns().moves_left(board.tiles)
    } else {
        board.distance()
    };
    (board.moves_made() + left).into()
}

/// Up mirrors left, and right mirrors down. Like `repeats`, it keeps the first in the order of ways.
#[inline(always)]
fn mirror(puzzle: &Tiles, board: &Board, step: Step) -> Skip {
    (board.moves == 0
        && step.way() % 2 == 1
        && puzzle.family.layout.is_own_mirror_image(board.tiles))
    .into()
}

#[inline(always)]
fn repeats(puzzle: &Tiles, board: &Board, step: Step, cx: Context<'_, Tiles>) -> Skip {
    let is_on = difficulty(puzzle, cx) >= cx.setting("small");
    (is_on && puzzle.family.repeats().ends(step.added_to(board.history), board.moves_made() + 1))
        .into()
}
