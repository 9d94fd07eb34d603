//! Fire Net (HDU 1045): the most blockhouses on a board with no two in sight of each other.
//!
//! Walls cut each row and column into *segments*, and a segment holds at most one blockhouse. The
//! search decides segments in turn: each gets a blockhouse on one of its cells, or none. A blockhouse
//! pairs a row segment with a column segment, so a largest matching of those is an exact bound.
//!
//! This file has the state, the moves, the goal and the rules. The others let them scale to millions
//! of cells. `examples/firenet.rs` is the same puzzle without all that.

mod bitboard;
mod board;
mod city;
mod districts;
mod format;
mod largest;
mod matching;
mod plan;
mod repair;
mod shares;
mod sight;
mod turns;

use tremaux::{
    Buffer, Context, Deduced, Keeps, Key, Listed, Objective, OldPass, Rules, SearchProblem,
    UndoRefCell, UndoStack, reversible,
};

pub use board::MAX_CELLS;
pub use city::FireNet;
use matching::Matching;
use sight::Sight;
pub use turns::Step;
use turns::Turns;

reversible! {
    /// The segments decided so far.
    pub struct Placement {
        steps: UndoStack<Step>,
        blockhouses: u32,
        is_planned: bool,
        sight: Sight,
        matching: UndoRefCell<Matching>,
    }
}

impl SearchProblem for FireNet {
    type State = Placement;
    type Move = Step;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Maximize;
    const MAX_DEPTH: usize = MAX_CELLS;
    const RULES: Rules<Self> = RULES;

    #[inline]
    fn root(&self) -> Placement {
        Placement {
            steps: Vec::with_capacity(self.board.rows.len()).into(),
            blockhouses: 0,
            is_planned: false,
            sight: Sight::new(&self.board),
            matching: UndoRefCell::new(Matching::new(&self.board)),
        }
    }

    #[inline]
    fn moves(&self, placement: &Placement, mut buffer: Buffer<'_, Step>) -> Listed {
        list_steps(self.turns(placement.is_planned), placement, &mut buffer);
        buffer.finish()
    }

    #[inline]
    fn apply(&self, placement: &mut Placement, step: Step) {
        placement.is_planned = step.is_planned();
        placement.sight.decide(self.turns(placement.is_planned), placement.steps.len(), step);
        placement.blockhouses += u32::from(step.cell().is_some());
        placement.steps.push(step);
    }

    #[inline]
    fn goal(&self, placement: &Placement) -> bool {
        placement.steps.len() == self.turns(placement.is_planned).len()
    }

    #[inline]
    fn score(&self, placement: &Placement) -> i64 {
        placement.blockhouses.into()
    }

    #[inline]
    fn key(&self, placement: &Placement, key: &mut Key) {
        key.push(u64::from(placement.is_planned) << 32 | placement.steps.len() as u64);
        placement.sight.write(key);
    }
}

/// The moves: a blockhouse on each cell of the next segment that no other sees, then the pass.
#[inline(always)]
fn list_steps(turns: Turns<'_>, placement: &Placement, buffer: &mut Buffer<'_, Step>) {
    let turn = placement.steps.len();
    if turn < turns.len() {
        placement.sight.for_unseen_cells(turns, turn, |cell| buffer.push(turns.build_on(cell)));
        buffer.push(turns.pass());
    }
}

const RULES: Rules<FireNet> = Rules::<FireNet>::new()
    .bound("rows", "one more blockhouse for each row segment left", |_, placement| {
        (placement.blockhouses() + placement.rows_left()) as i64
    })
    .bound("columns", "one more blockhouse for each column segment left", |_, placement| {
        (placement.blockhouses() + placement.columns_left()) as i64
    })
    .bound_with("matching", "a largest matching of the row and column segments left", by_matching)
    .prepared_by(find_matching)
    .sorted_move_bound_with(
        "settled",
        "no move beats its node's matching",
        |city, placement, _, cx| by_matching(city, placement, cx),
    )
    .prepared_by(find_matching)
    .deduce_with("follow", "on a large board, decides many segments as the matching does", follow)
    .keeps(Keeps::OneBelow)
    .prepared_by(|city, cx| !is_large(city, cx) || find_matching(city, cx))
    .move_bound_with(
        "shares",
        "a planned move that no largest placement makes costs one",
        by_shares,
    )
    .prepared_by(find_matching)
    .given_order("left", "cells from left to right, then no blockhouse")
    .order_with("matched", "the move of a largest matching first", |city, placement, buffer, cx| {
        matched_first(city, city.turns(placement.is_planned), placement, buffer, cx)
    })
    .prepared_by(find_matching)
    .order_with("narrow", "matched, with segments in an order that keeps the memo small", narrow)
    .prepared_by(|city, cx| {
        find_matching(city, cx) && (!is_worth_a_plan(city, cx) || city.prepare_plan())
    })
    .setting("large", "a board with more cells is large", MAX_CELLS as i64, &[0, 4096])
    .setting("plan-above", "narrow plans boards with more cells", 64, &[0, 256])
    .policy("segments", "rows,columns")
    .policy(
        "default",
        "count:rows,count:columns,solve:matching,settled,follow,count:shares,large=0,\
         order=matched,count:order=narrow,count:memo=200",
    )
    .version(2, moves_above_the_root);

#[inline(always)]
fn is_large(city: &FireNet, cx: Context<'_, FireNet>) -> bool {
    city.cells() as i64 > cx.setting("large")
}

#[inline(always)]
fn is_worth_a_plan(city: &FireNet, cx: Context<'_, FireNet>) -> bool {
    city.cells() as i64 > cx.setting("plan-above") && city.cells() <= plan::MOST_CELLS
}

fn find_matching(city: &FireNet, cx: Context<'_, FireNet>) -> bool {
    city.prepare_best(is_large(city, cx))
}

#[inline(always)]
fn by_matching(city: &FireNet, placement: &Placement, cx: Context<'_, FireNet>) -> i64 {
    let (best, turns) = (city.best(is_large(city, cx)), city.turns(placement.is_planned));
    placement.matching.borrow_mut().most_blockhouses(best, turns, &placement.steps).into()
}

#[inline(always)]
fn by_shares(city: &FireNet, placement: &Placement, step: Step, cx: Context<'_, FireNet>) -> i64 {
    let best = city.best(is_large(city, cx));
    let is_allowed = city.turns(placement.is_planned).plan.is_none_or(|plan| {
        let turn = placement.steps.len();
        city.shares(best, plan).allow(&city.board, plan, turn, &placement.sight, step)
    });
    i64::from(best.pairs) - i64::from(!is_allowed)
}

/// The bound is exact, so no step that agrees with the matching is ever taken back. Making a node of
/// each would cost more than finding the matching.
#[inline(always)]
fn follow(city: &FireNet, placement: &mut Placement, cx: Context<'_, FireNet>) -> Deduced {
    if !is_large(city, cx) || city.goal(placement) {
        return Deduced::Nothing;
    }
    take_matched_steps(city, placement);
    Deduced::Changed
}

#[inline(never)]
fn take_matched_steps(city: &FireNet, placement: &mut Placement) {
    const STEPS_PER_NODE: usize = 256;
    let (best, turns) = (city.best(true), city.turns(placement.is_planned));
    let Placement { steps, blockhouses, sight, matching, .. } = placement;
    let (first, end) = (steps.len(), turns.len().min(steps.len() + STEPS_PER_NODE));
    matching.borrow_mut().extend(best, turns, steps, end);
    *blockhouses += steps[first..].iter().filter(|step| step.cell().is_some()).count() as u32;
    if end == turns.len() {
        sight.decide_all();
    } else {
        (first..end).for_each(|turn| sight.decide(turns, turn, steps[turn]));
    }
}

#[inline(always)]
fn matched_first(
    city: &FireNet,
    turns: Turns<'_>,
    placement: &Placement,
    mut buffer: Buffer<'_, Step>,
    cx: Context<'_, FireNet>,
) -> Listed {
    list_steps(turns, placement, &mut buffer);
    if buffer.len() > 1 {
        let best = city.best(is_large(city, cx));
        let matched = placement.matching.borrow_mut().next_step(best, turns, &placement.steps);
        let place = buffer.iter().position(|&step| step == matched);
        buffer.swap(0, place.expect("the matching agrees with the steps"));
    }
    buffer.finish()
}

/// The first step chooses between the plan and the row segments, and the others keep to that.
fn narrow(
    city: &FireNet,
    placement: &Placement,
    buffer: Buffer<'_, Step>,
    cx: Context<'_, FireNet>,
) -> Listed {
    let is_first = placement.steps.is_empty();
    let turns = city.turns(if is_first { is_worth_a_plan(city, cx) } else { placement.is_planned });
    matched_first(city, turns, placement, buffer, cx)
}

/// Version 1 began with a move for each slice of a large board's matching, and one for the plan.
fn moves_above_the_root(
    city: &FireNet,
    old: &OldPass<'_, FireNet>,
    cx: Context<'_, FireNet>,
) -> Option<usize> {
    let is_unbegun = old.root.steps.is_empty();
    let plans = usize::from(is_unbegun && old.first_move.is_some_and(Step::is_planned));
    let is_matched = matches!(old.order(), "matched" | "narrow");
    if !is_large(city, cx) || city.goal(old.root) || !(is_matched || old.has_rule("follow")) {
        return Some(plans);
    }
    // A search that did not make those moves followed another matching.
    (is_matched && is_unbegun).then(|| largest::slices_of_version_1(&city.board) + plans)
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

    /// The number of blockhouses so far.
    #[inline]
    pub fn blockhouses(&self) -> usize {
        self.blockhouses as usize
    }

    /// The number of row segments with no blockhouse and a cell still to be decided.
    #[inline]
    pub fn rows_left(&self) -> usize {
        self.sight.rows_left as usize
    }

    /// The same for column segments.
    #[inline]
    pub fn columns_left(&self) -> usize {
        self.sight.columns_left as usize
    }
}
