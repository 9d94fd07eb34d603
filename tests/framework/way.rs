//! The ways to run a search: under any memo size, number of threads and way of stopping.

use proptest::prelude::*;
use proptest::sample::select;
use tremaux::{Frontier, Outcome, Search, Stop};

#[cfg(not(feature = "threads"))]
pub use tremaux::SearchProblem as Problem;
#[cfg(feature = "threads")]
pub use tremaux::Threaded as Problem;

/// How a search is run, none of which may change an answer.
#[derive(Clone, Debug)]
pub struct Way {
    pub seed: u64,
    pub policy: String,
    pub memo_size: usize,
    #[cfg_attr(not(feature = "threads"), allow(dead_code))]
    pub threads: usize,
    /// Whether threads share even a tiny search. Their slices are then too short to share a level.
    #[cfg_attr(not(feature = "threads"), allow(dead_code))]
    pub polls_often: bool,
    pub has_stats: bool,
    /// The nodes of each call, and whether the next is made by a new search from the frontier.
    pub max_nodes: u64,
    pub resumes: bool,
}

pub fn ways(policies: impl Strategy<Value = String>) -> impl Strategy<Value = Way> {
    let memo_sizes = select(vec![0, 900, 4096, 256 << 20, 256 << 20]);
    let (threads, stats) = (select(vec![1, 1, 1, 2, 5]), select(vec![false, false, true]));
    let limits = (select(vec![u64::MAX, u64::MAX, 3, 17]), any::<bool>());
    (any::<u64>(), policies, memo_sizes, threads, stats, limits).prop_map(
        |(seed, policy, memo_size, threads, has_stats, (max_nodes, resumes))| Way {
            seed,
            policy,
            memo_size,
            threads,
            polls_often: threads > 1,
            has_stats,
            // Starting threads for every few nodes would take long.
            max_nodes: if threads > 1 { max_nodes.saturating_mul(6) } else { max_nodes },
            resumes,
        },
    )
}

impl Way {
    /// On one thread and without a stop.
    pub fn plain() -> Self {
        Self {
            seed: 0,
            policy: "default".into(),
            memo_size: tremaux::DEFAULT_MEMO_BYTES,
            threads: 1,
            polls_often: false,
            has_stats: false,
            max_nodes: u64::MAX,
            resumes: false,
        }
    }

    pub fn search<'a, P: Problem>(&self, problem: &'a P) -> Search<'a, P> {
        let search = Search::new(problem).policy(&self.policy).unwrap().seed(self.seed);
        let search = search.memo_size(self.memo_size).max_nodes(self.max_nodes);
        #[cfg(feature = "threads")]
        let search = if self.threads > 1 { search.threads(self.threads) } else { search };
        #[cfg(feature = "threads")]
        let search = if self.polls_often { search.poll_every(2) } else { search };
        if self.has_stats { search.with_stats() } else { search }
    }

    /// Calls a task until it is finished.
    pub fn ask<'a, P: Problem, T>(
        &self,
        problem: &'a P,
        within: Option<i64>,
        task: impl FnMut(&mut Search<'a, P>) -> Outcome<T>,
    ) -> T {
        self.ask_by(problem, within, self.resumes, Box::new(task))
    }

    #[allow(clippy::type_complexity)]
    pub fn ask_by<'a, P: Problem, T>(
        &self,
        problem: &'a P,
        within: Option<i64>,
        resumes: bool,
        mut task: Box<dyn FnMut(&mut Search<'a, P>) -> Outcome<T> + '_>,
    ) -> T {
        let mut search = within.into_iter().fold(self.search(problem), Search::within);
        loop {
            match task(&mut search) {
                Outcome::Finished(answer) => {
                    assert!(!self.has_stats || resumes || search.stats().nodes() == search.nodes());
                    return answer;
                }
                Outcome::Stopped { reason, .. } => assert_eq!(reason, Stop::NodeLimit),
            }
            if resumes {
                search = self.search(problem).resume(stored(search.frontier().unwrap())).unwrap();
            }
        }
    }
}

/// The frontier as a later process would read it.
pub fn stored(frontier: Frontier) -> Frontier {
    #[cfg(feature = "serde")]
    let frontier = serde_json::from_str(&serde_json::to_string(&frontier).unwrap()).unwrap();
    frontier
}
