//! Problems that are no plugins, for the lab.

use std::ops::Range;
use std::rc::Rc;

use tremaux::{Buffer, Deduced, Key, Listed, Objective, Rules, SearchProblem};

/// Subsets with a given sum. It is neither `Send` nor `Sync`.
#[derive(Debug)]
pub struct Subsets {
    pub numbers: Rc<[i32]>,
    sum: i32,
}

pub fn subsets(numbers: &[i32], sum: i32) -> Subsets {
    Subsets { numbers: numbers.into(), sum }
}

#[derive(Clone, Debug)]
pub struct Chosen {
    pub next: usize,
    sum: i32,
}

impl SearchProblem for Subsets {
    type State = Chosen;
    type Move = bool;
    type Moves = Listed;

    // Both are wrong once a number is negative.
    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("over", "", |problem, chosen| chosen.sum > problem.sum)
        .deduce("misfit", "", |problem, chosen| match problem.numbers.get(chosen.next) {
            Some(number) if chosen.sum + number > problem.sum => {
                chosen.next += 1;
                Deduced::Changed
            }
            _ => Deduced::Nothing,
        });

    fn root(&self) -> Chosen {
        Chosen { next: 0, sum: 0 }
    }

    fn moves(&self, chosen: &Chosen, buffer: Buffer<'_, bool>) -> Listed {
        buffer.filter([true, false], |_| chosen.next < self.numbers.len())
    }

    fn apply(&self, chosen: &mut Chosen, takes: bool) {
        chosen.sum += self.numbers[chosen.next] * i32::from(takes);
        chosen.next += 1;
    }

    fn goal(&self, chosen: &Chosen) -> bool {
        chosen.next == self.numbers.len() && chosen.sum == self.sum
    }
}

/// Orders of the numbers below `size` that rise and fall by turns.
#[derive(Debug)]
pub struct Zigzag {
    pub size: usize,
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    EagerPrune,
    UndoKeepsUsed,
    UndoKeepsWhatPruneReads,
    WrongLookingFar,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Those past `len` are leftovers.
    numbers: [usize; 8],
    len: usize,
    used: u8,
    /// Only `prune` reads it.
    wrong_turns: u8,
}

impl Row {
    fn turns_wrongly_at(&self, index: usize) -> bool {
        index > 0 && (self.numbers[index - 1] < self.numbers[index]) != (index % 2 == 1)
    }
}

impl SearchProblem for Zigzag {
    type State = Row;
    type Move = usize;
    type Moves = Listed;

    const RULES: Rules<Self> = Rules::<Self>::new().setting("look", "", 0, &[1, 2]).cut_with(
        "ahead",
        "no number is left to rise to",
        |zigzag, row, cx| {
            let slip =
                usize::from(cx.setting("look") == 2 && zigzag.flaw == Some(Flaw::WrongLookingFar));
            cx.setting("look") > 0
                && row.len % 2 == 1
                && row.len < zigzag.size
                && (row.numbers[row.len - 1] + slip..zigzag.size - slip)
                    .all(|number| row.used >> number & 1 == 1)
        },
    );
    const UNDO: Option<fn(&Self, &mut Row, usize)> = Some(|zigzag, row, number| {
        row.len -= 1;
        if zigzag.flaw != Some(Flaw::UndoKeepsUsed) {
            row.used &= !(1 << number);
        }
        if zigzag.flaw != Some(Flaw::UndoKeepsWhatPruneReads) {
            row.wrong_turns -= u8::from(row.turns_wrongly_at(row.len));
        }
    });

    fn root(&self) -> Row {
        Row::default()
    }

    fn moves(&self, row: &Row, buffer: Buffer<'_, usize>) -> Listed {
        buffer.filter(0..self.size, |number| row.used >> number & 1 == 0)
    }

    fn apply(&self, row: &mut Row, number: usize) {
        row.numbers[row.len] = number;
        row.wrong_turns += u8::from(row.turns_wrongly_at(row.len));
        (row.len, row.used) = (row.len + 1, row.used | 1 << number);
    }

    fn goal(&self, row: &Row) -> bool {
        row.len == self.size && !(0..row.len).any(|index| row.turns_wrongly_at(index))
    }

    fn prune(&self, row: &Row) -> bool {
        row.wrong_turns > 0 || (self.flaw == Some(Flaw::EagerPrune) && row.len == 4)
    }
}

/// Two jugs to fill, empty and pour, until one holds the wanted amount.
pub struct Jugs<const COSTED: bool> {
    pub sizes: [u32; 2],
    pub wanted: u32,
    /// Less than 2 is a fault.
    pub keyed_jugs: usize,
}

impl<const COSTED: bool> SearchProblem for Jugs<COSTED> {
    /// What the jugs hold, and the cost so far.
    type State = ([u32; 2], i64);
    type Move = usize;
    type Moves = Range<usize>;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = if COSTED { Objective::Minimize } else { Objective::None };

    fn root(&self) -> Self::State {
        ([0, 0], 0)
    }

    fn moves(&self, _: &Self::State, _: Buffer<'_, usize>) -> Range<usize> {
        0..6
    }

    fn apply(&self, (held, cost): &mut Self::State, step: usize) {
        let (jug, other) = (step % 2, 1 - step % 2);
        let poured = held[jug].min(self.sizes[other] - held[other]);
        match step / 2 {
            0 => held[jug] = self.sizes[jug],
            1 => held[jug] = 0,
            _ => (held[jug], held[other]) = (held[jug] - poured, held[other] + poured),
        }
        *cost += 1 + jug as i64;
    }

    fn goal(&self, (held, _): &Self::State) -> bool {
        held.contains(&self.wanted)
    }

    fn prune(&self, _: &Self::State) -> bool {
        self.wanted % 2 == 1 && self.sizes.iter().all(|size| size % 2 == 0)
    }

    fn score(&self, &(_, cost): &Self::State) -> i64 {
        cost * i64::from(COSTED)
    }

    fn key(&self, (held, _): &Self::State, key: &mut Key) {
        key.add(&held[..self.keyed_jugs]);
    }
}
