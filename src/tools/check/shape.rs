//! Watches that states are restored, that their moves are stable, and that branches end.

use super::oracle::{Inspector, Oracle, Spot};
use super::{Fault, FaultKind};
use crate::moves::MoveStore;
use crate::{Key, Node, Observer, Plugin, Verdict};

/// A node with more moves than this is told apart by its first ones.
const MOST_MOVES: usize = 4096;

/// All that can be seen of a state from outside.
#[derive(PartialEq)]
struct Look {
    drawing: String,
    key: Key,
    goal: bool,
    score: i64,
}

struct Seen<'a, P: Plugin> {
    spot: Spot<'a, P>,
    look: Look,
    moves: String,
}

pub(super) struct Shape<'a, P: Plugin> {
    oracle: &'a Oracle<'a, P>,
    /// A bounded problem's branch is taken to be endless at this depth.
    max_depth: usize,
    path: Vec<Seen<'a, P>>,
    fault: Option<Box<Fault>>,
}

impl<'a, P: Plugin> Shape<'a, P> {
    pub fn new(oracle: &'a Oracle<'a, P>, max_depth: usize) -> Self {
        Self { oracle, max_depth, path: Vec::new(), fault: None }
    }

    fn look(&self, node: Node<'_, P>) -> Look {
        let problem = self.oracle.problem;
        let mut key = Key::default();
        problem.key(node.state, &mut key);
        Look {
            drawing: problem.draw(node.state, node.moves),
            key,
            goal: problem.goal(node.state),
            score: problem.score(node.state),
        }
    }

    fn moves(&self, state: &P::State) -> String {
        format!(
            "{:?}",
            self.oracle
                .judge()
                .moves(state, &mut MoveStore::new())
                .take(MOST_MOVES)
                .collect::<Vec<_>>()
        )
    }

    fn raise(&mut self, kind: FaultKind, detail: String, nodes: &[Node<'_, P>]) {
        let places = nodes.iter().map(|&node| self.oracle.place(node)).collect();
        self.fault.get_or_insert(Box::new(Fault { places, ..*Fault::new(kind, detail) }));
    }

    /// Deep levels are not looked at, as a drawing may be as long as the path.
    fn is_watched(&self, depth: usize) -> bool {
        self.fault.is_none() && depth < self.oracle.purse.copies.min(256)
    }
}

fn difference(first: &Look, second: &Look) -> &'static str {
    match () {
        () if first.drawing != second.drawing => "drawing",
        () if first.key != second.key => "key",
        () if first.goal != second.goal => "being a goal",
        () => "score",
    }
}

impl<P: Plugin> Observer<P> for Shape<'_, P> {
    fn enter(&mut self, node: Node<'_, P>) {
        let depth = node.moves.len();
        if depth >= self.max_depth && !P::UNBOUNDED && self.fault.is_none() {
            let mut fault = Fault::new(
                FaultKind::Endless,
                format!(
                    "This branch is still going after {depth} moves. If branches may, declare `UNBOUNDED`."
                ),
            );
            fault
                .places
                .push(self.oracle.place(Node { moves: &node.moves[..depth.min(256)], ..node }));
            self.fault = Some(fault);
        }
        // The same move from a copy of the parent shows damage that the parent itself hides.
        if let (Some(&step), Some(parent)) =
            (node.moves.last(), self.path.get(depth.wrapping_sub(1)))
            && self.is_watched(depth)
        {
            let state = self.oracle.judge().child(&parent.spot.state, step);
            let fresh = Node { state: &state, ..node };
            let (expected, found) = (self.look(fresh), self.look(node));
            if expected != found {
                let detail = format!(
                    "One move, made from a copy of a state and from that state after a rewind, gives two states that differ in their {}.",
                    difference(&expected, &found)
                );
                self.raise(FaultKind::BadRewind, detail, &[fresh, node]);
            }
        }
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        self.path.truncate(node.moves.len());
        if matches!(verdict, Verdict::Cut(_) | Verdict::Limit) || !self.is_watched(node.moves.len())
        {
            return;
        }
        let (moves, again) = (self.moves(node.state), self.moves(node.state));
        if moves != again {
            self.raise(
                FaultKind::UnstableMoves,
                format!("Asked twice, it gave {moves} and then {again}."),
                &[node],
            );
        }
        self.path.push(Seen {
            spot: Spot::of(self.oracle.problem, node),
            look: self.look(node),
            moves,
        });
    }

    fn back(&mut self, node: Node<'_, P>) {
        let Some(seen) = self.path.get(node.moves.len()).filter(|_| self.fault.is_none()) else {
            return;
        };
        let (look, moves) = (self.look(node), self.moves(node.state));
        let mut fault = if look != seen.look {
            Fault::new(
                FaultKind::BadRewind,
                format!(
                    "The state differs in its {} before a move and after the move is taken back. Some write bypasses the undo stack.",
                    difference(&seen.look, &look)
                ),
            )
        } else if moves != seen.moves {
            let kind = if (0..16).all(|_| self.moves(&seen.spot.state) == seen.moves) {
                FaultKind::BadRewind
            } else {
                FaultKind::UnstableMoves
            };
            Fault::new(
                kind,
                format!(
                    "It gave the moves {}, and after a move was taken back, {moves}.",
                    seen.moves
                ),
            )
        } else {
            return;
        };
        let after = self.oracle.place(node);
        fault.places =
            vec![super::Place { drawing: seen.look.drawing.clone(), ..after.clone() }, after];
        self.fault = Some(fault);
    }
}

impl<P: Plugin> Inspector<P> for Shape<'_, P> {
    fn finding(&mut self) -> &mut Option<Box<Fault>> {
        &mut self.fault
    }
}
