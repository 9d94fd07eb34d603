//! What `check` found.

use std::fmt;

use crate::model::policy::catalog::Names;
use crate::tools::erased::AnyNode;
use crate::tools::figures::{grouped, plural};

/// The promise that a problem broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A rule or deduction loses a solution that it must keep.
    LostSolution,
    /// A deduction leads to a solution that is not one.
    FalseSolution,
    /// A solution beats a bound.
    TightBound,
    /// A rule that need keep only one best solution keeps none.
    LostAnswer,
    /// Two states have one key but different futures.
    SharedKey,
    /// A rewind, or `UNDO`, does not restore the state.
    BadRewind,
    /// A state gives different moves on different visits.
    UnstableMoves,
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
            Self::TightBound => "a bound is too tight",
            Self::LostAnswer => "the answer is lost",
            Self::SharedKey => "two states share a key but not a future",
            Self::BadRewind => "a rewind does not restore the state",
            Self::UnstableMoves => "a state's moves differ between visits",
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
        let (instance, policy) = Default::default();
        Box::new(Self {
            kind,
            rule: None,
            detail: detail.into(),
            instance,
            case: None,
            policy,
            places: Vec::new(),
            solution: None,
        })
    }

    pub(super) fn at(mut self: Box<Self>, node: &dyn AnyNode<'_>) -> Box<Self> {
        self.places.push(Place { moves: labels(node), drawing: node.draw() });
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

pub(super) fn labels(node: &dyn AnyNode<'_>) -> Vec<String> {
    (0..node.depth()).map(|depth| node.label(depth)).collect()
}

/// Whether a claim could be tested, or how it failed.
pub(super) type Tested = Result<bool, Box<Fault>>;

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_MOVES: usize = 200;
        let block = |f: &mut fmt::Formatter<'_>, text: &str| {
            text.lines().try_for_each(|line| write!(f, "\n    {line}"))
        };
        match self.rule {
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
            write!(
                f,
                "\n{} solution:",
                if self.kind == FaultKind::FalseSolution { "false" } else { "lost" }
            )?;
            block(f, if solution.is_empty() { "(no moves)" } else { solution })?;
        }
        Ok(())
    }
}

/// What a check examined, and the fault if it found one.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The instances that were examined, in full or not.
    pub instances: u64,
    /// Those of them on which some search was cut short.
    pub cut_short: u64,
    /// Given cases that the time did not reach.
    pub not_reached: u64,
    /// The nodes of all its searches.
    pub nodes: u64,
    /// How often each rule fired where its claim could be tested.
    pub fired: Names<u64>,
    /// Pairs of states with one key whose futures were compared; `None` if there is no key.
    pub key_pairs: Option<u64>,
    /// The combinations of the problem's settings that it set out to try.
    pub settings: usize,
    /// Those of them that it reached.
    pub settings_tried: usize,
    /// The first fault, shrunk if its instance was generated.
    pub fault: Option<Box<Fault>>,
}

impl Report {
    /// The rules that never fired, and so were not checked.
    pub fn unchecked_rules(&self) -> Vec<&'static str> {
        self.fired.iter().filter(|(_, fired)| **fired == 0).map(|(name, _)| *name).collect()
    }

    /// For a `#[test]`.
    ///
    /// # Panics
    /// With the report, if there is a fault, a rule never fired, or no instance was searched in full.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert!(
            self.fault.is_none()
                && self.unchecked_rules().is_empty()
                && self.cut_short < self.instances,
            "\n{self}\n"
        );
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(fault) = &self.fault {
            return fault.fmt(f);
        } else if self.instances + self.not_reached == 0 {
            return f.write_str("not checked: there was no instance");
        }
        write!(
            f,
            "no fault in {} and {}",
            plural(self.instances, "instance"),
            plural(self.nodes, "node")
        )?;
        let width = self.fired.keys().map(|name| name.len()).fold("memo key".len(), usize::max);
        for (name, &fired) in &self.fired {
            match fired {
                0 => write!(f, "\n  {name:width$}  not checked: it never fired")?,
                _ => write!(f, "\n  {name:width$}  fired {}", plural(fired, "time"))?,
            }
        }
        match self.key_pairs {
            Some(0) => {
                write!(f, "\n  {:width$}  not checked: no two states shared one", "memo key")?
            }
            Some(pairs) => write!(
                f,
                "\n  {:width$}  {} of states compared",
                "memo key",
                plural(pairs, "pair")
            )?,
            None => {}
        }
        if self.settings > 1 {
            write!(
                f,
                "\n  {:width$}  {} of {} combinations tried",
                "settings", self.settings_tried, self.settings
            )?;
        }
        if self.cut_short > 0 {
            write!(
                f,
                "\nnot checked in full: the search was cut short on {} of the instances",
                grouped(self.cut_short)
            )?;
        }
        if self.not_reached > 0 {
            write!(
                f,
                "\nnot checked: {} that the time did not reach",
                plural(self.not_reached, "further case")
            )?;
        }
        Ok(())
    }
}
