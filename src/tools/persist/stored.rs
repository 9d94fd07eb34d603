//! A job's frontier as files hold it. Version 2 only adds fields, which are left out while they are empty,
//! so these types also give back the very JSON that version 1 took its checksums and names from.

use serde::{Deserialize, Serialize};

use super::json::{wide, wide_or_null};
use crate::model::count::Count;

mod live {
    pub(super) use crate::engine::pass::{Branch, Found};
    pub(super) use crate::engine::tally::Tally;
    pub(super) use crate::run::frontier::{Frontier, Pass, Scope, SurveyState};
    pub(super) use crate::run::task::Task;
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Task {
    First,
    Solve,
    Count {
        #[serde(deserialize_with = "wide_or_null")]
        limit: Option<u64>,
    },
    Enumerate,
    Top {
        #[serde(deserialize_with = "wide")]
        size: u64,
    },
    CountByScore,
    Sample {
        #[serde(deserialize_with = "wide")]
        size: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Frontier {
    pub task: Task,
    pub pass: Pass,
    /// The leftmost is last.
    pub branches: Vec<Branch>,
    pub tally: Tally,
    pub best: Option<Best>,
    pub finished: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope: Scope,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: Vec<Best>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Scope {
    #[serde(deserialize_with = "wide_or_null")]
    within: Option<i64>,
    #[serde(deserialize_with = "wide_or_null")]
    horizon: Option<u64>,
    shortest: bool,
    has_start: bool,
}

/// A depth, and the target that holds from there down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Target(u32, #[serde(deserialize_with = "wide")] i64);

/// A value, and the number of solutions that have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Class(#[serde(deserialize_with = "wide")] i64, Count);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pass {
    pub counting: bool,
    #[serde(deserialize_with = "wide")]
    pub number: u64,
    #[serde(deserialize_with = "wide")]
    pub target: i64,
    #[serde(deserialize_with = "wide")]
    pub nodes_before: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Branch {
    pub path: Vec<u32>,
    pub floor: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    targets: Vec<Target>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tally {
    #[serde(deserialize_with = "wide")]
    pub nodes: u64,
    pub count: Count,
    #[serde(deserialize_with = "wide")]
    pub ceiling: i64,
    pub cut_short: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    classes: Vec<Class>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Best {
    #[serde(deserialize_with = "wide")]
    pub value: i64,
    pub path: Vec<u32>,
    #[serde(deserialize_with = "wide")]
    pub pass: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    targets: Vec<Target>,
}

impl From<live::Task> for Task {
    fn from(task: live::Task) -> Self {
        match task {
            live::Task::First => Self::First,
            live::Task::Solve => Self::Solve,
            live::Task::Count { limit } => Self::Count { limit },
            live::Task::Enumerate => Self::Enumerate,
            live::Task::Top { size } => Self::Top { size },
            live::Task::CountByScore => Self::CountByScore,
            live::Task::Sample { size } => Self::Sample { size },
        }
    }
}

impl From<Task> for live::Task {
    fn from(task: Task) -> Self {
        match task {
            Task::First => Self::First,
            Task::Solve => Self::Solve,
            Task::Count { limit } => Self::Count { limit },
            Task::Enumerate => Self::Enumerate,
            Task::Top { size } => Self::Top { size },
            Task::CountByScore => Self::CountByScore,
            Task::Sample { size } => Self::Sample { size },
        }
    }
}

/// For `#[serde(with)]` on a live task.
pub(super) mod task {
    use super::*;

    pub fn serialize<S: serde::Serializer>(task: &live::Task, to: S) -> Result<S::Ok, S::Error> {
        Task::from(*task).serialize(to)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(from: D) -> Result<live::Task, D::Error> {
        Task::deserialize(from).map(Task::into)
    }
}

fn convert<T, U: From<T>, C: FromIterator<U>>(items: impl IntoIterator<Item = T>) -> C {
    items.into_iter().map(U::from).collect()
}

impl From<live::Frontier> for Frontier {
    fn from(frontier: live::Frontier) -> Self {
        let live::Pass { counting, number, target, nodes_before } = frontier.pass;
        let live::Scope { within, horizon, shortest, has_start } = frontier.scope;
        Self {
            task: frontier.task.into(),
            pass: Pass { counting, number, target, nodes_before },
            branches: convert(frontier.branches),
            tally: frontier.tally.into(),
            best: frontier.best.map(Best::from),
            finished: frontier.finished,
            scope: Scope { within, horizon, shortest, has_start },
            kept: convert(frontier.kept),
        }
    }
}

impl From<Frontier> for live::Frontier {
    fn from(frontier: Frontier) -> Self {
        let Pass { counting, number, target, nodes_before } = frontier.pass;
        let Scope { within, horizon, shortest, has_start } = frontier.scope;
        Self {
            task: frontier.task.into(),
            pass: live::Pass { counting, number, target, nodes_before },
            branches: convert(frontier.branches),
            tally: frontier.tally.into(),
            best: frontier.best.map(Best::into),
            finished: frontier.finished,
            scope: live::Scope { within, horizon, shortest, has_start },
            kept: convert(frontier.kept),
            // Jobs neither pick samples nor survey.
            total: None,
            survey: live::SurveyState::default(),
            origin: None,
        }
    }
}

impl From<live::Branch> for Branch {
    fn from(live::Branch { path, min_depth, targets }: live::Branch) -> Self {
        Self { path, floor: min_depth, targets: convert(targets) }
    }
}

impl From<Branch> for live::Branch {
    fn from(Branch { path, floor, targets }: Branch) -> Self {
        Self { path, min_depth: floor, targets: convert(targets) }
    }
}

impl From<live::Tally> for Tally {
    fn from(tally: live::Tally) -> Self {
        let classes = tally.classes().map(|(value, count)| Class(value, count.clone())).collect();
        let live::Tally { nodes, count, upper_bound, cut_short, by_value: _ } = tally;
        Self { nodes, count, ceiling: upper_bound, cut_short, classes }
    }
}

impl From<Tally> for live::Tally {
    fn from(Tally { nodes, count, ceiling, cut_short, classes }: Tally) -> Self {
        let mut tally = Self { nodes, count, upper_bound: ceiling, cut_short, by_value: None };
        classes.iter().for_each(|Class(value, count)| tally.add_class(*value, count));
        tally
    }
}

impl From<live::Found> for Best {
    fn from(live::Found { value, path, pass, targets }: live::Found) -> Self {
        Self { value, path, pass, targets: convert(targets) }
    }
}

impl From<Best> for live::Found {
    fn from(Best { value, path, pass, targets }: Best) -> Self {
        Self { value, path, pass, targets: convert(targets) }
    }
}

impl From<(u32, i64)> for Target {
    fn from((depth, target): (u32, i64)) -> Self {
        Self(depth, target)
    }
}

impl From<Target> for (u32, i64) {
    fn from(Target(depth, target): Target) -> Self {
        (depth, target)
    }
}
