//! `trace`.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use super::args::{self, Shared};
use super::cases::CaseReader;
use super::console::{Destination, INTERRUPT, catch_signals, remark};
use super::meter::Meter;
use super::{Failure, Status};
use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::engine::stats::Stats;
use crate::model::policy::rulebook::Rulebook;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::search::{Call, Search};
use crate::tools::plugin::Plugin;
use crate::tools::trace::{JsonLines, Record, Setup, Trace};
use crate::tools::view::View;

type Ending = (Option<Stop>, Stats);

/// The case to trace, with the searches that only its plugin can run.
struct Subject<'a> {
    name: String,
    policies: usize,
    /// Records the search under the policy of this number.
    record: &'a mut dyn FnMut(usize, Setup) -> Record,
    write_lines: &'a dyn Fn(&mut dyn Write) -> io::Result<Ending>,
}

pub(super) fn run<P: Plugin>(
    book: &Rulebook<P>,
    args: &args::Trace,
    shared: &Shared,
) -> Result<Status, Failure> {
    let (task, destination, texts) = read_options(args, shared)?;
    let mut policies = Vec::new();
    for text in texts {
        policies.push(book.policy(text)?);
    }
    let case = CaseReader::<P>::open(&args.job.cases)?.first()?;
    catch_signals();
    let meter = Arc::new(Meter::new(shared.progress_every, None));
    let search = |policy: usize| {
        meter.follow(case.number, shared.configure(Search::new(&case.problem), &policies[policy]))
    };
    let subject = Subject {
        name: format!("{}, case {}", P::NAME, case.number),
        policies: policies.len(),
        record: &mut |policy, setup| setup.record(&mut search(policy), View::plugin()),
        write_lines: &|out| {
            let out = BufWriter::with_capacity(1 << 16, out);
            let mut lines = JsonLines::new(&case.problem, &policies[0], out, INTERRUPT.clone());
            let mut search = search(0);
            let stop = search.call(task, Call { observer: Some(&mut lines), ..Call::default() });
            lines.finish().map(|()| (stop, search.stats()))
        },
    };
    let ending = write(subject, task, args.keep, destination)?;
    drop(meter);
    Ok(conclude(case.number, ending, shared))
}

fn read_options<'a>(
    args: &'a args::Trace,
    shared: &'a Shared,
) -> Result<(Task, Option<Destination<'a>>, Vec<&'a str>), Failure> {
    let task = args.job.task()?;
    let create =
        |path| Destination::create(path, &["html", "dot", "jsonl"], args.job.cases.file.as_deref());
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
    Ok((task, destination, policies))
}

fn write(
    subject: Subject<'_>,
    task: Task,
    keep: Option<u32>,
    destination: Option<Destination<'_>>,
) -> Result<Ending, Failure> {
    let Subject { name, policies, record, write_lines } = subject;
    match destination {
        None => write_lines(&mut io::stdout().lock()).map_err(Failure::of_output),
        Some(mut lines @ Destination { format: "jsonl", .. }) => {
            let ending = write_lines(&mut lines.file).map_err(|error| lines.fail(error))?;
            lines.finish("").map(|()| ending)
        }
        Some(destination) => {
            let keep = keep.map_or(Trace::DEFAULT_KEEP / policies, |keep| keep as usize);
            let trace = Trace::record_each(&name, policies, task, keep, record);
            let text = if destination.format == "html" { trace.html() } else { trace.dot() };
            destination.finish(&text).map(|()| (trace.stop(), trace.stats().clone()))
        }
    }
}

fn conclude(case: u64, (stop, stats): Ending, shared: &Shared) -> Status {
    if shared.stats {
        remark(stats);
    }
    let Some(stop) = stop else { return Status::Finished };
    remark(format_args!("case {case}: {stop}; the trace holds the search up to there"));
    Status::Incomplete
}

/// The words that trace a case as `job` searches it, but for the case, the policy and the output.
pub(super) fn command(job: &args::Job, shared: &Shared) -> Vec<String> {
    let program = std::env::args_os().next().unwrap_or_default().display().to_string();
    let file = job.cases.file.as_deref().filter(|file| *file != "-");
    let file = file.map_or("FILE".into(), |file| file.display().to_string());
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
