//! The lab on a problem whose key has resources.

use std::ops::Range;

use tremaux::check::{Check, FaultKind};
use tremaux::compare::{self, Compare};
use tremaux::trace::{JsonLines, Trace};
use tremaux::{Buffer, Cancel, Key, Objective, Policy, Search, SearchProblem, Task, View, check};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Claim {
    MoreRoomIsBetter,
    LessRoomIsBetter,
    /// It is false if the sack must be filled exactly.
    MoreRoomFitsExactly,
}

#[derive(Debug)]
struct Knapsack {
    items: u32,
    claim: Claim,
}

#[derive(Clone, Debug)]
struct Sack {
    next: u32,
    room: i64,
    worth: i64,
}

fn weight(item: u32) -> i64 {
    (2 + item * 5 % 7).into()
}

impl SearchProblem for Knapsack {
    type State = Sack;
    type Move = u32;
    type Moves = Range<u32>;

    const OBJECTIVE: Objective = Objective::Maximize;

    fn root(&self) -> Sack {
        Sack { next: 0, room: 2 * i64::from(self.items), worth: 0 }
    }

    fn moves(&self, sack: &Sack, _: Buffer<'_, u32>) -> Range<u32> {
        if sack.next == self.items {
            0..0
        } else {
            0..1 + u32::from(weight(sack.next) <= sack.room)
        }
    }

    fn apply(&self, sack: &mut Sack, taken: u32) {
        sack.room -= weight(sack.next) * i64::from(taken);
        sack.worth += i64::from((1 + sack.next * 3 % 11) * taken);
        sack.next += 1;
    }

    fn goal(&self, sack: &Sack) -> bool {
        sack.next == self.items && (sack.room == 0 || self.claim != Claim::MoreRoomFitsExactly)
    }

    fn score(&self, sack: &Sack) -> i64 {
        sack.worth
    }

    fn key(&self, sack: &Sack, key: &mut Key) {
        key.add(&sack.next);
        match self.claim {
            Claim::LessRoomIsBetter => key.less_is_better(sack.room),
            _ => key.more_is_better(sack.room),
        }
    }
}

fn sound(items: u32) -> Knapsack {
    Knapsack { items, claim: Claim::MoreRoomIsBetter }
}

#[test]
fn a_false_claim_of_dominance_is_caught_with_both_states() {
    assert!(check!((1..9).map(sound)).dominance_pairs > Some(100));
    for claim in [Claim::LessRoomIsBetter, Claim::MoreRoomFitsExactly] {
        let report = Check::with_view(View::new()).problems([Knapsack { items: 7, claim }]);
        let fault = report.fault.unwrap();
        assert_eq!((fault.kind, fault.places.len()), (FaultKind::FalseDominance, 2), "{fault}");
        assert!(fault.solution.is_some() && fault.to_string().contains("more_is_better"));
    }
}

/// A walk round a ring of eight to its last place. A step costs 3, and a jump of two costs 1 and a ticket.
struct Tickets {
    says_fewer_is_better: bool,
}

impl SearchProblem for Tickets {
    /// The place, the tickets left and the cost.
    type State = (u32, i64, i64);
    type Move = u32;
    type Moves = Range<u32>;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = Objective::Minimize;

    fn root(&self) -> Self::State {
        (0, 2, 0)
    }

    fn moves(&self, &(_, tickets, _): &Self::State, _: Buffer<'_, u32>) -> Range<u32> {
        1..if tickets > 0 { 3 } else { 2 }
    }

    fn apply(&self, (place, tickets, cost): &mut Self::State, stride: u32) {
        *place = (*place + stride) % 8;
        *tickets -= i64::from(stride == 2);
        *cost += if stride == 2 { 1 } else { 3 };
    }

    fn goal(&self, &(place, ..): &Self::State) -> bool {
        place == 7
    }

    fn score(&self, &(.., cost): &Self::State) -> i64 {
        cost
    }

    fn key(&self, &(place, tickets, _): &Self::State, key: &mut Key) {
        key.add(&place);
        key.more_is_better(if self.says_fewer_is_better { -tickets } else { tickets });
    }
}

#[test]
fn so_is_one_where_states_recur() {
    // Under the lower limit the tree does not count as small, and the graph takes its place.
    for max_nodes in [100_000, 60] {
        let check = Check { max_nodes, ..Check::with_view(View::new()) };
        let kind = |says_fewer_is_better| {
            check.problems([Tickets { says_fewer_is_better }]).fault.map(|fault| fault.kind)
        };
        assert_eq!([kind(false), kind(true)], [None, Some(FaultKind::FalseDominance)]);
    }
}

#[test]
fn compare_weighs_dominance_levels_and_the_beam() {
    let cases = compare::cases([sound(14)]);
    let compare = Compare { max_nodes: Some(u64::MAX), ..Compare::of(&cases) };
    let comparison = compare.run(&[]).unwrap();
    assert!(comparison.disagreements.is_empty(), "{comparison}");
    let result = |text| comparison.policies.iter().find(|result| result.policy == text).unwrap();
    let mut search = Search::new(&cases[0].problem).policy("default,strategy=beam").unwrap();
    search.best().unwrap();
    let dominated = search.stats().memo.dominated;
    assert!(dominated > 0 && result("default,strategy=beam").dominated == dominated);
    assert_eq!(result("default,-dominance").dominated, 0);
    assert!(result("default,-levels").is_complete());
    assert!(comparison.to_string().contains("nodes  dominated"), "{comparison}");

    let steps = std::cell::RefCell::new(String::new());
    let on_step = |_, doing: &str| *steps.borrow_mut() += doing;
    let budget = Some(std::time::Duration::from_secs(600));
    let cases = compare::cases([sound(5)]);
    Compare { on_step: Some(&on_step), budget, ..Compare::of(&cases) }.tune().unwrap();
    for term in ["levels", "-dominance", "strategy=beam"] {
        assert!(steps.borrow().contains(term), "{term}");
    }
}

#[test]
fn compare_suspects_dominance_where_its_claim_is_false() {
    let problems = [Knapsack { items: 12, claim: Claim::LessRoomIsBetter }];
    let texts = ["memo,levels", "memo,levels,-dominance"];
    let comparison = compare::policies(problems, Task::Solve, &texts).unwrap();
    assert_eq!(comparison.disagreements[0].policy, "memo,levels");
}

#[test]
fn traces_show_what_dominance_cut() {
    let problem = sound(10);
    let policy: Policy<Knapsack> = "memo".parse().unwrap();
    let mut bytes = Vec::new();
    let mut lines = JsonLines::with_view(&problem, &policy, &mut bytes, Cancel::new(), View::new());
    let mut search = Search::new(&problem).with_policy(&policy).observe(&mut lines);
    search.best().unwrap();
    let dominated = search.stats().memo.dominated as usize;
    drop(search);
    assert!(dominated > 0);
    assert_eq!(String::from_utf8(bytes).unwrap().matches("\"dominated\"").count(), dominated);

    let mut search = Search::new(&problem).with_policy(&policy);
    let trace = Trace::record_with(&mut search, Task::Solve, usize::MAX, View::new());
    assert_eq!(trace.dot().matches("\"dominated\"").count(), dominated);
}
