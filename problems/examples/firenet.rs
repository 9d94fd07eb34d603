//! Fire Net (HDU 1045): the most blockhouses on a board with no two in sight of each other.
//! `cargo run --release --example firenet < problems/samples/firenet.txt`

use tremaux::{Buffer, Input, InputError, Listed, Objective, Search, SearchProblem, UndoArray};

/// A square board in reading order: `.` is street, `X` a wall and `O` a blockhouse.
pub struct City {
    size: usize,
    cells: Vec<u8>,
}

tremaux::reversible! {
    /// The undo stack takes back each write to `cells`, so no node copies the board.
    pub struct Placement { cells: UndoArray<u8>, next: usize, blockhouses: i64 }
}

impl SearchProblem for City {
    type State = Placement;
    type Move = usize;
    type Moves = Listed;
    const OBJECTIVE: Objective = Objective::Maximize;

    fn root(&self) -> Placement {
        Placement { cells: self.cells.clone().into(), next: 0, blockhouses: 0 }
    }
    /// Blockhouses go up in reading order, so only one to the left or above can see the next.
    fn moves(&self, Placement { cells, next, .. }: &Placement, buffer: Buffer<usize>) -> Listed {
        let is_seen = |cell: usize, stride: usize, range: usize| {
            (1..=range).map(|far| cells[cell - far * stride]).find(|&met| met != b'.') == Some(b'O')
        };
        buffer.filter(*next..cells.len(), |cell| {
            let (row, column) = (cell / self.size, cell % self.size);
            cells[cell] == b'.' && !is_seen(cell, 1, column) && !is_seen(cell, self.size, row)
        })
    }
    fn apply(&self, placement: &mut Placement, cell: usize) {
        placement.cells.set(cell, b'O');
        placement.next = cell + 1;
        placement.blockhouses += 1;
    }
    fn goal(&self, _: &Placement) -> bool {
        true // Every placement is legal; the score tells them apart.
    }
    fn score(&self, placement: &Placement) -> i64 {
        placement.blockhouses
    }
}

/// A case is a size, then that many rows. The input ends with `0`.
pub fn read(input: &mut Input) -> Result<Option<City>, InputError> {
    let size @ 1.. = input.number("the size", 0..=6)? else { return Ok(None) };
    let mut cells = Vec::new();
    for _ in 0..size {
        match input.word()? {
            Some(row) if row.matches(['.', 'X']).count() == size && row.len() == size => {
                cells.extend(row.bytes())
            }
            _ => return Err(input.error(format!("a row must be {size} of `.` and `X`"))),
        }
    }
    Ok(Some(City { size, cells }))
}

fn main() -> Result<(), InputError> {
    let mut input = Input::new("stdin", std::io::stdin());
    while let Some(city) = read(&mut input)? {
        println!("{}", Search::new(&city).best().unwrap().map_or(0, |best| best.score));
    }
    Ok(())
}
