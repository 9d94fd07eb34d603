//! Tempter of the Bone (HDU 1010): can the dog reach the door at exactly step T, on no cell twice?
//! `cargo run --release --example tempter < problems/samples/tempter.txt`

use tremaux::{Buffer, Input, InputError, Listed, Search, SearchProblem};

/// Cells are numbered `8 * row + column`. Rows are at most 7 long, so each ends in a wall.
pub struct Maze {
    open: u64,
    start: u32,
    door: u32,
    time: u32,
}

impl SearchProblem for Maze {
    type State = (u32, u32, u64); // The dog's cell, its steps left, and a bit for each open cell.
    type Move = u32;
    type Moves = Listed;

    fn root(&self) -> Self::State {
        (self.start, self.time, self.open)
    }
    fn moves(&self, &(dog, steps, open): &Self::State, buffer: Buffer<u32>) -> Listed {
        let around = [-8, 1, 8, -1].map(|step| dog.wrapping_add_signed(step));
        let may_go_on = steps > 0 && dog != self.door;
        buffer.filter(around, |cell| may_go_on && open.unbounded_shr(cell) & 1 == 1)
    }
    fn apply(&self, (dog, steps, open): &mut Self::State, cell: u32) {
        *dog = cell;
        *steps -= 1;
        *open &= !(1 << cell);
    }
    fn goal(&self, &(dog, steps, _): &Self::State) -> bool {
        dog == self.door && steps == 0
    }
    /// The door is too far, or the steps to spare are odd, and every detour takes an even number.
    fn prune(&self, &(dog, steps, _): &Self::State) -> bool {
        let distance = (dog / 8).abs_diff(self.door / 8) + (dog % 8).abs_diff(self.door % 8);
        distance > steps || (steps - distance) % 2 == 1
    }
}

/// A case is `N M T`, then N rows of `.`, `X`, `S` and `D`. The input ends with `0 0 0`.
pub fn read(input: &mut Input) -> Result<Option<Maze>, InputError> {
    let rows @ 1.. = input.number("N", 0..=7)? else { return Ok(None) };
    let (columns, time) = (input.number("M", 1..=7)?, input.number("T", 0..=u32::MAX)?);
    let mut cells = String::new();
    for _ in 0..rows {
        match input.word()? {
            Some(row) if row.len() == columns && row.chars().all(|cell| ".XSD".contains(cell)) => {
                cells += &format!("{row:X<8}")
            }
            _ => return Err(input.error("a row must be M of `.`, `X`, `S` and `D`")),
        }
    }
    let open = cells.match_indices(['.', 'D']).map(|(cell, _)| 1 << cell).sum();
    let find = |end| cells.find(end).ok_or_else(|| input.error(format!("the maze has no {end}")));
    Ok(Some(Maze { open, start: find('S')? as u32, door: find('D')? as u32, time }))
}

fn main() -> Result<(), InputError> {
    let mut input = Input::new("stdin", std::io::stdin());
    while let Some(maze) = read(&mut input)? {
        let route = Search::new(&maze).first().unwrap();
        println!("{}", if route.is_some() { "YES" } else { "NO" });
    }
    Ok(())
}
