//! A frontier as jobs and results have it in JSON, and as checkpoints pack it.
//!
//! Each version only adds fields. A record leaves those out while they are empty, and so gives back the
//! very JSON that a job of any version took its checksum and its name from.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::frontier::{self, Phase};
use super::task;
use crate::engine::{pass, tally};
use crate::model::count::Count;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frontier {
    #[serde(with = "Task")]
    pub task: task::Task,
    pub pass: Pass,
    /// The leftmost is last.
    pub branches: Vec<Branch>,
    pub tally: Tally,
    pub best: Option<Found>,
    pub finished: bool,
    #[serde(default, with = "Scope", skip_serializing_if = "is_default")]
    pub scope: task::Scope,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: Vec<Found>,
    /// The count that a sample is picking from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total: Option<Count>,
    #[serde(default, rename = "survey", skip_serializing_if = "is_default")]
    pub walk: Walk,
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<(String, u64)>,
    /// The rest of the short cut, which `walk` has no fields for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels: Vec<Word>,
    /// How many versions of the problem's tree came before the one that its paths are in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "task::Task", rename_all = "lowercase")]
pub(crate) enum Task {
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

#[derive(Serialize, Deserialize)]
#[serde(remote = "task::Scope")]
pub(super) struct Scope {
    #[serde(deserialize_with = "wide_or_null")]
    within: Option<i64>,
    #[serde(deserialize_with = "wide_or_null")]
    horizon: Option<u64>,
    shortest: bool,
    has_start: bool,
}

/// How far the current walk by levels has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Walk {
    pub nodes: u64,
    pub is_running: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub counting: bool,
    #[serde(deserialize_with = "wide")]
    pub number: u64,
    #[serde(deserialize_with = "wide")]
    pub target: i64,
    #[serde(deserialize_with = "wide")]
    pub nodes_before: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub saved: Vec<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Word(#[serde(deserialize_with = "wide")] pub u64);

/// A depth, and the target that holds from there down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target(pub u32, #[serde(deserialize_with = "wide")] pub i64);

/// A value, and the number of solutions that have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Class(#[serde(deserialize_with = "wide")] pub i64, pub Count);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Branch {
    pub path: Vec<u32>,
    pub floor: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    #[serde(deserialize_with = "wide")]
    pub nodes: u64,
    pub count: Count,
    #[serde(deserialize_with = "wide")]
    pub ceiling: i64,
    pub cut_short: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub classes: Vec<Class>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Found {
    #[serde(deserialize_with = "wide")]
    pub value: i64,
    pub path: Vec<u32>,
    #[serde(deserialize_with = "wide")]
    pub pass: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A whole number, which JSON has as a string if a double could not hold it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number")]
enum Wide<T> {
    Number(T),
    Quoted(String),
}

impl<T: FromStr<Err: Display>> Wide<T> {
    fn number<E: Error>(self) -> Result<T, E> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Quoted(digits) => digits.parse().map_err(E::custom),
        }
    }
}

pub(crate) fn wide<'de, D, T>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + FromStr<Err: Display>,
{
    if from.is_human_readable() { Wide::deserialize(from)?.number() } else { T::deserialize(from) }
}

pub(crate) fn wide_or_null<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + FromStr<Err: Display>,
{
    if from.is_human_readable() {
        Option::deserialize(from)?.map(Wide::number).transpose()
    } else {
        Option::deserialize(from)
    }
}

pub(super) fn convert<T, U: From<T>, C: FromIterator<U>>(items: impl IntoIterator<Item = T>) -> C {
    items.into_iter().map(U::from).collect()
}

impl From<frontier::Frontier> for Frontier {
    fn from(live: frontier::Frontier) -> Self {
        let counting = live.is_counting();
        let frontier::Pass { number, target, nodes_before, saved } = live.pass;
        let saved = saved.into_iter().map(Word).collect();
        Self {
            task: live.task,
            pass: Pass { counting, number, target, nodes_before, saved },
            branches: convert(live.branches),
            tally: live.tally.into(),
            best: live.best.map(Found::from),
            finished: live.finished,
            scope: live.scope,
            kept: convert(live.kept),
            total: if let Phase::Pick { total } = live.phase { Some(total) } else { None },
            walk: Walk { nodes: live.short_cut.nodes, is_running: live.short_cut.is_running },
            levels: live.short_cut.notes().into_iter().map(Word).collect(),
            origin: live.origin,
            revision: live.version - 1,
        }
    }
}

impl From<Frontier> for frontier::Frontier {
    fn from(stored: Frontier) -> Self {
        let Pass { counting, number, target, nodes_before, saved } = stored.pass;
        let saved = saved.into_iter().map(|word| word.0).collect();
        let Walk { nodes, is_running } = stored.walk;
        let short_cut = frontier::ShortCut { nodes, is_running, ..Default::default() };
        Self {
            task: stored.task,
            scope: stored.scope,
            phase: match stored.total {
                Some(total) => Phase::Pick { total },
                None if counting => Phase::Count,
                None => Phase::Prove,
            },
            short_cut: short_cut.with_notes(stored.levels.iter().map(|word| word.0)),
            pass: frontier::Pass { number, target, nodes_before, saved },
            branches: convert(stored.branches),
            tally: stored.tally.into(),
            best: stored.best.map(Found::into),
            kept: convert(stored.kept),
            finished: stored.finished,
            origin: stored.origin,
            version: stored.revision.saturating_add(1),
        }
    }
}

impl From<pass::Branch> for Branch {
    fn from(pass::Branch { path, min_depth, targets }: pass::Branch) -> Self {
        Self { path, floor: min_depth, targets: convert(targets) }
    }
}

impl From<Branch> for pass::Branch {
    fn from(Branch { path, floor, targets }: Branch) -> Self {
        Self { path, min_depth: floor, targets: convert(targets) }
    }
}

impl From<tally::Tally> for Tally {
    fn from(live: tally::Tally) -> Self {
        let classes = live.classes().map(|(value, count)| Class(value, count.clone())).collect();
        let tally::Tally { nodes, count, upper_bound, cut_short, .. } = live;
        Self { nodes, count, ceiling: upper_bound, cut_short, classes }
    }
}

impl From<Tally> for tally::Tally {
    fn from(Tally { nodes, count, ceiling, cut_short, classes }: Tally) -> Self {
        let mut live = Self { nodes, count, upper_bound: ceiling, cut_short, ..Self::default() };
        for Class(value, count) in classes {
            live.add_class(value, &count);
        }
        live
    }
}

impl From<pass::Found> for Found {
    fn from(pass::Found { value, path, pass, targets }: pass::Found) -> Self {
        Self { value, path, pass, targets: convert(targets) }
    }
}

impl From<Found> for pass::Found {
    fn from(Found { value, path, pass, targets }: Found) -> Self {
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
