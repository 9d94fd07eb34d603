//! A frontier as it is stored: through serde, in jobs and results, and, packed, in checkpoints.
//!
//! Each version only adds fields. A `TERSE` record leaves those out while they are empty, and so gives
//! back the very JSON that a job of any version took its checksum and its name from. The other form has
//! every field, as a format without field names needs.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::frontier::{self, Phase};
use super::task;
use crate::engine::{pass, tally};
use crate::model::count::Count;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frontier<const TERSE: bool = true> {
    #[serde(with = "Task")]
    pub task: task::Task,
    pub pass: Pass<TERSE>,
    /// The leftmost is last.
    pub branches: Vec<Branch<TERSE>>,
    pub tally: Tally<TERSE>,
    pub best: Option<Found<TERSE>>,
    pub finished: bool,
    #[serde(default, with = "Scope", skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub scope: task::Scope,
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub kept: Vec<Found<TERSE>>,
    /// The count that a sample is picking from.
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub total: Option<Count>,
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub survey: Survey,
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub origin: Option<(String, u64)>,
    /// The rest of the short cut, which `survey` has no fields for.
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub levels: Vec<Word>,
    /// How many versions of the problem's tree came before the one that its paths are in.
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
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
struct Scope {
    #[serde(deserialize_with = "wide_or_null")]
    within: Option<i64>,
    #[serde(deserialize_with = "wide_or_null")]
    horizon: Option<u64>,
    shortest: bool,
    has_start: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Survey {
    pub nodes: u64,
    pub is_running: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pass<const TERSE: bool = true> {
    pub counting: bool,
    #[serde(deserialize_with = "wide")]
    pub number: u64,
    #[serde(deserialize_with = "wide")]
    pub target: i64,
    #[serde(deserialize_with = "wide")]
    pub nodes_before: u64,
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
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
pub(crate) struct Branch<const TERSE: bool = true> {
    pub path: Vec<u32>,
    pub floor: u32,
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally<const TERSE: bool = true> {
    #[serde(deserialize_with = "wide")]
    pub nodes: u64,
    pub count: Count,
    #[serde(deserialize_with = "wide")]
    pub ceiling: i64,
    pub cut_short: bool,
    /// The classes, as a frontier of version 2 has them outside a job. It is only read.
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub by_value: Option<BTreeMap<i64, Count>>,
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub classes: Vec<Class>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Found<const TERSE: bool = true> {
    #[serde(deserialize_with = "wide")]
    pub value: i64,
    pub path: Vec<u32>,
    #[serde(deserialize_with = "wide")]
    pub pass: u64,
    #[serde(default, skip_serializing_if = "is_left_out::<TERSE, _>")]
    pub targets: Vec<Target>,
}

fn is_left_out<const TERSE: bool, T: Default + PartialEq>(value: &T) -> bool {
    TERSE && *value == T::default()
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

impl Serialize for frontier::Frontier {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Frontier::<false>::from(self.clone()).serialize(to)
    }
}

impl<'de> Deserialize<'de> for frontier::Frontier {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Frontier::<false>::deserialize(from).map(Self::from)
    }
}

fn convert<T, U: From<T>, C: FromIterator<U>>(items: impl IntoIterator<Item = T>) -> C {
    items.into_iter().map(U::from).collect()
}

impl<const TERSE: bool> From<frontier::Frontier> for Frontier<TERSE> {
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
            survey: Survey { nodes: live.short_cut.nodes, is_running: live.short_cut.is_running },
            levels: live.short_cut.notes().into_iter().map(Word).collect(),
            origin: live.origin,
            revision: live.version - 1,
        }
    }
}

impl<const TERSE: bool> From<Frontier<TERSE>> for frontier::Frontier {
    fn from(stored: Frontier<TERSE>) -> Self {
        let Pass { counting, number, target, nodes_before, saved } = stored.pass;
        let saved = saved.into_iter().map(|word| word.0).collect();
        let Survey { nodes, is_running } = stored.survey;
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

impl<const TERSE: bool> From<pass::Branch> for Branch<TERSE> {
    fn from(pass::Branch { path, min_depth, targets }: pass::Branch) -> Self {
        Self { path, floor: min_depth, targets: convert(targets) }
    }
}

impl<const TERSE: bool> From<Branch<TERSE>> for pass::Branch {
    fn from(Branch { path, floor, targets }: Branch<TERSE>) -> Self {
        Self { path, min_depth: floor, targets: convert(targets) }
    }
}

impl<const TERSE: bool> From<tally::Tally> for Tally<TERSE> {
    fn from(live: tally::Tally) -> Self {
        let classes = live.classes().map(|(value, count)| Class(value, count.clone())).collect();
        let tally::Tally { nodes, count, upper_bound, cut_short, .. } = live;
        Self { nodes, count, ceiling: upper_bound, cut_short, by_value: None, classes }
    }
}

impl<const TERSE: bool> From<Tally<TERSE>> for tally::Tally {
    fn from(Tally { nodes, count, ceiling, cut_short, by_value, classes }: Tally<TERSE>) -> Self {
        let mut live = Self { nodes, count, upper_bound: ceiling, cut_short, ..Self::default() };
        let classes = classes.into_iter().map(|Class(value, count)| (value, count));
        for (value, count) in classes.chain(by_value.into_iter().flatten()) {
            live.add_class(value, &count);
        }
        live
    }
}

impl<const TERSE: bool> From<pass::Found> for Found<TERSE> {
    fn from(pass::Found { value, path, pass, targets }: pass::Found) -> Self {
        Self { value, path, pass, targets: convert(targets) }
    }
}

impl<const TERSE: bool> From<Found<TERSE>> for pass::Found {
    fn from(Found { value, path, pass, targets }: Found<TERSE>) -> Self {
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
