//! What to branch on, and in which order.

use tremaux::{Buffer, Context, Dice};

use super::board::{Board, on_board};
use super::direction::Sides;
use super::large::Large;
use super::{Direction, Move, Moves, Tempter, Walk, legal_steps};

/// Under restarts, one edge in this many is barred first. A tight route can spare few.
const BAR_FIRST_ODDS: usize = 8;

#[inline(always)]
pub(super) fn full_pass_cells(cx: Context<'_, Tempter>) -> u32 {
    cx.setting("full-pass").clamp(0, u32::MAX.into()) as u32
}

#[inline(always)]
fn compass(walk: &Walk) -> Moves {
    Moves::in_compass_order(legal_steps(walk))
}

/// The steps, lowest rank first. Restarts give it dice, to shuffle the ties.
#[inline(never)]
fn ranked(exits: Sides, mut dice: Option<Dice>, rank: impl Fn(Direction) -> i64) -> Moves {
    if exits & exits.wrapping_sub(1) == 0 {
        return Moves::in_compass_order(exits);
    }
    // Rank, tie-break and direction share a word, so that a sorting network needs no branches.
    let mut keys = [i64::MAX; 4];
    for exit in Direction::all_in(exits) {
        let luck = dice.as_mut().map_or(0, |dice| dice.below(64));
        keys[exit as usize] = rank(exit) << 8 | (luck as i64) << 2 | exit as i64;
    }
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (keys[low], keys[high]) = (keys[low].min(keys[high]), keys[low].max(keys[high]));
    }
    let keys = keys.into_iter().filter(|&key| key != i64::MAX);
    keys.rfold(Moves::NONE, |rest, key| rest.after(Move::Step(Direction::numbered(key as u32))))
}

/// Warnsdorff's rule, which keeps to the walls and leaves the rest in one piece.
#[inline(always)]
pub(super) fn fewest(_: &Tempter, walk: &Walk, mut buffer: Buffer<'_, Move>) -> Moves {
    let (exits, dice) = (legal_steps(walk), buffer.take_dice());
    if walk.large().is_none() && dice.is_none() {
        return Moves::in_sets(walk.small.by_onward_moves(exits));
    }
    on_board!(walk, |board| ranked(exits, dice, |exit| board.onward_moves(exit).into()))
}

/// In a large maze, Warnsdorff's rule alone cuts off whole regions. Using up the cells far from the
/// door first leaves the rest joined to it. Cells that are too far to get back from come last.
#[inline(always)]
pub(super) fn outward(maze: &Tempter, walk: &Walk, mut buffer: Buffer<'_, Move>) -> Moves {
    let Some(large) = walk.large() else { return fewest(maze, walk, buffer) };
    ranked(large.exits(), buffer.take_dice(), |exit| {
        let distance = large.distance_from(exit);
        if u64::from(distance) >= large.steps_left() {
            return u32::MAX.into();
        }
        3 * i64::from(large.onward_moves(exit)) - 2 * i64::from(distance)
    })
}

#[inline]
fn lay_or_bar(lay: Move, bar: Move, mut buffer: Buffer<'_, Move>) -> Moves {
    if buffer.take_dice().is_some_and(|mut dice| dice.below(BAR_FIRST_ODDS) == 0) {
        Moves::NONE.after(lay).after(bar)
    } else {
        Moves::NONE.after(bar).after(lay)
    }
}

#[inline]
pub(super) fn sweep(_: &Tempter, walk: &Walk, buffer: Buffer<'_, Move>) -> Moves {
    if walk.large().map_or_else(|| legal_steps(walk) != 0, Large::has_edge_to_decide) {
        lay_or_bar(Move::Lay, Move::Bar, buffer)
    } else {
        Moves::NONE
    }
}

/// A walk soon finds a route that has room to spare, but is slow to see that there is none.
#[inline]
pub(super) fn sweep_if_tight(
    maze: &Tempter,
    walk: &Walk,
    buffer: Buffer<'_, Move>,
    cx: Context<'_, Tempter>,
) -> Moves {
    let is_tight = match walk.large() {
        Some(large) => large.is_swept() || large.is_tight(full_pass_cells(cx)),
        // In a short route, the bitboard's cheaper nodes make up for their number.
        None => {
            walk.steps_left() as i64 > cx.setting("tight-steps")
                && walk.free_cells() < walk.steps_left() + 6
        }
    };
    if is_tight { sweep(maze, walk, buffer) } else { outward(maze, walk, buffer) }
}

/// The work of counting grows with the steps in a walk, and with the maze's width in a sweep.
#[inline]
pub(super) fn sweep_if_long(
    maze: &Tempter,
    walk: &Walk,
    buffer: Buffer<'_, Move>,
    cx: Context<'_, Tempter>,
) -> Moves {
    let [least_steps, least_cells] =
        [cx.setting("long-steps"), cx.setting("long-cells")].map(|least| least.max(0) as u64);
    let is_long = |steps: u64| {
        steps > least_steps && (least_cells..steps.saturating_mul(3)).contains(&walk.free_cells())
    };
    if walk.large().is_some_and(Large::is_swept) || is_long(walk.steps_left()) {
        sweep(maze, walk, buffer)
    } else {
        compass(walk)
    }
}

#[inline]
pub(super) fn narrow(maze: &Tempter, walk: &Walk, buffer: Buffer<'_, Move>) -> Moves {
    match walk.large() {
        Some(large) if !large.is_swept() && large.has_edge_to_decide() => {
            lay_or_bar(Move::LayNarrow, Move::BarNarrow, buffer)
        }
        _ => sweep(maze, walk, buffer),
    }
}

/// The work of counting direct routes by walking grows with their slack, however wide the maze.
#[inline]
pub(super) fn cheapest(
    maze: &Tempter,
    walk: &Walk,
    buffer: Buffer<'_, Move>,
    cx: Context<'_, Tempter>,
) -> Moves {
    let Some(large) = walk.large() else { return sweep_if_long(maze, walk, buffer, cx) };
    // Measured in nodes: a walk takes about three for each cell, and 1.8 times as many for each step
    // of slack. A sweep meets each front with many numbers of missing edges, more in a longer route.
    let is_walk_cheaper = |slack: u64| {
        let steps = u128::from(large.steps_left().min(u32::MAX.into()));
        let cells = (steps.saturating_sub(slack.into()) + 1).pow(2).min(large.live_cells().into());
        slack <= 8
            || (3 * cells) << (slack.min(64) * 7 / 8)
                < large.narrow_plan().work.saturating_mul(steps / 8)
    };
    if !large.is_swept() && (large.has_moved || large.slack.is_some_and(is_walk_cheaper)) {
        compass(walk)
    } else {
        narrow(maze, walk, buffer)
    }
}

/// Follows the local search's route. A pass for which there is none tries to prove that instead.
#[inline]
pub(super) fn stretched(
    maze: &Tempter,
    walk: &Walk,
    mut buffer: Buffer<'_, Move>,
    cx: Context<'_, Tempter>,
) -> Moves {
    let Some(large) = walk.large() else { return sweep_if_tight(maze, walk, buffer, cx) };
    let route =
        maze.outlook().filter(|_| !large.is_swept()).and_then(|outlook| outlook.route(cx.pass()));
    match route.and_then(|route| large.exit_along(route)) {
        Some(best) => ranked(large.exits(), buffer.take_dice(), |exit| (exit != best).into()),
        None => narrow(maze, walk, buffer),
    }
}

pub(super) fn look_for_route(maze: &Tempter, cx: Context<'_, Tempter>) -> bool {
    maze.outlook().is_none_or(|outlook| outlook.prepare_route(cx.pass()))
}
