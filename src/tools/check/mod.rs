//! Testing a plugin against the contract of [`SearchProblem`](crate::SearchProblem).
//!
//! Every claim that a rule, bound, deduction or key makes during a search of a small instance is
//! put to an unpruned search from the same state. In a test, one call does it:
//!
//! ```no_run
//! # fn rules_are_sound<Sticks: tremaux::Plugin>() {
//! tremaux::check::assert_sound::<Sticks>();
//! # }
//! ```

mod audit;
mod examine;
mod oracle;
mod report;
mod shape;
mod shrink;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use examine::{Examination, Suite};
use oracle::Purse;
pub use report::{Fault, FaultKind, Place, Report};
use shrink::Generator;

use crate::{Cancel, Case, Plugin, Rulebook};

/// Unless told how many instances to try, it stops at this many, or after this many nodes.
pub(crate) const INSTANCES: usize = 400;
const TOTAL_NODES: u64 = 12_000_000;
/// A state is taken to grow with its instance, and this much text's worth of copies is held.
const COPIED_BYTES: usize = 8 << 20;
/// A branch is endless at this depth, plus so much for each byte of the instance.
const ENDLESS_DEPTH: (usize, usize) = (10_000, 8);

/// Checks `P` on generated instances.
///
/// # Panics
/// With the counterexample, if there is a fault; also if a rule never fired, and so was not checked.
#[track_caller]
pub fn assert_sound<P: Plugin>() {
    Check::<P>::default().generated().assert_sound();
}

/// Takes the report so far.
pub type OnInstance = Box<dyn Fn(&Report)>;

/// The settings of a check.
pub struct Check<P: Plugin> {
    /// The rules to check, with any that were added.
    pub rules: Rulebook<P>,
    /// The sizes to generate.
    pub sizes: RangeInclusive<usize>,
    /// How many instances to generate. Unless set, up to 400, as far as 12 million nodes go.
    pub instances: Option<usize>,
    /// The seed of the generated instances.
    pub seed: u64,
    /// The most nodes in any one search.
    pub max_nodes: u64,
    /// The most time for one instance.
    pub time_limit: Option<Duration>,
    /// The most time for all of the given [`cases`](Self::cases).
    pub total_time: Option<Duration>,
    /// Ends the check early.
    pub cancel: Cancel,
    /// Told of the report so far, after each instance.
    pub on_instance: Option<OnInstance>,
}

impl<P: Plugin> Default for Check<P> {
    fn default() -> Self {
        Self::new(Rulebook::new())
    }
}

impl<P: Plugin> Check<P> {
    /// The usual settings, for these rules.
    pub fn new(rules: Rulebook<P>) -> Self {
        Self {
            rules,
            sizes: P::CHECK_SIZES,
            instances: None,
            seed: 0,
            max_nodes: 100_000,
            time_limit: None,
            total_time: None,
            cancel: Cancel::new(),
            on_instance: None,
        }
    }

    /// Checks generated instances of each size in turn, and shrinks the first that shows a fault.
    pub fn generated(&self) -> Report {
        self.with_suites(|suites, report| {
            let mut generator = Generator::new(self.seed);
            let mut seen = HashSet::new();
            let sizes = self.sizes.clone().cycle().take(self.instances.unwrap_or(INSTANCES));
            for size in sizes.take_while(|_| !self.cancel.is_cancelled()) {
                let is_new_round = size == *self.sizes.start();
                if self.instances.is_none() && is_new_round && report.nodes > TOTAL_NODES {
                    break;
                }
                let rolls = generator.roll();
                let text = Generator::text::<P>(self.seed, size, rolls.current());
                if !seen.insert(text.clone()) {
                    continue;
                }
                let Err(fault) = self.examine_text(&text, suites, report) else { continue };
                // A panic prints its message each time, so it is shown as found.
                if fault.kind == FaultKind::Panic {
                    return Err(fault);
                }
                let again = |text: &str| {
                    self.examine_text(text, suites, &mut report.clone())
                        .err()
                        .filter(|other| (other.kind, other.rule) == (fault.kind, fault.rule))
                };
                let small = generator
                    .shrink::<P>(*self.sizes.start(), size, rolls, |text| again(text).is_some());
                return Err(again(&small).unwrap_or(fault));
            }
            Ok(())
        })
    }

    /// Checks the given cases. Where one is too large for an unpruned search, the claims near the
    /// leaves are still tested, and the report says that it was cut short.
    pub fn cases(&self, cases: &[Case<P>]) -> Report {
        let deadline = self.total_time.and_then(|time| Instant::now().checked_add(time));
        self.with_suites(|suites, report| {
            for case in cases {
                if self.cancel.is_cancelled() || deadline.is_some_and(|end| Instant::now() >= end) {
                    report.not_reached += 1;
                } else if let Err(fault) =
                    self.examine(&case.problem, &case.text, suites, report, deadline)
                {
                    return Err(Box::new(Fault { case: Some(case.number), ..*fault }));
                }
            }
            Ok(())
        })
    }

    fn with_suites(
        &self,
        check: impl FnOnce(&[Suite<P>], &mut Report) -> Result<(), Box<Fault>>,
    ) -> Report {
        let mut report = Report {
            fired: self.rules.catalog().rules.keys().map(|&name| (name, 0)).collect(),
            ..Report::default()
        };
        report.fault =
            examine::suites(&self.rules).and_then(|suites| check(&suites, &mut report)).err();
        report
    }

    fn examine_text(
        &self,
        text: &str,
        suites: &[Suite<P>],
        report: &mut Report,
    ) -> Result<(), Box<Fault>> {
        let unreadable = |error| {
            Box::new(Fault {
                instance: text.into(),
                ..*Fault::new(
                    FaultKind::Unreadable,
                    format!("`parse` refuses what `generate` wrote: {error}"),
                )
            })
        };
        P::parse_all(text)
            .map_err(unreadable)?
            .iter()
            .try_for_each(|problem| self.examine(problem, text, suites, report, None))
    }

    fn examine(
        &self,
        problem: &P,
        text: &str,
        suites: &[Suite<P>],
        report: &mut Report,
        deadline: Option<Instant>,
    ) -> Result<(), Box<Fault>> {
        let own_deadline = self.time_limit.and_then(|time| Instant::now().checked_add(time));
        let purse = Purse {
            spent: 0.into(),
            limit: u64::MAX.into(),
            per_search: self.max_nodes.into(),
            copies: (COPIED_BYTES / (text.len() + 1)).max(8),
            deadline: own_deadline.into_iter().chain(deadline).min(),
            cancel: &self.cancel,
            cut_short: false.into(),
        };
        let max_depth = ENDLESS_DEPTH.0 + ENDLESS_DEPTH.1 * text.len();
        let ended = catch_unwind(AssertUnwindSafe(|| {
            Examination { problem, purse: &purse, report, max_depth }.run(suites)
        }));
        report.instances += 1;
        report.cut_short += u64::from(purse.cut_short.get());
        report.nodes += purse.spent.get();
        self.on_instance.iter().for_each(|tell| tell(report));
        let ended = ended.unwrap_or_else(|thrown| {
            Err(thrown.downcast().unwrap_or_else(|panic| {
                let message = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied());
                Fault::new(FaultKind::Panic, message.unwrap_or("It gave no message."))
            }))
        });
        ended.map_err(|fault| Box::new(Fault { instance: text.trim_end().into(), ..*fault }))
    }
}
