//! `trace`.

use std::io::{self, BufWriter, Write};

use super::args::{self, Shared};
use super::console::{INTERRUPT, catch_signals, remark};
use super::destination::Destination;
use super::failure::{Failure, Status};
use super::lab::Lab;
use super::meter::Meter;
use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::engine::stats::Stats;
use crate::model::policy::catalog::Catalog;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::tools::erased::request::Request;
use crate::tools::erased::{AnyNode, AnyProblem, Event, PolicyId};
use crate::tools::trace::Trace;
use crate::tools::trace::lines::LineWriter;

fn write_lines(
    catalog: &Catalog,
    problem: &dyn AnyProblem,
    policy: PolicyId,
    request: &Request<'_>,
    out: &mut dyn Write,
) -> io::Result<(Option<Stop>, Stats)> {
    let out = &mut BufWriter::with_capacity(1 << 16, out);
    let mut writer = LineWriter::new(INTERRUPT.clone());
    let mut watcher = |node: &dyn AnyNode<'_>, event: Event<'_>| match event {
        Event::Remembered(solutions) => writer.remembered = Some(solutions.clone()),
        Event::Dominated => writer.is_dominated = true,
        Event::Judged(verdict) => {
            let outcome = writer.outcome(verdict, || node.is_goal());
            writer.write(out, catalog, node.depth(), node.last_label(), outcome);
        }
        _ => {}
    };
    let result = problem.search(policy, request, Some(&mut watcher));
    writer.finish(out)?;
    Ok((result.stop, result.stats))
}

pub(super) fn run(lab: &Lab<'_>, args: &args::Trace) -> Result<Status, Failure> {
    let shared = lab.shared;
    let task = args.job.task()?;
    let cases = &args.job.cases;
    let create = |path| Destination::create(path, &["html", "dot", "jsonl"], cases.file.as_deref());
    let destination = args.output.as_deref().map(create).transpose()?;
    let policies = match (&shared.policy[..], &destination) {
        ([first, second], Some(Destination { format: "html" | "dot", .. })) => {
            vec![&**first, second]
        }
        ([_, _, ..], _) => {
            return Err(Failure::new(
                "trace takes one --policy, or two to merge in an .html or .dot file",
            ));
        }
        _ => vec![shared.policy_text()?],
    };
    let plans: Vec<_> = policies.iter().map(|text| lab.plans(text)).collect::<Result<_, _>>()?;
    let case = lab.first_case(cases)?;
    let policy = |side: usize| case.problem.compile(plans[side].each_ref());
    catch_signals();
    let meter = Meter::new(shared.progress_every, None);
    let reporter = meter.reporter(case.number);
    let request = &Request {
        with_stats: shared.stats,
        on_progress: meter.report_every().map(|every| (every, &reporter as _)),
        ..lab.request(task)
    };
    let write_lines =
        |out: &mut dyn Write| write_lines(lab.catalog, &*case.problem, policy(0), request, out);

    let (stop, stats) = match destination {
        None => write_lines(&mut io::stdout().lock()).map_err(Failure::of_output)?,
        Some(mut lines @ Destination { format: "jsonl", .. }) => {
            let ending = write_lines(&mut lines.file).map_err(|error| lines.fail(error))?;
            lines.finish("").map(|()| ending)?
        }
        Some(destination) => {
            let keep = args.keep.map_or(Trace::DEFAULT_KEEP / policies.len(), |keep| keep as usize);
            let name = format!("{}, case {}", lab.plugin.name, case.number);
            let record = &mut |side, setup| case.problem.record(policy(side), request, setup);
            let trace = Trace::record_each(&name, policies.len(), task, keep, record);
            let text = if destination.format == "html" { trace.html() } else { trace.dot() };
            destination.finish(&text).map(|()| (trace.stop(), trace.stats().clone()))?
        }
    };
    drop(reporter);
    drop(meter);
    if shared.stats {
        remark(stats);
    }
    let Some(stop) = stop else { return Ok(Status::Finished) };
    remark(format_args!("case {}: {stop}; the trace holds the search up to there", case.number));
    Ok(Status::Incomplete)
}

/// The words that trace a case as `job` searches it, but for the case, the policy and the output.
pub(super) fn command(job: &args::Job, shared: &Shared) -> Vec<String> {
    let program = std::env::args_os().next().unwrap_or_default().display().to_string();
    let file = job.cases.file.as_deref().map_or("-".into(), |file| file.display().to_string());
    let mut words = vec![program, "trace".into(), job.cases.problem.clone(), file];
    let mut add = |option: &str, value: Option<String>| {
        words.extend(value.into_iter().flat_map(|value| [option.into(), value]));
    };
    if let Ok(Task::Count { limit }) = job.task() {
        add("--task", Some("count".into()));
        add("--limit", limit.map(|limit| limit.to_string()));
    }
    job.cases
        .settings
        .iter()
        .for_each(|(name, value)| add("--set", Some(format!("{name}={value}"))));
    add("--max-nodes", shared.max_nodes.map(|nodes| nodes.to_string()));
    add("--timeout", shared.timeout.map(|time| time.as_secs_f64().to_string()));
    add("--seed", (shared.seed != 0).then(|| shared.seed.to_string()));
    add(
        "--memo-size",
        (shared.memo_size != DEFAULT_MEMO_BYTES).then(|| shared.memo_size.to_string()),
    );
    words
}
