//! Putting results together, when jobs may have run twice and split differently each time.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Job, JobResult, PersistError};
use crate::frontier::{Best, Tally};
use crate::{Frontier, Plugin, Policy, Rulebook, Task};

/// The jobs of one split, and the results that have come in.
pub struct Results {
    /// By case, in order.
    cases: Vec<Vec<Job>>,
    results: HashMap<u64, Vec<JobResult>>,
}

/// How far the results settle one case.
pub struct Settlement<P: Plugin> {
    /// The case's number.
    pub case: u64,
    /// Its problem.
    pub problem: P,
    /// The jobs' policy.
    pub policy: Policy<P>,
    /// With no job pending it is finished, and a search that [resumes](crate::Search::resume) it
    /// gives the answer at once. Otherwise it holds what is known so far.
    pub frontier: Frontier,
    /// The jobs still to run.
    pub pending: Vec<Job>,
    /// The workers' time on the results that were used.
    pub seconds: f64,
}

/// What a job's results show, with those of the jobs that they handed back.
#[derive(Clone, Default)]
struct Summary {
    tally: Tally,
    best: Option<Best>,
    /// The best value that was found in the job itself, and not just given to it.
    own_value: Option<i64>,
    microseconds: u64,
}

impl Summary {
    fn of(result: &JobResult) -> Self {
        let own_value =
            result.best.as_ref().map(|best| best.value).filter(|&value| Some(value) > result.given);
        Self {
            tally: result.tally.clone().into(),
            best: result.best.clone().map(Best::from),
            own_value,
            microseconds: result.microseconds,
        }
    }

    fn absorb(&mut self, other: &Self, leftmost: bool) {
        self.tally.absorb(&other.tally);
        self.own_value = self.own_value.max(other.own_value);
        self.microseconds = self.microseconds.saturating_add(other.microseconds);
        if other.best.as_ref().is_some_and(|best| best.beats(self.best.as_ref(), leftmost)) {
            self.best.clone_from(&other.best);
        }
    }

    /// How two complete runs of one job contradict each other, if they do.
    fn conflict(&self, other: &Self, frontier: &Frontier, leftmost: bool) -> Option<String> {
        let value = |summary: &Self| summary.best.as_ref().map(|best| best.value);
        if frontier.pass.counting {
            let cap = |summary: &Self| match frontier.task {
                Task::Count { limit: Some(limit) } => summary.tally.count.clone().min(limit.into()),
                _ => summary.tally.count.clone(),
            };
            // Past a depth limit, a memo hit may count solutions that another run does not see.
            let comparable = !self.tally.cut_short && !other.tally.cut_short;
            (comparable && cap(self) != cap(other))
                .then(|| format!("one counts {} solutions, the other {}", cap(self), cap(other)))
        } else if leftmost {
            (self.best != other.best).then(|| "they find different first solutions".into())
        } else {
            (self.own_value > value(other) || other.own_value > value(self))
                .then(|| "one finds a better solution than the other".into())
        }
    }
}

impl Results {
    /// Starts from all the jobs of one [`split`](super::split), in any order. Others are passed over.
    pub fn new(jobs: impl IntoIterator<Item = Job>) -> Result<Self, PersistError> {
        let mut jobs: Vec<_> =
            jobs.into_iter().filter_map(|job| Some((job.origin.clone()?, job))).collect();
        let incomplete = |cause: String| PersistError::Damaged { kind: "list of jobs", cause };
        let (first, search) = jobs
            .first()
            .map(|(origin, job)| (origin.clone(), job.search.clone()))
            .ok_or_else(|| incomplete("it has none of the jobs that split wrote".into()))?;
        jobs.iter().try_for_each(|(_, job)| search.expect(&job.search))?;
        if jobs.iter().any(|(origin, _)| origin.split != first.split) {
            return Err(incomplete("it mixes the jobs of two splits".into()));
        }
        jobs.sort_by_key(|(origin, _)| origin.index);
        jobs.dedup_by_key(|(origin, _)| origin.index);
        if jobs.len() != first.jobs {
            return Err(incomplete(format!(
                "it has {} of the {} jobs that split wrote",
                jobs.len(),
                first.jobs
            )));
        }
        let jobs: Vec<_> = jobs.into_iter().map(|(_, job)| job).collect();
        Ok(Self {
            cases: jobs
                .chunk_by(|left, right| left.case == right.case)
                .map(<[Job]>::to_vec)
                .collect(),
            results: HashMap::new(),
        })
    }

    /// The search that the jobs are from.
    pub fn search(&self) -> &super::SearchId {
        &self.cases[0][0].search
    }

    /// Takes in a result, unless it is from another search.
    pub fn add(&mut self, result: JobResult) -> Result<(), PersistError> {
        self.search().expect(&result.search)?;
        self.results.entry(result.case).or_default().push(result);
        Ok(())
    }

    /// What the results show of each case, in order.
    pub fn settle<P: Plugin>(
        &self,
        rules: &Rulebook<P>,
    ) -> impl Iterator<Item = Result<Settlement<P>, PersistError>> {
        self.cases.iter().map(|jobs| {
            settle_case(jobs, self.results.get(&jobs[0].case).map_or(&[], Vec::as_slice), rules)
        })
    }
}

fn settle_case<P: Plugin>(
    first_jobs: &[Job],
    results: &[JobResult],
    rules: &Rulebook<P>,
) -> Result<Settlement<P>, PersistError> {
    let first = &first_jobs[0];
    let (problem, policy) = first.setting(rules)?;
    let parts = first.origin.as_ref().map_or(1, |origin| origin.parts);
    let mut by_job: HashMap<&str, Vec<&JobResult>> = HashMap::new();
    results.iter().for_each(|result| by_job.entry(&result.job).or_default().push(result));
    let mut jobs = first_jobs.to_vec();
    let (mut earlier_nodes, mut microseconds) = (0, 0);
    loop {
        let mut frontier = Frontier { branches: Vec::new(), ..jobs[0].frontier.clone().into() };
        let leftmost = frontier.wants_leftmost(&policy);
        let settled = settled_jobs(&jobs, &by_job, &frontier, leftmost)?;
        let (summary, mut pending) = sum_up(&jobs, &by_job, &settled, leftmost);
        microseconds += summary.microseconds;
        frontier.tally = Tally { nodes: earlier_nodes + summary.tally.nodes, ..summary.tally };
        summary.best.map(|best| frontier.offer(best, leftmost));
        // Whatever lies to the right of the first solution no longer matters, once some result has it.
        let goal = frontier.best.as_ref().filter(|_| leftmost);
        pending.retain(|job| {
            job.frontier
                .branches
                .last()
                .zip(goal)
                .is_none_or(|(branch, goal)| branch.path <= goal.path)
        });

        if frontier.solutions_missing() == Some(0) {
            frontier.finished = true;
            pending.clear();
        } else if pending.is_empty() {
            frontier.end_pass(&policy);
        }
        if frontier.finished || !pending.is_empty() {
            pending
                .iter()
                .flat_map(|job| Frontier::from(job.frontier.clone()).branches)
                .for_each(|branch| frontier.branches.push(branch));
            return Ok(Settlement {
                case: first.case,
                problem,
                policy,
                frontier,
                pending,
                seconds: microseconds as f64 / 1e6,
            });
        }
        // Node counts differ between runs of a job, and must not change the names of the next jobs.
        earlier_nodes = std::mem::take(&mut frontier.tally.nodes);
        jobs = first.with_frontier(frontier).divided(&problem, &policy, parts, None);
    }
}

/// A job is settled by the first of its results whose handed-back jobs are all settled.
fn settled_jobs<'a>(
    roots: &[Job],
    by_job: &HashMap<&'a str, Vec<&'a JobResult>>,
    frontier: &Frontier,
    leftmost: bool,
) -> Result<HashMap<&'a str, Summary>, PersistError> {
    // The results that descend from `roots`, each with its jobs' names and how many are unsettled.
    let mut results: Vec<(&JobResult, Vec<String>, usize)> = Vec::new();
    let mut waiting: HashMap<String, Vec<usize>> = HashMap::new();
    let mut to_visit: VecDeque<_> = roots.iter().map(Job::name).collect();
    let mut seen = HashSet::new();
    while let Some(name) = to_visit.pop_front() {
        for &result in
            by_job.get(name.as_str()).filter(|_| seen.insert(name.clone())).into_iter().flatten()
        {
            let names: Vec<_> = result.handed_back().map(Job::name).collect();
            names
                .iter()
                .for_each(|name| waiting.entry(name.clone()).or_default().push(results.len()));
            to_visit.extend(names.iter().cloned());
            results.push((result, names, result.handed_back().count()));
        }
    }
    let mut settled: HashMap<&str, Summary> = HashMap::new();
    let mut complete: VecDeque<_> =
        (0..results.len()).filter(|&index| results[index].2 == 0).collect();
    while let Some(index) = complete.pop_front() {
        let (result, names, _) = &results[index];
        let (result, mut summary) = (*result, Summary::of(result));
        names.iter().for_each(|name| summary.absorb(&settled[name.as_str()], leftmost));
        if let Some(other) = settled.get(result.job.as_str()) {
            summary.conflict(other, frontier, leftmost).map_or(Ok(()), |how| {
                Err(PersistError::Disagreement(format!("in case {}, {how}", result.case)))
            })?;
            continue;
        }
        settled.insert(&result.job, summary);
        for parent in waiting.remove(&result.job).into_iter().flatten() {
            results[parent].2 -= 1;
            complete.extend((results[parent].2 == 0).then_some(parent));
        }
    }
    Ok(settled)
}

/// Follows one result of each job, so that no part of the tree is summed twice.
fn sum_up(
    roots: &[Job],
    by_job: &HashMap<&str, Vec<&JobResult>>,
    settled: &HashMap<&str, Summary>,
    leftmost: bool,
) -> (Summary, Vec<Job>) {
    let (mut sum, mut pending) = (Summary::default(), Vec::new());
    let mut to_visit: Vec<_> = roots.iter().rev().collect();
    while let Some(job) = to_visit.pop() {
        let name = job.name();
        // A result that entered no node may hand back its own job.
        let advances = |result: &&&JobResult| result.handed_back().all(|rest| rest.name() != name);
        if let Some(summary) = settled.get(name.as_str()) {
            sum.absorb(summary, leftmost);
        } else if let Some(result) =
            by_job.get(name.as_str()).and_then(|results| results.iter().find(advances))
        {
            sum.absorb(&Summary::of(result), leftmost);
            to_visit.extend(result.handed_back().collect::<Vec<_>>().into_iter().rev());
        } else {
            pending.push(job.clone().with_case_of(&roots[0]));
        }
    }
    (sum, pending)
}
