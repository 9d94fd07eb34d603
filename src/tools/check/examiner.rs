//! Examining one instance within the limits of a check, and surviving its panics.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::examination::Examination;
use super::fault::{Checked, Fault, FaultKind};
use super::report::Report;
use super::suites::{Suite, suites};
use crate::model::policy::catalog::Catalog;
use crate::run::limits::Cancel;
use crate::tools::erased::AnyProblem;

/// No further instances are generated, nor further settings tried on given ones, after this many nodes.
pub(super) const TOTAL_NODES: u64 = 12_000_000;
pub(crate) const MAX_NODES: u64 = 100_000;
/// A state is taken to grow with its instance, and this much text's worth of copies is held.
const COPIED_BYTES: usize = 8 << 20;
/// A branch is endless at this depth, plus so much for each byte of the instance.
const ENDLESS_DEPTH: usize = 10_000;
const ENDLESS_DEPTH_PER_BYTE: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Examiner<'a> {
    pub catalog: &'a Catalog,
    /// For any one search.
    pub max_nodes: u64,
    /// For one instance.
    pub time_limit: Option<Duration>,
    pub cancel: &'a Cancel,
    /// Told of the report so far, after each instance.
    pub on_instance: &'a dyn Fn(&Report),
}

impl Examiner<'_> {
    /// Lends `check` the suites of each combination of settings, and a report to fill in.
    pub(super) fn report(
        &self,
        check: impl FnOnce(&[Vec<Suite>], &mut Report) -> Checked,
    ) -> Report {
        let fired = self.catalog.rules.keys().map(|&name| (name, 0)).collect();
        let mut report = Report { fired, ..Report::default() };
        let checked = suites(self.catalog).and_then(|combinations| {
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
    ) -> Checked {
        let instance = text.map_or_else(|| problem.describe(), |text| text.trim_end().into());
        let mut budget = Budget {
            spent: 0.into(),
            limit: u64::MAX.into(),
            per_search: self.max_nodes.into(),
            copies: 0,
            deadline: self.time_limit.and_then(|time| Instant::now().checked_add(time)),
            cancel: self.cancel,
            cut_short: false.into(),
        };
        let ended = catch_unwind(AssertUnwindSafe(|| {
            let root = &*problem.root();
            let bytes = text.map_or_else(|| instance.len().max(root.draw().len()), str::len);
            budget.copies = (COPIED_BYTES / (bytes + 1)).max(8);
            let mut examination = Examination {
                catalog: self.catalog,
                problem,
                root,
                suites,
                budget: &budget,
                report,
                max_depth: ENDLESS_DEPTH + ENDLESS_DEPTH_PER_BYTE * bytes,
            };
            examination.run()
        }));
        report.instances += 1;
        report.cut_short += u64::from(budget.cut_short.get());
        report.nodes += budget.spent.get();
        (self.on_instance)(report);
        let ended = ended.unwrap_or_else(|thrown| Err(fault_of_panic(thrown)));
        ended.map_err(|fault| Box::new(Fault { instance, ..*fault }))
    }
}

fn fault_of_panic(thrown: Box<dyn Any + Send>) -> Box<Fault> {
    thrown.downcast().unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied());
        Fault::new(FaultKind::Panic, message.unwrap_or("It gave no message."))
    })
}
