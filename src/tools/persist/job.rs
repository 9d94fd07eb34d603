//! Self-contained pieces of a search, and what comes of running one.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::divide::divide;
use super::record::{Envelope, digest, seal, unseal};
use super::{PersistError, SearchId};
use crate::frontier::{Best, Branch, Pass, Tally};
use crate::{Case, Frontier, Plugin, Policy, Rulebook, Search, Strategy, Task};

/// A search that needs a score or several passes first runs here, in these two stints of nodes and
/// time. The first has time to spare for tables that a plugin builds on first use.
const HEAD_START: [(u64, Duration); 2] =
    [(100_000, Duration::from_secs(10)), (20_000_000, Duration::from_secs(2))];
const SPLIT_TIME: Duration = Duration::from_secs(10);
/// A stopped job hands its rest back in this many parts, weighed in this much time.
const HAND_BACK: (usize, Duration) = (4, Duration::from_millis(50));

/// Some branches of one case's search, with all that it takes to run them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The search that it is part of.
    pub search: SearchId,
    /// Its case's number.
    pub case: u64,
    text: String,
    pub(super) frontier: Frontier,
    /// Only the jobs that [`split`] made have this.
    pub(super) origin: Option<Origin>,
}

/// Where a job stands among those of one split, so that a missing one is noticed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Origin {
    /// A digest of the names of all the split's jobs.
    pub split: String,
    pub index: usize,
    pub jobs: usize,
    /// How many were asked for in each case; later passes are cut into as many.
    pub parts: usize,
}

/// What running a job showed, and the jobs that it handed back if it was stopped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobResult {
    /// The search that it is part of.
    pub search: SearchId,
    /// Its case's number.
    pub case: u64,
    pub(super) job: String,
    pub(super) tally: Tally,
    pub(super) best: Option<Best>,
    /// The value of the solution that it was given to beat.
    pub(super) given: Option<i64>,
    pub(super) microseconds: u64,
    /// Each is a whole job line, so that a driver can pass it on without knowing the format.
    jobs: Vec<Envelope<Job>>,
}

/// Cuts the search of each case into up to `parts` jobs of about equal estimated size.
///
/// Restarts cannot be shared out, so such a policy runs as one depth-first pass.
pub fn split<P: Plugin>(
    cases: &[Case<P>],
    policy: &Policy<P>,
    task: Task,
    seed: u64,
    parts: usize,
) -> Vec<Job> {
    let mut solving = policy.plan(false).clone();
    if matches!(solving.strategy, Strategy::Restarts { .. }) {
        solving.strategy = Strategy::DepthFirst;
    }
    let policy = policy.rulebook().compile(solving, policy.plan(true).clone());
    let texts: Vec<_> = cases.iter().map(|case| &case.text[..]).collect();
    let search = SearchId::new(texts.join("\n").as_bytes(), task, &policy, seed);
    let mut jobs = Vec::new();
    for case in cases {
        let frontier = head_start(&case.problem, &policy, task, seed);
        let whole = Job {
            search: search.clone(),
            case: case.number,
            text: case.text.clone(),
            frontier,
            origin: None,
        };
        jobs.extend(whole.divided(&case.problem, &policy, parts.max(1), Some(SPLIT_TIME)));
    }
    let (split, count) = (digest(&jobs.iter().map(Job::name).collect::<Vec<_>>()), jobs.len());
    for (index, job) in jobs.iter_mut().enumerate() {
        job.origin = Some(Origin { split: split.clone(), index, jobs: count, parts: parts.max(1) });
    }
    jobs
}

/// The early passes are tiny, and each would cost the cluster a whole round. A good score to beat
/// also makes the estimates far better.
fn head_start<P: Plugin>(problem: &P, policy: &Policy<P>, task: Task, seed: u64) -> Frontier {
    let fresh = Frontier::new(task, policy);
    if fresh.finished
        || (!P::OBJECTIVE.is_scored() && fresh.strategy(policy) == Strategy::DepthFirst)
    {
        return fresh;
    }
    let mut search = Search::new(problem).with_policy(policy).seed(seed);
    for (nodes, time) in HEAD_START {
        search = search.max_nodes(nodes).time_limit(time);
        search.run(task);
    }
    match search.frontier() {
        Some(reached) if !reached.finished => reached,
        // The last pass is still the jobs' to do, as that is what was asked for.
        Some(Frontier { pass, best, .. }) if pass.counting => Frontier { pass, best, ..fresh },
        Some(Frontier { pass, .. }) if fresh.strategy(policy) == Strategy::Ida => {
            Frontier { pass, ..fresh }
        }
        Some(Frontier { pass, .. }) => {
            Frontier { pass: Pass { number: pass.number, ..fresh.pass }, ..fresh }
        }
        None => fresh,
    }
}

impl Job {
    /// Reads a job line.
    pub fn parse(line: &str) -> Result<Self, PersistError> {
        unseal("job", line.as_bytes())
    }

    /// Its line, without a newline.
    pub fn line(&self) -> String {
        seal("job", self)
    }

    /// A digest of its search and its whole frontier, but for the solution that it has to beat.
    pub fn name(&self) -> String {
        let Frontier { pass, branches, tally, .. } = &self.frontier;
        digest(&(&self.search, self.case, pass, branches, tally))
    }

    /// The problem and the policy that it was cut from.
    pub fn setting<P: Plugin>(&self, rules: &Rulebook<P>) -> Result<(P, Policy<P>), PersistError> {
        SearchId { problem: P::NAME.into(), problem_version: P::VERSION, ..self.search.clone() }
            .expect(&self.search)?;
        let other = |cause: &dyn std::fmt::Display| PersistError::OtherSearch(cause.to_string());
        let mut input = crate::Input::new("text", self.text.as_bytes());
        for setting in P::SETTINGS {
            if let Some(value) = setting.in_version_1 {
                input.set::<P>(setting.name, value).map_err(|error| other(&error))?;
            }
        }
        let problem = input
            .next_case()
            .map_err(|error| other(&error))?
            .ok_or_else(|| other(&"it holds no case"))?;
        Ok((problem, rules.policy(&self.search.policy).map_err(|error| other(&error))?))
    }

    pub(super) fn with_frontier(&self, frontier: Frontier) -> Self {
        Self {
            search: self.search.clone(),
            case: self.case,
            text: self.text.clone(),
            frontier,
            origin: None,
        }
    }

    /// At least one job, of which the first carries the tally so far.
    pub(super) fn divided<P: Plugin>(
        mut self,
        problem: &P,
        policy: &Policy<P>,
        parts: usize,
        probe_time: Option<Duration>,
    ) -> Vec<Self> {
        let mut groups =
            divide(problem, policy, self.search.seed, &mut self.frontier, parts, probe_time);
        groups.resize(groups.len().max(1), Vec::new());
        let mut tally = std::mem::take(&mut self.frontier.tally);
        self.frontier.pass.nodes_before = 0;
        let job = |mut branches: Vec<Branch>| {
            branches.reverse();
            self.with_frontier(Frontier {
                branches,
                tally: std::mem::take(&mut tally),
                ..self.frontier.clone()
            })
        };
        groups.into_iter().map(job).collect()
    }

    /// Lets it pass over whatever cannot beat the solution in `result`, if that is of the same case.
    fn learn_from<P: Plugin>(
        &self,
        result: &JobResult,
        policy: &Policy<P>,
        frontier: &mut Frontier,
    ) {
        let improves = !frontier.pass.counting && !frontier.wants_leftmost(policy);
        if let Some(best) = result
            .best
            .as_ref()
            .filter(|_| improves && result.case == self.case && result.search == self.search)
        {
            frontier.offer(best.clone(), false);
        }
    }

    /// Runs it. `configure` sets limits, threads and the memo's size; what a limit leaves unexplored
    /// comes back in the result as new jobs. A best solution in any of the `earlier` results of the
    /// same case becomes the one to beat.
    pub fn work<P: Plugin>(
        &self,
        rules: &Rulebook<P>,
        earlier: &[JobResult],
        configure: impl FnOnce(Search<'_, P>) -> Search<'_, P>,
    ) -> Result<JobResult, PersistError> {
        let started = Instant::now();
        let (problem, policy) = self.setting(rules)?;
        let mut frontier = self.frontier.clone();
        earlier.iter().for_each(|result| self.learn_from(result, &policy, &mut frontier));
        let given = frontier.best.as_ref().map(|best| best.value);
        let search = configure(Search::new(&problem)).with_policy(&policy).seed(self.search.seed);
        let mut search = search
            .resume(frontier)
            .map_err(|error| PersistError::OtherSearch(error.to_string()))?;
        search.single_pass = true;
        search.run(self.search.task);

        let rest = self.with_frontier(search.frontier().expect("the search has a task"));
        drop(search);
        let mut jobs = rest.divided(&problem, &policy, HAND_BACK.0, Some(HAND_BACK.1));
        let (tally, best) =
            (std::mem::take(&mut jobs[0].frontier.tally), jobs[0].frontier.best.clone());
        let jobs = jobs
            .into_iter()
            .filter(|job| !job.frontier.branches.is_empty())
            .map(|job| Envelope::new("job", job))
            .collect();
        Ok(JobResult {
            search: self.search.clone(),
            case: self.case,
            job: self.name(),
            tally,
            best,
            given,
            microseconds: started.elapsed().as_micros() as u64,
            jobs,
        })
    }
}

impl JobResult {
    /// Reads a result line.
    pub fn parse(line: &str) -> Result<Self, PersistError> {
        unseal("result", line.as_bytes())
    }

    /// Reads a line of a file that workers may have been killed while writing. A result that breaks
    /// off is `None`, unless a whole one was appended to it.
    pub fn parse_torn(line: &str) -> Result<Option<Self>, PersistError> {
        const OPENING: &str = r#"{"tremaux":"result""#;
        let last = &line[line.rfind(OPENING).unwrap_or(0)..];
        let opens_well = last.starts_with(OPENING) || OPENING.starts_with(last);
        let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(last).is_ok();
        match Self::parse(last) {
            Err(_) if opens_well && !is_json() => Ok(None),
            parsed => parsed.map(Some),
        }
    }

    /// Its line, without a newline.
    pub fn line(&self) -> String {
        seal("result", self)
    }

    /// The nodes that it accounts for.
    pub fn nodes(&self) -> u64 {
        self.tally.nodes
    }

    /// Whether it holds a solution that is at least as good as any in `other`.
    pub fn is_as_good_as(&self, other: &Self) -> bool {
        self.best.as_ref().map(|best| best.value) >= other.best.as_ref().map(|best| best.value)
    }

    /// The unexplored rest of its job.
    pub fn handed_back(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter().map(|sealed| &sealed.body)
    }
}
