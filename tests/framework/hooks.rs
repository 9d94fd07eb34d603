//! The optional hooks count whatever they call, and `prune` leaves room for a problem's own rules.

use std::ops::Range;

use tremaux::{Buffer, Key, Policy, Rules, Search, SearchProblem};

/// Subsets of `1..=most` with a given sum. Its `prune` searches another problem of the same type.
struct SubsetSum {
    most: u32,
    sum: u32,
    is_relaxed: bool,
}

impl SearchProblem for SubsetSum {
    /// The least number that may come next, and the sum so far.
    type State = (u32, u32);
    type Move = u32;
    type Moves = Range<u32>;

    fn root(&self) -> (u32, u32) {
        (1, 0)
    }

    fn moves(&self, state: &(u32, u32), _: Buffer<u32>) -> Range<u32> {
        state.0..self.most + 1
    }

    fn apply(&self, state: &mut (u32, u32), number: u32) {
        *state = (number + 1, state.1 + number);
    }

    fn goal(&self, &(_, sum): &(u32, u32)) -> bool {
        if self.is_relaxed { sum <= self.sum } else { sum == self.sum }
    }

    fn prune(&self, state: &(u32, u32)) -> bool {
        let relaxed = Self { most: 0, sum: self.sum, is_relaxed: true };
        !self.is_relaxed && Search::new(&relaxed).start_at(*state).first().unwrap().is_none()
    }
}

#[test]
fn a_prune_may_run_the_default_hooks_of_its_own_type() {
    let problem = SubsetSum { most: 20, sum: 10, is_relaxed: false };
    let mut search = Search::new(&problem);
    assert_eq!(search.count().unwrap(), 10);
    assert_eq!(search.nodes(), 638);
}

/// Five states in a ring, and no goal. Its `key` calls default hooks.
struct Ring;

impl SearchProblem for Ring {
    type State = u32;
    type Move = u32;
    type Moves = Range<u32>;
    const UNBOUNDED: bool = true;

    fn root(&self) -> u32 {
        0
    }

    fn moves(&self, _: &u32, _: Buffer<u32>) -> Range<u32> {
        1..3
    }

    fn apply(&self, place: &mut u32, stride: u32) {
        *place = (*place + stride) % 5;
    }

    fn goal(&self, _: &u32) -> bool {
        false
    }

    fn key(&self, place: &u32, key: &mut Key) {
        FullOfRules.key(place, key);
        if !self.prune(place) {
            key.add(place);
        }
    }
}

#[test]
fn a_key_may_call_default_hooks() {
    assert!(Search::new(&Ring).max_nodes(10_000).first().unwrap().is_none());
}

/// In a constant, this panic is the compile error.
#[test]
#[should_panic(expected = "set `OBJECTIVE`")]
fn a_bound_without_an_objective_names_the_fix() {
    Rules::<Ring>::new().bound("so-far", "", |_, _| 0);
}

/// A binary tree of the numbers from 1 to 15, with 32 rules, of which one is named `prune`.
struct FullOfRules;

impl SearchProblem for FullOfRules {
    type State = u32;
    type Move = u32;
    type Moves = Range<u32>;
    const RULES: Rules<Self> = {
        let mut rules = Rules::<Self>::new().cut("prune", "", |_, &number| number == 2);
        let mut names = "abcdefghijklmnopqrstuvwxyzABCDE";
        while !names.is_empty() {
            let (name, rest) = names.split_at(1);
            rules = rules.cut(name, "", |_, _| false);
            names = rest;
        }
        rules
    };

    fn root(&self) -> u32 {
        1
    }

    fn moves(&self, &number: &u32, _: Buffer<u32>) -> Range<u32> {
        0..if number < 8 { 2 } else { 0 }
    }

    fn apply(&self, number: &mut u32, bit: u32) {
        *number = 2 * *number + bit;
    }

    fn goal(&self, &number: &u32) -> bool {
        number == 15
    }

    fn prune(&self, &number: &u32) -> bool {
        number == 6
    }
}

#[test]
fn prune_runs_beside_32_rules_and_one_of_its_name() {
    let nodes = |text: &str| {
        let policy: Policy<FullOfRules> = text.parse().unwrap();
        let mut search = Search::new(&FullOfRules).with_policy(&policy);
        let mut observer = tremaux::Stats::default();
        let mut observed = Search::new(&FullOfRules).with_policy(&policy).observe(&mut observer);
        assert_eq!((search.count().unwrap(), observed.count().unwrap()), (1.into(), 1.into()));
        assert_eq!(search.nodes(), observed.nodes());
        search.nodes()
    };
    assert_eq!(["none", "prune", "prune-hook", "default"].map(nodes), [15, 9, 13, 7]);
}
