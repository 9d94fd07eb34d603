//! Bounds on the size of a clique.

use tremaux::{Context, Rules, SearchProblem};

use super::{Clique, Members, Pick};

pub(super) const RULES: Rules<Clique> = Rules::<Clique>::new()
    .sorted_move_bound("size", "at best, all the candidates left join", by_size)
    .sorted_move_bound("colours", "at best, one candidate of each colour joins", by_colours)
    .bound("palette", "`colours` for a whole node, which then lists no moves", by_palette)
    .move_bound("neighbours", "a first vertex gains one neighbour of each colour", by_neighbours)
    .move_bound_with("forcing", "colours with one candidate left empty another", by_forcing)
    .given_order("colour", "a vertex of least degree first, then highest colours first")
    .policy("default", "colours,palette,neighbours,forcing,count:memo=1000")
    // In version 1, only the leaves of the same tree were solutions.
    .version(2, |_, _, _| Some(0))
    .changes_lesser_solutions();

#[inline]
fn by_size(graph: &Clique, members: &Members, pick: Pick) -> i64 {
    graph.score(members) + i64::from(pick.place) + 1
}

#[inline]
fn by_colours(graph: &Clique, members: &Members, pick: Pick) -> i64 {
    graph.score(members) + i64::from(pick.colour)
}

#[inline]
fn by_palette(graph: &Clique, members: &Members) -> i64 {
    match members.candidates().next() {
        Some(highest) => by_colours(graph, members, highest),
        None if members.vertices().is_empty() => graph.vertex_count() as i64,
        None => graph.score(members),
    }
}

/// It lowers the bound of `colours` by one at most, so it looks only where that would be enough.
#[inline]
fn by_forcing(graph: &Clique, members: &Members, pick: Pick, cx: Context<'_, Clique>) -> i64 {
    let bound = by_colours(graph, members, pick);
    let is_close = cx.score_limit() == Some(bound) && !members.vertices().is_empty();
    bound - i64::from(is_close && members.lacks_a_colour(pick))
}

/// On a sparse graph this spares most vertices the building of their neighbourhood.
#[inline]
fn by_neighbours(graph: &Clique, members: &Members, pick: Pick) -> i64 {
    match members.vertices() {
        [] => i64::from(graph.colours_seen[pick.place as usize]) + 1,
        _ => i64::MAX,
    }
}
