//! Bounds on the number of blockhouses, and the orders that follow the matching.

use tremaux::{Buffer, Context, Deduced, Keeps, Listed, Rules, SearchProblem};

use super::board::NONE;
use super::{FireNet, MAX_CELLS, Placement, Step, plan};

/// The segments that `follow` decides at a node.
const STRIDE: usize = 256;

pub(super) const RULES: Rules<FireNet> = Rules::<FireNet>::new()
    .bound("rows", "one more blockhouse for each row segment left", |_, placement| {
        (placement.blockhouses() + placement.rows_left()) as i64
    })
    .bound("columns", "one more blockhouse for each column segment left", |_, placement| {
        (placement.blockhouses() + placement.columns_left()) as i64
    })
    .bound_with("matching", "a largest matching of the row and column segments left", by_matching)
    .sorted_move_bound_with(
        "settled",
        "no move beats its node's matching",
        |board, placement, _, cx| by_matching(board, placement, cx),
    )
    .deduce_with("follow", "on a large board, decides many segments as the matching does", follow)
    .keeps(Keeps::OneBelow)
    .given_order("left", "cells from left to right, then no blockhouse")
    .order_with("matched", "the move of a largest matching first", matched_first)
    .order_with("narrow", "matched, with segments in an order that keeps the memo small", narrow)
    .setting(
        "large",
        "with more cells, the matching is found in slices",
        MAX_CELLS as i64,
        &[0, 4096],
    )
    .setting("plan-above", "narrow plans boards with more cells", 64, &[0, 256])
    .policy("segments", "rows,columns")
    .policy(
        "default",
        "count:rows,count:columns,matching,follow,large=4096,order=matched,strategy=ida,\
         count:order=narrow,count:memo=200",
    );

#[inline(always)]
fn is_large(board: &FireNet, cx: Context<'_, FireNet>) -> bool {
    board.streets.len() as i64 > cx.setting("large")
}

/// Whether the matching is still being found, a slice at each node.
#[inline(always)]
fn is_waiting(board: &FireNet, placement: &Placement, cx: Context<'_, FireNet>) -> bool {
    is_large(board, cx) && is_unbegun(board, placement) && board.needs_more_slices(placement)
}

#[inline]
fn is_unbegun(board: &FireNet, placement: &Placement) -> bool {
    placement.steps.is_empty() && !placement.is_planned && !board.goal(placement)
}

#[inline(always)]
fn by_matching(board: &FireNet, placement: &Placement, cx: Context<'_, FireNet>) -> i64 {
    if is_waiting(board, placement, cx) {
        i64::MAX
    } else {
        board.most_blockhouses(placement) as i64
    }
}

/// The bound is exact, so no step that agrees with the matching is ever taken back. Making a node of
/// each would cost more than finding the matching.
#[inline(always)]
fn follow(board: &FireNet, placement: &mut Placement, cx: Context<'_, FireNet>) -> Deduced {
    if !is_large(board, cx) || board.goal(placement) || is_waiting(board, placement, cx) {
        return Deduced::Nothing;
    }
    take_matched_steps(board, placement);
    Deduced::Changed
}

#[inline(never)]
fn take_matched_steps(board: &FireNet, placement: &mut Placement) {
    for _ in 0..STRIDE {
        if !board.goal(placement) {
            let step = match board.next_pair(placement) {
                (_, NONE) => Step::PASS,
                (one, other) => Step(board.cell_between(one.min(other), one.max(other))),
            };
            board.apply(placement, step);
        }
    }
}

#[inline]
fn matched_first(
    board: &FireNet,
    placement: &Placement,
    mut buffer: Buffer<'_, Step>,
    cx: Context<'_, FireNet>,
) -> Listed {
    if is_waiting(board, placement, cx) {
        return buffer.fill([Step::WAIT]);
    }
    board.list_steps(placement, &mut buffer);
    if buffer.len() > 1 {
        let (segment, partner) = board.next_pair(placement);
        let place = buffer.iter().position(|&step| board.partner_by(segment, step) == partner);
        buffer.swap(0, place.expect("the matching agrees with the steps"));
    }
    buffer.finish()
}

fn narrow(
    board: &FireNet,
    placement: &Placement,
    buffer: Buffer<'_, Step>,
    cx: Context<'_, FireNet>,
) -> Listed {
    let cells = board.streets.len();
    let is_worth_it = cells as i64 > cx.setting("plan-above") && cells <= plan::MOST_CELLS;
    if is_worth_it && is_unbegun(board, placement) && !is_waiting(board, placement, cx) {
        buffer.fill([Step::PLAN])
    } else {
        matched_first(board, placement, buffer, cx)
    }
}
