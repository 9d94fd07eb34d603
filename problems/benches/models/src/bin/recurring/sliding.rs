//! The 8-puzzle, without a score and with the Manhattan distance as a bound.

use pathfinding::prelude::astar;
use tremaux::*;
use tremaux_models::{Table, best_score};

use crate::by_bfs;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Board {
    tiles: [u8; 9],
    blank: u8,
}

const SOLVED: Board = Board { tiles: [0, 1, 2, 3, 4, 5, 6, 7, 8], blank: 0 };

impl Board {
    /// The cells next to the blank.
    fn steps(self) -> impl Iterator<Item = u8> {
        let at = self.blank;
        let steps = [(at >= 3, -3), (at % 3 >= 1, -1), (at % 3 < 2, 1), (at < 6, 3)];
        steps.into_iter().filter(|&(fits, _)| fits).map(move |(_, by)| at.wrapping_add_signed(by))
    }

    fn slide(mut self, cell: u8) -> Self {
        self.tiles.swap(self.blank.into(), cell.into());
        self.blank = cell;
        self
    }

    fn manhattan(&self) -> i64 {
        let distance =
            |(cell, tile): (u8, u8)| (cell / 3).abs_diff(tile / 3) + (cell % 3).abs_diff(tile % 3);
        (0..9).zip(self.tiles).filter(|&(_, tile)| tile != 0).map(distance).sum::<u8>().into()
    }

    fn scrambled(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        (0..500).fold(SOLVED, |board, _| {
            let steps: Vec<_> = board.steps().collect();
            board.slide(steps[dice.below(steps.len())])
        })
    }
}

struct Blind(Board);

impl SearchProblem for Blind {
    type State = Board;
    type Move = u8;
    type Moves = Listed;

    const UNBOUNDED: bool = true;

    fn root(&self) -> Board {
        self.0
    }
    fn moves(&self, board: &Board, buffer: Buffer<u8>) -> Listed {
        buffer.fill(board.steps())
    }
    fn apply(&self, board: &mut Board, cell: u8) {
        *board = board.slide(cell);
    }
    fn goal(&self, board: &Board) -> bool {
        *board == SOLVED
    }
    fn key(&self, board: &Board, key: &mut Key) {
        key.add(board);
    }
}

struct Guided(Board);

impl SearchProblem for Guided {
    type State = (Board, i64);
    type Move = u8;
    type Moves = Listed;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> =
        Rules::<Self>::new().bound("manhattan", "each tile must get home", |_, (board, moves)| {
            moves + board.manhattan()
        });

    fn root(&self) -> (Board, i64) {
        (self.0, 0)
    }
    fn moves(&self, (board, _): &(Board, i64), buffer: Buffer<u8>) -> Listed {
        buffer.fill(board.steps())
    }
    fn apply(&self, (board, moves): &mut (Board, i64), cell: u8) {
        *board = board.slide(cell);
        *moves += 1;
    }
    fn goal(&self, (board, _): &(Board, i64)) -> bool {
        *board == SOLVED
    }
    fn score(&self, &(_, moves): &(Board, i64)) -> i64 {
        moves
    }
    fn key(&self, (board, _): &(Board, i64), key: &mut Key) {
        key.add(board);
    }
}

fn by_astar(Guided(start): &Guided) -> Option<i64> {
    let successors = |&board: &Board| board.steps().map(move |cell| (board.slide(cell), 1));
    astar(start, successors, Board::manhattan, |board| *board == SOLVED).map(|(_, cost)| cost)
}

pub fn rows(table: &mut Table) {
    for (title, tiles) in [
        ("8-puzzle in reverse order; `bfs`", [0, 8, 7, 6, 5, 4, 3, 2, 1]),
        ("8-puzzle with no solution; `bfs`", [0, 2, 1, 3, 4, 5, 6, 7, 8]),
    ] {
        let puzzle = Blind(Board { tiles, blank: 0 });
        table.row(title, |runner| runner.first(&puzzle), || by_bfs(&puzzle, |board| board.steps()));
    }
    let puzzles: Vec<_> = (0..100).map(|seed| Guided(Board::scrambled(seed))).collect();
    table.row(
        "100 8-puzzles with a bound; `astar`",
        |runner| runner.ask_each(&puzzles, best_score),
        || puzzles.iter().map(by_astar).collect::<Vec<_>>(),
    );
}
