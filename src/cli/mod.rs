//! The command line that any plugin gets. This file chooses the command, and no other imports it.

mod answer;
mod args;
mod batch;
mod cases;
mod check;
mod cluster;
mod compare;
mod console;
mod declared;
mod destination;
mod estimate;
mod failure;
mod lab;
mod list;
mod listing;
mod listing_file;
mod meter;
mod plugins;
mod registry;
mod saver;
mod shown;
mod signals;
mod solve;
mod source;
mod trace;

use std::process::ExitCode;

use args::{Arguments, Cases, Command, Scheduler, Shared};
use clap::Parser;
use console::{print, remark};
use failure::{Failure, Status};
use plugins::{AnyPlugin, LabCommand};
use registry::Registry;
use solve::Request;

use crate::model::policy::rulebook::Rulebook;
use crate::run::task::Task;
use crate::tools::plugin::Plugin;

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
    plugins: Registry,
}

impl Cli {
    /// No plugins yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a plugin.
    pub fn plugin<P: Plugin + 'static>(mut self) -> Self {
        self.plugins.add(AnyPlugin::new::<P>(None));
        self
    }

    /// Adds a plugin with rules of your own.
    pub fn plugin_with<P: Plugin + 'static>(mut self, rules: Rulebook<P>) -> Self {
        self.plugins.add(AnyPlugin::new(Some(rules)));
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

    fn dispatch(&self, command: &Command, shared: &Shared) -> Result<Status, Failure> {
        refuse_idle_options(command, shared)?;
        let plugins = &self.plugins;
        let printed = |text: &str| print(text).map(|()| Status::Finished);
        let answer = |request: Request<'_>| {
            solve::run(plugins.find_for(request.cases, request.task, shared)?, &request, shared)
        };
        let in_lab = |cases: &Cases, command: LabCommand<'_>| {
            let plugin = plugins.find_for(cases, Task::Solve, shared)?;
            plugin.policy("none")?.run_in_lab(&plugin.declared, shared, command)
        };
        let request = |cases, task, show| Request { cases, task, show, limit: None, output: None };
        match *command {
            Command::List { problem: Some(ref name) } => {
                printed(&list::describe(plugins.find(name)?, shared.json)?)
            }
            Command::List { problem: None } => {
                let all = plugins.all().map(|plugin| list::describe(plugin, shared.json));
                printed(&all.collect::<Result<Vec<_>, _>>()?.join(if shared.json {
                    ""
                } else {
                    "\n"
                }))
            }
            Command::Generate { ref problem, size, cases } => {
                list::generate(&plugins.find(problem)?.declared, size, cases, shared.seed)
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
                estimate::run(plugins.find_for(&job.cases, Task::Solve, shared)?, job, shared)
            }
            Command::Trace(ref args) => in_lab(&args.job.cases, &|lab| trace::run(lab, args)),
            Command::Compare(ref args) => in_lab(&args.job.cases, &|lab| compare::run(lab, args)),
            Command::Check { ref cases, instances, size } => {
                in_lab(cases, &|lab| check::run(lab, cases, instances, size))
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
                    plugins.find_for(&job.cases, task, shared)?,
                    &job.cases,
                    task,
                    jobs,
                    shared,
                )
            }
            Command::Work(ref args) => cluster::work(plugins, args, shared),
            Command::Merge { ref jobs, ref results, pending, show } => {
                cluster::merge(plugins, jobs, results, pending, show, shared)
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
