//! Fire Net (HDU 1045): the most blockhouses on a board with no two in sight of each other.
//!
//! Walls cut each row and column into *segments*, and a segment holds at most one blockhouse. The
//! search decides segments in turn: each gets a blockhouse on one of its cells, or none.

mod bitboard;
mod board;
mod districts;
mod format;
mod largest;
mod matching;
mod plan;
mod repair;
mod rules;

use tremaux::{
    Bits, Buffer, Key, Listed, Objective, Rules, SearchProblem, UndoRefCell, UndoStack, reversible,
};

use bitboard::{Line, low_bits};
use board::NONE;
pub use board::{FireNet, MAX_CELLS};
use matching::Matching;
use plan::Plan;

/// What is done with the next segment. Some orders begin with moves that only prepare the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step(u32);

impl Step {
    const PASS: Self = Self(NONE);
    /// Lets the board's matching grow by a slice, so that no node takes long.
    const WAIT: Self = Self(NONE - 1);
    /// From here on, segments are decided in the order of the [`Plan`].
    const PLAN: Self = Self(NONE - 2);

    /// The cell that gets a blockhouse, numbered in reading order, unless the segment stays empty.
    #[inline]
    pub fn cell(self) -> Option<usize> {
        (self.0 < Self::PLAN.0).then_some(self.0 as usize)
    }
}

reversible! {
    /// The segments decided so far.
    pub struct Placement {
        steps: UndoStack<Step>,
        blockhouses: u32,
        /// The row and the column segments with no blockhouse and a cell still to be decided.
        left: [u32; 2],
        /// The half decided segments that have a blockhouse: by column, or by the plan's slots.
        watched: Line,
        waits: u32,
        is_planned: bool,
        matching: UndoRefCell<Matching>,
    }
}

impl Placement {
    /// What was done with each of the first [row segments](FireNet::row_segments), or of those that
    /// the [plan](Self::is_planned) names.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the order `narrow` is deciding row and column segments in a sequence of its own.
    #[inline]
    pub fn is_planned(&self) -> bool {
        self.is_planned
    }

    /// The number of row segments with no blockhouse and a cell still to be decided.
    #[inline]
    pub fn rows_left(&self) -> usize {
        self.left[0] as usize
    }

    /// The number of blockhouses so far.
    #[inline]
    pub fn blockhouses(&self) -> usize {
        self.blockhouses as usize
    }

    /// The number of column segments with no blockhouse and a cell still to be decided.
    #[inline]
    pub fn columns_left(&self) -> usize {
        self.left[1] as usize
    }
}

impl FireNet {
    #[inline(always)]
    fn plan_of(&self, placement: &Placement) -> Option<&Plan> {
        placement.is_planned.then(|| self.plan())
    }

    #[cold]
    fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self).into())
    }

    /// The segment that a step decides, by the step's number.
    #[inline(always)]
    fn segment_at(&self, placement: &Placement, turn: usize) -> u32 {
        self.plan_of(placement).map_or(turn as u32, |plan| plan.turns[turn].segment)
    }

    /// The number of the step that decides a segment. It is past the last step if none does.
    #[inline(always)]
    fn turn_of(&self, placement: &Placement, segment: u32) -> u32 {
        let by_plan = |plan: &Plan| plan.turn_of.get(segment as usize).copied().unwrap_or(NONE);
        self.plan_of(placement).map_or(segment, by_plan)
    }

    /// Gives `visit` each word of a [`Line`] that the next row segment meets: its index, the cell at
    /// its lowest bit, and the segment's bits in it.
    #[inline(always)]
    fn for_next_words(&self, decided: usize, mut visit: impl FnMut(usize, usize, u64)) {
        let Some(row) = self.rows.get(decided) else { return };
        let x = (row.start % self.width) as usize;
        let (mut index, mut first) = (x / 64, row.start as usize - x % 64);
        let mut from_start = u64::MAX << (x % 64);
        while first < row.end as usize {
            visit(index, first, from_start & low_bits(row.end as usize - first));
            (index, first, from_start) = (index + 1, first + 64, u64::MAX);
        }
    }

    /// Lists the cells of the next segment that no blockhouse sees, then the pass.
    #[inline(always)]
    fn list_steps(&self, placement: &Placement, buffer: &mut Buffer<'_, Step>) {
        let Placement { steps, watched, .. } = placement;
        if let Some(plan) = self.plan_of(placement) {
            let turn = plan.turns.get(steps.len()).filter(|turn| !watched.bit(turn.slot));
            for crossing in turn.map_or(&[][..], |turn| plan.crossings(turn)) {
                buffer.push_if(!watched.bit(crossing.slot), Step(crossing.cell));
            }
        } else {
            self.for_next_words(steps.len(), |index, first, cells| {
                Bits(cells & !watched.word(index))
                    .for_each(|bit| buffer.push(Step(first as u32 + bit)));
            });
        }
        buffer.push_if(!self.goal(placement), Step::PASS);
    }

    #[inline(always)]
    fn decide_row(&self, placement: &mut Placement, step: Step) {
        placement.left[0] -= 1;
        self.for_next_words(placement.steps.len(), |index, first, cells| {
            let place = (step.0 as usize).wrapping_sub(first);
            let built = u64::from(place < 64) << (place % 64);
            let bottoms = cells & !self.streets.window(first + self.width());
            let watched = placement.watched.word(index);
            placement.left[1] -= ((built | bottoms) & !watched).count_ones();
            placement.watched.set_word(index, (watched | built) & !bottoms);
        });
    }

    #[inline(never)]
    fn decide_by_plan(&self, plan: &Plan, placement: &mut Placement, step: Step) {
        let Placement { steps, left, watched, .. } = placement;
        let turn = &plan.turns[steps.len()];
        let kind = usize::from(!self.is_row(turn.segment));
        left[kind] -= u32::from(!watched.update_bit(turn.slot, |_| false));
        for crossing in plan.crossings(turn) {
            let is_built = crossing.cell == step.0;
            let had_one = watched
                .update_bit(crossing.slot, |has_one| (has_one || is_built) && !crossing.is_last);
            left[1 - kind] -= u32::from(!had_one && (is_built || crossing.is_last));
        }
    }

    #[cold]
    fn prepare(&self, placement: &mut Placement, step: Step) {
        placement.waits += u32::from(step == Step::WAIT);
        placement.is_planned |= step == Step::PLAN;
        if let Some(plan) = self.plan_of(placement) {
            placement.watched.widen(plan.slots as usize);
        }
    }
}

impl SearchProblem for FireNet {
    type State = Placement;
    type Move = Step;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Maximize;
    /// Half the cells can each be a segment, and a few moves come before the first.
    const MAX_DEPTH: usize = MAX_CELLS;
    const RULES: Rules<Self> = rules::RULES;

    #[inline]
    fn root(&self) -> Placement {
        Placement {
            steps: Vec::with_capacity(self.rows.len()).into(),
            blockhouses: 0,
            left: [self.rows.len() as u32, self.columns],
            watched: Line::new(self.width()),
            waits: 0,
            is_planned: false,
            matching: UndoRefCell::new(Matching::new(self)),
        }
    }

    #[inline]
    fn moves(&self, placement: &Placement, mut buffer: Buffer<'_, Step>) -> Listed {
        self.list_steps(placement, &mut buffer);
        buffer.finish()
    }

    #[inline]
    fn apply(&self, placement: &mut Placement, step: Step) {
        match self.plan_of(placement) {
            _ if matches!(step, Step::WAIT | Step::PLAN) => return self.prepare(placement, step),
            Some(plan) => self.decide_by_plan(plan, placement, step),
            None => self.decide_row(placement, step),
        }
        placement.blockhouses += u32::from(step != Step::PASS);
        placement.steps.push(step);
    }

    #[inline]
    fn goal(&self, placement: &Placement) -> bool {
        placement.steps.len()
            == self.plan_of(placement).map_or(self.rows.len(), |plan| plan.turns.len())
    }

    #[inline]
    fn score(&self, placement: &Placement) -> i64 {
        placement.blockhouses.into()
    }

    /// A blockhouse leaves the key as soon as the last cell of its segments is decided.
    #[inline]
    fn key(&self, placement: &Placement, key: &mut Key) {
        key.push(u64::from(placement.is_planned) << 32 | placement.steps.len() as u64);
        placement.watched.write(key);
    }
}
