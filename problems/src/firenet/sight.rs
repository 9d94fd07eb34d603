//! What the blockhouses so far mean for the segments to come.

use tremaux::{Bits, Key, reversible};

use super::bitboard::{Line, low_bits};
use super::board::Board;
use super::plan::Plan;
use super::turns::{Step, Turns};

reversible! {
    pub(super) struct Sight {
        /// The half decided segments that have a blockhouse: by column, or by the plan's slots.
        watched: Line,
        /// The row and the column segments with no blockhouse and a cell still to be decided.
        pub rows_left: u32,
        pub columns_left: u32,
    }
}

impl Sight {
    #[inline]
    pub fn new(board: &Board) -> Self {
        let watched = Line::new(board.width());
        Self { watched, rows_left: board.rows.len() as u32, columns_left: board.columns }
    }

    /// Whether the half decided segment in this slot of the plan has a blockhouse.
    #[inline(always)]
    pub fn is_watched(&self, slot: u32) -> bool {
        self.watched.bit(slot)
    }

    /// Gives `visit` each cell of a turn's segment that no blockhouse sees.
    #[inline(always)]
    pub fn for_unseen_cells(&self, turns: Turns<'_>, turn: usize, mut visit: impl FnMut(u32)) {
        let Some(plan) = turns.plan else {
            return for_words(turns.board, turn, |index, first, cells| {
                Bits(cells & !self.watched.word(index)).for_each(|bit| visit(first as u32 + bit));
            });
        };
        // Before the first turn, the line may still be narrower than the plan.
        let is_watched = |slot| turn > 0 && self.is_watched(slot);
        let turn = &plan.turns[turn];
        if !is_watched(turn.slot) {
            let unseen = plan.crossings(turn).iter().filter(|crossing| !is_watched(crossing.slot));
            unseen.for_each(|crossing| visit(crossing.cell));
        }
    }

    #[inline(always)]
    pub fn decide(&mut self, turns: Turns<'_>, turn: usize, step: Step) {
        match turns.plan {
            Some(plan) => self.decide_by_plan(turns.board, plan, turn, step.cell()),
            None => self.decide_row(turns.board, turn, step.cell().unwrap_or(usize::MAX)),
        }
    }

    /// Stands for all the turns that are left, whatever their steps: after the last, nothing is in sight.
    #[inline]
    pub fn decide_all(&mut self) {
        self.watched.clear();
        self.rows_left = 0;
        self.columns_left = 0;
    }

    /// A blockhouse leaves the key as soon as the last cell of its segments is decided.
    #[inline]
    pub fn write(&self, key: &mut Key) {
        self.watched.write(key);
    }

    #[inline(always)]
    fn decide_row(&mut self, board: &Board, row: usize, cell: usize) {
        self.rows_left -= 1;
        for_words(board, row, |index, first, cells| {
            let place = cell.wrapping_sub(first);
            let built = u64::from(place < 64) << (place % 64);
            let bottoms = cells & !board.streets.window(first + board.width());
            let watched = self.watched.word(index);
            self.columns_left -= ((built | bottoms) & !watched).count_ones();
            self.watched.set_word(index, (watched | built) & !bottoms);
        });
    }

    #[inline(never)]
    fn decide_by_plan(&mut self, board: &Board, plan: &Plan, turn: usize, cell: Option<usize>) {
        let Self { watched, rows_left, columns_left } = self;
        if turn == 0 {
            watched.widen(plan.slots as usize);
        }
        let turn = &plan.turns[turn];
        let (alike_left, across_left) = if board.is_row(turn.segment) {
            (rows_left, columns_left)
        } else {
            (columns_left, rows_left)
        };
        *alike_left -= u32::from(!watched.replace_bit(turn.slot, false));
        if let Some(cell) = cell {
            let across = board.crossing(turn.segment, cell as u32);
            watched.replace_bit(plan.slot_of[across as usize], true);
            *across_left -= 1;
        }
        for &slot in plan.ended(turn) {
            *across_left -= u32::from(!watched.replace_bit(slot, false));
        }
    }
}

/// Gives `visit` each word of a [`Line`] that a row segment meets: its index, the cell at its lowest
/// bit, and the segment's bits in it.
#[inline(always)]
fn for_words(board: &Board, row: usize, mut visit: impl FnMut(usize, usize, u64)) {
    let row = &board.rows[row];
    let x = (row.start % board.width) as usize;
    let (mut index, mut first) = (x / 64, row.start as usize - x % 64);
    let mut from_start = u64::MAX << (x % 64);
    while first < row.end as usize {
        visit(index, first, from_start & low_bits(row.end as usize - first));
        index += 1;
        first += 64;
        from_start = u64::MAX;
    }
}
