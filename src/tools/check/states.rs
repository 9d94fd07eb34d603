//! Tests that states are restored, that their moves are stable, and that branches end.

use super::oracle::{Inspector, Oracle};
use super::report::{Fault, FaultKind};
use crate::model::key::Key;
use crate::model::observer::{Effect, RuleCall, Verdict};
use crate::model::problem::{ANY_VALUE, needs_objective};
use crate::tools::erased::{AnyNode, AnyObserver, Snapshot, Step};

/// A node with more moves than this is told apart by its first ones.
const MOST_MOVES: usize = 4096;
const JUDGED_MOVES: usize = 16;
/// Deeper levels are not looked at, as a drawing may be as long as the path.
const MOST_LEVELS: usize = 256;

/// All that can be seen of a state from outside. `Debug` is no part of it, as that may show leftovers
/// that nothing reads.
#[derive(PartialEq)]
struct Appearance {
    drawing: Option<String>,
    key: Key,
    goal: bool,
    score: i64,
    /// With `UNDO`, what each rule says of it and of its first moves.
    rulings: Vec<Option<i64>>,
}

impl Appearance {
    fn difference(&self, other: &Self) -> Option<&'static str> {
        match () {
            () if self.drawing != other.drawing => Some("the drawing"),
            () if self.key != other.key => Some("the key"),
            () if self.goal != other.goal => Some("being a goal"),
            () if self.score != other.score => Some("the score"),
            () if self.rulings != other.rulings => Some("what the rules say"),
            () => None,
        }
    }
}

/// A node on the path.
struct Level<'a> {
    /// The same state, reached by copying and never by taking a move back.
    copy: Snapshot<'a>,
    appearance: Appearance,
    moves: Vec<String>,
    next_move: usize,
}

pub(super) struct StateTest<'o, 'a> {
    oracle: Oracle<'o>,
    /// A bounded problem's branch is taken to be endless at this depth.
    max_depth: usize,
    has_undo: bool,
    /// The depth of the node that the walk starts at, which is the first of the `path`.
    start_depth: usize,
    path: Vec<Level<'a>>,
    /// The copy of the node that was entered last, unless a deduction has changed that since.
    entered: Option<Snapshot<'a>>,
    fault: Option<Box<Fault>>,
}

impl<'o, 'a> StateTest<'o, 'a> {
    pub fn new(oracle: Oracle<'o>, max_depth: usize, has_undo: bool, start_depth: usize) -> Self {
        Self {
            oracle,
            max_depth,
            has_undo,
            start_depth,
            path: Vec::new(),
            entered: None,
            fault: None,
        }
    }

    fn moves(&self, node: &dyn AnyNode<'a>) -> Vec<String> {
        node.moves(self.oracle.plan, MOST_MOVES)
    }

    fn appearance(&self, node: &dyn AnyNode<'a>) -> Appearance {
        let mut rulings = Vec::new();
        for (rule, info) in (0..).zip(self.oracle.catalog.rules()).filter(|_| self.has_undo) {
            let judge = |step| node.judge(self.oracle.plan, &[rule], step, ANY_VALUE);
            if info.kind.is_on_moves() {
                let moves = node.moves(self.oracle.plan, JUDGED_MOVES).len();
                rulings.extend((0..moves).map(|index| judge(Some(Step::Nth(index)))));
            } else {
                rulings.push(judge(None));
            }
        }
        let (drawing, key) = (node.own_drawing(), node.key());
        Appearance { drawing, key, goal: node.is_goal(), score: node.score(), rulings }
    }

    fn is_watched(&self, depth: usize) -> bool {
        self.fault.is_none()
            && depth - self.start_depth < self.oracle.budget.copies.min(MOST_LEVELS)
    }

    /// The same move from the copy of the parent shows damage that the parent itself hides.
    fn copy_of(&mut self, node: &dyn AnyNode<'a>) -> Option<Snapshot<'a>> {
        let above = node.depth().checked_sub(1)?;
        let (parent, step) =
            (self.path.get_mut(above.checked_sub(self.start_depth)?)?, node.move_text(above));
        parent.next_move +=
            parent.moves[parent.next_move..].iter().position(|other| *other == step)? + 1;
        let copy = parent.copy.child(self.oracle.plan, Step::Nth(parent.next_move - 1))?;
        (copy.move_text(above) == step).then_some(copy)
    }

    fn test_restored(&self, level: &Level<'a>, node: &dyn AnyNode<'a>) -> Option<Box<Fault>> {
        let moves = self.moves(node);
        let fault = match level.appearance.difference(&self.appearance(node)) {
            Some(part) => Fault::new(
                FaultKind::BadRewind,
                format!(
                    "The state differs in {part} before a move and after the move is taken back. {}",
                    if self.has_undo {
                        "`UNDO` leaves some write of `apply` in place."
                    } else {
                        "Some write bypasses the undo stack."
                    }
                ),
            ),
            None if moves != level.moves => self.changed_moves(&*level.copy, &level.moves, &moves),
            None => return None,
        };
        let mut fault = fault.at(&*level.copy).at(node);
        // A copy that shares memory with the state has the damage too.
        if let Some(drawing) = &level.appearance.drawing {
            fault.places[0].drawing.clone_from(drawing);
        }
        Some(fault)
    }

    /// The engine need not take every move back, so each is tried here.
    fn test_undo(&self, level: &Level<'a>) -> Option<Box<Fault>> {
        level.moves.iter().enumerate().find_map(|(index, step)| {
            let undone = level.copy.undone(self.oracle.plan, Step::Nth(index))?;
            let mut fault = self.test_restored(level, &*undone)?;
            fault.detail += &format!(" The move is {step}.");
            Some(fault)
        })
    }

    /// Moves that differ are the fault of the rewind only if asking again always gives the same.
    fn changed_moves(&self, copy: &dyn AnyNode<'a>, had: &[String], has: &[String]) -> Box<Fault> {
        let is_stable = (0..16).all(|_| self.moves(copy) == had);
        let (kind, when) = if is_stable {
            (FaultKind::BadRewind, "after a move was taken back")
        } else {
            (FaultKind::UnstableMoves, "when asked again")
        };
        Fault::new(
            kind,
            format!("It gave the moves [{}], and {when}, [{}].", had.join(", "), has.join(", ")),
        )
    }
}

impl<'a> AnyObserver<'a> for StateTest<'_, 'a> {
    fn enter(&mut self, node: &dyn AnyNode<'a>) {
        let depth = node.depth();
        if depth >= self.max_depth && !self.oracle.catalog.unbounded && self.fault.is_none() {
            let detail = format!(
                "This branch is still going after {depth} moves. If branches may, declare `UNBOUNDED`."
            );
            let mut fault = Fault::new(FaultKind::Endless, detail).at(node);
            fault.places[0].moves.truncate(MOST_LEVELS);
            self.fault = Some(fault);
        }
        self.entered = self.is_watched(depth).then(|| self.copy_of(node)).flatten();
        if let Some(copy) = &self.entered
            && let Some(part) = self.appearance(&**copy).difference(&self.appearance(node))
        {
            let detail = format!(
                "These moves, made on copies and made after other moves were taken back, give two states that differ in {part}."
            );
            self.fault = Some(Fault::new(FaultKind::BadRewind, detail).at(&**copy).at(node));
        }
    }

    fn rule(&mut self, _: &dyn AnyNode<'a>, call: RuleCall<()>) {
        self.entered.take_if(|_| call.effect == Effect::Changed);
    }

    fn judged(&mut self, node: &dyn AnyNode<'a>, verdict: Verdict) {
        self.path.truncate(node.depth() - self.start_depth);
        let catalog = self.oracle.catalog;
        if verdict == Verdict::Goal
            && !catalog.objective.is_scored()
            && self.fault.is_none()
            && needs_objective(node.score(), node.depth(), catalog.unbounded)
        {
            let detail = format!(
                "This solution has the score {}. Set `OBJECTIVE` to say which way is better.",
                node.score()
            );
            self.fault = Some(Fault::new(FaultKind::NoObjective, detail).at(node));
        }
        if matches!(verdict, Verdict::Cut(_) | Verdict::Limit) || !self.is_watched(node.depth()) {
            return;
        }
        let copy = self.entered.take().unwrap_or_else(|| node.snapshot());
        let (moves, own) = (self.moves(&*copy), self.moves(node));
        if moves != own {
            self.fault = Some(self.changed_moves(&*copy, &moves, &own).at(&*copy).at(node));
        }
        let level = Level { copy, appearance: self.appearance(node), moves, next_move: 0 };
        if self.has_undo && self.fault.is_none() {
            self.fault = self.test_undo(&level);
        }
        self.path.push(level);
    }

    fn back(&mut self, node: &dyn AnyNode<'a>) {
        if let (Some(level), None) = (self.path.get(node.depth() - self.start_depth), &self.fault) {
            self.fault = self.test_restored(level, node);
        }
    }
}

impl<'a> Inspector<'a> for StateTest<'_, 'a> {
    fn fault(&mut self) -> &mut Option<Box<Fault>> {
        &mut self.fault
    }
}
