//! Klotski in single steps, beside a breadth-first search.

use tremaux::*;
use tremaux_models::Table;

use crate::by_bfs;

/// Rows have 5 bits, of which 4 are cells.
const CELLS: u32 = 0b01111_01111_01111_01111_01111;
/// Small, upright, flat and large blocks, with their top left corners at bit 0.
const SHAPES: [u32; 4] = [0b1, 0b1_00001, 0b11, 0b11_00011];

/// The corners of the blocks of each shape.
type Board = [u32; 4];

struct Klotski;

/// Each step as a shape, and the corner before and after.
fn steps(board: Board) -> impl Iterator<Item = (usize, u32, u32)> {
    let blocks =
        move || (0..4).flat_map(move |shape| Bits(board[shape].into()).map(move |at| (shape, at)));
    let taken = blocks().fold(0, |taken, (shape, at)| taken | SHAPES[shape] << at);
    blocks().flat_map(move |(shape, at)| {
        let free = CELLS & !taken | SHAPES[shape] << at;
        let places = [-5, -1, 1, 5].into_iter().filter_map(move |by| at.checked_add_signed(by));
        places
            .filter(move |&to| u64::from(SHAPES[shape]) << to & !u64::from(free) == 0)
            .map(move |to| (shape, at, to))
    })
}

impl SearchProblem for Klotski {
    type State = Board;
    type Move = (usize, u32, u32);
    type Moves = Listed;

    const UNBOUNDED: bool = true;

    fn root(&self) -> Board {
        [1 << 16 | 1 << 17 | 1 << 20 | 1 << 23, 1 | 1 << 3 | 1 << 10 | 1 << 13, 1 << 11, 1 << 1]
    }
    fn moves(&self, board: &Board, buffer: Buffer<Self::Move>) -> Listed {
        buffer.fill(steps(*board))
    }
    fn apply(&self, board: &mut Board, (shape, at, to): Self::Move) {
        board[shape] ^= 1 << at | 1 << to;
    }
    fn goal(&self, board: &Board) -> bool {
        board[3] == 1 << 16
    }
    fn key(&self, board: &Board, key: &mut Key) {
        key.add(board);
    }
}

pub fn rows(table: &mut Table) {
    table.row(
        "Klotski; `bfs`",
        |runner| runner.first(&Klotski),
        || by_bfs(&Klotski, |&board| steps(board)),
    );
}
