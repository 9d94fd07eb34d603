//! The command line that any plugin gets.

mod answer;
mod args;
mod batch;
mod cases;
mod check;
mod cluster;
mod compare;
mod console;
mod estimate;
mod list;
mod listing;
mod listing_file;
mod meter;
mod saver;
mod signals;
mod solve;
mod trace;

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use answer::Style;
use args::{Arguments, Command, Scheduler, Shared};
use batch::Report;
use clap::Parser;
use console::{print, remark};

use crate::tools::persist::{Job, JobResult, PersistError, Results};
use crate::{InputError, Names, Plugin, PolicyError, Rulebook, Task};

/// A program with every Tremaux command, for the plugins that it is given.
///
/// ```no_run
/// # fn program<Queens: tremaux::Plugin + 'static>() -> std::process::ExitCode {
/// // The body of `main`:
/// tremaux::Cli::new().plugin::<Queens>().run()
/// # }
/// ```
#[derive(Default)]
pub struct Cli {
    plugins: Names<Box<dyn AnyPlugin>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Finished = 0,
    Fault = 1,
    Incomplete = 3,
}

/// What ends a command early.
#[derive(Clone)]
enum Failure {
    /// Bad input or usage.
    Message(String),
    /// The reader of the output has seen enough.
    ClosedPipe,
}

impl Failure {
    fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Message(format!("{place}: {cause}"))
    }

    fn of_output(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::at("standard output", error)
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<PolicyError> for Failure {
    fn from(error: PolicyError) -> Self {
        Self::at("--policy", error)
    }
}

impl Cli {
    /// No plugins yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a plugin.
    pub fn plugin<P: Plugin + 'static>(mut self) -> Self {
        self.plugins.insert(P::NAME, Box::new(Registered::<P>(None)));
        self
    }

    /// Adds a plugin with rules of your own.
    pub fn plugin_with<P: Plugin + 'static>(mut self, rules: Rulebook<P>) -> Self {
        self.plugins.insert(P::NAME, Box::new(Registered(Some(rules))));
        self
    }

    /// Runs the command in the process's arguments.
    pub fn run(&self) -> ExitCode {
        let Arguments { command, shared } = Arguments::parse();
        match self.dispatch(&command, &shared) {
            Ok(status) => ExitCode::from(status as u8),
            Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
            Err(Failure::Message(message)) => {
                remark(format_args!("error: {message}"));
                ExitCode::from(2)
            }
        }
    }

    fn find(&self, name: &str) -> Result<&dyn AnyPlugin, Failure> {
        let found = self
            .plugins
            .values()
            .find(|plugin| plugin.names().iter().any(|known| known.eq_ignore_ascii_case(name)));
        found.map(|plugin| &**plugin).ok_or_else(|| {
            let names: Vec<_> = self.plugins.values().flat_map(|plugin| plugin.names()).collect();
            Failure::new(format!("unknown problem `{name}`; valid names: {}", names.join(", ")))
        })
    }

    fn dispatch(&self, command: &Command, shared: &Shared) -> Result<Status, Failure> {
        let streams = matches!(
            command,
            Command::Solve { .. } | Command::Count { .. } | Command::Enumerate { .. }
        );
        if shared.checkpoint.is_some() && !streams {
            return Err(Failure::new("--checkpoint works with solve, count and enumerate"));
        }
        let problem = match command {
            Command::List { problem: None } => {
                let all = self
                    .plugins
                    .values()
                    .map(|plugin| plugin.describe(shared.json))
                    .collect::<Result<Vec<_>, _>>()?;
                return print(&all.join(if shared.json { "" } else { "\n" }))
                    .map(|()| Status::Finished);
            }
            Command::List { problem: Some(problem) } | Command::Generate { problem, .. } => problem,
            Command::Solve { cases, .. }
            | Command::Count { cases, .. }
            | Command::Enumerate { cases, .. }
            | Command::Check { cases, .. } => &cases.problem,
            Command::Trace(args::Trace { job, .. })
            | Command::Compare(args::Compare { job, .. })
            | Command::Estimate(job)
            | Command::Split { job, .. } => &job.cases.problem,
            Command::Work { jobs, best, cases } => {
                return self.work(jobs.as_deref(), best.as_deref(), cases.as_deref(), shared);
            }
            &Command::Merge { ref jobs, ref results, pending, show } => {
                return self.merge(jobs, results, pending, Style { json: shared.json, show });
            }
            Command::Script { scheduler } => {
                let script = match scheduler {
                    Scheduler::Dask => include_str!("scripts/dask_driver.py"),
                    Scheduler::Slurm => include_str!("scripts/slurm.sh"),
                };
                return print(script).map(|()| Status::Finished);
            }
        };
        self.find(problem)?.run(command, shared)
    }
}

/// A plugin with its type hidden.
trait AnyPlugin {
    fn names(&self) -> Vec<&'static str>;
    fn describe(&self, json: bool) -> Result<String, Failure>;
    fn run(&self, command: &Command, shared: &Shared) -> Result<Status, Failure>;
    fn work(
        &self,
        job: &Job,
        earlier: &[JobResult],
        shared: &Shared,
    ) -> Result<JobResult, PersistError>;
    fn merge(&self, results: &Results, pending: bool, style: Style)
    -> Result<Report, PersistError>;
}

/// Without added rules, the rulebook is made only for the plugin that is asked for.
struct Registered<P: Plugin>(Option<Rulebook<P>>);

impl<P: Plugin> Registered<P> {
    fn book(&self) -> Rulebook<P> {
        self.0.clone().unwrap_or_default()
    }
}

impl<P: Plugin> AnyPlugin for Registered<P> {
    fn names(&self) -> Vec<&'static str> {
        [&[P::NAME], P::ALIASES].concat()
    }

    fn describe(&self, json: bool) -> Result<String, Failure> {
        list::describe::<P>(self.book().catalog(), json)
    }

    fn work(
        &self,
        job: &Job,
        earlier: &[JobResult],
        shared: &Shared,
    ) -> Result<JobResult, PersistError> {
        cluster::work(&self.book(), job, earlier, shared)
    }

    fn merge(
        &self,
        results: &Results,
        pending: bool,
        style: Style,
    ) -> Result<Report, PersistError> {
        cluster::merge(&self.book(), results, pending, style)
    }

    fn run(&self, command: &Command, shared: &Shared) -> Result<Status, Failure> {
        let book = &self.book();
        let solve = |cases, task, limit, show, output| {
            solve::run(book, &solve::Request { cases, task, limit, show, output }, shared)
        };
        match command {
            Command::List { .. } => print(&self.describe(shared.json)?).map(|()| Status::Finished),
            &Command::Solve { ref cases, show } => solve(cases, Task::Solve, None, show, None),
            &Command::Count { ref cases, limit } => {
                solve(cases, Task::Count { limit }, None, false, None)
            }
            &Command::Enumerate { ref cases, limit, show, ref output } => {
                solve(cases, Task::Enumerate, limit, show, output.as_deref())
            }
            Command::Trace(args) => trace::run(book, args, shared),
            Command::Compare(args) => compare::run(book, args, shared),
            Command::Estimate(job) => estimate::run(book, job, shared),
            &Command::Check { ref cases, instances, size } => {
                check::run(book, cases, instances, size, shared)
            }
            &Command::Generate { size, cases, .. } => list::generate::<P>(size, cases, shared.seed),
            &Command::Split { ref job, jobs } => cluster::split(book, job, jobs, shared),
            Command::Work { .. } | Command::Merge { .. } | Command::Script { .. } => {
                unreachable!("these name no problem")
            }
        }
    }
}
