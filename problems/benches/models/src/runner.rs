//! Tremaux's side of a row.

use tremaux::{Count, Outcome, Policy, Search, SearchProblem, Stop};

use crate::Options;

/// Runs searches under the options, and adds up their nodes.
pub struct Runner<'a> {
    options: &'a Options,
    nodes: u64,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, nodes: 0 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn count<P: SearchProblem>(&mut self, model: &P) -> Result<Count, Stop> {
        self.ask(Search::new(model), Search::count)
    }

    /// The best score, if there is a solution.
    pub fn best<P: SearchProblem>(&mut self, model: &P) -> Result<Option<i64>, Stop> {
        self.ask(Search::new(model), best_score)
    }

    /// The number of moves of the first solution, if there is one.
    pub fn first<P: SearchProblem>(&mut self, model: &P) -> Result<Option<usize>, Stop> {
        let found = self.ask(Search::new(model), Search::first)?;
        Ok(found.map(|found| found.moves.len()))
    }

    /// Any question, of a search that may have settings of its own.
    pub fn ask<'s, P: SearchProblem, T>(
        &mut self,
        mut search: Search<'s, P>,
        question: impl FnOnce(&mut Search<'s, P>) -> Outcome<T>,
    ) -> Result<T, Stop> {
        if let Some(text) = &self.options.policy {
            search = search.policy(text).expect("the policy suits the model");
        }
        self.run(search, question)
    }

    /// One question of many models, each with a new search. The policy is read only once.
    pub fn ask_each<P: SearchProblem, T>(
        &mut self,
        models: &[P],
        question: impl Fn(&mut Search<'_, P>) -> Outcome<T>,
    ) -> Result<Vec<T>, Stop> {
        let parse = |text: &String| text.parse().expect("the policy suits the model");
        let policy: Option<Policy<P>> = self.options.policy.as_ref().map(parse);
        let answer = |model| match &policy {
            Some(policy) => self.run(Search::new(model).with_policy(policy), &question),
            None => self.run(Search::new(model), &question),
        };
        models.iter().map(answer).collect()
    }

    fn run<'s, P: SearchProblem, T>(
        &mut self,
        mut search: Search<'s, P>,
        question: impl FnOnce(&mut Search<'s, P>) -> Outcome<T>,
    ) -> Result<T, Stop> {
        if let Some(mib) = self.options.memo_mib {
            search = search.memo_size(mib << 20);
        }
        if let Some(limit) = self.options.time_limit {
            search = search.time_limit(limit);
        }
        let outcome = question(&mut search);
        self.nodes += search.nodes();
        match outcome {
            Outcome::Finished(answer) => Ok(answer),
            Outcome::Stopped { reason, .. } => Err(reason),
        }
    }
}

pub fn best_score<P: SearchProblem>(search: &mut Search<'_, P>) -> Outcome<Option<i64>> {
    search.best().map(|found| found.map(|found| found.score))
}
