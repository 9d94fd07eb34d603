//! A small plugin into which one fault at a time can be planted: walks of an exact length across a
//! square maze, optionally scored by the coins that they pass.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use Planted::*;
use tremaux::{
    Buffer, Deduced, Dice, Input, InputError, Keeps, Key, Listed, Objective, PerNode, Plugin,
    Rules, SearchProblem, Skip, UndoArray, UndoStack, reversible,
};

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "check"), expect(dead_code))]
pub enum Planted {
    Nothing,
    RoomOffByOne,
    DistanceSign,
    ParityReversed,
    KeyWithoutPosition,
    KeyWithoutSteps,
    BypassedUndo,
    SkipsTooMuch,
    EagerDeduction,
    FalseSymmetry,
    MovesDrift,
    OrderDropsAMove,
    NeverEnds,
    IndexPanic,
    BoundUndercounts,
    FalseDominance,
}

thread_local! {
    /// The fault of the mazes that this test reads. As a type parameter, each would cost a copy of the engine.
    pub static PLANTED: Cell<Planted> = const { Cell::new(Nothing) };
}

pub struct Walk<const COINS: bool> {
    width: usize,
    cells: Vec<u8>,
    start: usize,
    door: usize,
    steps: usize,
    visits: AtomicUsize,
    fault: Planted,
}

reversible! {
    pub struct Walker {
        used: UndoArray<bool>,
        path: UndoStack<usize>,
        coins: i64,
        /// Where the planted write that bypasses the undo stack goes.
        unsaved: PerNode<Vec<usize>>,
    }
}

impl Walker {
    #[allow(dead_code)]
    pub fn is_at(&self, cell: usize) -> bool {
        self.at() == cell
    }

    fn at(&self) -> usize {
        self.path[self.path.len() - 1]
    }
}

impl<const COINS: bool> Walk<COINS> {
    fn left(&self, walker: &Walker) -> i64 {
        self.steps as i64 + 1 - walker.path.len() as i64
    }

    fn is_free(&self, walker: &Walker, cell: usize) -> bool {
        self.cells[cell] != b'X'
            && !walker.used[cell]
            && !walker.unsaved.get(|_| {}).contains(&cell)
    }

    fn onward(&self, walker: &Walker) -> Vec<usize> {
        let (at, width) = (walker.at(), self.width);
        let near = (0..self.cells.len()).filter(|&cell| {
            (cell / width).abs_diff(at / width) + (cell % width).abs_diff(at % width) == 1
        });
        near.filter(|&cell| {
            at != self.door
                && self.is_free(walker, cell)
                && (self.left(walker) > 0 || self.fault == NeverEnds)
        })
        .collect()
    }

    fn distance(&self, from: usize) -> i64 {
        let [rows, columns] = [|cell, width| cell / width, |cell, width| cell % width].map(
            |part: fn(usize, usize) -> usize| {
                [from, self.door].map(|cell| part(cell, self.width) as i64)
            },
        );
        (rows[0] - rows[1]).abs()
            + if self.fault == DistanceSign {
                columns[0] + columns[1]
            } else {
                columns[0] - columns[1]
            }
            .abs()
    }

    fn free_cells(&self, walker: &Walker) -> Vec<usize> {
        (0..self.cells.len()).filter(|&cell| self.is_free(walker, cell)).collect()
    }

    /// The free cells that can still be reached, which do not give away the number of steps made.
    fn reachable(&self, walker: &Walker) -> Vec<usize> {
        let (mut reached, mut next) = (vec![walker.at()], 0);
        while let Some(&at) = reached.get(next) {
            let is_near = |&cell: &usize| {
                (cell / self.width).abs_diff(at / self.width)
                    + (cell % self.width).abs_diff(at % self.width)
                    == 1
            };
            reached.extend(
                self.free_cells(walker)
                    .into_iter()
                    .filter(is_near)
                    .filter(|cell| !reached.contains(cell))
                    .collect::<Vec<_>>(),
            );
            next += 1;
        }
        reached.sort_unstable();
        reached
    }

    fn is_symmetric(&self) -> bool {
        let mirrored = |cell: usize| self.cells[cell % self.width * self.width + cell / self.width];
        (0..self.cells.len()).all(|cell| self.cells[cell] == mirrored(cell))
    }

    const PLAIN_RULES: Rules<Self> = Rules::<Self>::new()
        .cut("parity", "", |maze, walker| {
            (maze.left(walker) + maze.distance(walker.at())) % 2
                == i64::from(maze.fault != ParityReversed)
        })
        .cut("distance", "", |maze, walker| maze.distance(walker.at()) > maze.left(walker))
        .cut("room", "", |maze, walker| {
            (maze.free_cells(walker).len() as i64)
                < maze.left(walker) + i64::from(maze.fault == RoomOffByOne)
        })
        .skip("early", "", |maze, walker, cell| match cell == maze.door && maze.left(walker) > 1 {
            true if maze.fault == SkipsTooMuch => Skip::Rest,
            is_early => is_early.into(),
        })
        .deduce("corridor", "", |maze, walker| match maze.onward(walker)[..] {
            [only] | [only, _]
                if maze.fault == EagerDeduction || maze.onward(walker).len() == 1 =>
            {
                maze.apply(walker, only);
                Deduced::Changed
            }
            _ => Deduced::Nothing,
        })
        .cut("mirror", "", |maze, walker| {
            walker.path.get(1).is_some_and(|&first| first / maze.width > first % maze.width)
                && (maze.is_symmetric() || maze.fault == FalseSymmetry)
        })
        .keeps(Keeps::One)
        .order("reversed", "", |maze, walker, buffer| {
            buffer.fill(
                maze.onward(walker).into_iter().rev().take(if maze.fault == OrderDropsAMove {
                    2
                } else {
                    4
                }),
            )
        });
}

impl<const COINS: bool> SearchProblem for Walk<COINS> {
    type State = Walker;
    type Move = usize;
    type Moves = Listed;

    const OBJECTIVE: Objective = if COINS { Objective::Maximize } else { Objective::None };
    const RULES: Rules<Self> = match COINS {
        false => Self::PLAIN_RULES,
        true => Rules::<Self>::new()
            .bound("coins", "", |maze, walker| {
                let coins = maze
                    .free_cells(walker)
                    .iter()
                    .filter(|&&cell| maze.cells[cell] == b'o')
                    .count() as i64;
                walker.coins
                    + coins.min(
                        (maze.left(walker) - 1 - i64::from(maze.fault == BoundUndercounts)).max(0),
                    )
            })
            .skip("greedy", "", |maze, walker, cell| {
                let is_coin = |cell: usize| maze.cells[cell] == b'o';
                let is_last_choice = maze.left(walker) == 2
                    && maze.onward(walker).iter().all(|&cell| maze.distance(cell) == 1);
                (!is_coin(cell)
                    && maze.onward(walker).into_iter().any(is_coin)
                    && (is_last_choice || maze.fault == FalseDominance))
                    .into()
            })
            .keeps(Keeps::OneBelow),
    };

    fn root(&self) -> Walker {
        let used = (0..self.cells.len()).map(|cell| cell == self.start).collect::<Vec<_>>().into();
        Walker { used, path: vec![self.start].into(), coins: 0, unsaved: PerNode::default() }
    }

    fn moves(&self, walker: &Walker, buffer: Buffer<'_, usize>) -> Listed {
        let mut cells = self.onward(walker);
        if self.fault == MovesDrift && self.visits.fetch_add(1, Ordering::Relaxed).is_multiple_of(3)
        {
            cells.reverse();
        }
        buffer.fill(cells)
    }

    fn apply(&self, walker: &mut Walker, cell: usize) {
        match self.fault {
            BypassedUndo => walker.unsaved.scratch().push(cell),
            NeverEnds => {}
            _ => drop(walker.used.set(cell + usize::from(self.fault == IndexPanic), true)),
        }
        walker.path.push(cell);
        walker.coins += i64::from(self.cells[cell] == b'o');
    }

    fn goal(&self, walker: &Walker) -> bool {
        walker.at() == self.door && self.left(walker) == 0
    }

    fn score(&self, walker: &Walker) -> i64 {
        walker.coins
    }

    fn key(&self, walker: &Walker, key: &mut Key) {
        key.add(&self.reachable(walker));
        key.add(&(self.fault != KeyWithoutPosition).then(|| walker.at()));
        key.add(&(self.fault != KeyWithoutSteps).then(|| self.left(walker)));
    }
}

impl<const COINS: bool> Plugin for Walk<COINS> {
    const NAME: &'static str = "walk";
    const CHECK_SIZES: std::ops::RangeInclusive<usize> = 2..=4;

    /// The steps, then all the cells as one word.
    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        let steps = input.number("the steps", 0..=99)?;
        let cells = input.word()?.unwrap_or_default().replace('/', "").into_bytes();
        let find = |wanted| {
            cells
                .iter()
                .position(|&cell| cell == wanted)
                .ok_or_else(|| input.error("S or D is missing"))
        };
        Ok(Some(Self {
            width: cells.len().isqrt(),
            start: find(b'S')?,
            door: find(b'D')?,
            cells,
            steps,
            visits: 0.into(),
            fault: PLANTED.get(),
        }))
    }

    fn generate(size: usize, dice: &mut Dice) -> String {
        let mut cells = vec![b'S', b'D'];
        cells.extend((2..size * size).map(|_| b".....Xoo"[dice.below(if COINS { 8 } else { 6 })]));
        dice.shuffle(&mut cells);
        let rows: Vec<_> = cells.chunks(size).map(String::from_utf8_lossy).collect();
        format!("{} {}", dice.between(1, size * size - 1), rows.join("/"))
    }

    fn solution(&self, walker: &Walker, _: &[usize]) -> String {
        format!("{:?}", &walker.path[..])
    }

    fn draw(&self, walker: &Walker, _: &[usize]) -> String {
        let cell = |cell| {
            if cell == walker.at() {
                '@'
            } else if self.is_free(walker, cell) {
                self.cells[cell].into()
            } else {
                '#'
            }
        };
        (0..self.width)
            .map(|row| {
                (0..self.width).map(|column| cell(row * self.width + column)).collect::<String>()
                    + "\n"
            })
            .collect()
    }
}
