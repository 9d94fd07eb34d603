//! `compare`.

use super::answer::push_json;
use super::args::{self, Shared};
use super::check::read_cases;
use super::console::{INTERRUPT, catch_signals, print, remark};
use super::destination::Destination;
use super::meter::Meter;
use super::plugins::Declared;
use super::{Failure, Status};
use crate::model::policy::rulebook::Rulebook;
use crate::tools::compare::{Comparer, Comparison};
use crate::tools::erased::{AnyProblemType, ProblemType};
use crate::tools::plugin::Plugin;
use crate::tools::view::View;

pub(super) fn run<P: Plugin + 'static>(
    book: &Rulebook<P>,
    args: &args::Compare,
    shared: &Shared,
) -> Result<Status, Failure> {
    // A mistyped policy is reported before any input is waited for.
    for text in &shared.policy {
        book.policy(text)?;
    }
    compare(&Declared::of::<P>(), &ProblemType::new(book, View::plugin()), args, shared)
}

fn compare(
    plugin: &Declared,
    problem_type: &dyn AnyProblemType,
    args: &args::Compare,
    shared: &Shared,
) -> Result<Status, Failure> {
    let (task, file) = (args.job.task()?, args.job.cases.file.as_deref());
    let policies: Vec<_> = shared.policy.iter().map(String::as_str).collect();
    if args.tune && !policies.is_empty() {
        return Err(Failure::new("--tune picks its own policies, so it takes no --policy"));
    }
    let destination = args
        .output
        .as_deref()
        .map(|path| Destination::create(path, &["html", "csv", "md", "json"], file))
        .transpose()?;
    let cases = read_cases(plugin, problem_type, &args.job.cases)?;
    let format = destination.as_ref().map(|destination| destination.format);
    if args.tune && cases.len() == 1 && format.is_some_and(|format| format != "html") {
        return Err(Failure::new(
            "with --tune, this format reports on the cases kept for confirming, so it needs two cases or more",
        ));
    }
    catch_signals();
    let meter = Meter::new(shared.progress_every, None);
    let on_step = |share, doing: &str| meter.show_step(share, doing);
    let comparer = Comparer {
        name: plugin.name,
        catalog: problem_type.catalog(),
        cases: &cases,
        task,
        budget: args.budget,
        max_nodes: shared.max_nodes,
        time_limit: shared.timeout,
        seed: shared.seed,
        memo_size: shared.memo_size,
        cancel: &INTERRUPT,
        on_step: Some(&on_step),
        common_loop: false,
    };

    let (mut text, trace_command) = (String::new(), super::trace::command(&args.job, shared));
    let (report, disagreements) = if args.tune {
        let tuning = comparer.tune()?;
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
        let comparison = comparer.run(&policies)?;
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
    Ok(match () {
        () if !disagreements.is_empty() => Status::Fault,
        () if INTERRUPT.is_cancelled() => Status::Incomplete,
        () => Status::Finished,
    })
}

fn report(comparison: &Comparison, format: &str, trace_command: &[String]) -> String {
    match format {
        "html" => comparison.html_with(trace_command),
        "csv" => comparison.csv(),
        "md" => comparison.markdown(),
        _ => format!("{:#}\n", serde_json::json!(comparison)),
    }
}
