//! The graph of a problem's states, to tell whether its solutions are finite.

use super::level::Way;
use super::plan::Extent;
use crate::engine::table::Place;
use crate::engine::table::room::Room;

/// What working out the extent takes, beyond the graph itself.
const BYTES_PER_STATE: usize = 32;

/// A move between two states, each known by the place of its record.
#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    from: u32,
    gain: i64,
}

#[derive(Default)]
pub(super) struct Graph {
    /// Each state's place, and whether it is a goal. The root is first, and the places rise.
    states: Vec<(u32, bool)>,
    edges: Vec<Edge>,
    root_value: i64,
    /// The states whose share of the room has been taken.
    paid_for: usize,
    /// Set if a state has no key.
    pub is_spoilt: bool,
}

impl Graph {
    pub fn reserve(&mut self, more: usize, room: &Room) -> bool {
        let unpaid = self.states.len() - std::mem::replace(&mut self.paid_for, self.states.len());
        room.take(unpaid * BYTES_PER_STATE)
            && room.reserve(&mut self.states, more)
            && room.reserve(&mut self.edges, more)
    }

    pub fn spoil(&mut self) {
        self.is_spoilt = true;
    }

    /// Adds a move to a state with this value. If that state is new, `is_goal` says whether it is one.
    pub fn add(&mut self, parent: Option<&Way>, value: i64, place: Place, is_goal: Option<bool>) {
        self.states.extend(is_goal.map(|is_goal| (place as u32, is_goal)));
        match parent {
            Some(parent) => {
                let gain = value.saturating_sub(parent.value);
                self.edges.push(Edge { to: place as u32, from: parent.place, gain });
            }
            None => self.root_value = value,
        }
    }

    /// How far the solutions reach, unless a cycle lies on the way to one. `dead` gets the place of each
    /// state that leads to no goal.
    pub fn extent(mut self, mut dead: impl FnMut(Place)) -> Option<Extent> {
        let number = |place| self.states.partition_point(|state| state.0 < place) as u32;
        for edge in &mut self.edges {
            *edge = Edge { to: number(edge.to), from: number(edge.from), ..*edge };
        }
        self.edges.sort_unstable_by_key(|edge| edge.to);
        let leads_to_goal = self.states_that_lead_to_a_goal();
        for (state, _) in self.states.iter().zip(&leads_to_goal).filter(|(_, leads)| !**leads) {
            dead(state.0 as Place);
        }
        self.edges.retain(|edge| leads_to_goal[edge.to as usize]);
        self.longest_ways()
    }

    fn edges_into(&self, state: usize) -> impl Iterator<Item = &Edge> {
        let first = self.edges.partition_point(|edge| (edge.to as usize) < state);
        self.edges[first..].iter().take_while(move |edge| edge.to as usize == state)
    }

    fn states_that_lead_to_a_goal(&self) -> Vec<bool> {
        let mut leads: Vec<_> = self.states.iter().map(|state| state.1).collect();
        let mut open: Vec<_> = (0..leads.len()).filter(|&state| leads[state]).collect();
        while let Some(state) = open.pop() {
            for edge in self.edges_into(state) {
                if !std::mem::replace(&mut leads[edge.from as usize], true) {
                    open.push(edge.from as usize);
                }
            }
        }
        leads
    }

    /// Takes the states from the last goals back to the root. Those on a cycle never get their turn.
    fn longest_ways(&self) -> Option<Extent> {
        let end_here = |&(_, is_goal): &(u32, bool)| Extent {
            depth: 0,
            least_value: if is_goal { 0 } else { i64::MAX },
        };
        let mut onward: Vec<_> = self.states.iter().map(end_here).collect();
        let mut moves_left = vec![0u32; onward.len()];
        self.edges.iter().for_each(|edge| moves_left[edge.from as usize] += 1);
        let mut done: Vec<_> = (0..onward.len()).filter(|&state| moves_left[state] == 0).collect();
        while let Some(state) = done.pop() {
            let Extent { depth, least_value } = onward[state];
            for edge in self.edges_into(state) {
                let from = &mut onward[edge.from as usize];
                from.depth = from.depth.max(depth + 1);
                from.least_value = from.least_value.min(least_value.saturating_add(edge.gain));
                moves_left[edge.from as usize] -= 1;
                if moves_left[edge.from as usize] == 0 {
                    done.push(edge.from as usize);
                }
            }
        }
        let from_root = match onward.first() {
            Some(root) if root.least_value < i64::MAX => {
                Extent { least_value: root.least_value.saturating_add(self.root_value), ..*root }
            }
            _ => Extent { depth: 0, least_value: i64::MAX },
        };
        moves_left.iter().all(|&left| left == 0).then_some(from_root)
    }
}
