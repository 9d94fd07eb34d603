//! Self-contained pieces of a search, and what comes of running one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::divide::divide;
use super::json::{json_line, wide, wide_or_null};
use super::record::{Envelope, digest, fingerprint, seal};
use super::stored;
use super::{PersistError, SearchId};
use crate::frontier::{Branch, Pass};
use crate::tools::plugin::version_1_settings;
use crate::{Case, Frontier, Plugin, Policy, Rulebook, Search, Strategy, Task};

/// A search that needs a score or several passes first runs here, in these two stints of nodes and
/// time. The first has time to spare for tables that a plugin builds on first use.
const HEAD_START: [(u64, Duration); 2] =
    [(100_000, Duration::from_secs(10)), (20_000_000, Duration::from_secs(2))];
const SPLIT_TIME: Duration = Duration::from_secs(10);
/// A stopped job hands its rest back in this many parts, weighed in this much time.
const HAND_BACK: (usize, Duration) = (4, Duration::from_millis(50));

/// Some branches of one case's search, with all that it takes to run them. Only a job that is read
/// from a result line lacks the case's text: see [`with_case_of`](Self::with_case_of).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The search that it is part of.
    pub search: SearchId,
    /// Its case's number.
    pub case: u64,
    /// The checksum leaves this out, so that a driver can fill it in.
    text: Option<Arc<str>>,
    pub(super) frontier: stored::Frontier,
    /// Only the jobs that [`split`] made have this.
    pub(super) origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) text_fingerprint: String,
    /// Whether its text is of a time without settings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    from_version_1: bool,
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
    pub(super) tally: stored::Tally,
    pub(super) best: Option<stored::Best>,
    /// The value of the solution that it was given to beat.
    #[serde(deserialize_with = "wide_or_null")]
    pub(super) given: Option<i64>,
    #[serde(deserialize_with = "wide")]
    pub(super) microseconds: u64,
    /// Each is a whole job line, but for the case's text.
    #[serde(serialize_with = "without_texts")]
    jobs: Vec<Envelope<Job>>,
}

fn without_texts<S: serde::Serializer>(jobs: &[Envelope<Job>], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(jobs.iter().cloned().map(|mut job| {
        job.body.text.take_if(|_| job.version > 1);
        job
    }))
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
            text: Some(case.text.as_str().into()),
            frontier: frontier.into(),
            origin: None,
            text_fingerprint: fingerprint(case.text.as_bytes()),
            from_version_1: false,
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
        let mut sealed = Envelope::<Self>::read("job", line)?;
        if sealed.version == 1 {
            return sealed.verified("job").map(Self::migrated);
        }
        let text = sealed.body.text.take();
        let job = Self { text, ..sealed.verified("job")? };
        if job
            .text
            .as_ref()
            .is_some_and(|text| fingerprint(text.as_bytes()) != job.text_fingerprint)
        {
            let cause = "the checksum of its case does not match".into();
            return Err(PersistError::Damaged { kind: "job", cause });
        }
        Ok(job)
    }

    fn migrated(self) -> Self {
        let text_fingerprint = fingerprint(self.text.as_deref().unwrap_or_default().as_bytes());
        Self { text_fingerprint, from_version_1: true, ..self }
    }

    fn sealed(mut self) -> Envelope<Self> {
        let text = self.text.take();
        let mut sealed = Envelope::new("job", self);
        sealed.body.text = text;
        sealed
    }

    /// The same job, sharing the text of `other` if that has the same case.
    pub fn with_case_of(mut self, other: &Self) -> Self {
        if other.has_case() && other.text_fingerprint == self.text_fingerprint {
            self.text.clone_from(&other.text);
        }
        self
    }

    /// Whether it holds the text of its case.
    pub fn has_case(&self) -> bool {
        self.text.is_some()
    }

    /// Its line, without a newline.
    pub fn line(&self) -> String {
        json_line(&self.clone().sealed())
    }

    /// A digest of its search and its whole frontier, but for the solution that it has to beat.
    pub fn name(&self) -> String {
        let stored::Frontier { pass, branches, tally, .. } = &self.frontier;
        digest(&(&self.search, self.case, pass, branches, tally))
    }

    /// The problem and the policy that it was cut from.
    pub fn setting<P: Plugin>(&self, rules: &Rulebook<P>) -> Result<(P, Policy<P>), PersistError> {
        SearchId { problem: P::NAME.into(), problem_version: P::VERSION, ..self.search.clone() }
            .expect(&self.search)?;
        let other = |cause: &dyn std::fmt::Display| PersistError::OtherSearch(cause.to_string());
        let mut input =
            crate::Input::new("text", self.text.as_ref().ok_or(PersistError::NoCase)?.as_bytes());
        for (name, value) in version_1_settings(if self.from_version_1 { P::SETTINGS } else { &[] })
        {
            input.set::<P>(&name, &value).map_err(|error| other(&error))?;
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
            frontier: frontier.into(),
            origin: None,
            text_fingerprint: self.text_fingerprint.clone(),
            from_version_1: self.from_version_1,
        }
    }

    /// At least one job, of which the first carries the tally so far.
    pub(super) fn divided<P: Plugin>(
        self,
        problem: &P,
        policy: &Policy<P>,
        parts: usize,
        probe_time: Option<Duration>,
    ) -> Vec<Self> {
        let mut frontier = Frontier::from(self.frontier.clone());
        let mut groups =
            divide(problem, policy, self.search.seed, &mut frontier, parts, probe_time);
        groups.resize(groups.len().max(1), Vec::new());
        let mut tally = std::mem::take(&mut frontier.tally);
        frontier.pass.nodes_before = 0;
        let job = |mut branches: Vec<Branch>| {
            branches.reverse();
            self.with_frontier(Frontier {
                branches,
                tally: std::mem::take(&mut tally),
                ..frontier.clone()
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
            frontier.offer(best.clone().into(), false);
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
        let mut frontier = Frontier::from(self.frontier.clone());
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
        let (tally, best) = (
            std::mem::replace(
                &mut jobs[0].frontier.tally,
                crate::frontier::Tally::default().into(),
            ),
            jobs[0].frontier.best.clone(),
        );
        let jobs = jobs
            .into_iter()
            .filter(|job| !job.frontier.branches.is_empty())
            .map(Self::sealed)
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
        let mut result = Envelope::<Self>::read("result", line)?.verified("result")?;
        for job in result.jobs.iter_mut().filter(|job| job.version == 1) {
            *job = job.body.clone().migrated().sealed();
        }
        Ok(result)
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
