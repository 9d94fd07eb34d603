//! The lab names the mistakes that newcomers make, and is not misled by them.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::Duration;

use tremaux::check::{Check, Fault, FaultKind, Report};
use tremaux::compare::{self, Compare};
use tremaux::{
    Bits, Buffer, Deduced, Keeps, Key, Objective, Rulebook, Rules, SearchProblem, Task, View, check,
};

use crate::bare::Jugs;

fn report<P: SearchProblem>(problem: P) -> Report {
    Check::with_view(View::new()).problems([problem])
}

#[track_caller]
fn fault<P: SearchProblem>(problem: P) -> Fault {
    let report = report(problem);
    *report.fault.clone().unwrap_or_else(|| panic!("{report}"))
}

/// Three of six items in any order, where a later item costs less if it is taken early.
#[derive(Default)]
struct Remembering {
    least_costs: RefCell<HashMap<u64, i64>>,
    /// If not, it gives the right answer every time, but with less work after the first.
    cuts_ties: bool,
}

impl SearchProblem for Remembering {
    type State = (u64, i64);
    type Move = u32;
    type Moves = Bits;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("seen", "", |problem, &(items, cost)| {
            let mut least_costs = problem.least_costs.borrow_mut();
            let least = least_costs.entry(items).or_insert(i64::MAX);
            let is_cut = cost > *least || (problem.cuts_ties && cost == *least);
            *least = cost.min(*least);
            is_cut
        })
        .keeps(Keeps::One);

    fn root(&self) -> (u64, i64) {
        (0, 0)
    }

    fn moves(&self, &(items, _): &(u64, i64), _: Buffer<'_, u32>) -> Bits {
        Bits(if items.count_ones() < 3 { !items & 63 } else { 0 })
    }

    fn apply(&self, (items, cost): &mut (u64, i64), item: u32) {
        *items |= 1 << item;
        *cost += i64::from(item * items.count_ones());
    }

    fn goal(&self, &(items, _): &(u64, i64)) -> bool {
        items.count_ones() == 3
    }

    fn score(&self, &(_, cost): &(u64, i64)) -> i64 {
        cost
    }
}

#[test]
fn a_rule_that_keeps_state_is_named_and_wins_nothing() {
    for cuts_ties in [true, false] {
        let problem = || Remembering { cuts_ties, ..Remembering::default() };
        let fault = fault(problem());
        assert_eq!((fault.kind, fault.rule), (FaultKind::UnstableRule, Some("seen")), "{fault}");

        let comparison =
            compare::policies([problem()], Task::Solve, &["none", "seen", "default"]).unwrap();
        let text = comparison.to_string();
        assert!(comparison.winner().is_none() && !text.contains(" won"), "{text}");
        assert!(text.contains("answers differently on a second visit"), "{text}");

        let cases = compare::cases([problem(), problem()]);
        let compare = Compare { budget: Some(Duration::from_secs(1)), ..Compare::of(&cases) };
        let tuning = compare.tune().unwrap();
        assert!(tuning.confirmed == Some(false) && !tuning.to_string().contains("--policy"));
    }
}

/// Its `prune` cuts every node of a depth but the first that it has ever seen.
#[derive(Default)]
struct PrunesRepeats(RefCell<HashSet<u32>>);

impl SearchProblem for PrunesRepeats {
    type State = u32;
    type Move = u32;
    type Moves = Range<u32>;

    fn root(&self) -> u32 {
        0
    }

    fn moves(&self, &depth: &u32, _: Buffer<'_, u32>) -> Range<u32> {
        0..if depth < 8 { 2 } else { 0 }
    }

    fn apply(&self, depth: &mut u32, _: u32) {
        *depth += 1;
    }

    fn goal(&self, _: &u32) -> bool {
        false
    }

    fn prune(&self, &depth: &u32) -> bool {
        !self.0.borrow_mut().insert(depth)
    }
}

#[test]
fn so_does_a_prune_that_keeps_state_among_the_usual_policies() {
    assert_eq!(fault(PrunesRepeats::default()).kind, FaultKind::UnstableRule);
    let comparison = compare::policies([PrunesRepeats::default()], Task::Solve, &[]).unwrap();
    assert!(comparison.verdict().starts_with("No winner"), "{comparison}");
}

/// Steps of one or two round a ring of twelve, to its last place.
#[derive(Default)]
struct Ring {
    /// `prune` cuts a walk that has cost more.
    most_cost: Option<i64>,
    keys_the_cost: bool,
    has_no_goal: bool,
}

impl SearchProblem for Ring {
    type State = (u32, i64);
    type Move = u32;
    type Moves = Range<u32>;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = Objective::Minimize;

    fn root(&self) -> (u32, i64) {
        (0, 0)
    }

    fn moves(&self, _: &(u32, i64), _: Buffer<'_, u32>) -> Range<u32> {
        1..3
    }

    fn apply(&self, (place, cost): &mut (u32, i64), stride: u32) {
        *place = (*place + stride) % 12;
        *cost += 1;
    }

    fn goal(&self, &(place, _): &(u32, i64)) -> bool {
        place == 11 && !self.has_no_goal
    }

    fn prune(&self, &(_, cost): &(u32, i64)) -> bool {
        self.most_cost.is_some_and(|most| cost > most)
    }

    fn score(&self, &(_, cost): &(u32, i64)) -> i64 {
        cost
    }

    fn key(&self, &(place, cost): &(u32, i64), key: &mut Key) {
        key.add(&(place, if self.keys_the_cost { cost } else { 0 }));
    }
}

#[test]
fn a_prune_that_reads_the_cost_is_pointed_to_the_key_and_within() {
    for most in [3, 6] {
        let fault = fault(Ring { most_cost: Some(most), ..Ring::default() });
        assert_eq!(fault.rule, Some("prune"));
        assert!(fault.detail.contains("the key leaves out") && fault.detail.contains("within`"));
    }
    let rules = Rulebook::<Ring>::new().cut("wall", "", |_, &(place, _)| place == 5).unwrap();
    let report = Check { rules, ..Check::with_view(View::new()) }.problems([Ring::default()]);
    assert!(!report.fault.unwrap().detail.contains("key"));
}

#[test]
fn a_key_that_never_repeats_is_named() {
    let report = report(Ring { keys_the_cost: true, has_no_goal: true, ..Ring::default() });
    let text = report.to_string();
    assert!(text.starts_with("incomplete") && text.contains("the key never repeats"), "{text}");
    assert!(std::panic::catch_unwind(|| report.assert_sound()).is_err());
}

#[test]
fn states_that_lie_deep_take_work_in_step_with_their_number() {
    let nodes = |size: u32| {
        let jugs = Jugs::<false> { sizes: [size, size + 1], wanted: size / 2, keyed_jugs: 2 };
        let report = check!([jugs]);
        assert_eq!((report.cut_short, report.too_many_states), (0, 0));
        report.nodes
    };
    assert!(nodes(4000) < 5 * nodes(1000));

    let jugs = Jugs::<false> { sizes: [400, 401], wanted: 200, keyed_jugs: 2 };
    let check = Check { max_nodes: 1500, ..Check::with_view(View::new()) };
    let report = check.problems([jugs]);
    assert_eq!((report.too_many_states, report.key_never_repeats), (1, 0), "{report}");
}

/// Rows of five bits with no two ones side by side. Only a deduction knows all of that.
enum Sparse {
    GoalTakesAnyRow,
    GoalReadsAFlag,
}

#[derive(Clone, Default)]
struct Row {
    bits: u32,
    len: u32,
    is_vetted: bool,
}

impl SearchProblem for Sparse {
    type State = Row;
    type Move = u32;
    type Moves = Range<u32>;

    const RULES: Rules<Self> = Rules::<Self>::new().deduce("apart", "", |_, row| {
        if row.bits & row.bits >> 1 != 0 {
            Deduced::Failed
        } else if row.len == 5 && !row.is_vetted {
            row.is_vetted = true;
            Deduced::Changed
        } else {
            Deduced::Nothing
        }
    });

    fn root(&self) -> Row {
        Row::default()
    }

    fn moves(&self, row: &Row, _: Buffer<'_, u32>) -> Range<u32> {
        0..if row.len < 5 { 2 } else { 0 }
    }

    fn apply(&self, row: &mut Row, bit: u32) {
        row.bits = row.bits << 1 | bit;
        row.len += 1;
    }

    fn goal(&self, row: &Row) -> bool {
        match self {
            Self::GoalTakesAnyRow => row.len == 5,
            Self::GoalReadsAFlag => row.is_vetted,
        }
    }
}

#[test]
fn a_goal_that_relies_on_a_deduction_is_named_first() {
    for problem in [Sparse::GoalTakesAnyRow, Sparse::GoalReadsAFlag] {
        let fault = fault(problem);
        assert_eq!(fault.kind, FaultKind::GoalDisagrees, "{fault}");
        let text = fault.to_string();
        assert!(text.starts_with("FAULT in `goal`") && text.contains("relies on it"), "{text}");
    }
}

#[test]
fn deductions_that_undo_each_other_are_a_fault() {
    fn set(row: &mut Row, is_vetted: bool) -> Deduced {
        let before = std::mem::replace(&mut row.is_vetted, is_vetted);
        if before == is_vetted { Deduced::Nothing } else { Deduced::Changed }
    }
    struct Idle;
    impl SearchProblem for Idle {
        type State = Row;
        type Move = u32;
        type Moves = Range<u32>;

        const RULES: Rules<Self> = Rules::<Self>::new()
            .deduce("on", "", |_, row| set(row, true))
            .deduce("off", "", |_, row| set(row, false));

        fn root(&self) -> Row {
            Row::default()
        }

        fn moves(&self, _: &Row, _: Buffer<'_, u32>) -> Range<u32> {
            0..0
        }

        fn apply(&self, _: &mut Row, _: u32) {}

        fn goal(&self, _: &Row) -> bool {
            true
        }
    }
    assert_eq!(fault(Idle).kind, FaultKind::Endless);
}
