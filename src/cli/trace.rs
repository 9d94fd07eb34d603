//! `trace`.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use super::args::{self, Shared};
use super::cases::CaseReader;
use super::console::{INTERRUPT, catch_signals, remark};
use super::destination::Destination;
use super::meter::Meter;
use super::plugins::{Declared, Problem};
use super::{Failure, Status};
use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::engine::stats::Stats;
use crate::model::policy::Policy;
use crate::model::policy::catalog::PolicyError;
use crate::model::policy::rulebook::Rulebook;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::search::{Call, Search};
use crate::tools::plugin::{Case, Plugin};
use crate::tools::trace::{JsonLines, Record, Setup, Trace};
use crate::tools::view::View;

type Ending = (Option<Stop>, Stats);

/// One search of the case to trace.
struct Job<'a> {
    case: &'a Case<Problem>,
    policy: &'a str,
    shared: &'a Shared,
    meter: &'a Arc<Meter>,
}

impl Job<'_> {
    fn search<'a, P: Plugin + 'static>(&'a self, policy: &'a Policy<P>) -> Search<'a, P> {
        let search = self.shared.configure(Search::new(self.problem()), policy);
        self.meter.follow(self.case.number, search)
    }

    fn problem<P: 'static>(&self) -> &P {
        self.case.problem.downcast_ref().expect("a case is traced by the plugin that read it")
    }
}

/// What only the plugin can do. The policy of a job has been vetted.
trait Tracer {
    fn vet(&self, policy: &str) -> Result<(), PolicyError>;
    fn record(&self, job: &Job<'_>, setup: Setup) -> Record;
    fn write_lines(&self, job: &Job<'_>, task: Task, out: &mut dyn Write) -> io::Result<Ending>;
}

impl<P: Plugin + 'static> Tracer for Rulebook<P> {
    fn vet(&self, policy: &str) -> Result<(), PolicyError> {
        self.policy(policy).map(drop)
    }

    fn record(&self, job: &Job<'_>, setup: Setup) -> Record {
        let policy = self.policy(job.policy).expect("it was vetted");
        setup.record(&mut job.search(&policy), View::plugin())
    }

    fn write_lines(&self, job: &Job<'_>, task: Task, out: &mut dyn Write) -> io::Result<Ending> {
        let policy = self.policy(job.policy).expect("it was vetted");
        let mut lines = JsonLines::new(job.problem(), &policy, out, INTERRUPT.clone());
        let mut search = job.search(&policy);
        let stop = search.call(task, Call { observer: Some(&mut lines), ..Call::default() });
        lines.finish().map(|()| (stop, search.stats()))
    }
}

pub(super) fn run<P: Plugin + 'static>(
    book: &Rulebook<P>,
    args: &args::Trace,
    shared: &Shared,
) -> Result<Status, Failure> {
    trace(&Declared::of::<P>(), book, args, shared)
}

fn trace(
    plugin: &Declared,
    tracer: &dyn Tracer,
    args: &args::Trace,
    shared: &Shared,
) -> Result<Status, Failure> {
    let (task, cases) = (args.job.task()?, &args.job.cases);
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
    policies.iter().try_for_each(|policy| tracer.vet(policy))?;
    let case = &CaseReader::of_plugin(plugin, cases)?.first()?;
    catch_signals();
    let meter = Arc::new(Meter::new(shared.progress_every, None));
    let job = |side: usize| Job { case, policy: policies[side], shared, meter: &meter };
    let write_lines = |out: &mut dyn Write| {
        tracer.write_lines(&job(0), task, &mut BufWriter::with_capacity(1 << 16, out))
    };

    let (stop, stats) = match destination {
        None => write_lines(&mut io::stdout().lock()).map_err(Failure::of_output)?,
        Some(mut lines @ Destination { format: "jsonl", .. }) => {
            let ending = write_lines(&mut lines.file).map_err(|error| lines.fail(error))?;
            lines.finish("").map(|()| ending)?
        }
        Some(destination) => {
            let keep = args.keep.map_or(Trace::DEFAULT_KEEP / policies.len(), |keep| keep as usize);
            let name = format!("{}, case {}", plugin.name, case.number);
            let record = &mut |side, setup| tracer.record(&job(side), setup);
            let trace = Trace::record_each(&name, policies.len(), task, keep, record);
            let text = if destination.format == "html" { trace.html() } else { trace.dot() };
            destination.finish(&text).map(|()| (trace.stop(), trace.stats().clone()))?
        }
    };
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
