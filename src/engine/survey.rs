//! Where states recur, a look at each of them once, cheapest first, before the passes begin.
//!
//! Deepening would search all the states again for each cost. This goes on from a fringe instead,
//! for as long as that and the memo have room. It only proves a bound and notes each state's cost in
//! the memo: the solutions come from the depth-first pass at that bound.

use std::collections::{BTreeMap, VecDeque};

use super::open_nodes::{Cost, MemoUse};
use super::pass::Slice;
use super::position::WIDEST;
use super::rules::{RuleRunner, Which};
use super::stats::Stats;
use crate::model::key::Key;
use crate::model::moves::MoveStore;
use crate::model::problem::{SearchProblem, apply, value_of};

/// How far a survey has got.
#[derive(Clone, Copy)]
pub(crate) struct Surveyed {
    /// All the nodes that it has entered.
    pub nodes: u64,
    /// No solution costs less. `None` if there is no solution.
    pub least_cost: Option<i64>,
    /// Whether it has met a solution, run out of states or run out of room.
    pub is_over: bool,
}

/// What a state owns cannot be measured. So of those that own memory, only one is kept for each so
/// many bytes of the fringe's room, and the others are made again from the root.
const BYTES_PER_OWNER: usize = 32 << 10;

/// Where a way ends, and one more move.
type Link<M> = (usize, M);

struct Waiting<S> {
    state: Option<S>,
    depth: usize,
    /// The end of the way to it, in `ways`.
    way: usize,
}

pub(crate) struct Survey<P: SearchProblem> {
    /// By the least cost of a solution through them.
    fringe: BTreeMap<i64, VecDeque<Waiting<P::State>>>,
    /// The entries of the fringe, and the states that they hold.
    waiting: usize,
    held: usize,
    /// For states that own memory, the last link of the way to each.
    ways: Vec<Link<P::Move>>,
    /// The state being expanded, with that cost, and its untried moves, last first.
    parent: Option<(i64, P::State, Waiting<()>)>,
    moves: Vec<P::Move>,
    /// The policy's rules on nodes and on moves, less those that depend on the way to a state.
    rules: [Vec<u8>; 2],
    store: MoveStore<P::Move>,
    key: Key,
    nodes: u64,
}

impl<P: SearchProblem> Survey<P> {
    pub fn new(rules: &RuleRunner<'_, P>) -> Self {
        let schedule = rules.schedule;
        let is_local = |rule: &u8| schedule.nonlocal >> rule & 1 == 0;
        Self {
            fringe: BTreeMap::new(),
            waiting: 0,
            held: 0,
            ways: Vec::new(),
            parent: None,
            moves: Vec::new(),
            rules: [&schedule.on_nodes, &schedule.on_moves]
                .map(|rules| rules.iter().copied().filter(is_local).collect()),
            store: MoveStore::default(),
            key: Key::default(),
            nodes: 0,
        }
    }

    pub fn advance(
        &mut self,
        rules: &RuleRunner<'_, P>,
        root: impl Fn() -> P::State,
        memo: &MemoUse<'_>,
        slice: &Slice<'_>,
        mut stats: Option<&mut Stats>,
    ) -> Surveyed {
        let (problem, last_node) = (rules.problem, self.nodes.saturating_add(slice.budget));
        if self.nodes == 0 && slice.budget > 0 {
            self.enter(
                rules,
                memo,
                (root(), 0, None),
                i64::MIN,
                slice.target,
                stats.as_deref_mut(),
            );
        }
        loop {
            let Some((least, parent, place)) =
                self.parent.as_ref().filter(|_| !self.moves.is_empty())
            else {
                let Some(mut cheapest) = self.fringe.first_entry() else {
                    let least_cost = (self.nodes == 0).then_some(i64::MIN);
                    return Surveyed { nodes: self.nodes, least_cost, is_over: self.nodes > 0 };
                };
                let (least, next) = (*cheapest.key(), cheapest.get_mut().pop_front());
                let Some(next) = next else {
                    cheapest.remove();
                    continue;
                };
                (self.waiting, self.held) =
                    (self.waiting - 1, self.held - usize::from(next.state.is_some()));
                let Waiting { state, depth, way } = next;
                let state = state.unwrap_or_else(|| self.replay(rules, root(), way, slice.target));
                let is_solved = problem.goal(&state) && value_of(problem, &state) >= slice.target;
                self.moves.extend(rules.moves(&state, &mut self.store).take(WIDEST));
                if is_solved || self.moves.len() == WIDEST || !self.has_room(memo) {
                    return Surveyed { nodes: self.nodes, least_cost: Some(least), is_over: true };
                }
                self.moves.reverse();
                self.parent = Some((least, state, Waiting { state: None, depth, way }));
                continue;
            };
            let is_interrupted = || self.nodes.is_multiple_of(64) && slice.interrupts.are_due();
            if self.nodes >= last_node || is_interrupted() {
                return Surveyed { nodes: self.nodes, least_cost: Some(*least), is_over: false };
            }
            let (step, mut most) = (self.moves.pop().expect("a move is left"), i64::MAX);
            let report = |call| {
                RuleRunner::<P>::tighten(&mut most, call);
                if let Some(stats) = &mut stats {
                    stats.note_call(call);
                }
            };
            let which = Which::Called(&self.rules[1]);
            match rules.on_move(which, problem, parent, step, slice.target, report) {
                Some(cutoff) if cutoff.rest => self.moves.clear(),
                Some(_) => {}
                None => {
                    let child =
                        (rules.child(parent, step), place.depth + 1, Some((place.way, step)));
                    let least = Self::least_cost(memo, *least, most);
                    self.enter(rules, memo, child, least, slice.target, stats.as_deref_mut());
                }
            }
        }
    }

    fn has_room(&self, memo: &MemoUse<'_>) -> bool {
        // A queue grows by doubling.
        let bytes = 2 * self.waiting * size_of::<Waiting<P::State>>() + size_of_val(&self.ways[..]);
        bytes <= memo.table.spare_bytes() && !memo.table.is_full()
    }

    /// The state at the end of a way from the root.
    fn replay(
        &self,
        rules: &RuleRunner<'_, P>,
        mut state: P::State,
        way: usize,
        target: i64,
    ) -> P::State {
        let link = |way: usize| way.checked_sub(1).map(|last| self.ways[last]);
        let mut links: Vec<_> = std::iter::successors(link(way), |before| link(before.0)).collect();
        let mut deductions = self.rules[0].clone();
        deductions.retain(|rule| rules.schedule.deductions.contains(rule));
        loop {
            let _ = rules.judge_node(&deductions, &mut state, target);
            let Some((_, step)) = links.pop() else { return state };
            apply(rules.problem, &mut state, step);
        }
    }

    /// The greater of `least` and what a bound on the value says of the cost.
    fn least_cost(memo: &MemoUse<'_>, least: i64, most_value: i64) -> i64 {
        if memo.cost == Some(Cost::Score) { least.max(most_value.saturating_neg()) } else { least }
    }

    /// Judges a state, and adds it to the fringe unless it has been reached for no more.
    fn enter(
        &mut self,
        rules: &RuleRunner<'_, P>,
        memo: &MemoUse<'_>,
        (mut state, depth, way): (P::State, usize, Option<Link<P::Move>>),
        least: i64,
        target: i64,
        mut stats: Option<&mut Stats>,
    ) {
        let (problem, mut most) = (rules.problem, i64::MAX);
        self.nodes += 1;
        if let Some(stats) = &mut stats {
            stats.note_node(depth);
        }
        let report = |_: &_, call| {
            RuleRunner::<P>::tighten(&mut most, call);
            if let Some(stats) = &mut stats {
                stats.note_call(call);
            }
        };
        if rules
            .on_node(Which::Called(&self.rules[0]), problem, &mut state, target, report)
            .is_some()
        {
            return;
        }
        let cost = memo.cost.map_or(0, |cost| cost.of(value_of(problem, &state), depth));
        self.key.words.clear();
        problem.key(&state, &mut self.key);
        let words = self.key.words.len();
        if words > 0 && memo.table.reach(&mut self.key, 0, cost).is_some_and(|known| known <= cost)
        {
            return;
        }
        let owns_memory = std::mem::needs_drop::<P::State>();
        self.ways.extend(way.filter(|_| owns_memory));
        let is_held = !owns_memory || self.held <= memo.table.spare_bytes() / BYTES_PER_OWNER;
        (self.waiting, self.held) = (self.waiting + 1, self.held + usize::from(is_held));
        let waiting = Waiting { state: is_held.then_some(state), depth, way: self.ways.len() };
        let least = Self::least_cost(memo, least.max(cost), most);
        self.fringe.entry(least).or_default().push_back(waiting);
    }
}
