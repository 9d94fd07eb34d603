//! A counterexample.

use std::fmt;

use crate::tools::erased::AnyNode;

/// The promise that a problem broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A rule or deduction loses a solution that it must keep.
    LostSolution,
    /// A deduction leads to a solution that is not one.
    FalseSolution,
    /// `goal` and a deduction differ on what is a solution. Most often `goal` relies on the deduction.
    GoalDisagrees,
    /// A solution beats a bound.
    TightBound,
    /// A rule that need keep only one best solution keeps none.
    LostAnswer,
    /// Two states have one key but different futures.
    SharedKey,
    /// A state whose resources are no worse than another's has a worse future.
    FalseDominance,
    /// The memo, levels or a beam change an answer, most likely through a key that is wrong.
    WrongAnswer,
    /// A rewind, or `UNDO`, does not restore the state.
    BadRewind,
    /// A state gives different moves on different visits.
    UnstableMoves,
    /// A rule answers differently on a second visit.
    UnstableRule,
    /// An order changes the set of solutions.
    OrderChangesSolutions,
    /// A branch, or a round of deductions, does not end.
    Endless,
    /// A solution has a score, but the problem has no objective.
    NoObjective,
    /// A named policy, or the generator's text, cannot be read; or a strategy gives no value.
    Unreadable,
    /// The problem's code panicked.
    Panic,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LostSolution => "a solution is lost",
            Self::FalseSolution => "a deduction makes up a solution",
            Self::GoalDisagrees => "they differ on what is a solution",
            Self::TightBound => "a bound is too tight",
            Self::LostAnswer => "the answer is lost",
            Self::SharedKey => "two states share a key but not a future",
            Self::FalseDominance => "a key's claim of dominance is false",
            Self::WrongAnswer => "the memo, levels or a beam change the answer",
            Self::BadRewind => "a rewind does not restore the state",
            Self::UnstableMoves => "a state's moves differ between visits",
            Self::UnstableRule => "it answers differently on a second visit",
            Self::OrderChangesSolutions => "an order changes the set of solutions",
            Self::Endless => "the search does not end",
            Self::NoObjective => "there is a score, but no objective",
            Self::Unreadable => "a policy or instance of the problem's own cannot be made",
            Self::Panic => "the problem's code panics",
        })
    }
}

/// A node of a counterexample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The labels of the moves from the root.
    pub moves: Vec<String>,
    /// Its drawing, which may be empty.
    pub drawing: String,
}

/// A counterexample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The rule to blame, if it is one rule.
    pub rule: Option<&'static str>,
    /// The particulars.
    pub detail: String,
    /// The instance, in the plugin's file format or else by its `Debug`, if it has that.
    pub instance: String,
    /// Its number, if it was given and not generated.
    pub case: Option<u64>,
    /// The policy under which it shows.
    pub policy: String,
    /// The node where it shows; two nodes for a shared key or a bad rewind.
    pub places: Vec<Place>,
    /// The solution that was lost or made up.
    pub solution: Option<String>,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, detail: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind,
            rule: None,
            detail: detail.into(),
            instance: String::new(),
            case: None,
            policy: String::new(),
            places: Vec::new(),
            solution: None,
        })
    }

    pub(super) fn at(mut self: Box<Self>, node: &dyn AnyNode<'_>) -> Box<Self> {
        self.places.push(Place { moves: node.labels(), drawing: node.draw() });
        self
    }

    pub(super) fn in_rule(mut self: Box<Self>, rule: &'static str) -> Box<Self> {
        self.rule = Some(rule);
        self
    }

    pub(super) fn with_solution(mut self: Box<Self>, text: &str) -> Box<Self> {
        self.solution = Some(text.into());
        self
    }
}

pub(super) type Checked<T = ()> = Result<T, Box<Fault>>;

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_MOVES: usize = 200;
        let block = |f: &mut fmt::Formatter<'_>, text: &str| {
            text.lines().try_for_each(|line| write!(f, "\n    {line}"))
        };
        match self.rule {
            Some(rule) if self.kind == FaultKind::GoalDisagrees => {
                write!(f, "FAULT in `goal`, or in rule `{rule}`: {}", self.kind)?
            }
            Some(rule) => write!(f, "FAULT in rule `{rule}`: {}", self.kind)?,
            None => write!(f, "FAULT: {}", self.kind)?,
        }
        write!(f, "\n{}", self.detail)?;
        if !self.policy.is_empty() {
            write!(f, "\npolicy: {}", self.policy)?;
        }
        match (self.case, self.instance.is_empty()) {
            (Some(case), true) => write!(f, "\ninstance: case {case}")?,
            (Some(case), false) => write!(f, "\ninstance (case {case}):")?,
            (None, false) => write!(f, "\ninstance:")?,
            (None, true) => {}
        }
        block(f, &self.instance)?;
        // Without drawings, a state before and after a rewind would be shown as the same line twice.
        for Place { moves, drawing } in self
            .places
            .chunk_by(|one, next| one == next && one.drawing.is_empty())
            .map(|same| &same[0])
        {
            match moves.len() {
                0 => write!(f, "\nat the root")?,
                1..=MOST_MOVES => write!(f, "\nafter the moves {}", moves.join(", "))?,
                _ => write!(f, "\nafter the moves {}, …", moves[..MOST_MOVES].join(", "))?,
            }
            f.write_str(if drawing.is_empty() { "" } else { ":" })?;
            block(f, drawing)?;
        }
        if let Some(solution) = &self.solution {
            let kind = match self.kind {
                FaultKind::FalseSolution => "false",
                FaultKind::GoalDisagrees => "disputed",
                _ => "lost",
            };
            write!(f, "\n{kind} solution:")?;
            block(f, if solution.is_empty() { "(no moves)" } else { solution })?;
        }
        Ok(())
    }
}
