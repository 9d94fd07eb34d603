//! Pieces of a search, and what comes of running one.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::json::json_line;
use super::record::{Envelope, PersistError, SearchId, digest, fingerprint, seal};
use crate::engine::tally::Tally;
use crate::model::policy::Policy;
use crate::model::policy::rulebook::Rulebook;
use crate::run::divide::Effort;
use crate::run::frontier::{Frontier, Keep, ShortCut};
use crate::run::limits::Stop;
use crate::run::options::Options;
use crate::run::stored::{self, wide, wide_or_null};
use crate::run::ticks::Ticker;
use crate::search::Search;
use crate::search::any::AnySearch;
use crate::tools::plugin::{Input, InputError, Plugin, Setting, version_1_settings};

/// A stopped job hands its rest back in this many parts, cut in this much time.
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
    pub(super) best: Option<stored::Found>,
    /// The best few solutions, where those are asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) kept: Vec<stored::Found>,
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

pub(crate) fn other_search(cause: impl Display) -> PersistError {
    PersistError::OtherSearch(cause.to_string())
}

impl Job {
    pub(super) fn new(search: SearchId, case: u64, text: &str, frontier: Frontier) -> Self {
        Self {
            search,
            case,
            text: Some(text.into()),
            frontier: frontier.into(),
            origin: None,
            text_fingerprint: fingerprint(text.as_bytes()),
            from_version_1: false,
        }
    }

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
    pub(crate) fn has_case(&self) -> bool {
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
        let problem =
            self.read_case(P::NAME, P::VERSION, P::SETTINGS, |input| input.next_case())?;
        Ok((problem, rules.policy(&self.search.policy).map_err(other_search)?))
    }

    /// Has `parse` read its case, if it is of this plugin.
    pub(crate) fn read_case<T>(
        &self,
        name: &str,
        version: u32,
        declared: &[Setting],
        parse: fn(&mut Input<'_>) -> Result<Option<T>, InputError>,
    ) -> Result<T, PersistError> {
        let mut input = self.input(name, version, declared)?;
        parse(&mut input).map_err(other_search)?.ok_or_else(|| other_search("it holds no case"))
    }

    fn input(
        &self,
        name: &str,
        version: u32,
        declared: &[Setting],
    ) -> Result<Input<'_>, PersistError> {
        SearchId { problem: name.into(), problem_version: version, ..self.search.clone() }
            .expect(&self.search)?;
        let text = self.text.as_ref().ok_or(PersistError::NoCase)?;
        let settings = version_1_settings(if self.from_version_1 { declared } else { &[] });
        Ok(Input::new("text", text.as_bytes()).with_settings(settings))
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

    /// `frontier` as at least one job, of which the first carries the tally and the best few so far.
    /// They are in the same version of the tree as this one.
    pub(super) fn divided(
        &self,
        mut frontier: Frontier,
        search: &mut dyn AnySearch,
        parts: usize,
        mut effort: Option<Effort<'_>>,
    ) -> Vec<Self> {
        let is_new_pass = effort.is_none();
        let version = Frontier::from(self.frontier.clone()).version;
        let (mut groups, mut lead_ins) = (Vec::new(), None);
        search.inspect(&mut |explorer, schedules, seed| {
            if !frontier.migrate(explorer, schedules, seed) {
                // Whoever runs it is told so.
                return groups.push(std::mem::take(&mut frontier.branches));
            }
            groups = frontier.divide(explorer, schedules, seed, parts, effort.take());
            if version < frontier.version {
                lead_ins = frontier.lead_ins(version, explorer, schedules, seed);
            }
        });
        // The first job's name takes in the nodes that were entered to cut the pass.
        if let Some(lead_ins) =
            lead_ins.as_ref().filter(|_| is_new_pass && frontier.tally.nodes > 0)
        {
            frontier.tally.nodes += lead_ins.nodes();
        }
        groups.resize(groups.len().max(1), Vec::new());
        frontier.pass.nodes_before = 0;
        // Jobs share no table of states, so they take no short cut.
        frontier.short_cut = ShortCut::default();
        let job = |mut branches: Vec<_>| {
            branches.reverse();
            let (tally, kept) =
                (std::mem::take(&mut frontier.tally), std::mem::take(&mut frontier.kept));
            let mut part = Frontier { branches, tally, kept, ..frontier.clone() };
            lead_ins.iter().for_each(|lead_ins| lead_ins.add_to(&mut part));
            self.with_frontier(part)
        };
        groups.into_iter().map(job).collect()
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
        let (problem, policy) = self.setting(rules)?;
        self.run(&mut configure(Search::new(&problem)).with_policy(&policy), earlier, None)
    }

    /// The same, on a search of its case with its policy.
    pub(crate) fn run(
        &self,
        search: &mut dyn AnySearch,
        earlier: &[JobResult],
        ticker: Option<&mut dyn Ticker>,
    ) -> Result<JobResult, PersistError> {
        let started = Instant::now();
        let (mut frontier, schedules) = (Frontier::from(self.frontier.clone()), search.schedules());
        if frontier.keeps(schedules) == Keep::Best {
            let own = earlier
                .iter()
                .filter(|result| result.case == self.case && result.search == self.search);
            for best in own.filter_map(|result| result.best.clone()) {
                frontier.offer(best.into(), Keep::Best);
            }
        }
        let given = frontier.best.as_ref().map(|best| best.value);
        let seed = Some(self.search.seed);
        search.set_options(Options { seed, single_pass: true, ..search.options() });
        let is_finished = frontier.finished;
        search.go_on_from(frontier).map_err(other_search)?;
        match if is_finished { None } else { search.drive(self.search.task, ticker) } {
            None | Some(Stop::NodeLimit | Stop::TimeLimit | Stop::Cancelled) => {}
            Some(stop) => return Err(PersistError::Stopped(stop)),
        }

        let rest = search.whole_frontier().expect("the search has a task");
        search.start_over();
        let effort = Effort { probe_time: HAND_BACK.1, time: 2 * HAND_BACK.1, on_step: &mut || {} };
        let mut jobs = self.divided(rest, search, HAND_BACK.0, Some(effort));
        let first = &mut jobs[0].frontier;
        Ok(JobResult {
            search: self.search.clone(),
            case: self.case,
            job: self.name(),
            tally: std::mem::replace(&mut first.tally, Tally::default().into()),
            best: first.best.clone(),
            kept: std::mem::take(&mut first.kept),
            given,
            microseconds: started.elapsed().as_micros() as u64,
            jobs: jobs
                .into_iter()
                .filter(|job| !job.frontier.branches.is_empty())
                .map(Self::sealed)
                .collect(),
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
    pub(crate) fn is_as_good_as(&self, other: &Self) -> bool {
        self.best.as_ref().map(|best| best.value) >= other.best.as_ref().map(|best| best.value)
    }

    /// The unexplored rest of its job.
    pub fn handed_back(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter().map(|sealed| &sealed.body)
    }
}
