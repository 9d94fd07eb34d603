//! `split`, `work` and `merge`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::answer::{Ending, PRINT_BYTES, Style, push_line};
use super::args::{self, Shared};
use super::batch::Report;
use super::cases::CaseReader;
use super::console::{INTERRUPT, catch_signals, print, remark};
use super::declared::Problem;
use super::failure::{Failure, Status};
use super::meter::Meter;
use super::plugins::AnyPlugin;
use super::registry::Registry;
use super::source::Source;
use crate::run::options::Options;
use crate::run::task::Task;
use crate::tools::figures::plural;
use crate::tools::persist::job::other_search;
use crate::tools::persist::splitter::{Splitter, policy_of_jobs};
use crate::tools::persist::{Job, JobResult, PersistError, Results};
use crate::tools::plugin::Input;

pub(super) fn split(
    plugin: &AnyPlugin,
    cases: &args::Cases,
    task: Task,
    parts: u32,
    shared: &Shared,
) -> Result<Status, Failure> {
    let typed = plugin.policy(shared.policy_text()?)?;
    let cases = CaseReader::of_plugin(&plugin.declared, cases)?.all()?;
    let policy = plugin.policy(&policy_of_jobs(typed.schedules()))?;
    let id = plugin.declared.search_id(task, policy.schedules(), shared);
    let mut splitter = Splitter::new(id, &mut cases.iter().map(|case| &*case.text), parts as usize);
    let (meter, count) = (Meter::new(shared.progress_every, None), cases.len());
    for (index, case) in cases.into_iter().enumerate() {
        splitter.add(
            case.number,
            &case.text,
            &mut *policy.search(case.problem, shared, None),
            &mut |doing| {
                meter.show_step(
                    index as f64 / count as f64,
                    &format!("case {}: {doing}", case.number),
                );
            },
        );
    }
    drop(meter);
    splitter.finish().iter().try_for_each(|job| print(&(job.line() + "\n")))?;
    Ok(Status::Finished)
}

/// A file of jobs or results.
struct Lines {
    name: String,
    input: Input<'static>,
}

impl Lines {
    fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let source = Source::open(path)?;
        Ok(Self { name: source.name.clone(), input: source.into_input() })
    }

    fn next<T>(
        &mut self,
        read: impl FnOnce(&str) -> Result<T, PersistError>,
    ) -> Result<Option<T>, Failure> {
        if INTERRUPT.is_cancelled() {
            return Ok(None);
        }
        let line = self.input.lone_line().map_err(|error| Failure::at(&self.name, error.cause))?;
        line.map(read).transpose().map_err(|error| self.fail(error))
    }

    /// An error in the line read last.
    fn fail(&self, error: PersistError) -> Failure {
        Failure::at(format_args!("{}, line {}", self.name, self.input.line_number()), error)
    }
}

fn for_each_result(
    path: &Path,
    mut take: impl FnMut(JobResult) -> Result<(), PersistError>,
) -> Result<(), Failure> {
    let mut lines = Lines::open(Some(path))?;
    while lines.next(|line| JobResult::parse_torn(line)?.map_or(Ok(()), &mut take))?.is_some() {}
    Ok(())
}

/// Keeps a result whose solution later jobs may have to beat, in place of those that it beats.
fn remember(earlier: &mut Vec<JobResult>, result: JobResult) {
    // Jobs come case by case, so a long list would only hold cases that are done.
    const MOST: usize = 64;
    earlier.retain(|other| other.case != result.case || !result.is_as_good_as(other));
    if earlier.iter().all(|other| other.case != result.case) {
        earlier.drain(..earlier.len().saturating_sub(MOST));
        earlier.push(result);
    }
}

/// A job of each case, so that the text of a case is in memory once and a job may lack it.
#[derive(Default)]
struct KnownCases(HashMap<String, Job>);

impl KnownCases {
    fn read(&mut self, line: &str) -> Result<Job, PersistError> {
        let job = Job::parse(line)?;
        if let Some(known) = self.0.get(&job.text_fingerprint) {
            return Ok(job.with_case_of(known));
        }
        self.0.extend(job.has_case().then(|| (job.text_fingerprint.clone(), job.clone())));
        Ok(job)
    }

    fn read_all(&mut self, path: &Path) -> Result<Vec<Job>, Failure> {
        let mut lines = Lines::open(Some(path))?;
        std::iter::from_fn(|| lines.next(|line| self.read(line)).transpose()).collect()
    }
}

fn problem_of(job: &Job, plugin: &AnyPlugin) -> Result<Problem, PersistError> {
    let declared = &plugin.declared;
    job.read_case(declared.name, declared.version, declared.settings, declared.parse)
}

pub(super) fn work(
    plugins: &Registry,
    args: &args::Work,
    shared: &Shared,
) -> Result<Status, Failure> {
    if !shared.policy.is_empty() {
        return Err(Failure::new("a job carries its policy; give --policy to split"));
    }
    let (mut earlier, mut known) = (Vec::new(), KnownCases::default());
    if let Some(path) = &args.best {
        for_each_result(path, |result| {
            remember(&mut earlier, result);
            Ok(())
        })?;
    }
    args.cases.as_deref().map(|path| known.read_all(path)).transpose()?;
    catch_signals();
    let ended = work_through(plugins, Lines::open(args.jobs.as_deref())?, known, earlier, shared);
    if INTERRUPT.is_cancelled() { Ok(Status::Incomplete) } else { ended.map(|()| Status::Finished) }
}

fn work_through(
    plugins: &Registry,
    mut lines: Lines,
    mut known: KnownCases,
    mut earlier: Vec<JobResult>,
    shared: &Shared,
) -> Result<(), Failure> {
    let meter = Meter::new(shared.progress_every, None);
    let mut next = lines.next(|line| known.read(line))?;
    while let Some(first) = next.clone() {
        let plugin = plugins.find(&first.search.problem)?;
        let problem = problem_of(&first, plugin).map_err(|error| lines.fail(error))?;
        let policy =
            plugin.policy(&first.search.policy).map_err(|error| lines.fail(other_search(error)))?;
        let mut search = policy.search(problem, shared, None);
        search.set_options(Options { threads: shared.threads(), ..search.options() });
        // A large case may take longer to read than a job to run.
        while let Some(job) =
            next.take_if(|job| job.case == first.case && job.search == first.search)
        {
            let mut ticker = meter.ticker(job.case);
            let result = job.run(&mut *search, &earlier, ticker.as_mut().map(|ticker| ticker as _));
            let result = result.map_err(|error| lines.fail(error))?;
            meter.aside(|| print(&(result.line() + "\n")))?;
            remember(&mut earlier, result);
            next = lines.next(|line| known.read(line))?;
        }
    }
    Ok(())
}

pub(super) fn merge(
    plugins: &Registry,
    jobs: &Path,
    result_paths: &[PathBuf],
    lists_pending: bool,
    show: bool,
    shared: &Shared,
) -> Result<Status, Failure> {
    let in_jobs = |error| Failure::at(jobs.display(), error);
    let mut results = Results::new(KnownCases::default().read_all(jobs)?).map_err(in_jobs)?;
    result_paths.iter().try_for_each(|path| for_each_result(path, |result| results.add(result)))?;
    let plugin = plugins.find(&results.search().problem)?;
    let policy =
        plugin.policy(&results.search().policy).map_err(|error| in_jobs(other_search(error)))?;
    let mut report = Report::default();
    let misfit = |error| in_jobs(other_search(error));
    let flush = |report: &mut Report, least| {
        if report.answers.len() >= least {
            print(&std::mem::take(&mut report.answers))?;
            std::mem::take(&mut report.remarks).lines().for_each(remark);
        }
        Ok::<_, Failure>(())
    };
    for (index, first) in results.first_jobs().enumerate() {
        let search = &mut *policy.search(problem_of(first, plugin).map_err(in_jobs)?, shared, None);
        let settled = results.settle_case(index, search).map_err(in_jobs)?;
        search.go_on_from(settled.frontier).map_err(misfit)?;
        if lists_pending {
            report.stopped |= !settled.pending.is_empty();
            for job in &settled.pending {
                push_line(&mut report.answers, &job.line());
                flush(&mut report, PRINT_BYTES)?;
            }
            continue;
        }
        let missing =
            format!("{} still to run (see --pending)", plural(settled.pending.len() as u64, "job"));
        let ending = Ending {
            plugin: &plugin.declared,
            style: Style { json: shared.json, show },
            case: first.case,
            is_first_case: index == 0,
            stopped: (!settled.pending.is_empty()).then_some(&missing),
            seconds: settled.seconds,
            deadline: None,
            print_at_once: Some(&print),
            misfit: &misfit,
        };
        ending.write(search, &mut report)?;
        flush(&mut report, PRINT_BYTES)?;
    }
    flush(&mut report, 0)?;
    Ok(if report.stopped { Status::Incomplete } else { Status::Finished })
}
