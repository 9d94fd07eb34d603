//! Work outside the tree: when it is done, how it is stopped, and that it is done once.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tremaux::{
    Buffer, Cancel, Outcome, Preparation, Prepared, Rulebook, Rules, Search, SearchProblem, Stop,
};

const BITS: u32 = 12;
const SLICES: u64 = 16;
/// The numbers of 12 bits that have six ones.
const ANSWER: u64 = 924;

/// Writes a number bit by bit, to have half of its bits set.
#[derive(Default)]
struct Balanced {
    ones: Prepared<OnesTable>,
    slices_done: AtomicU64,
    /// It is cancelled in the third slice.
    cancel: Cancel,
}

/// The ones in every number.
struct OnesTable(Vec<u32>);

impl Preparation for OnesTable {
    type Input = Balanced;
    type Output = Vec<u32>;

    fn begin(_: &Balanced) -> Self {
        Self(Vec::new())
    }

    fn advance(&mut self, problem: &Balanced) -> Option<Vec<u32>> {
        if problem.slices_done.fetch_add(1, Relaxed) == 2 {
            problem.cancel.cancel();
        }
        let numbers = (self.0.len()..).take((1 << BITS) / SLICES as usize);
        self.0.extend(numbers.map(usize::count_ones));
        (self.0.len() == 1 << BITS).then(|| std::mem::take(&mut self.0))
    }
}

fn has_too_many(problem: &Balanced, &(_, number): &(u32, usize)) -> bool {
    problem.ones.get(problem)[number] > BITS / 2
}

impl SearchProblem for Balanced {
    type State = (u32, usize);
    type Move = usize;
    type Moves = Range<usize>;

    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("ones", "", has_too_many)
        .prepared_by(|problem, _| problem.ones.advance(problem))
        .cut("unannounced", "", has_too_many)
        .order("by-table", "", |problem, state, buffer| problem.moves(state, buffer))
        .prepared_by(|problem, cx| problem.ones.advance_within(problem, cx.pass() + 1))
        .policy("default", "ones");

    fn root(&self) -> (u32, usize) {
        (0, 0)
    }

    fn moves(&self, &(bits, _): &(u32, usize), _: Buffer<'_, usize>) -> Range<usize> {
        0..if bits < BITS { 2 } else { 0 }
    }

    fn apply(&self, (bits, number): &mut (u32, usize), bit: usize) {
        *bits += 1;
        *number = 2 * *number + bit;
    }

    fn goal(&self, &(bits, number): &(u32, usize)) -> bool {
        bits == BITS && number.count_ones() == BITS / 2
    }
}

fn stop_of<T>(outcome: Outcome<T>) -> Option<Stop> {
    match outcome {
        Outcome::Stopped { reason, .. } => Some(reason),
        Outcome::Finished(_) => None,
    }
}

#[test]
fn only_what_the_policy_uses_is_prepared() {
    for (policy, slices) in [("none", 0), ("ones", SLICES), ("order=by-table", 1)] {
        let problem = Balanced::default();
        assert_eq!(Search::new(&problem).policy(policy).unwrap().count().unwrap(), ANSWER);
        assert_eq!(problem.slices_done.load(Relaxed), slices, "{policy}");
    }
}

#[cfg(feature = "threads")]
#[test]
fn it_is_done_once_for_all_passes_threads_and_searches() {
    let problem = Balanced::default();
    for policy in ["ones,strategy=lds", "ones,strategy=deepen", "ones"] {
        let search = Search::new(&problem).policy(policy).unwrap();
        assert_eq!(search.poll_every(8).threads(3).count().unwrap(), ANSWER);
    }
    assert_eq!(problem.slices_done.load(Relaxed), SLICES);
}

#[test]
fn a_cancel_stops_it_between_two_slices() {
    let problem = Balanced::default();
    let mut search = Search::new(&problem).cancel_on(&problem.cancel);
    assert_eq!(stop_of(search.count()), Some(Stop::Cancelled));
    assert_eq!((problem.slices_done.load(Relaxed), search.nodes()), (3, 0));
}

#[test]
fn calls_that_have_no_time_each_do_a_slice_and_get_to_the_end() {
    let problem = Balanced::default();
    let mut search = Search::new(&problem).time_limit(Duration::ZERO);
    for slices in 1..SLICES {
        assert_eq!(stop_of(search.count()), Some(Stop::TimeLimit));
        assert_eq!((problem.slices_done.load(Relaxed), search.nodes()), (slices, 0));
    }
    assert_eq!((0..10_000).find_map(|_| search.count().finished()), Some(ANSWER.into()));
}

#[test]
fn runs_that_each_lose_the_work_get_to_the_end() {
    let mut saved = None;
    let count = (0..10_000).find_map(|_| {
        let problem = Balanced::default();
        let mut search = Search::new(&problem).time_limit(Duration::ZERO);
        if let Some(frontier) = saved.take() {
            search = search.resume(frontier).unwrap();
        }
        let count = search.count().finished();
        saved = search.frontier();
        count
    });
    assert_eq!(count, Some(ANSWER.into()));
}

#[test]
fn a_rule_finishes_what_no_one_has_prepared() {
    let nodes = |policy| {
        let problem = Balanced::default();
        let mut search = Search::new(&problem).policy(policy).unwrap();
        assert_eq!(search.count().unwrap(), ANSWER);
        search.nodes()
    };
    assert_eq!(nodes("unannounced"), nodes("ones"));
    assert!(nodes("ones") < nodes("none"));
}

#[test]
fn each_pass_can_allow_more_slices() {
    let problem = Balanced::default();
    let search = Search::new(&problem).policy("order=by-table,strategy=deepen");
    assert!(search.unwrap().first().unwrap().is_some());
    assert_eq!(problem.slices_done.load(Relaxed), u64::from(BITS) + 1);
}

#[test]
fn a_result_within_so_many_slices_does_not_depend_on_what_was_done_before() {
    let problem = Balanced::default();
    for _ in 0..2 {
        assert!(problem.ones.get_within(&problem, SLICES - 1).is_none());
        problem.ones.abandon();
        assert!(problem.ones.get_within(&problem, SLICES).is_some());
    }
    assert_eq!(problem.slices_done.load(Relaxed), 2 * SLICES - 1);
}

#[test]
fn an_added_rule_has_its_own_preparation() {
    let added = Rules::<Balanced>::new()
        .cut("added", "", |_, _| false)
        .prepared_by(|problem, _| problem.ones.advance_within(problem, 2));
    let book = Rulebook::new().with(added).unwrap();
    for (policy, slices) in [("none", 0), ("added", 2)] {
        let (problem, policy) = (Balanced::default(), book.policy(policy).unwrap());
        assert_eq!(Search::new(&problem).with_policy(&policy).count().unwrap(), ANSWER);
        assert_eq!(problem.slices_done.load(Relaxed), slices);
    }
}
