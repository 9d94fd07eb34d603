//! Snapshots and undo stacks.

use std::cell::Cell;
use std::ops::Range;

use proptest::prelude::*;
use tremaux::{
    Bits, Buffer, Listed, Objective, PerNode, Rewind, Rules, Search, SearchProblem, Stop, Undo,
    UndoArray, UndoCell, UndoLog, UndoStack, reversible,
};

use crate::seeded;
use crate::way::Way;

/// Orderings of `0..size` in which no number is followed by the next.
struct Copied(usize);
struct Undone(usize, Cell<u64>);

fn may_follow(last: Option<&usize>, next: usize) -> bool {
    last.is_none_or(|last| last + 1 != next)
}

impl SearchProblem for Copied {
    type State = Vec<usize>;
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> Vec<usize> {
        Vec::new()
    }

    fn moves(&self, order: &Vec<usize>, buffer: Buffer<'_, usize>) -> Listed {
        buffer.fill(
            (0..self.0).filter(|&next| !order.contains(&next) && may_follow(order.last(), next)),
        )
    }

    fn apply(&self, order: &mut Vec<usize>, next: usize) {
        order.push(next);
    }

    fn goal(&self, order: &Vec<usize>) -> bool {
        order.len() == self.0
    }
}

#[derive(Clone)]
struct Sum(usize);

impl Undo for Sum {
    type Edit = usize;

    fn undo(&mut self, added: usize) {
        self.0 -= added;
    }
}

reversible! {
    struct Ordering {
        used: UndoArray<bool>,
        order: UndoStack<usize>,
        odd_ones: UndoCell<Vec<usize>>,
        sum: UndoLog<Sum>,
        len: usize,
        unused: PerNode<usize>,
    }
}

impl Undone {
    fn unused(&self, state: &Ordering) -> usize {
        *state.unused.get(|unused| {
            self.1.set(self.1.get() + 1);
            *unused = state.used.iter().filter(|&&used| !used).count();
        })
    }
}

impl SearchProblem for Undone {
    type State = Ordering;
    type Move = usize;
    type Moves = Listed;

    // Neither ever holds, unless some part of the state is out of step with the rest.
    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("stale", "", |problem, state| problem.unused(state) + state.len != problem.0)
        .cut("torn", "", |problem, state| {
            let odd_ones = state.order.iter().filter(|&number| number % 2 == 1);
            problem.unused(state) > problem.0
                || state.sum.0 != state.order.iter().sum::<usize>()
                || !odd_ones.eq(&*state.odd_ones)
        });

    fn root(&self) -> Ordering {
        let (odd_ones, sum) = (UndoCell::new(Vec::new()), UndoLog::new(Sum(0)));
        Ordering {
            used: vec![false; self.0].into(),
            order: UndoStack::default(),
            odd_ones,
            sum,
            len: 0,
            unused: PerNode::default(),
        }
    }

    fn moves(&self, state: &Ordering, buffer: Buffer<'_, usize>) -> Listed {
        buffer.filter(0..self.0, |next| !state.used[next] && may_follow(state.order.last(), next))
    }

    fn apply(&self, state: &mut Ordering, next: usize) {
        state.used.set(next, true);
        state.order.push(next);
        if next % 2 == 1 {
            state.odd_ones.push(next);
        }
        state.sum.edit(|sum| {
            sum.0 += next;
            next
        });
        state.len += 1;
    }

    fn goal(&self, state: &Ordering) -> bool {
        state.len == self.0
    }
}

#[test]
fn snapshots_and_undo_stacks_give_the_same_tree() {
    let (copied, undone) = (Copied(7), Undone(7, Cell::new(0)));
    let (mut left, mut right) = (
        Search::new(&copied).with_stats().solutions(),
        Search::new(&undone).with_stats().solutions(),
    );
    let expected: Vec<_> = left.by_ref().map(|found| found.unwrap().state).collect();
    // OEIS A000255.
    assert_eq!(expected.len(), 2119);
    assert_eq!(
        right.by_ref().map(|found| found.unwrap().state.order.to_vec()).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(left.search().stats().nodes_per_depth, right.search().stats().nodes_per_depth);
}

#[test]
fn shared_work_is_done_once_a_node_and_only_if_a_rule_asks() {
    let problem = Undone(6, Cell::new(0));
    assert_eq!(Search::new(&problem).policy("none").unwrap().count().unwrap(), 309);
    assert_eq!(problem.1.get(), 0);
    let mut search = Search::new(&problem);
    assert_eq!(search.count().unwrap(), 309);
    assert_eq!(problem.1.get(), search.nodes());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn rewinding_equals_keeping_copies(steps in prop::collection::vec((0..4u8, 0..5usize, any::<u8>()), 0..60)) {
        let (mut array, mut cell) = (UndoArray::from(vec![0u8; 5]), UndoCell::new(0u8));
        let mut model = ([0u8; 5], 0u8);
        let mut marks = Vec::new();
        for (action, index, value) in steps {
            match action {
                0 => marks.push((array.mark(), cell.mark(), model)),
                1 => assert_eq!(array.set(index, value), std::mem::replace(&mut model.0[index], value)),
                2 => (*cell, model.1) = (value, value),
                _ => {
                    marks.truncate(index + 1);
                    if let Some((array_mark, cell_mark, copy)) = marks.last() {
                        array.rewind(array_mark);
                        cell.rewind(cell_mark);
                        model = *copy;
                    }
                }
            }
            assert_eq!((&array[..], *cell), (&model.0[..], model.1));
        }
    }
}

/// The first move goes on, and the second is a dead end that must be come back to.
struct Chain(u32);

impl SearchProblem for Chain {
    type State = (u32, bool);
    type Move = u32;
    type Moves = Range<u32>;

    fn root(&self) -> (u32, bool) {
        (0, true)
    }

    fn moves(&self, &(depth, alive): &(u32, bool), _: Buffer<'_, u32>) -> Range<u32> {
        0..if alive && depth < self.0 { 2 } else { 0 }
    }

    fn apply(&self, state: &mut (u32, bool), step: u32) {
        *state = (state.0 + 1, step == 0);
    }

    fn goal(&self, &state: &(u32, bool)) -> bool {
        state == (self.0, true)
    }

    fn key(&self, state: &(u32, bool), key: &mut tremaux::Key) {
        key.add(state);
    }
}

#[test]
fn a_million_moves_deep_fits_a_64_kb_stack() {
    let search = || {
        let chain = Chain(1_000_000);
        let depth = Search::new(&chain).first().unwrap().unwrap().moves.len();
        (depth, Search::new(&chain).policy("none").unwrap().count().unwrap().to_u64())
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(64 << 10).spawn(search).unwrap().join().unwrap(),
        (1_000_000, Some(1))
    );
}

/// Langford pairings: a tiny state with a bit mask for its cursor, which is counted in batches.
struct Pairings {
    pairs: u32,
    /// The pair that was placed last, and how often the next was not on its path or just below it.
    last: Cell<u32>,
    leaps: Cell<u64>,
}

impl Pairings {
    fn new(pairs: u32) -> Self {
        Self { pairs, last: pairs.into(), leaps: 0.into() }
    }

    /// Only batches leave the depth-first order.
    fn was_batched(&self) -> bool {
        self.leaps.get() > 1000
    }
}

impl SearchProblem for Pairings {
    type State = (u64, u32);
    type Move = u32;
    type Moves = Bits;

    fn root(&self) -> (u64, u32) {
        ((1 << (2 * self.pairs)) - 1, self.pairs)
    }

    fn moves(&self, &(free, pair): &(u64, u32), _: Buffer<'_, u32>) -> Bits {
        Bits(free & free >> (pair + 1))
    }

    fn apply(&self, (free, pair): &mut (u64, u32), place: u32) {
        let is_leap = *pair + 1 < self.last.replace(*pair);
        self.leaps.set(self.leaps.get() + u64::from(is_leap));
        *free ^= 1 << place | 1 << (place + *pair + 1);
        *pair -= 1;
    }

    fn goal(&self, &(_, pair): &(u64, u32)) -> bool {
        pair == 0
    }
}

#[test]
fn batches_count_the_same_nodes_and_stop_at_the_same_limit() {
    let mut plain = Search::owning(Pairings::new(11)).with_stats();
    // Twice OEIS A014552, as mirror images are told apart.
    assert_eq!(plain.count().unwrap(), 2 * 17_792);
    assert_eq!(plain.stats().nodes(), plain.nodes());
    let mut batched = Search::owning(Pairings::new(11)).max_nodes(1_000_001);
    assert_eq!((batched.count().finished(), batched.nodes()), (None, 1_000_001));
    let mut resumed =
        Search::owning(Pairings::new(11)).resume(batched.frontier().unwrap()).unwrap();
    assert_eq!((resumed.count(), resumed.nodes()), (plain.count(), plain.nodes()));
    assert_eq!(
        [plain, batched, resumed].map(|search| search.problem().was_batched()),
        [false, true, true]
    );
}

#[test]
fn a_depth_limit_is_exact_in_batches_and_in_the_recursion() {
    let mut plain = Search::owning(Pairings::new(11)).with_stats();
    assert_eq!(plain.count().unwrap(), 2 * 17_792);
    let deepest = plain.stats().nodes_per_depth.len() - 1;
    let mut batched = Search::owning(Pairings::new(11)).max_depth(deepest);
    assert_eq!((batched.count(), batched.nodes()), (plain.count(), plain.nodes()));
    assert!(batched.problem().was_batched());

    // Each loop stops before the same node, and can go on from there.
    let stop_of = |search: Search<'static, Pairings>| {
        let mut search = search.max_nodes(1_000_000);
        assert_eq!(search.count().stop(), Some(Stop::NodeLimit));
        let mut search = search.max_nodes(u64::MAX).max_depth(deepest - 1);
        assert_eq!(search.count().stop(), Some(Stop::DepthLimit));
        let nodes = search.nodes();
        let mut search = search.max_depth(deepest);
        assert_eq!((search.count().unwrap(), search.nodes()), ((2 * 17_792).into(), plain.nodes()));
        nodes
    };
    let search = || Search::owning(Pairings::new(11));
    assert_eq!(stop_of(search()), stop_of(search().with_stats()));
}

/// Four leaves, and a state of 100 KB.
struct Bulky;

impl SearchProblem for Bulky {
    type State = ([u8; 100_000], usize);
    type Move = u8;
    type Moves = Range<u8>;

    const OBJECTIVE: Objective = Objective::Maximize;

    fn root(&self) -> Self::State {
        ([0; 100_000], 0)
    }

    fn moves(&self, (_, len): &Self::State, _: Buffer<'_, u8>) -> Range<u8> {
        0..if *len < 2 { 2 } else { 0 }
    }

    fn apply(&self, (bits, len): &mut Self::State, bit: u8) {
        bits[*len] = bit;
        *len += 1;
    }

    fn goal(&self, (_, len): &Self::State) -> bool {
        *len == 2
    }

    fn score(&self, (bits, _): &Self::State) -> i64 {
        (bits[0] + bits[1]).into()
    }

    fn key(&self, (_, len): &Self::State, key: &mut tremaux::Key) {
        key.add(len);
    }
}

#[test]
fn a_large_state_fits_the_stack_of_a_test() {
    // A build without optimisation copies the search for each setting.
    assert!(size_of::<Search<Bulky>>() < 10_000);
    let questions: [fn(&mut Search<Bulky>); 6] = [
        |search| assert_eq!(search.count().unwrap(), 1),
        |search| assert!(search.first().unwrap().is_some()),
        |search| assert_eq!(search.best().unwrap().unwrap().score, 2),
        |search| assert_eq!(search.top(9).unwrap().len(), 4),
        |search| assert_eq!(search.sample(3).unwrap().len(), 3),
        |search| assert_eq!(search.count_by_score().unwrap()[&1], 2),
    ];
    let ask_all = move || {
        for (policy, threads) in [("none", 1), ("memo", 1), ("levels", 1), ("memo", 2)] {
            let way =
                Way { policy: policy.into(), threads, polls_often: threads > 1, ..Way::plain() };
            for question in questions {
                question(&mut way.search(&Bulky).on_improvement(|_| {}));
            }
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(ask_all).unwrap().join().unwrap();
}
