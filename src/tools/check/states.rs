//! Tests that states are restored, that their moves are stable, and that branches end.

use super::fault::{Checked, Fault, FaultKind};
use super::oracle::Oracle;
use crate::model::key::Key;
use crate::model::observer::{Effect, Verdict};
use crate::model::problem::{ANY_VALUE, needs_objective};
use crate::tools::erased::{AnyNode, Event, Snapshot, Step};

/// A node with more moves than this is told apart by its first ones.
const MOST_MOVES: usize = 4096;
const JUDGED_MOVES: usize = 16;
/// No longer path is held, and no deeper node is drawn, as a drawing may be as long as the path.
const MOST_LEVELS: usize = 256;

/// What a rule says of a node, or of its first moves.
pub(super) fn rulings(oracle: Oracle<'_>, node: &dyn AnyNode<'_>, rule: u8) -> Vec<Option<i64>> {
    let judge = |step| node.judge(oracle.policy, &[rule], step, ANY_VALUE);
    if !oracle.catalog.rules[usize::from(rule)].kind.is_on_moves() {
        return vec![judge(None)];
    }
    let moves = node.moves(oracle.policy, JUDGED_MOVES).len();
    (0..moves).map(|index| judge(Some(Step::Nth(index)))).collect()
}

/// All that can be seen of a state from outside. `Debug` is no part of it, as that may show leftovers
/// that nothing reads.
struct Appearance {
    drawing: Option<String>,
    key: Option<Key>,
    goal: bool,
    score: i64,
    /// With `UNDO`, those of each rule.
    rulings: Vec<Option<i64>>,
}

impl Appearance {
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let parts = [
            ("the drawing", self.drawing != other.drawing),
            ("the key", self.key != other.key),
            ("being a goal", self.goal != other.goal),
            ("the score", self.score != other.score),
            ("what the rules say", self.rulings.iter().ne(&other.rulings)),
        ];
        parts.into_iter().find(|&(_, differs)| differs).map(|(part, _)| part)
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
    entered: Option<(Snapshot<'a>, Appearance)>,
}

impl<'o, 'a> StateTest<'o, 'a> {
    pub fn new(oracle: Oracle<'o>, max_depth: usize, has_undo: bool, start_depth: usize) -> Self {
        Self { oracle, max_depth, has_undo, start_depth, path: Vec::new(), entered: None }
    }

    pub fn inspect(&mut self, node: &dyn AnyNode<'a>, event: Event<'_>) -> Checked {
        match event {
            Event::Enter => self.enter(node),
            Event::Rule(call) if call.effect == Effect::Changed => {
                self.entered = None;
                Ok(())
            }
            Event::Judged(verdict) => self.judged(node, verdict),
            Event::Back => match self.path.get(node.depth() - self.start_depth) {
                Some(level) => self.test_restored(level, node),
                None => Ok(()),
            },
            Event::Rule(_) | Event::Remembered(_) | Event::Dominated => Ok(()),
        }
    }

    fn enter(&mut self, node: &dyn AnyNode<'a>) -> Checked {
        let depth = node.depth();
        if depth >= self.max_depth && !self.oracle.catalog.unbounded {
            let detail = format!(
                "This branch is still going after {depth} moves. If branches may, declare `UNBOUNDED`."
            );
            let mut fault = Fault::new(FaultKind::Endless, detail).at(node);
            fault.places[0].moves.truncate(MOST_LEVELS);
            return Err(fault);
        }
        self.entered = None;
        let copy = if self.is_watched(depth) { self.copy_of(node) } else { None };
        let Some(copy) = copy else { return Ok(()) };
        let appearance = self.appearance(node);
        if let Some(part) = self.appearance(&*copy).difference(&appearance) {
            let detail = format!(
                "These moves, made on copies and made after other moves were taken back, give two states that differ in {part}."
            );
            return Err(Fault::new(FaultKind::BadRewind, detail).at(&*copy).at(node));
        }
        self.entered = Some((copy, appearance));
        Ok(())
    }

    fn judged(&mut self, node: &dyn AnyNode<'a>, verdict: Verdict) -> Checked {
        self.path.truncate(node.depth() - self.start_depth);
        if verdict == Verdict::Goal {
            self.test_objective(node)?;
        }
        if matches!(verdict, Verdict::Cut(_) | Verdict::Limit) || !self.is_watched(node.depth()) {
            return Ok(());
        }
        let (copy, appearance) =
            self.entered.take().unwrap_or_else(|| (node.snapshot(), self.appearance(node)));
        let moves = self.moves(&*copy);
        let own = self.moves(node);
        if moves != own {
            return Err(self.changed_moves(&*copy, &moves, &own).at(&*copy).at(node));
        }
        let level = Level { copy, appearance, moves, next_move: 0 };
        if self.has_undo {
            self.test_undo(&level)?;
        }
        self.path.push(level);
        Ok(())
    }

    fn test_objective(&self, goal: &dyn AnyNode<'a>) -> Checked {
        let catalog = self.oracle.catalog;
        let score = goal.score();
        if catalog.objective.is_scored() || !needs_objective(score, goal.depth(), catalog.unbounded)
        {
            return Ok(());
        }
        let detail = format!(
            "This solution has the score {score}. Set `OBJECTIVE` to say which way is better."
        );
        Err(Fault::new(FaultKind::NoObjective, detail).at(goal))
    }

    fn moves(&self, node: &dyn AnyNode<'a>) -> Vec<String> {
        node.moves(self.oracle.policy, MOST_MOVES)
    }

    fn appearance(&self, node: &dyn AnyNode<'a>) -> Appearance {
        let rules = if self.has_undo { self.oracle.catalog.rules.len() as u8 } else { 0 };
        Appearance {
            drawing: if node.depth() < MOST_LEVELS { node.own_drawing() } else { None },
            key: node.key(),
            goal: node.is_goal(),
            score: node.score(),
            rulings: (0..rules).flat_map(|rule| rulings(self.oracle, node, rule)).collect(),
        }
    }

    fn is_watched(&self, depth: usize) -> bool {
        depth - self.start_depth < self.oracle.budget.copies.min(MOST_LEVELS)
    }

    /// The same move from the copy of the parent shows damage that the parent itself hides.
    fn copy_of(&mut self, node: &dyn AnyNode<'a>) -> Option<Snapshot<'a>> {
        let parent = self.path.get_mut(node.depth().checked_sub(self.start_depth + 1)?)?;
        let step = node.last_move()?;
        let untried = &parent.moves[parent.next_move..];
        let index = parent.next_move + untried.iter().position(|other| *other == step)?;
        parent.next_move = index + 1;
        let copy = parent.copy.child(self.oracle.policy, Step::Nth(index))?;
        (copy.last_move()? == step).then_some(copy)
    }

    fn test_restored(&self, level: &Level<'a>, node: &dyn AnyNode<'a>) -> Checked {
        let moves = self.moves(node);
        let fault = if let Some(part) = level.appearance.difference(&self.appearance(node)) {
            let cause = if self.has_undo {
                "`UNDO` leaves some write of `apply` in place."
            } else {
                "Some write bypasses the undo stack."
            };
            let detail = format!(
                "The state differs in {part} before a move and after the move is taken back. {cause}"
            );
            Fault::new(FaultKind::BadRewind, detail)
        } else if moves != level.moves {
            self.changed_moves(&*level.copy, &level.moves, &moves)
        } else {
            return Ok(());
        };
        let mut fault = fault.at(&*level.copy).at(node);
        // A copy that shares memory with the state has the damage too.
        if let Some(drawing) = &level.appearance.drawing {
            fault.places[0].drawing.clone_from(drawing);
        }
        Err(fault)
    }

    /// The engine need not take every move back, so each is tried here.
    fn test_undo(&self, level: &Level<'a>) -> Checked {
        for (index, step) in level.moves.iter().enumerate() {
            if let Some(undone) = level.copy.undone(self.oracle.policy, Step::Nth(index))
                && let Err(mut fault) = self.test_restored(level, &*undone)
            {
                fault.detail += &format!(" The move is {step}.");
                return Err(fault);
            }
        }
        Ok(())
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
