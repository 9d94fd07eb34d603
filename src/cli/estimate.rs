//! `estimate`.

use serde_json::json;

use super::args::{Job, Shared};
use super::cases::CaseReader;
use super::console::print;
use super::failure::{Failure, Status};
use super::meter::Meter;
use super::plugins::AnyPlugin;
use crate::tools::estimate::{Estimate, Interval, estimate};
use crate::tools::figures::{plural, rough, time};

pub(super) fn run(plugin: &AnyPlugin, job: &Job, shared: &Shared) -> Result<Status, Failure> {
    let (task, policy) = (job.task()?, plugin.policy(shared.policy_text()?)?);
    let mut reader = CaseReader::of_plugin(&plugin.declared, &job.cases)?;
    let meter = Meter::new(shared.progress_every, None);
    while let Some(problem) = reader.next_problem()? {
        let estimate = estimate(&mut *policy.search(problem, shared, None), task);
        let case = reader.input.case();
        let text = if shared.json { as_json(case, &estimate) } else { as_text(case, &estimate) };
        meter.aside(|| print(&text))?;
        meter.show_step(0.0, &format!("{} estimated", plural(case, "case")));
    }
    Ok(Status::Finished)
}

fn as_json(case: u64, estimate: &Estimate) -> String {
    let mut line = json!({"case": case, "exact": estimate.probes == 0, "probes": estimate.probes, "unforeseen": estimate.unforeseen});
    for (name, interval) in [
        ("nodes", estimate.nodes),
        ("solutions", estimate.solutions),
        ("seconds", estimate.seconds),
    ] {
        for (suffix, number) in
            [("", interval.mean), ("_low", interval.low), ("_high", interval.high)]
        {
            line[format!("{name}{suffix}")] =
                if name == "nodes" { number.round() } else { number }.into();
        }
    }
    format!("{line}\n")
}

fn as_text(case: u64, estimate: &Estimate) -> String {
    if estimate.probes == 0 {
        let (nodes, solutions) =
            (plural(estimate.nodes.mean as u64, "node"), estimate.solutions.mean);
        return format!(
            "case {case}: exact, as a short trial finished it: {nodes}, {} found, {}\n",
            rough(solutions),
            time(estimate.seconds.mean)
        );
    }
    let row = |name, interval: Interval, show: fn(f64) -> String| {
        format!(
            "  {name:9}  {}  ({} to {})\n",
            show(interval.mean),
            show(interval.low),
            show(interval.high)
        )
    };
    let whole = |number: f64| rough(number.round());
    let mut text =
        format!("case {case}: from {}, with 95% intervals\n", plural(estimate.probes, "probe"));
    text += &row("nodes", estimate.nodes, whole);
    text += &row("solutions", estimate.solutions, whole);
    text += &row("time", estimate.seconds, time);
    if !estimate.unforeseen.is_empty() {
        text += &format!("  It cannot foresee {}.\n", estimate.unforeseen.join(", or "));
    }
    text
}
