//! `trace`.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use super::args::{self, Shared};
use super::cases::CaseReader;
use super::console::{Destination, INTERRUPT, catch_signals, remark};
use super::meter::Meter;
use super::{Failure, Status};
use crate::tools::trace::{JsonLines, Trace};
use crate::{Plugin, Policy, Rulebook, Search, Stats, Stop, Task};

pub(super) fn run<P: Plugin>(
    book: &Rulebook<P>,
    args: &args::Trace,
    shared: &Shared,
) -> Result<Status, Failure> {
    let (task, cases) = (args.job.task()?, &args.job.cases);
    let destination = args
        .output
        .as_deref()
        .map(|path| Destination::create(path, &["html", "dot", "jsonl"], cases.file.as_deref()))
        .transpose()?;
    let policies = match (&shared.policy[..], &destination) {
        ([first, second], Some(Destination { format: "html" | "dot", .. })) => {
            vec![book.policy(first)?, book.policy(second)?]
        }
        ([_, _, ..], _) => {
            return Err(Failure::new(
                "trace takes one --policy, or two to merge in an .html or .dot file",
            ));
        }
        _ => vec![book.policy(shared.policy_text()?)?],
    };
    let case = CaseReader::<P>::open(cases)?.first()?;
    catch_signals();
    let meter = Arc::new(Meter::new(shared.progress_every, None));
    let tracer = Tracer { problem: &case.problem, case: case.number, task, shared, meter: &meter };

    let (stop, stats) = match destination {
        None => {
            tracer.write_lines(&policies[0], io::stdout().lock()).map_err(Failure::of_output)?
        }
        Some(mut lines @ Destination { format: "jsonl", .. }) => {
            let ending = tracer
                .write_lines(&policies[0], &mut lines.file)
                .map_err(|error| lines.fail(error))?;
            lines.finish("").map(|()| ending)?
        }
        Some(destination) => {
            let keep = args.keep.map_or(Trace::DEFAULT_KEEP / policies.len(), |keep| keep as usize);
            let record = |policy| Trace::record(&mut tracer.search(policy), task, keep);
            let mut trace = policies[1..]
                .iter()
                .fold(record(&policies[0]), |first, other| first.merged_with(record(other)));
            trace.title = format!("{}, case {}: {task}", P::NAME, case.number);
            let text = if destination.format == "html" { trace.html() } else { trace.dot() };
            destination.finish(&text)?;
            (trace.stop(), trace.stats().clone())
        }
    };
    drop(meter);
    if shared.stats {
        remark(stats);
    }
    Ok(stop.map_or(Status::Finished, |stop| {
        remark(format_args!(
            "case {}: {stop}; the trace holds the search up to there",
            case.number
        ));
        Status::Incomplete
    }))
}

struct Tracer<'a, P> {
    problem: &'a P,
    case: u64,
    task: Task,
    shared: &'a Shared,
    meter: &'a Arc<Meter>,
}

impl<'a, P: Plugin> Tracer<'a, P> {
    fn search(&self, policy: &'a Policy<P>) -> Search<'a, P> {
        self.meter.follow(self.case, self.shared.configure(Search::new(self.problem), policy))
    }

    fn write_lines(
        &self,
        policy: &'a Policy<P>,
        out: impl Write,
    ) -> io::Result<(Option<Stop>, Stats)> {
        let mut lines = JsonLines::new(
            self.problem,
            policy,
            BufWriter::with_capacity(1 << 16, out),
            INTERRUPT.clone(),
        );
        let mut search = self.search(policy);
        let stop = search.run_watched(self.task, &mut lines);
        lines.finish().map(|()| (stop, search.stats()))
    }
}
