//! Merging children into the next level: equal keys become one node, and a dominated one is dropped.

use super::batch::{Batch, Child};
use super::beam::Beam;
use super::graph::Graph;
use super::level::{Nodes, Way};
use super::plan::{Aim, WalkPlan};
use crate::engine::memo::{Cost, Counts, MemoStats};
use crate::engine::table::dominance::Standing;
use crate::engine::table::keys::Hashed;
use crate::engine::table::room::Room;
use crate::engine::table::{Place, Table};
use crate::model::problem::NO_VALUE;

/// A record's note is its node's number. Where two ways to a state differ, its data is the least cost.
pub(super) type Keys = Table<9>;

/// A smaller table stays in the cache, and gains nothing from being read ahead.
const CACHED_BYTES: usize = 1 << 18;
/// One new key in this many is a sample, by its hash, so that the same keys are sampled at each level.
const SAMPLED: u64 = 64;

/// What a walk keeps of its nodes, and how it tells two ways to one state apart.
#[derive(Clone, Copy)]
pub(super) struct Merging {
    pub keeps_ways: bool,
    pub counts: bool,
    /// Only the cheaper way is kept.
    pub cost: Option<Cost>,
    /// Ways of different values are different nodes.
    pub keys_on_value: bool,
    pub states_recur: bool,
}

impl Merging {
    pub fn new(plan: &WalkPlan, is_scored: bool, holds_states: bool) -> Self {
        let counts = matches!(plan.aim, Aim::Count(_));
        let cost = match plan.aim {
            Aim::Count(Counts::AtTarget) | Aim::Best => is_scored.then_some(Cost::Score),
            Aim::Cheapest(cost) => Some(cost),
            Aim::Count(_) | Aim::Extent => None,
        };
        Self {
            keeps_ways: !counts || !holds_states,
            counts,
            cost,
            keys_on_value: counts && is_scored && cost.is_none(),
            states_recur: plan.aim.states_recur(),
        }
    }
}

/// All of one part of the next level but its nodes.
#[derive(Default)]
pub(super) struct Merger {
    pub keys: Keys,
    pub beam: Option<Beam>,
    pub graph: Option<Graph>,
    /// The hashes of some of this level's keys.
    pub samples: Vec<u64>,
    pub stats: MemoStats,
    /// The children of the last batch that are now nodes, with the number of each node.
    pub placed: Vec<(u32, u32)>,
}

/// One batch's way into one part.
struct Merge<'a> {
    merger: &'a mut Merger,
    nodes: &'a mut Nodes,
    parents: &'a Nodes,
    how: Merging,
}

impl Merger {
    /// Makes room for these children of a batch, and says whether there was any.
    pub fn reserve(
        &mut self,
        (nodes, parents): (&mut Nodes, &Nodes),
        (batch, children): (&Batch, &[u32]),
        how: Merging,
        room: &Room,
    ) -> bool {
        let more = children.len();
        // A record has its key and resources, and up to two words besides.
        let words = batch.keys.words.len() + 2 * more;
        (nodes.len + more) as u64 <= Keys::MOST_NOTE
            && self.keys.reserve(more, words, room)
            && (!how.keeps_ways || room.reserve(&mut nodes.ways, more))
            && (!how.counts || nodes.counts.reserve(more, &parents.counts, room))
            && self.graph.as_mut().is_none_or(|graph| graph.reserve(more, room))
    }

    /// Merges children for which there is room. False if a count then needs more.
    pub fn merge(
        &mut self,
        (nodes, parents): (&mut Nodes, &Nodes),
        (batch, children): (&Batch, &[u32]),
        how: Merging,
        room: &Room,
    ) -> bool {
        self.placed.clear();
        if self.keys.bytes() > CACHED_BYTES {
            for with_record in [false, true] {
                let hashes = children.iter().map(|&child| batch.children[child as usize].1.hash);
                std::hint::black_box(
                    hashes.fold(0, |sum, hash| sum ^ self.keys.touch(hash, with_record)),
                );
            }
        }
        let mut merge = Merge { merger: self, nodes, parents, how };
        let has_room = match (how.counts, how.cost.is_some()) {
            (true, false) => merge.run::<true, false>(batch, children, room),
            (true, true) => merge.run::<true, true>(batch, children, room),
            (false, true) => merge.run::<false, true>(batch, children, room),
            (false, false) => merge.run::<false, false>(batch, children, room),
        };
        if let Some(beam) = &mut self.beam {
            beam.narrow_if_crowded(&mut nodes.ways);
        }
        has_room
    }

    /// Where states recur and room is short, drops the oldest quarter of the keys. A state that is
    /// reached again is then expanded again, which most puzzles never come to: their moves lead back
    /// only to the last few levels. False once that would not help.
    pub fn forget_oldest(&mut self, room: &Room, cap: usize) -> bool {
        let bytes = self.keys.bytes();
        let quarter = self.keys.end() / 4;
        if self.graph.is_some() || quarter * size_of::<u64>() <= cap / 32 {
            return false;
        }
        self.keys.retain(|place, note, _| {
            self.stats.evictions += u64::from(place <= quarter + 1);
            (place > quarter + 1).then_some(note)
        });
        self.keys.shrink();
        room.give_back(bytes - self.keys.bytes());
        true
    }

    /// Where states recur, whether a better way to this one's state has been found since.
    #[inline]
    pub fn is_outdone(&self, way: &Way) -> bool {
        let place = way.place as Place;
        // Forgetting moves the records.
        place != 0
            && self.stats.evictions == 0
            && (self.keys.is_dead(place) || self.keys.cost(place) < -way.value)
    }
}

impl Merge<'_> {
    fn run<const COUNTS: bool, const COSTS: bool>(
        &mut self,
        batch: &Batch,
        children: &[u32],
        room: &Room,
    ) -> bool {
        let mut has_room = true;
        for &number in children {
            let (child, keyed) = &batch.children[number as usize];
            if !COUNTS && self.merger.beam.as_mut().is_some_and(|beam| beam.turns_away(child)) {
                continue;
            }
            match batch.key(keyed) {
                Some((key, resources)) if COSTS && key.form.is_ordered() => {
                    self.by_dominance(number, child, key, resources);
                }
                Some((key, _)) => {
                    has_room &= self.by_equality::<COUNTS, COSTS>(number, child, key, room)
                }
                None => {
                    self.merger.graph.iter_mut().for_each(Graph::spoil);
                    self.add::<COUNTS>(number, child, 0);
                }
            }
        }
        has_room
    }

    #[inline(always)]
    fn cost(&self, child: &Child) -> i64 {
        self.how.cost.map_or(0, |cost| cost.of(child.value, child.depth as usize))
    }

    #[inline(always)]
    fn by_equality<const COUNTS: bool, const COSTS: bool>(
        &mut self,
        number: u32,
        child: &Child,
        key: Hashed<'_>,
        room: &Room,
    ) -> bool {
        let cost = if COSTS { self.cost(child) } else { 0 };
        let keys = &mut self.merger.keys;
        let probe = keys.probe(key);
        let Some(place) = probe.place else {
            let data = if COSTS { &[cost as u64][..] } else { &[] };
            let place = keys.insert(probe, key, self.nodes.len as u64, data);
            self.note_key(key);
            self.add::<COUNTS>(number, child, place);
            if !COUNTS && !COSTS {
                self.note_edge(child, place, true);
            }
            return true;
        };
        self.merger.stats.hits += 1;
        let node = keys.note(place) as usize;
        let held = if COSTS { keys.data(place)[0] as i64 } else { 0 };
        if cost < held {
            keys.data_mut(place)[0] = cost as u64;
            self.improve::<COUNTS>(number, child, node, place);
        } else if COUNTS && cost == held {
            return self.nodes.counts.add(
                node,
                self.parents.counts.get(child.parent as usize),
                room,
            );
        } else if !COUNTS && !COSTS {
            self.note_edge(child, place, false);
        }
        true
    }

    #[inline(never)]
    fn by_dominance(&mut self, number: u32, child: &Child, key: Hashed<'_>, resources: &[u64]) {
        let standing = Standing { cost: self.cost(child), resources };
        let Merger { keys, stats, .. } = &mut *self.merger;
        let probe = keys.probe(key);
        if let Some(place) = keys.find_no_worse(probe, standing) {
            stats.hits += 1;
            stats.dominated += u64::from(keys.standing(place).resources != resources);
            return;
        }
        let place = keys.insert_standing(probe, key, self.nodes.len as u64, standing, |node| {
            stats.hits += 1;
            stats.dominated += 1;
            // Where states recur, the node may be of another level.
            if !self.how.states_recur {
                self.nodes.ways[node as usize].bound = NO_VALUE;
            }
        });
        if probe.place.is_none() {
            self.note_key(key);
        }
        self.add::<false>(number, child, place);
    }

    #[inline(always)]
    fn note_key(&mut self, key: Hashed<'_>) {
        if (key.hash >> 26).is_multiple_of(SAMPLED) && !self.how.states_recur {
            self.merger.samples.push(key.hash);
        }
    }

    #[inline(always)]
    fn way(&self, child: &Child, place: Place) -> Way {
        let &Child { value, bound, depth, .. } = child;
        let link = self.parents.link_to(child.parent, child.index);
        Way { value, bound, link, depth, place: place as u32 }
    }

    #[inline(always)]
    fn add<const COUNTS: bool>(&mut self, number: u32, child: &Child, place: Place) {
        if self.how.keeps_ways {
            self.nodes.ways.push(self.way(child, place));
        }
        if COUNTS {
            self.nodes.counts.push(self.parents.counts.get(child.parent as usize));
        }
        self.merger.placed.push((number, self.nodes.len as u32));
        self.merger.stats.stores += 1;
        self.nodes.len += 1;
    }

    /// Takes a cheaper way to a node.
    #[inline(always)]
    fn improve<const COUNTS: bool>(
        &mut self,
        number: u32,
        child: &Child,
        node: usize,
        place: Place,
    ) {
        if self.how.states_recur {
            return self.add::<false>(number, child, place);
        }
        if self.how.keeps_ways {
            self.nodes.ways[node] = self.way(child, place);
        }
        if COUNTS {
            self.nodes.counts.set(node, self.parents.counts.get(child.parent as usize));
        }
        self.merger.placed.push((number, node as u32));
    }

    fn note_edge(&mut self, child: &Child, place: Place, is_new: bool) {
        if let Some(graph) = &mut self.merger.graph {
            graph.add(self.parents.ways.get(child.parent as usize), child, place, is_new);
        }
    }
}
