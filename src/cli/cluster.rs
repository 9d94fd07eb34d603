//! `split`, `work` and `merge`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::answer::{Ending, Style};
use super::args::{self, Shared};
use super::batch::Report;
use super::cases::CaseReader;
use super::console::{INTERRUPT, Source, catch_signals, print, remark};
use super::meter::Meter;
use super::{Cli, Failure, Status};
use crate::tools::figures::plural;
use crate::tools::persist::{self, Job, JobResult, PersistError, Results};
use crate::{Plugin, Rulebook, Search};

pub(super) fn split<P: Plugin>(
    book: &Rulebook<P>,
    job: &args::Job,
    parts: u32,
    shared: &Shared,
) -> Result<Status, Failure> {
    let (task, policy) = (job.task()?, book.policy(shared.policy_text()?)?);
    let cases = CaseReader::open(&job.cases)?.all()?;
    persist::split(&cases, &policy, task, shared.seed, parts as usize)
        .iter()
        .try_for_each(|job| print(&(job.line() + "\n")))?;
    Ok(Status::Finished)
}

/// Gives `take` each line of a file, and puts the place on what it finds wrong.
fn for_each_line(
    path: Option<&Path>,
    mut take: impl FnMut(&str, &dyn Fn(PersistError) -> Failure) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let source = Source::open(path)?;
    let name = source.name.clone();
    let mut input = source.into_input();
    while !INTERRUPT.is_cancelled()
        && let Some((number, line)) =
            input.lone_line().map_err(|error| Failure::at(&name, error.cause))?
    {
        take(line, &|error| Failure::at(format_args!("{name}, line {number}"), error))?;
    }
    Ok(())
}

fn for_each_result(
    path: &Path,
    mut take: impl FnMut(JobResult) -> Result<(), PersistError>,
) -> Result<(), Failure> {
    for_each_line(Some(path), |line, placed| {
        JobResult::parse_torn(line)
            .and_then(|result| result.map_or(Ok(()), &mut take))
            .map_err(placed)
    })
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
}

impl Cli {
    pub(super) fn work(
        &self,
        jobs: Option<&Path>,
        best: Option<&Path>,
        cases: Option<&Path>,
        shared: &Shared,
    ) -> Result<Status, Failure> {
        if !shared.policy.is_empty() {
            return Err(Failure::new("a job carries its policy; give --policy to split"));
        }
        let mut earlier: Vec<JobResult> = Vec::new();
        if let Some(path) = best {
            for_each_result(path, |result| {
                remember(&mut earlier, result);
                Ok(())
            })?;
        }
        let mut known = KnownCases::default();
        if cases.is_some() {
            for_each_line(cases, |line, placed| known.read(line).map(drop).map_err(placed))?;
        }
        catch_signals();
        let ended = for_each_line(jobs, |line, placed| {
            let job = known.read(line).map_err(placed)?;
            let result =
                self.find(&job.search.problem)?.work(&job, &earlier, shared).map_err(placed)?;
            print(&(result.line() + "\n"))?;
            remember(&mut earlier, result);
            Ok(())
        });
        if INTERRUPT.is_cancelled() {
            Ok(Status::Incomplete)
        } else {
            ended.map(|()| Status::Finished)
        }
    }

    pub(super) fn merge(
        &self,
        jobs_path: &Path,
        result_paths: &[PathBuf],
        pending: bool,
        style: Style,
    ) -> Result<Status, Failure> {
        let (mut jobs, mut known) = (Vec::new(), KnownCases::default());
        for_each_line(Some(jobs_path), |line, placed| {
            known.read(line).map(|job| jobs.push(job)).map_err(placed)
        })?;
        let mut results =
            Results::new(jobs).map_err(|error| Failure::at(jobs_path.display(), error))?;
        result_paths
            .iter()
            .try_for_each(|path| for_each_result(path, |result| results.add(result)))?;
        let report = self
            .find(&results.search().problem)?
            .merge(&results, pending, style)
            .map_err(|error| Failure::at(jobs_path.display(), error))?;
        print(&report.answers)?;
        report.remarks.lines().for_each(remark);
        Ok(if report.stopped { Status::Incomplete } else { Status::Finished })
    }
}

pub(super) fn work<P: Plugin>(
    book: &Rulebook<P>,
    job: &Job,
    earlier: &[JobResult],
    shared: &Shared,
) -> Result<JobResult, PersistError> {
    let meter = Arc::new(Meter::new(shared.progress_every, None));
    job.work(book, earlier, |search| {
        meter.follow(job.case, shared.limit(search).threads(shared.threads()))
    })
}

pub(super) fn merge<P: Plugin>(
    book: &Rulebook<P>,
    results: &Results,
    lists_pending: bool,
    style: Style,
) -> Result<Report, PersistError> {
    let mut report = Report::default();
    for settlement in results.settle(book) {
        let persist::Settlement { case, problem, policy, frontier, pending, seconds } = settlement?;
        if lists_pending {
            report.stopped |= !pending.is_empty();
            report.answers.extend(pending.iter().map(|job| job.line() + "\n"));
            continue;
        }
        let task = frontier.task();
        let search =
            Search::new(&problem).with_policy(&policy).seed(results.search().seed).resume(frontier);
        let mut search = search.map_err(|error| PersistError::OtherSearch(error.to_string()))?;
        let missing =
            format!("{} still to run (see --pending)", plural(pending.len() as u64, "job"));
        let stopped = (!pending.is_empty()).then_some(&missing as &dyn std::fmt::Display);
        Ending { case, task, stopped, seconds }.write(&mut search, style, &mut report);
    }
    Ok(report)
}
