//! A [`Frontier`](frontier::Frontier) as it goes through serde, in a format of the user's choice.
//!
//! A format without field names cannot tell that a field is missing. So these records keep exactly the
//! fields of format version 2, in their order, and what a later version adds goes into a new variant of
//! the leading enum. An older program refuses a variant that it does not know.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::frontier;
use super::stored::{self, Class, Target, Walk, Word, convert};
use super::task::{Scope, Task};
use crate::model::count::Count;

#[derive(Serialize, Deserialize)]
struct Frontier {
    #[serde(rename = "task")]
    head: Head,
    pass: Pass,
    branches: Vec<Branch>,
    tally: Tally,
    best: Option<Found>,
    finished: bool,
    #[serde(default, with = "stored::Scope")]
    scope: Scope,
    #[serde(default)]
    kept: Vec<Found>,
    #[serde(default)]
    total: Option<Count>,
    #[serde(default, rename = "survey")]
    walk: Walk,
    #[serde(default)]
    origin: Option<(String, u64)>,
}

/// Up to version 2, it was just the task.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Task", rename_all = "lowercase")]
enum Head {
    First,
    Solve,
    Count { limit: Option<u64> },
    Enumerate,
    Top { size: u64 },
    CountByScore,
    Sample { size: u64 },
    Version3(Version3),
}

#[derive(Serialize, Deserialize)]
struct Version3 {
    #[serde(with = "stored::Task")]
    task: Task,
    saved: Vec<Word>,
    levels: Vec<Word>,
    revision: u32,
}

#[derive(Serialize, Deserialize)]
struct Pass {
    counting: bool,
    number: u64,
    target: i64,
    nodes_before: u64,
}

#[derive(Serialize, Deserialize)]
struct Branch {
    path: Vec<u32>,
    floor: u32,
    #[serde(default)]
    targets: Vec<Target>,
}

#[derive(Serialize, Deserialize)]
struct Tally {
    nodes: u64,
    count: Count,
    ceiling: i64,
    cut_short: bool,
    #[serde(default)]
    by_value: Option<BTreeMap<i64, Count>>,
}

#[derive(Serialize, Deserialize)]
struct Found {
    value: i64,
    path: Vec<u32>,
    pass: u64,
    #[serde(default)]
    targets: Vec<Target>,
}

impl Serialize for frontier::Frontier {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Frontier::from(stored::Frontier::from(self.clone())).serialize(to)
    }
}

impl<'de> Deserialize<'de> for frontier::Frontier {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Frontier::deserialize(from).map(stored::Frontier::from).map(Self::from)
    }
}

impl Head {
    fn migrated(self) -> Version3 {
        let task = match self {
            Self::First => Task::First,
            Self::Solve => Task::Solve,
            Self::Count { limit } => Task::Count { limit },
            Self::Enumerate => Task::Enumerate,
            Self::Top { size } => Task::Top { size },
            Self::CountByScore => Task::CountByScore,
            Self::Sample { size } => Task::Sample { size },
            Self::Version3(head) => return head,
        };
        Version3 { task, saved: Vec::new(), levels: Vec::new(), revision: 0 }
    }
}

impl From<stored::Frontier> for Frontier {
    fn from(stored: stored::Frontier) -> Self {
        let stored::Frontier { task, levels, revision, .. } = stored;
        let stored::Pass { counting, number, target, nodes_before, saved } = stored.pass;
        Self {
            head: Head::Version3(Version3 { task, saved, levels, revision }),
            pass: Pass { counting, number, target, nodes_before },
            branches: convert(stored.branches),
            tally: stored.tally.into(),
            best: stored.best.map(Found::from),
            finished: stored.finished,
            scope: stored.scope,
            kept: convert(stored.kept),
            total: stored.total,
            walk: stored.walk,
            origin: stored.origin,
        }
    }
}

impl From<Frontier> for stored::Frontier {
    fn from(read: Frontier) -> Self {
        let Version3 { task, saved, levels, revision } = read.head.migrated();
        let Pass { counting, number, target, nodes_before } = read.pass;
        Self {
            task,
            pass: stored::Pass { counting, number, target, nodes_before, saved },
            branches: convert(read.branches),
            tally: read.tally.into(),
            best: read.best.map(Found::into),
            finished: read.finished,
            scope: read.scope,
            kept: convert(read.kept),
            total: read.total,
            walk: read.walk,
            origin: read.origin,
            levels,
            revision,
        }
    }
}

impl From<stored::Branch> for Branch {
    fn from(stored::Branch { path, floor, targets }: stored::Branch) -> Self {
        Self { path, floor, targets }
    }
}

impl From<Branch> for stored::Branch {
    fn from(Branch { path, floor, targets }: Branch) -> Self {
        Self { path, floor, targets }
    }
}

impl From<stored::Tally> for Tally {
    fn from(stored::Tally { nodes, count, ceiling, cut_short, classes }: stored::Tally) -> Self {
        let by_value = classes.into_iter().map(|Class(value, count)| (value, count)).collect();
        Self { nodes, count, ceiling, cut_short, by_value: Some(by_value) }
    }
}

impl From<Tally> for stored::Tally {
    fn from(Tally { nodes, count, ceiling, cut_short, by_value }: Tally) -> Self {
        let classes = by_value.into_iter().flatten().map(|(value, count)| Class(value, count));
        Self { nodes, count, ceiling, cut_short, classes: classes.collect() }
    }
}

impl From<stored::Found> for Found {
    fn from(stored::Found { value, path, pass, targets }: stored::Found) -> Self {
        Self { value, path, pass, targets }
    }
}

impl From<Found> for stored::Found {
    fn from(Found { value, path, pass, targets }: Found) -> Self {
        Self { value, path, pass, targets }
    }
}
