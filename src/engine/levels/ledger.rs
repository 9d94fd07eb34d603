//! All of a walk that does not depend on the problem's type: its room, its links, and when it ends.

use foldhash::fast::FixedState;
use hashbrown::HashSet;

use super::findings::Findings;
use super::level::Nodes;
use super::links::{Links, NO_LINK};
use super::merge::{Keys, Merger, Merging};
use super::plan::{Aim, GaveWay, WalkEnd, WalkPlan};
use crate::engine::memo::recurring::DEAD_STATE;
use crate::engine::memo::{Cost, MemoUse};
use crate::engine::pass::{Found, PassConfig};
use crate::engine::table::room::Room;
use crate::model::policy::schedule::Schedule;

/// The samples of keys that are kept, and those that it takes to judge by them.
const MOST_SAMPLES: usize = 1 << 12;
const FEWEST_SAMPLES: usize = 64;
/// A walk that has begun to forget states may go round in circles. It gives way after this many times
/// the nodes that it had entered by then.
const FORGETFUL_WORK: u64 = 256;

pub(super) struct Ledger {
    pub plan: WalkPlan,
    pub how: Merging,
    /// The pass's rules less those that depend on the way to a state, if there are such.
    pub schedule: Option<Schedule>,
    pub room: Room,
    pub links: Links,
    pub nodes: u64,
    /// The levels that have begun.
    pub levels: u32,
    pub widest: u64,
    pub least_cost: i64,
    /// The hashes of some keys of earlier levels, and how many samples it has looked for there.
    earlier: HashSet<u64, FixedState>,
    samples: usize,
    repeats: usize,
    most_nodes: u64,
}

impl Ledger {
    pub fn new(plan: WalkPlan, how: Merging, schedule: Option<Schedule>, room: usize) -> Self {
        Self {
            plan,
            how,
            schedule,
            room: Room::new(room),
            links: Links::default(),
            nodes: 0,
            levels: 0,
            widest: 0,
            least_cost: i64::MIN,
            earlier: HashSet::default(),
            samples: 0,
            repeats: 0,
            most_nodes: u64::MAX,
        }
    }

    /// Takes in a part of the next level that is complete.
    pub fn close_part(&mut self, merger: &mut Merger, nodes: &mut Nodes) {
        if let Some(beam) = &mut merger.beam {
            beam.end_level(&mut nodes.ways);
        }
        if !self.how.states_recur {
            merger.keys.clear();
        } else if merger.stats.evictions > 0 {
            self.most_nodes = self.most_nodes.min(self.nodes.saturating_mul(FORGETFUL_WORK));
        }
        for hash in merger.samples.drain(..).take(MOST_SAMPLES - self.earlier.len()) {
            self.samples += 1;
            self.repeats += usize::from(!self.earlier.insert(hash));
        }
    }

    /// Why to leave the rest to the depth-first engine, if at all.
    pub fn reason_to_give_way(&self, merger: &Merger) -> Option<GaveWay> {
        let mostly_repeats = self.samples >= FEWEST_SAMPLES && 2 * self.repeats > self.samples;
        if self.plan.is_optional && mostly_repeats {
            Some(GaveWay::ManyDepths)
        } else if self.nodes > self.most_nodes || merger.has_lost_a_count {
            Some(GaveWay::NoRoom)
        } else {
            merger.graph.as_ref().filter(|graph| graph.is_spoilt).map(|_| GaveWay::NoKey)
        }
    }

    /// Gives each node of a part that is about to be expanded its link.
    pub fn link(
        &mut self,
        nodes: &mut Nodes,
        merger: &mut Merger,
        max_depth: usize,
    ) -> Result<(), GaveWay> {
        let more = nodes.ways.len();
        while !(self.links.reserve(more, &self.room) && self.room.reserve(&mut nodes.links, more)) {
            self.make_room(merger)?;
        }
        let mut deepest = if more == 0 { self.levels } else { 0 };
        nodes.links.extend(nodes.ways.iter().map(|way| {
            deepest = deepest.max(way.depth);
            if way.is_dropped() { NO_LINK } else { self.links.push(way.link) }
        }));
        if deepest as usize > max_depth.min(Keys::MOST_NOTE as usize - 1) {
            return Err(GaveWay::TooDeep);
        }
        Ok(())
    }

    pub fn make_room(&self, merger: &mut Merger) -> Result<(), GaveWay> {
        let has_forgotten =
            self.how.states_recur && merger.forget_oldest(&self.room, self.plan.bytes);
        has_forgotten.then_some(()).ok_or(GaveWay::NoRoom)
    }

    /// Notes that a level begins, and says whether it is within the horizon.
    pub fn begin_level(&mut self, width: usize) -> bool {
        self.widest = self.widest.max(width as u64);
        self.levels = self.levels.saturating_add(1);
        if self.plan.aim == Aim::Cheapest(Cost::Depth) {
            self.least_cost = self.levels.into();
        }
        self.plan.horizon.is_none_or(|horizon| u64::from(self.levels) <= horizon)
    }

    /// The result of a walk that is over, or has given way. `merger` is that of its first part.
    pub fn conclude(
        &mut self,
        (findings, dropped): (Findings, i64),
        merger: &mut Merger,
        config: &PassConfig<'_>,
        gave_way: Option<GaveWay>,
    ) -> WalkEnd {
        let targets = Vec::from_iter(findings.target_was_read.then_some((0, self.plan.target)));
        let best = findings.best.map(|(value, link)| Found {
            value,
            path: self.links.path(link),
            pass: config.number,
            targets,
        });
        self.links = Links::default();
        let has_use_for_costs = gave_way.is_some() || (self.plan.leaves_costs && best.is_some());
        if let (Aim::Cheapest(_), Some(memo), true) =
            (self.plan.aim, &config.memo, has_use_for_costs)
        {
            self.leave_costs(&mut merger.keys, memo);
        }
        if let Some(reason) = gave_way {
            return WalkEnd::GaveWay { reason, best };
        } else if let Some(graph) = merger.graph.take() {
            let mut access = config.memo.map(|memo| memo.table.access(memo.threads));
            return WalkEnd::Mapped(graph.extent(|place| {
                access
                    .as_mut()
                    .map(|access| access.reach(merger.keys.key(place), Some(DEAD_STATE)));
            }));
        }
        match self.plan.aim {
            Aim::Count(_) => WalkEnd::Counted(findings.tally),
            _ => WalkEnd::Searched { best, dropped },
        }
    }

    /// Tells the memo what the states cost, with which the passes cut every dearer way. Both tables are
    /// held for a moment, so this one is first cut down to the states that are nearest the root.
    fn leave_costs(&self, keys: &mut Keys, memo: &MemoUse<'_>) {
        let most_words = self.plan.bytes / 3 / size_of::<u64>();
        if keys.end() > most_words {
            keys.retain(|place, note, _| (place < most_words).then_some(note));
        }
        keys.shrink();
        let mut access = memo.table.access(memo.threads);
        for place in keys.places() {
            let state = keys.key(place);
            if !state.form.is_ordered() {
                let is_depth = self.how.cost == Some(Cost::Depth);
                access.reach(
                    state,
                    Some(if is_depth { keys.note(place) as i64 } else { keys.cost(place) }),
                );
            }
        }
    }
}
