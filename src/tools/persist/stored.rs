//! A frontier as files hold it. Version 2 only adds fields, which are left out while they are empty,
//! so these types also give back the very JSON that version 1 took its checksums and names from.

use serde::{Deserialize, Serialize};

use super::json::{wide, wide_or_null};
use crate::Count;
use crate::frontier as live;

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
}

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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tally {
    #[serde(deserialize_with = "wide")]
    pub nodes: u64,
    pub count: Count,
    #[serde(deserialize_with = "wide")]
    pub ceiling: i64,
    pub cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Best {
    #[serde(deserialize_with = "wide")]
    pub value: i64,
    pub path: Vec<u32>,
    #[serde(deserialize_with = "wide")]
    pub pass: u64,
}

impl From<live::Task> for Task {
    fn from(task: live::Task) -> Self {
        match task {
            live::Task::First => Self::First,
            live::Task::Solve => Self::Solve,
            live::Task::Count { limit } => Self::Count { limit },
            live::Task::Enumerate => Self::Enumerate,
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

impl From<live::Frontier> for Frontier {
    fn from(frontier: live::Frontier) -> Self {
        let live::Frontier { task, pass, branches, tally, best, finished } = frontier;
        let live::Pass { counting, number, target, nodes_before } = pass;
        let branch = |live::Branch { path, floor }| Branch { path, floor };
        Self {
            task: task.into(),
            pass: Pass { counting, number, target, nodes_before },
            branches: branches.into_iter().map(branch).collect(),
            tally: tally.into(),
            best: best.map(Best::from),
            finished,
        }
    }
}

impl From<Frontier> for live::Frontier {
    fn from(frontier: Frontier) -> Self {
        let Frontier { task, pass, branches, tally, best, finished } = frontier;
        let Pass { counting, number, target, nodes_before } = pass;
        let branch = |Branch { path, floor }| live::Branch { path, floor };
        Self {
            task: task.into(),
            pass: live::Pass { counting, number, target, nodes_before },
            branches: branches.into_iter().map(branch).collect(),
            tally: tally.into(),
            best: best.map(Best::into),
            finished,
        }
    }
}

impl From<live::Tally> for Tally {
    fn from(live::Tally { nodes, count, ceiling, cut_short }: live::Tally) -> Self {
        Self { nodes, count, ceiling, cut_short }
    }
}

impl From<Tally> for live::Tally {
    fn from(Tally { nodes, count, ceiling, cut_short }: Tally) -> Self {
        Self { nodes, count, ceiling, cut_short }
    }
}

impl From<live::Best> for Best {
    fn from(live::Best { value, path, pass }: live::Best) -> Self {
        Self { value, path, pass }
    }
}

impl From<Best> for live::Best {
    fn from(Best { value, path, pass }: Best) -> Self {
        Self { value, path, pass }
    }
}
