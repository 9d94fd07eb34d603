//! Putting results together, when jobs may have run twice and split differently each time.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::job::{Job, JobResult};
use super::record::{PersistError, SearchId};
use crate::engine::tally::Tally;
use crate::model::policy::Policy;
use crate::model::policy::rulebook::Rulebook;
use crate::model::policy::schedule::Schedules;
use crate::run::frontier::Frontier;
use crate::run::options::Options;
use crate::run::task::Task;
use crate::search::Search;
use crate::search::any::AnySearch;
use crate::tools::plugin::Plugin;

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

/// A [`Settlement`] without the problem.
pub(crate) struct Settled {
    pub frontier: Frontier,
    pub pending: Vec<Job>,
    pub seconds: f64,
}

/// What a job's results show, with those of the jobs that they handed back.
#[derive(Clone)]
struct Summary {
    /// It has no branches.
    found: Frontier,
    /// The best value that was found in the job itself, and not just given to it.
    own_value: Option<i64>,
    microseconds: u64,
}

impl Summary {
    fn absorb(&mut self, other: &Self, schedules: &Schedules) {
        self.found.absorb(&other.found.tally);
        self.own_value = self.own_value.max(other.own_value);
        self.microseconds = self.microseconds.saturating_add(other.microseconds);
        let best = other.found.best.iter().filter(|_| !other.found.is_counting());
        for found in best.chain(&other.found.kept) {
            self.found.offer(found.clone(), self.found.keeps(schedules));
        }
    }

    /// How two complete runs of one job contradict each other, if they do.
    fn conflict(&self, other: &Self, schedules: &Schedules) -> Option<String> {
        let (ours, theirs) = (&self.found, &other.found);
        if matches!(ours.task, Task::Top { .. }) && ours.is_counting() {
            // Without an end to the tree, a job stops at any solutions that are good enough.
            (!schedules.catalog.unbounded && ours.best_value() != theirs.best_value())
                .then(|| "their best solutions differ".into())
        } else if ours.is_counting() {
            // Past a depth limit, a memo hit may count solutions that another run does not see.
            let comparable = !ours.tally.cut_short && !theirs.tally.cut_short;
            let counts = (ours.counted(), theirs.counted());
            (comparable
                && (counts.0 != counts.1 || !ours.tally.classes().eq(theirs.tally.classes())))
            .then(|| format!("one counts {} solutions, the other {}", counts.0, counts.1))
        } else if ours.wants_leftmost(schedules) {
            let [ours, theirs] =
                [ours, theirs].map(|found| found.best.as_ref().map(|best| &best.path));
            (ours != theirs).then(|| "they find different first solutions".into())
        } else {
            (self.own_value > theirs.best_value() || other.own_value > ours.best_value())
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
    pub fn search(&self) -> &SearchId {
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
        self.first_jobs().enumerate().map(|(index, first)| {
            let (problem, policy) = first.setting(rules)?;
            let settled = self.settle_case(index, &mut Search::new(&problem).with_policy(&policy));
            let Settled { frontier, pending, seconds } = settled?;
            Ok(Settlement { case: first.case, problem, policy, frontier, pending, seconds })
        })
    }

    /// A job of each case, in order.
    pub(crate) fn first_jobs(&self) -> impl Iterator<Item = &Job> {
        self.cases.iter().map(|jobs| &jobs[0])
    }

    /// `search` is of the case that has this place among them, with the jobs' policy.
    pub(crate) fn settle_case(
        &self,
        index: usize,
        search: &mut dyn AnySearch,
    ) -> Result<Settled, PersistError> {
        let first = &self.cases[index][0];
        search.set_options(Options { seed: Some(first.search.seed), ..search.options() });
        let parts = first.origin.as_ref().map_or(1, |origin| origin.parts);
        let mut by_job: HashMap<&str, Vec<&JobResult>> = HashMap::new();
        for result in self.results.get(&first.case).into_iter().flatten() {
            by_job.entry(&result.job).or_default().push(result);
        }
        let mut jobs = self.cases[index].clone();
        let (mut earlier_nodes, mut seconds) = (0, 0.0);
        loop {
            let round = Round { jobs: &jobs, by_job: &by_job, schedules: search.schedules() };
            let Settled { mut frontier, pending, seconds: more } = round.settle()?;
            seconds += more;
            frontier.tally.nodes = frontier.tally.nodes.saturating_add(earlier_nodes);
            if pending.is_empty() && !frontier.finished {
                frontier.end_pass(search.schedules());
            }
            if frontier.finished || !pending.is_empty() {
                return Ok(Settled { frontier, pending, seconds });
            }
            // Node counts differ between runs of a job, and must not change the names of the next jobs.
            earlier_nodes = std::mem::take(&mut frontier.tally.nodes);
            jobs = first.divided(frontier, search, parts, None);
        }
    }
}

/// The jobs of one pass over a case.
struct Round<'a> {
    jobs: &'a [Job],
    by_job: &'a HashMap<&'a str, Vec<&'a JobResult>>,
    schedules: &'a Schedules,
}

impl<'a> Round<'a> {
    fn settle(&self) -> Result<Settled, PersistError> {
        let start = Frontier::from(self.jobs[0].frontier.clone());
        if start.finished {
            return Ok(Settled { frontier: start, pending: Vec::new(), seconds: 0.0 });
        }
        let found = Frontier {
            branches: Vec::new(),
            tally: Tally::default(),
            kept: BTreeSet::new(),
            ..start
        };
        let nothing = Summary { found, own_value: None, microseconds: 0 };
        let (summary, mut pending) = self.sum_up(&self.settled_jobs(&nothing)?, &nothing);
        let mut frontier = summary.found;
        pending.retain(|job| {
            let branches = Frontier::from(job.frontier.clone()).branches;
            // A job without branches may still carry a tally.
            let is_wanted = branches.last().map_or(!frontier.finished, |first| {
                frontier.wants(first, frontier.keeps(self.schedules))
            });
            frontier.branches.extend(branches.into_iter().filter(|_| is_wanted));
            is_wanted
        });
        Ok(Settled { frontier, pending, seconds: summary.microseconds as f64 / 1e6 })
    }

    fn summary(&self, result: &JobResult, nothing: &Summary) -> Summary {
        let own_value =
            result.best.as_ref().map(|best| best.value).filter(|&value| Some(value) > result.given);
        let found = Frontier {
            tally: result.tally.clone().into(),
            best: result.best.clone().map(Into::into),
            kept: result.kept.iter().cloned().map(Into::into).collect(),
            ..nothing.found.clone()
        };
        Summary { found, own_value, microseconds: result.microseconds }
    }

    /// A job is settled by the first of its results whose handed-back jobs are all settled.
    fn settled_jobs(&self, nothing: &Summary) -> Result<HashMap<&'a str, Summary>, PersistError> {
        // The results that descend from the jobs, each with its jobs' names and how many are unsettled.
        let mut results: Vec<(&JobResult, Vec<String>, usize)> = Vec::new();
        let mut waiting: HashMap<String, Vec<usize>> = HashMap::new();
        let mut to_visit: VecDeque<_> = self.jobs.iter().map(Job::name).collect();
        let mut seen = HashSet::new();
        while let Some(name) = to_visit.pop_front() {
            for &result in self
                .by_job
                .get(name.as_str())
                .filter(|_| seen.insert(name.clone()))
                .into_iter()
                .flatten()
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
            let (result, mut summary) = (*result, self.summary(result, nothing));
            names.iter().for_each(|name| summary.absorb(&settled[name.as_str()], self.schedules));
            if let Some(other) = settled.get(result.job.as_str()) {
                summary.conflict(other, self.schedules).map_or(Ok(()), |how| {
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
    fn sum_up(&self, settled: &HashMap<&str, Summary>, nothing: &Summary) -> (Summary, Vec<Job>) {
        let (mut sum, mut pending) = (nothing.clone(), Vec::new());
        let mut to_visit: Vec<_> = self.jobs.iter().rev().collect();
        while let Some(job) = to_visit.pop() {
            let name = job.name();
            // A result that entered no node may hand back its own job.
            let advances =
                |result: &&&JobResult| result.handed_back().all(|rest| rest.name() != name);
            if let Some(summary) = settled.get(name.as_str()) {
                sum.absorb(summary, self.schedules);
            } else if let Some(result) =
                self.by_job.get(name.as_str()).and_then(|results| results.iter().find(advances))
            {
                sum.absorb(&self.summary(result, nothing), self.schedules);
                to_visit.extend(result.handed_back().collect::<Vec<_>>().into_iter().rev());
            } else {
                pending.push(job.clone().with_case_of(&self.jobs[0]));
            }
        }
        (sum, pending)
    }
}
