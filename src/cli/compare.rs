//! `compare`.

use super::answer::push_json;
use super::args;
use super::console::{INTERRUPT, catch_signals, print, remark};
use super::destination::Destination;
use super::failure::{Failure, Status};
use super::lab::Lab;
use super::meter::Meter;
use crate::tools::compare::Comparison;
use crate::tools::compare::bench::Bench;
use crate::tools::compare::side_by_side::compare;
use crate::tools::compare::tune::tune;

pub(super) fn run(lab: &Lab<'_>, args: &args::Compare) -> Result<Status, Failure> {
    let shared = lab.shared;
    // A mistyped policy is reported before any input is waited for.
    for text in &shared.policy {
        lab.plans(text)?;
    }
    let task = args.job.task()?;
    let file = args.job.cases.file.as_deref();
    let policies: Vec<_> = shared.policy.iter().map(String::as_str).collect();
    if args.tune && !policies.is_empty() {
        return Err(Failure::new("--tune picks its own policies, so it takes no --policy"));
    }
    let destination = args
        .output
        .as_deref()
        .map(|path| Destination::create(path, &["html", "csv", "md", "json"], file))
        .transpose()?;
    let cases = lab.all_cases(&args.job.cases)?;
    let format = destination.as_ref().map(|destination| destination.format);
    if args.tune && cases.len() == 1 && format.is_some_and(|format| format != "html") {
        return Err(Failure::new(
            "with --tune, this format reports on the cases kept for confirming, so it needs two cases or more",
        ));
    }
    catch_signals();
    let meter = Meter::new(shared.progress_every, None);
    let on_step = |share, doing: &str| meter.show_step(share, doing);
    let bench = Bench {
        name: lab.plugin.name,
        catalog: lab.catalog,
        cases: &cases,
        request: lab.request(task),
        budget: args.budget,
        on_step: &on_step,
    };

    let trace_command = super::trace::command(&args.job, shared);
    let mut text = String::new();
    let (report, disagreements) = if args.tune {
        let tuning = tune(&bench)?;
        if shared.json {
            push_json(&mut text, &tuning)
        } else {
            text = format!("{tuning}\n")
        }
        let report = format.and_then(|format| match format {
            "html" => Some(tuning.html_with(&trace_command)),
            _ => Some(report(tuning.confirmation.as_ref()?, format, &trace_command)),
        });
        (report, tuning.disagreements)
    } else {
        let comparison = compare(bench, &policies)?;
        text = if shared.json { comparison.json_lines() } else { format!("{comparison}\n") };
        (format.map(|format| report(&comparison, format, &trace_command)), comparison.disagreements)
    };
    drop(meter);
    if let (Some(destination), Some(report)) = (destination, report) {
        destination.finish(&report)?;
    }
    disagreements
        .iter()
        .take(if shared.json { 10 } else { 1 })
        .for_each(|disagreement| remark(format_args!("fault: {disagreement}")));
    print(&text)?;
    if !disagreements.is_empty() {
        return Ok(Status::Fault);
    }
    Ok(if INTERRUPT.is_cancelled() { Status::Incomplete } else { Status::Finished })
}

fn report(comparison: &Comparison, format: &str, trace_command: &[String]) -> String {
    match format {
        "html" => comparison.html_with(trace_command),
        "csv" => comparison.csv(),
        "md" => comparison.markdown(),
        _ => format!("{:#}\n", serde_json::json!(comparison)),
    }
}
