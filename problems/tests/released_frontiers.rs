//! Half-done `Frontier`s that version 0.2.0 wrote through serde must end in the answers of its
//! unstopped runs.
//!
//! A line of the fixture is a problem's name, the answer and the frontier in JSON. A second fixture
//! lists the same frontiers in postcard, a format without field names. They stand for what users have
//! on disk: never regenerate or edit them, nor change the trees of these problems.

use std::fmt::Debug;
use std::ops::{ControlFlow, Range};

use tremaux::{Buffer, Frontier, Key, Objective, Search, SearchProblem, Task};

const FRONTIERS: &str = include_str!("fixtures/v2/frontiers.tsv");
const WITHOUT_NAMES: &[u8] = include_bytes!("fixtures/v2/frontiers.postcard");

/// Ways to fill a sack, an item at a time.
struct Sack<const SCORED: bool>;

/// The weight and value of each item.
const ITEMS: [(u64, i64); 12] = [
    (3, 4),
    (5, 6),
    (2, 3),
    (7, 9),
    (4, 4),
    (3, 4),
    (6, 8),
    (2, 2),
    (5, 7),
    (1, 1),
    (4, 5),
    (2, 3),
];

#[derive(Clone)]
struct Packed {
    items: usize,
    room: u64,
    value: i64,
}

impl<const SCORED: bool> SearchProblem for Sack<SCORED> {
    type State = Packed;
    type Move = u64;
    type Moves = Range<u64>;

    const OBJECTIVE: Objective = if SCORED { Objective::Maximize } else { Objective::None };

    fn root(&self) -> Packed {
        Packed { items: 0, room: 17, value: 0 }
    }

    fn moves(&self, packed: &Packed, _: Buffer<'_, u64>) -> Range<u64> {
        match ITEMS.get(packed.items) {
            Some(&(weight, _)) => 0..1 + u64::from(weight <= packed.room),
            None => 0..0,
        }
    }

    fn apply(&self, packed: &mut Packed, copies: u64) {
        let (weight, value) = ITEMS[packed.items];
        packed.items += 1;
        packed.room -= copies * weight;
        packed.value += copies as i64 * value;
    }

    fn goal(&self, packed: &Packed) -> bool {
        packed.items == ITEMS.len() && packed.room == 0
    }

    fn score(&self, packed: &Packed) -> i64 {
        if SCORED { packed.value } else { 0 }
    }

    fn key(&self, packed: &Packed, key: &mut Key) {
        key.extend(&[packed.items as u64, packed.room]);
    }
}

/// Ways round a clock of 101 hours, on which states recur.
struct Clock<const COSTED: bool>;

/// How far each move turns the hand, and its cost.
const TURNS: [(u64, i64); 3] = [(7, 2), (30, 3), (99, 1)];

impl<const COSTED: bool> SearchProblem for Clock<COSTED> {
    type State = (u64, i64);
    type Move = usize;
    type Moves = Range<usize>;

    const UNBOUNDED: bool = true;
    const OBJECTIVE: Objective = if COSTED { Objective::Minimize } else { Objective::None };

    fn root(&self) -> (u64, i64) {
        (0, 0)
    }

    fn moves(&self, _: &(u64, i64), _: Buffer<'_, usize>) -> Range<usize> {
        0..TURNS.len()
    }

    fn apply(&self, (hour, cost): &mut (u64, i64), turn: usize) {
        *hour = (*hour + TURNS[turn].0) % 101;
        *cost += TURNS[turn].1;
    }

    fn goal(&self, &(hour, _): &(u64, i64)) -> bool {
        hour == 77
    }

    fn score(&self, &(_, cost): &(u64, i64)) -> i64 {
        if COSTED { cost } else { 0 }
    }

    fn key(&self, &(hour, _): &(u64, i64), key: &mut Key) {
        key.push(hour);
    }
}

/// Finishes the task, and gives what every correct search agrees on.
fn answer<P: SearchProblem<Move: Debug>>(mut search: Search<'_, P>, task: Task) -> String {
    match task {
        Task::First => format!("{:?}", search.first().unwrap().map(|found| found.moves)),
        Task::Solve => format!("{:?}", search.best().unwrap().map(|found| found.score)),
        Task::Count { limit: None } => search.count().unwrap().to_string(),
        Task::Count { limit: Some(limit) } => search.count_up_to(limit).unwrap().to_string(),
        Task::Enumerate => search.for_each(|_| ControlFlow::Continue(())).unwrap().to_string(),
        Task::CountByScore => {
            let counts = search.count_by_score().unwrap();
            counts.iter().map(|(score, count)| format!("{score}:{count};")).collect()
        }
        Task::Top { size } => {
            let best = search.top(size as usize).unwrap();
            format!("{:?}", Vec::from_iter(best.iter().map(|found| found.score)))
        }
        Task::Sample { size } => {
            let picks = search.sample(size as usize).unwrap();
            format!("{:?}", Vec::from_iter(picks.iter().map(|found| &found.moves)))
        }
        _ => panic!("no fixture has the task {task}"),
    }
}

fn frontiers_resume<P: SearchProblem<Move: Debug>>(name: &str, problem: &P) {
    let lines = FRONTIERS.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix('\t'));
    let mut resumed = 0;
    for line in lines {
        let (expected, stored) = line.split_once('\t').unwrap();
        let frontier: Frontier = serde_json::from_str(stored).unwrap();
        assert!(!frontier.is_finished(), "{stored}");

        let written_anew = serde_json::to_string(&frontier).unwrap();
        for frontier in [frontier, serde_json::from_str(&written_anew).unwrap()] {
            let task = frontier.task();
            let search = Search::new(problem).resume(frontier).expect(stored);
            assert_eq!(answer(search, task), expected, "{stored}");
        }
        resumed += 1;
    }
    assert!(resumed >= 30, "{name} has {resumed} frontiers");
}

#[test]
fn with_a_key() {
    frontiers_resume("sack", &Sack::<false>);
}

#[test]
fn with_a_score() {
    frontiers_resume("scored-sack", &Sack::<true>);
}

#[test]
fn with_states_that_recur() {
    frontiers_resume("clock", &Clock::<false>);
}

#[test]
fn with_states_that_recur_and_a_cost() {
    frontiers_resume("costed-clock", &Clock::<true>);
}

#[test]
fn a_format_without_field_names_gives_the_same_frontiers() {
    let in_json = FRONTIERS.lines().map(|line| line.rsplit_once('\t').unwrap().1);
    let expected: Vec<Frontier> = in_json.map(|json| serde_json::from_str(json).unwrap()).collect();
    assert_eq!(postcard::from_bytes::<Vec<Frontier>>(WITHOUT_NAMES).unwrap(), expected);
}

#[test]
fn a_format_without_field_names_keeps_what_later_versions_add() {
    let mut search = Search::new(&Sack::<true>).policy("memo,strategy=beam").unwrap().max_nodes(60);
    assert!(search.best().into_result().is_err());
    let frontier = search.frontier().unwrap();
    let in_json = serde_json::to_value(&frontier).unwrap();
    assert!(in_json["task"]["version3"]["levels"][0].is_u64(), "{in_json}");

    let bytes = postcard::to_stdvec(&frontier).unwrap();
    assert_eq!(postcard::from_bytes::<Frontier>(&bytes).unwrap(), frontier);
}
