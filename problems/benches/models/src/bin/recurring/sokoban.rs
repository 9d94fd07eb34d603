//! Sokoban in single steps, with no test for stuck boxes.

use tremaux::*;
use tremaux_models::Table;

use crate::by_bfs;

/// Eight rows of eight cells: walls `#`, boxes `$`, their places `.` and the keeper `@`.
const LEVEL: &str = "\
########\
#  .#  #\
# $    #\
#. #$$ #\
#  $ #.#\
## @   #\
#.    ##\
########";

struct Sokoban {
    walls: u64,
    places: u64,
    start: Position,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    keeper: u32,
    boxes: u64,
}

impl Sokoban {
    fn new(level: &str) -> Self {
        let cells = |mark| level.match_indices(mark).map(|(cell, _)| 1 << cell).sum::<u64>();
        let start = Position { keeper: cells('@').trailing_zeros(), boxes: cells('$') };
        Self { walls: cells('#'), places: cells('.'), start }
    }

    fn steps(&self, position: Position) -> impl Iterator<Item = i32> {
        let holds = move |cells: u64, by| cells >> position.keeper.wrapping_add_signed(by) & 1 == 1;
        [-8, -1, 1, 8].into_iter().filter(move |&by| {
            if holds(position.boxes, by) {
                !holds(self.walls | position.boxes, 2 * by)
            } else {
                !holds(self.walls, by)
            }
        })
    }
}

impl SearchProblem for Sokoban {
    type State = Position;
    type Move = i32;
    type Moves = Listed;

    const UNBOUNDED: bool = true;

    fn root(&self) -> Position {
        self.start
    }
    fn moves(&self, position: &Position, buffer: Buffer<i32>) -> Listed {
        buffer.fill(self.steps(*position))
    }
    fn apply(&self, position: &mut Position, by: i32) {
        position.keeper = position.keeper.wrapping_add_signed(by);
        if position.boxes >> position.keeper & 1 == 1 {
            position.boxes ^= 1 << position.keeper | 1 << position.keeper.wrapping_add_signed(by);
        }
    }
    fn goal(&self, position: &Position) -> bool {
        position.boxes == self.places
    }
    fn key(&self, position: &Position, key: &mut Key) {
        key.add(position);
    }
}

pub fn rows(table: &mut Table) {
    let level = Sokoban::new(LEVEL);
    table.row(
        "Sokoban with four boxes; `bfs`",
        |runner| runner.first(&level),
        || by_bfs(&level, |&position| level.steps(position)),
    );
}
