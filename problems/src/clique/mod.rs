//! Maximum clique, by branch and bound with a colouring bound.
//!
//! Each node lists its candidates and tries them from last to first. A candidate is combined only
//! with those listed before it, so each clique has one path.

mod colouring;
mod forcing;
mod format;
mod graph;
mod name;
mod plugin;
mod rules;
mod state;

use tremaux::{Buffer, Key, Listed, Objective, Rules, SearchProblem};

pub use graph::{Clique, MAX_EDGES, MAX_VERTICES};
pub use state::Members;

/// A candidate that joins the clique.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    /// The vertex, from 0.
    pub vertex: u32,
    /// How many candidates are listed before it.
    pub place: u32,
    /// How many colours it and those candidates have. A clique has at most one vertex of each.
    pub colour: u32,
}

impl SearchProblem for Clique {
    type State = Members;
    type Move = Pick;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Maximize;
    const RULES: Rules<Self> = rules::RULES;

    fn root(&self) -> Members {
        Members::default()
    }

    #[inline]
    fn moves(&self, members: &Members, mut buffer: Buffer<'_, Pick>) -> Listed {
        if !members.vertices().is_empty() {
            return buffer.fill(members.candidates());
        }
        let mut colour = 0;
        for (place, &vertex) in (0..).zip(&self.vertices) {
            colour = colour.max(self.colours[place as usize]);
            buffer.push(Pick { vertex, place, colour });
        }
        buffer.reverse();
        buffer.finish()
    }

    #[inline]
    fn apply(&self, members: &mut Members, pick: Pick) {
        members.add(self, pick);
    }

    /// Every state is a clique, the empty root too.
    #[inline]
    fn goal(&self, _: &Members) -> bool {
        true
    }

    #[inline]
    fn score(&self, members: &Members) -> i64 {
        members.vertices().len() as i64
    }

    /// The first vertex says how the candidates are numbered.
    #[inline]
    fn key(&self, members: &Members, key: &mut Key) {
        if let Some(&first) = members.vertices().first() {
            key.push(first.into());
            key.extend(members.candidate_set());
        }
    }
}
