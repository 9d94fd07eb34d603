//! A check without its problem's type: the instances in turn, and the report on them.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::examine::Examination;
use super::oracle::Budget;
use super::report::{Fault, FaultKind, Report};
use super::suites::{Suite, suites};
use crate::model::policy::catalog::Catalog;
use crate::run::limits::Cancel;
use crate::tools::erased::{AnyProblem, ErasedCase};

/// No further instances are generated, nor further settings tried on given ones, after this many nodes.
pub(super) const TOTAL_NODES: u64 = 12_000_000;
pub(crate) const MAX_NODES: u64 = 100_000;
/// A state is taken to grow with its instance, and this much text's worth of copies is held.
const COPIED_BYTES: usize = 8 << 20;
/// A branch is endless at this depth, plus so much for each byte of the instance.
const ENDLESS_DEPTH: (usize, usize) = (10_000, 8);

/// The fields are those of [`Check`](super::Check).
pub(crate) struct Checker<'a> {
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
        let is_late =
            || self.cancel.is_cancelled() || deadline.is_some_and(|end| Instant::now() >= end);
        self.report(|combinations, report| {
            let examine = |case: &ErasedCase<'_>, suites, report: &mut Report| {
                let examined = self.examine(
                    &*case.problem,
                    Some(&*case.text).filter(|text| !text.is_empty()),
                    suites,
                    report,
                    deadline,
                );
                examined.map_err(|fault| Box::new(Fault { case: Some(case.number), ..*fault }))
            };
            let mut small = Vec::new();
            for case in cases {
                let cut_short = report.cut_short;
                if is_late() {
                    report.not_reached += 1;
                } else {
                    examine(case, &combinations[0], report)?;
                    small.extend((report.cut_short == cut_short).then_some(case));
                }
            }
            // Other settings get what is left of the time, on the cases that were checked in full.
            let (counts, nodes) = ((report.instances, report.cut_short), report.nodes);
            for suites in &combinations[1..] {
                report.settings_tried += usize::from(!small.is_empty());
                for case in &small {
                    if is_late() || report.nodes - nodes > TOTAL_NODES {
                        return Ok(());
                    }
                    // It is no further instance.
                    report.instances -= 1;
                    examine(case, suites, report)?;
                    (report.instances, report.cut_short) = counts;
                }
            }
            report.settings_tried += 1;
            Ok(())
        })
    }

    pub(super) fn report(
        &self,
        check: impl FnOnce(&[Vec<Suite>], &mut Report) -> Result<(), Box<Fault>>,
    ) -> Report {
        let catalog = self.catalog;
        let fired = catalog.rules.keys().map(|&name| (name, 0)).collect();
        let mut report = Report { fired, ..Report::default() };
        let checked = suites(catalog).and_then(|combinations| {
            report.settings = combinations.len();
            check(&combinations, &mut report)
        });
        // Every problem has the rule `prune`, but many never use it.
        if report.fired.last().is_some_and(|(_, &fired)| fired == 0) {
            report.fired.pop();
        }
        Report { fault: checked.err(), ..report }
    }

    /// An instance that has no `text` in a file format is shown by its `Debug`.
    pub(super) fn examine(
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
