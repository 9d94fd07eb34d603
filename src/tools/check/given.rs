//! Checking instances that the user gives.

use std::time::{Duration, Instant};

use super::examiner::{Examiner, TOTAL_NODES};
use super::fault::Fault;
use super::report::Report;
use crate::tools::erased::ErasedCase;

/// Checks each case under the settings of `default`. The other settings get what is left of the
/// `total_time`, on the cases that were checked in full.
pub(crate) fn check_given(
    examiner: Examiner<'_>,
    cases: &[ErasedCase<'_>],
    total_time: Option<Duration>,
) -> Report {
    let started = Instant::now();
    let time_left = || total_time.map(|total| total.saturating_sub(started.elapsed()));
    let is_late = || examiner.cancel.is_cancelled() || time_left() == Some(Duration::ZERO);
    examiner.report(|combinations, report| {
        let examine = |case: &ErasedCase<'_>, suites, report: &mut Report| {
            let time_limit = examiner.time_limit.into_iter().chain(time_left()).min();
            let text = Some(&*case.text).filter(|text| !text.is_empty());
            let examined =
                Examiner { time_limit, ..examiner }.examine(&*case.problem, text, suites, report);
            examined.map_err(|fault| Box::new(Fault { case: Some(case.number), ..*fault }))
        };
        let mut small = Vec::new();
        for case in cases {
            if is_late() {
                report.not_reached += 1;
                continue;
            }
            let cut_short = report.cut_short;
            examine(case, &combinations[0], report)?;
            if report.cut_short == cut_short {
                small.push(case);
            }
        }
        report.settings_tried = 1;
        let last_node = report.nodes + TOTAL_NODES;
        for suites in combinations[1..].iter().filter(|_| !small.is_empty()) {
            for case in &small {
                if is_late() || report.nodes > last_node {
                    return Ok(());
                }
                // It is no further instance, so only the work on it counts.
                let mut again = Report { instances: report.instances - 1, ..report.clone() };
                examine(case, suites, &mut again)?;
                report.nodes = again.nodes;
                report.fired = again.fired;
                report.key_pairs = again.key_pairs;
                report.dominance_pairs = again.dominance_pairs;
            }
            report.settings_tried += 1;
        }
        Ok(())
    })
}
