//! A check without its problem's type: the instances in turn, and the report on them.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::examine::Examination;
use super::oracle::Budget;
use super::report::{Fault, FaultKind, Report};
use super::suites::{Suite, suites};
use crate::policy::Catalog;
use crate::search::Cancel;
use crate::tools::erased::{AnyProblem, ErasedCase};

/// A state is taken to grow with its instance, and this much text's worth of copies is held.
const COPIED_BYTES: usize = 8 << 20;
/// A branch is endless at this depth, plus so much for each byte of the instance.
const ENDLESS_DEPTH: (usize, usize) = (10_000, 8);

/// The fields are those of [`Check`](super::Check).
pub(super) struct Checker<'a> {
    pub catalog: &'a Catalog,
    pub sizes: RangeInclusive<usize>,
    pub instances: Option<usize>,
    pub seed: u64,
    pub max_nodes: u64,
    pub time_limit: Option<Duration>,
    pub total_time: Option<Duration>,
    pub cancel: &'a Cancel,
    pub on_instance: Option<&'a dyn Fn(&Report)>,
}

impl Checker<'_> {
    pub fn given(&self, cases: &[ErasedCase<'_>]) -> Report {
        let deadline = self.total_time.and_then(|time| Instant::now().checked_add(time));
        self.report(|suites, report| {
            for ErasedCase { number, text, problem } in cases {
                if self.cancel.is_cancelled() || deadline.is_some_and(|end| Instant::now() >= end) {
                    report.not_reached += 1;
                } else if let Err(fault) = self.examine(&**problem, *text, suites, report, deadline)
                {
                    return Err(Box::new(Fault { case: Some(*number), ..*fault }));
                }
            }
            Ok(())
        })
    }

    pub fn report(
        &self,
        check: impl FnOnce(&[Suite], &mut Report) -> Result<(), Box<Fault>>,
    ) -> Report {
        let fired = self.catalog.rules.keys().map(|&name| (name, 0)).collect();
        let mut report = Report { fired, ..Report::default() };
        report.fault = suites(self.catalog).and_then(|suites| check(&suites, &mut report)).err();
        report
    }

    /// An instance that has no `text` in a file format is shown by its `Debug`.
    pub fn examine(
        &self,
        problem: &dyn AnyProblem,
        text: Option<&str>,
        suites: &[Suite],
        report: &mut Report,
        deadline: Option<Instant>,
    ) -> Result<(), Box<Fault>> {
        let instance = text.map_or_else(|| problem.describe(), |text| text.trim_end().into());
        let own_deadline = self.time_limit.and_then(|time| Instant::now().checked_add(time));
        let mut budget = Budget {
            spent: 0.into(),
            limit: u64::MAX.into(),
            per_search: self.max_nodes.into(),
            copies: 0,
            deadline: own_deadline.into_iter().chain(deadline).min(),
            cancel: self.cancel,
            cut_short: false.into(),
        };
        let ended = catch_unwind(AssertUnwindSafe(|| {
            let root = &*problem.root();
            let bytes = text.map_or_else(|| instance.len().max(root.draw().len()), str::len);
            budget.copies = (COPIED_BYTES / (bytes + 1)).max(8);
            let max_depth = ENDLESS_DEPTH.0 + ENDLESS_DEPTH.1 * bytes;
            Examination { catalog: self.catalog, problem, root, budget: &budget, report, max_depth }
                .run(suites)
        }));
        report.instances += 1;
        report.cut_short += u64::from(budget.cut_short.get());
        report.nodes += budget.spent.get();
        self.on_instance.inspect(|tell| tell(report));
        let ended = ended.unwrap_or_else(|thrown| {
            Err(thrown.downcast().unwrap_or_else(|panic| {
                let owned = panic.downcast_ref::<String>().map(String::as_str);
                let message = owned.or(panic.downcast_ref::<&str>().copied());
                Fault::new(FaultKind::Panic, message.unwrap_or("It gave no message."))
            }))
        });
        ended.map_err(|fault| Box::new(Fault { instance, ..*fault }))
    }
}
