//! The commands and their options.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::console::INTERRUPT;
use super::failure::Failure;
use crate::model::policy::Policy;
use crate::model::problem::Objective;
use crate::run::options::Options;
use crate::run::task::Task;
use crate::search::Search;
use crate::search::any::AnySearch;
use crate::tools::plugin::{Plugin, Setting, Settings, find_setting};

/// The best few and a sample are held in memory.
const MOST_KEPT: u64 = 1_000_000;

#[derive(Parser)]
#[command(
    version,
    about = "Backtracking search: solve, count, trace, and compare pruning policies"
)]
#[command(
    after_help = "Exit status: 0 finished, 1 check or compare found a fault, 2 bad input or usage, 3 stopped or incomplete."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show the problems with their formats, rules, orders and policies
    List {
        /// Show only this one
        problem: Option<String>,
    },
    /// Print each case's answer
    Solve {
        #[command(flatten)]
        cases: Cases,
        /// Print the K best solutions, best first
        #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=MOST_KEPT))]
        top: Option<u64>,
        /// Draw the solution below the answer
        #[arg(long)]
        show: bool,
    },
    /// Print each case's number of solutions (of optimal ones, where there is a score)
    Count {
        #[command(flatten)]
        cases: Cases,
        /// Stop at N, which counts as finished
        #[arg(long, value_name = "N")]
        limit: Option<u64>,
        /// Print each score with its number of solutions
        #[arg(long, conflicts_with = "limit")]
        by_score: bool,
    },
    /// Print the solutions that `count` counts, as they are found
    Enumerate {
        #[command(flatten)]
        cases: Cases,
        /// Print at most N for each case
        #[arg(long, value_name = "N")]
        limit: Option<u64>,
        /// Draw each solution below it
        #[arg(long)]
        show: bool,
        /// Write them to F; with --checkpoint, F has each of them once, however the runs end
        #[arg(short, long, value_name = "F")]
        output: Option<PathBuf>,
    },
    /// Print uniform random picks from the solutions that `count` counts
    Sample {
        #[command(flatten)]
        cases: Cases,
        /// How many independent picks for each case
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(..=MOST_KEPT))]
        limit: u64,
        /// Draw each solution below it
        #[arg(long)]
        show: bool,
    },
    /// Write the search tree of one case
    Trace(Trace),
    /// Estimate the nodes, solutions and time of a search without running it
    Estimate(Job),
    /// Run policies side by side, and say what each rule is worth
    Compare(Compare),
    /// Test that a problem's rules, key and undo keep their promises
    Check {
        #[command(flatten)]
        cases: Cases,
        /// How many generated cases to try, when there is no FILE
        #[arg(long = "cases", value_name = "N")]
        instances: Option<usize>,
        /// The largest size to generate
        #[arg(long)]
        size: Option<usize>,
    },
    /// Print random cases
    Generate {
        /// A name from `list`
        problem: String,
        /// The size of each case
        #[arg(long)]
        size: Option<usize>,
        /// How many cases
        #[arg(long, value_name = "N", default_value_t = 1)]
        cases: u64,
    },
    /// Cut a search into job lines for a cluster
    Split {
        #[command(flatten)]
        job: Job,
        /// How many jobs to aim for in each case
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        jobs: u32,
        /// With `--task solve`, ask for the K best solutions
        #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=MOST_KEPT))]
        top: Option<u64>,
        /// With `--task count`, ask for the number of solutions with each score
        #[arg(long, conflicts_with_all = ["limit", "top"])]
        by_score: bool,
    },
    /// Turn each job line into a result line
    Work(Work),
    /// Print the answer, if the results settle it
    Merge {
        /// What `split` wrote
        jobs: PathBuf,
        /// What `work` wrote
        results: Vec<PathBuf>,
        /// Print the jobs still to run, and not the answer
        #[arg(long)]
        pending: bool,
        /// Draw the solution below the answer
        #[arg(long)]
        show: bool,
    },
    /// Print a script that runs jobs on a cluster
    Script {
        /// The scheduler
        scheduler: Scheduler,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Scheduler {
    Dask,
    Slurm,
}

/// Where the cases come from.
#[derive(Args)]
pub(super) struct Cases {
    /// A name from `list`
    pub problem: String,
    /// The cases; standard input if absent or `-`
    pub file: Option<PathBuf>,
    /// Take only this case, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub case: Option<u64>,
    /// Give a setting from `list` its value, for the cases above any line of the file that sets it
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    pub settings: Vec<(String, String)>,
}

impl Cases {
    /// The values of `--set`, each in the one form that its setting gives it.
    pub fn settings(&self, declared: &[Setting]) -> Result<Settings, Failure> {
        let read = |(name, value): &(String, String)| {
            find_setting(declared, name)
                .and_then(|setting| Ok((setting.name.into(), setting.canonical(value)?)))
                .map_err(|cause| Failure::at(format_args!("--set {name}"), cause))
        };
        self.settings.iter().map(read).collect()
    }
}

/// Cases, and the task that a command runs on them.
#[derive(Args)]
pub(super) struct Job {
    #[command(flatten)]
    pub cases: Cases,
    /// The task to run
    #[arg(long, default_value = "solve")]
    task: TaskName,
    /// With `--task count`, stop at N solutions
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TaskName {
    Solve,
    Count,
}

impl Job {
    pub fn task(&self) -> Result<Task, Failure> {
        match (self.task, self.limit) {
            (TaskName::Solve, None) => Ok(Task::Solve),
            (TaskName::Solve, Some(_)) => Err(Failure::new("--limit needs --task count")),
            (TaskName::Count, limit) => Ok(Task::Count { limit }),
        }
    }
}

#[derive(Args)]
pub(super) struct Work {
    /// The jobs; standard input if absent or `-`
    pub jobs: Option<PathBuf>,
    /// A file of results whose best solution the jobs need only beat
    #[arg(long, value_name = "RESULTS")]
    pub best: Option<PathBuf>,
    /// What `split` wrote, for jobs that are taken from results and so lack their case
    #[arg(long, value_name = "JOBS")]
    pub cases: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Trace {
    #[command(flatten)]
    pub job: Job,
    /// The file to write: .html, .dot or .jsonl; JSON Lines on standard output if absent
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// The most nodes that a page or graph shows; the rest are folded into totals
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    pub keep: Option<u32>,
}

#[derive(Args)]
pub(super) struct Compare {
    #[command(flatten)]
    pub job: Job,
    /// Write a report too: .html, .csv, .md or .json
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// Search for the fastest policy, and print its text
    #[arg(long)]
    pub tune: bool,
    /// The time for each policy over all cases, or for all of --tune
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub budget: Option<Duration>,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub(super) struct Shared {
    /// Rules, order, memo, levels, dominance and strategy, as in `default,-reach,order=shuffled`; `compare` takes several
    #[arg(long, global = true, value_name = "P", allow_hyphen_values = true)]
    pub policy: Vec<String>,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Stop each case after N nodes
    #[arg(long, global = true, value_name = "N")]
    pub max_nodes: Option<u64>,
    /// Stop each case after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
    /// Stop a case rather than go more than N moves deep [default: the problem's own limit]
    #[arg(long, global = true, value_name = "N")]
    pub max_depth: Option<usize>,
    /// Take only solutions with this score or a better one; `count`, `enumerate` and `sample` take all of those
    #[arg(long, global = true, value_name = "SCORE", allow_negative_numbers = true)]
    pub within: Option<i64>,
    /// The most memory for the memo, as in 4K, 64M or 2G
    #[arg(long, global = true, value_name = "SIZE", default_value = "256M", value_parser = bytes)]
    pub memo_size: usize,
    /// The seed of shuffles, restarts, estimates and generated cases
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Print nodes per depth, each rule's work and the memo's on standard error
    #[arg(long, global = true)]
    pub stats: bool,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Save the search to F as it goes, and resume from F if it exists
    #[arg(long, global = true, value_name = "F")]
    pub checkpoint: Option<PathBuf>,
    /// How often to save the checkpoint [default: 5]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, requires = "checkpoint")]
    pub checkpoint_every: Option<Duration>,
    /// Log progress to standard error this often, in place of the terminal's bar
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub progress_every: Option<Duration>,
}

impl Shared {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    /// Sets all of these options but the threads, and lets Ctrl-C stop the search.
    pub fn configure<'a, P: Plugin>(
        &self,
        search: Search<'a, P>,
        policy: &'a Policy<P>,
    ) -> Search<'a, P> {
        let mut search = search.with_policy(policy).cancel_on_borrowed(&INTERRUPT);
        search.set_options(self.apply(search.options(), P::OBJECTIVE, P::UNBOUNDED));
        search
    }

    fn apply(&self, mut options: Options, objective: Objective, unbounded: bool) -> Options {
        self.within.map(|score| options.set_within(score, objective, unbounded));
        Options {
            seed: Some(self.seed),
            max_nodes: self.max_nodes.unwrap_or(u64::MAX),
            time_limit: self.timeout,
            max_depth: self.max_depth.unwrap_or(options.max_depth),
            memo_size: self.memo_size,
            gathers_stats: self.stats,
            ..options
        }
    }

    /// The text of the one policy that most commands take.
    pub fn policy_text(&self) -> Result<&str, Failure> {
        match &self.policy[..] {
            [] => Ok("default"),
            [text] => Ok(text),
            _ => Err(Failure::new("this command takes one --policy; join its terms with commas")),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    number.ok_or_else(|| "expected a number of seconds that is not negative, such as 2.5".into())
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}

fn bytes(text: &str) -> Result<usize, String> {
    let size = parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .ok()
        .and_then(|size| size.try_into().ok());
    size.ok_or_else(|| "expected a size such as 4K, 64M or 2G".into())
}
