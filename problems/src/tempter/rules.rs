//! The rules, orders and policies for hard mazes.

use tremaux::{Context, Deduced, OldPass, Rewind, Rules};

use super::board::{Board, on_board};
use super::large::Large;
use super::orders::{self, full_pass_cells};
use super::{Move, Tempter, Walk};

const DEFAULT_POLICY: &str = "classic,dead-ends,corridors,colours,blocks,reach,matching,range,\
    period,longest,memo=200,solve:reach-steps=8,solve:order=sweep-tight/stretch,\
    solve:strategy=restarts/300,count:order=cheapest";

pub(super) const fn added_to(classic: Rules<Tempter>) -> Rules<Tempter> {
    classic
        .cut("cells", "fewer free cells are left than the steps need", too_few_cells)
        .deduce("dead-ends", "drops cells that have one neighbour", drop_dead_ends)
        .deduce("corridors", "extends the route where it has only one way to go", follow_corridors)
        .cut("colours", "too few free cells of one chessboard colour", too_few_of_a_colour)
        .deduce_with(
            "blocks",
            "keeps only the chain of biconnected blocks up to the door",
            drop_pockets,
        )
        .deduce_with("reach", "a flood from the door must reach the dog in time", drop_unreachable)
        .deduce_with("matching", "enough edges must fit, at two to a cell", match_edges)
        .deduce_with(
            "range",
            "drops cells too far out of the way, and finds direct routes",
            drop_out_of_range,
        )
        .cut("period", "all routes have the wrong length modulo 4 or more", wrong_period)
        .cut_with(
            "longest",
            "the longest route, if the maze is narrow enough to tell, is too short",
            too_short,
        )
        .prepared_by(measure_longest)
        .order("fewest", "the cell with the fewest onward moves first", orders::fewest)
        .order("outward", "along the walls and away from the door", orders::outward)
        .order("sweep", "decides the edges between cells line by line", orders::sweep)
        .order_with(
            "sweep-tight",
            "sweep if few cells are to spare, else outward",
            orders::sweep_if_tight,
        )
        .order_with(
            "sweep-long",
            "sweep if the route fills much of the maze, else compass",
            orders::sweep_if_long,
        )
        .order("narrow", "sweep, along the shape of the maze", orders::narrow)
        .order_with(
            "cheapest",
            "narrow or compass, whichever should count faster",
            orders::cheapest,
        )
        .order_with(
            "stretch",
            "along a route found by local search, else narrow",
            orders::stretched,
        )
        .prepared_by(orders::look_for_route)
        .setting(
            "full-pass",
            "the most cells that blocks and matching read at every node",
            1024,
            &[8, 4096],
        )
        .setting("slack", "the most steps to spare that range takes for a direct route", 24, &[2])
        .setting("longest-from", "the first pass in which longest runs", 2, &[0])
        .setting(
            "tight-steps",
            "on a bitboard, sweep-tight walks routes of up to so many steps",
            40,
            &[4, 30],
        )
        .setting("long-steps", "sweep-long walks routes of up to so many steps", 20, &[2])
        .setting("long-cells", "sweep-long walks if fewer cells are free", 37, &[4])
        .setting("reach-steps", "on a bitboard, reach rests above so many steps", 65_535, &[2, 8])
        .policy("default", DEFAULT_POLICY)
        .version(2, moves_above_the_root)
}

#[inline]
fn too_few_cells(_: &Tempter, walk: &Walk) -> bool {
    walk.free_cells() + 1 < walk.steps_left()
}

/// The cells before the door alternate in colour, starting with the one that the dog is not on.
#[inline]
fn too_few_of_a_colour(_: &Tempter, walk: &Walk) -> bool {
    let [own, other] = on_board!(walk, |board| board.colours());
    other < walk.steps_left() / 2 || own < walk.steps_left().saturating_sub(1) / 2
}

/// With many steps left the door is seldom too far, and `blocks` finds the cells that are cut off.
#[inline]
fn drop_unreachable(_: &Tempter, walk: &mut Walk, cx: Context<'_, Tempter>) -> Deduced {
    if walk.large().is_none() && walk.steps_left() as i64 > cx.setting("reach-steps") {
        return Deduced::Nothing;
    }
    on_board!(mut walk, |board| board.drop_unreachable())
}

#[inline]
fn drop_dead_ends(_: &Tempter, walk: &mut Walk) -> Deduced {
    on_board!(mut walk, |board| board.drop_dead_ends())
}

#[inline]
fn drop_pockets(_: &Tempter, walk: &mut Walk, cx: Context<'_, Tempter>) -> Deduced {
    on_board!(mut walk, |board| board.drop_pockets(full_pass_cells(cx)))
}

#[inline]
fn follow_corridors(_: &Tempter, walk: &mut Walk) -> Deduced {
    walk.large_mut().map_or(Deduced::Nothing, Large::follow_corridors)
}

#[inline]
fn match_edges(_: &Tempter, walk: &mut Walk, cx: Context<'_, Tempter>) -> Deduced {
    walk.large_mut().map_or(Deduced::Nothing, |large| large.match_edges(full_pass_cells(cx)))
}

#[inline]
fn drop_out_of_range(_: &Tempter, walk: &mut Walk, cx: Context<'_, Tempter>) -> Deduced {
    let Some(large) = walk.large_mut() else { return Deduced::Nothing };
    large.bar_out_of_range(cx.setting("slack").max(0) as u64, full_pass_cells(cx))
}

#[inline]
fn wrong_period(_: &Tempter, walk: &Walk) -> bool {
    walk.large().is_some_and(Large::has_wrong_period)
}

/// The slices that `longest` has had by this pass: one for each from `longest-from` on.
#[inline]
fn slices_of_longest(cx: Context<'_, Tempter>) -> u64 {
    cx.pass().saturating_add(1).saturating_sub(cx.setting("longest-from").max(0) as u64)
}

fn measure_longest(maze: &Tempter, cx: Context<'_, Tempter>) -> bool {
    let slices = slices_of_longest(cx);
    slices == 0 || maze.outlook().is_none_or(|outlook| outlook.prepare_longest(slices))
}

#[inline(always)]
fn too_short(maze: &Tempter, walk: &Walk, cx: Context<'_, Tempter>) -> bool {
    walk.large().is_some_and(|large| !large.has_moved) && is_proved_short(maze, cx)
}

#[inline(never)]
fn is_proved_short(maze: &Tempter, cx: Context<'_, Tempter>) -> bool {
    let slices = slices_of_longest(cx);
    slices > 0 && maze.outlook().is_some_and(|outlook| outlook.is_longest_too_short(slices))
}

/// Version 1 had a move that only planned a narrow sweep, and so one more node for the rules.
fn moves_above_the_root(
    _: &Tempter,
    old: &OldPass<'_, Tempter>,
    cx: Context<'_, Tempter>,
) -> Option<usize> {
    let Some(large) = old.deduced.large() else { return Some(0) };
    match old.first_move {
        Some(Move::LayNarrow | Move::BarNarrow) => {
            let (mut planned, most_cells) = (large.fork(), full_pass_cells(cx));
            planned.begin_sweep(true);
            let deduced_more = (old.has_rule("blocks")
                && planned.drop_pockets(most_cells) == Deduced::Changed)
                || (old.has_rule("matching")
                    && planned.match_edges(most_cells) == Deduced::Changed);
            (!deduced_more).then_some(1)
        }
        // That move also came wherever a path left the stretched route. A search for one route
        // never does.
        Some(Move::Step(_)) if old.order() == "stretch" && !old.seeks_one => None,
        _ => Some(0),
    }
}
