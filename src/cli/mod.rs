//! The command line that any plugin gets.

mod answer;
mod args;
mod batch;
mod cases;
mod check;
mod cluster;
mod compare;
mod console;
mod destination;
mod estimate;
mod lab;
mod list;
mod listing;
mod listing_file;
mod meter;
mod plugins;
mod saver;
mod signals;
mod solve;
mod source;
mod trace;

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use args::{Arguments, Command, Scheduler, Shared};
use clap::Parser;
use console::{print, remark};
use plugins::{AnyPlugin, AnyRules, Declared, Registered};
use solve::Request;

use crate::model::policy::catalog::{Names, PolicyError};
use crate::model::policy::rulebook::Rulebook;
use crate::run::task::Task;
use crate::tools::plugin::{InputError, Plugin};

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
    plugins: Names<AnyPlugin>,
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
    pub fn plugin<P: Plugin + 'static>(self) -> Self {
        self.with(Declared::of::<P>(), Box::new(Registered::<P>(None)))
    }

    /// Adds a plugin with rules of your own.
    pub fn plugin_with<P: Plugin + 'static>(self, rules: Rulebook<P>) -> Self {
        self.with(Declared::of::<P>(), Box::new(Registered(Some(rules))))
    }

    fn with(mut self, declared: Declared, rules: Box<dyn AnyRules>) -> Self {
        self.plugins.insert(declared.name, AnyPlugin { declared, rules });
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

    fn find(&self, name: &str) -> Result<&AnyPlugin, Failure> {
        let is_named = |plugin: &&AnyPlugin| {
            plugin.declared.names().any(|known| known.eq_ignore_ascii_case(name))
        };
        self.plugins.values().find(is_named).ok_or_else(|| {
            let names: Vec<_> =
                self.plugins.values().flat_map(|plugin| plugin.declared.names()).collect();
            Failure::new(format!("unknown problem `{name}`; valid names: {}", names.join(", ")))
        })
    }

    /// The plugin of these cases, if it has an answer to the task.
    fn find_for(
        &self,
        cases: &args::Cases,
        task: Task,
        shared: &Shared,
    ) -> Result<&AnyPlugin, Failure> {
        let plugin = self.find(&cases.problem)?;
        let Declared { name, objective, unbounded, .. } = plugin.declared;
        // Without a score, the solutions of an unbounded problem are ranked by their length.
        let option = match task {
            _ if objective.is_scored() => return Ok(plugin),
            Task::CountByScore => "--by-score",
            Task::Top { .. } if !unbounded => "--top",
            _ if shared.within.is_some() && !unbounded => "--within",
            _ => return Ok(plugin),
        };
        Err(Failure::new(format!("{option} needs a score, and {name} has none")))
    }

    fn dispatch(&self, command: &Command, shared: &Shared) -> Result<Status, Failure> {
        refuse_idle_options(command, shared)?;
        let printed = |text: &str| print(text).map(|()| Status::Finished);
        let answer = |request: Request<'_>| {
            solve::run(self.find_for(request.cases, request.task, shared)?, &request, shared)
        };
        let request = |cases, task, show| Request { cases, task, show, limit: None, output: None };
        match *command {
            Command::List { problem: Some(ref name) } => {
                printed(&list::describe(self.find(name)?, shared.json)?)
            }
            Command::List { problem: None } => {
                let all = self.plugins.values().map(|plugin| list::describe(plugin, shared.json));
                printed(&all.collect::<Result<Vec<_>, _>>()?.join(if shared.json {
                    ""
                } else {
                    "\n"
                }))
            }
            Command::Generate { ref problem, size, cases } => {
                list::generate(&self.find(problem)?.declared, size, cases, shared.seed)
            }
            Command::Solve { ref cases, top, show } => {
                answer(request(cases, top.map_or(Task::Solve, |size| Task::Top { size }), show))
            }
            Command::Count { ref cases, by_score: true, .. } => {
                answer(request(cases, Task::CountByScore, false))
            }
            Command::Count { ref cases, limit, .. } => {
                answer(request(cases, Task::Count { limit }, false))
            }
            Command::Enumerate { ref cases, limit, show, ref output } => answer(Request {
                limit,
                output: output.as_deref(),
                ..request(cases, Task::Enumerate, show)
            }),
            Command::Sample { ref cases, limit, show } => {
                answer(request(cases, Task::Sample { size: limit }, show))
            }
            Command::Estimate(ref job) => {
                estimate::run(self.find_for(&job.cases, Task::Solve, shared)?, job, shared)
            }
            Command::Trace(args::Trace { job: args::Job { ref cases, .. }, .. })
            | Command::Compare(args::Compare { job: args::Job { ref cases, .. }, .. })
            | Command::Check { ref cases, .. } => {
                self.find_for(cases, Task::Solve, shared)?.rules.run_tool(command, shared)
            }
            Command::Split { ref job, jobs, top, by_score } => {
                let task = match (job.task()?, top) {
                    (Task::Solve, _) if by_score => {
                        return Err(Failure::new("--by-score needs --task count"));
                    }
                    (Task::Solve, Some(size)) => Task::Top { size },
                    (_, Some(_)) => return Err(Failure::new("--top needs --task solve")),
                    (_, None) if by_score => Task::CountByScore,
                    (task, None) => task,
                };
                cluster::split(
                    self.find_for(&job.cases, task, shared)?,
                    &job.cases,
                    task,
                    jobs,
                    shared,
                )
            }
            Command::Work(ref args) => self.work(args, shared),
            Command::Merge { ref jobs, ref results, pending, show } => {
                self.merge(jobs, results, pending, show, shared)
            }
            Command::Script { scheduler: Scheduler::Dask } => {
                printed(include_str!("scripts/dask_driver.py"))
            }
            Command::Script { scheduler: Scheduler::Slurm } => {
                printed(include_str!("scripts/slurm.sh"))
            }
        }
    }
}

/// Fails for an option that the command would pass over, though its user counts on it.
fn refuse_idle_options(command: &Command, shared: &Shared) -> Result<(), Failure> {
    use Command::*;
    let answers = matches!(command, Solve { .. } | Count { .. } | Enumerate { .. } | Sample { .. });
    let searches = answers || matches!(command, Trace(_) | Estimate(_) | Split { .. });
    Err(Failure::new(match command {
        _ if shared.checkpoint.is_some() && !answers => {
            "--checkpoint works with solve, count, enumerate and sample"
        }
        Work(_) | Merge { .. } if shared.within.is_some() => {
            "a job carries its limit on the score; give --within to split"
        }
        _ if shared.within.is_some() && !searches => "this command takes no --within",
        Compare(_) | Check { .. } if shared.max_depth.is_some() => {
            "this command takes no --max-depth"
        }
        Check { cases, .. } if cases.file.is_none() && !cases.settings.is_empty() => {
            "--set needs a FILE: generated cases bring their own settings"
        }
        _ => return Ok(()),
    }))
}
