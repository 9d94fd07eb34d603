//! Merging children into the next level: equal keys become one node, and a dominated one is dropped.

use super::batch::{Batch, Child, SHORT, Shape, Waiting};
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
const CACHED_WORDS: usize = 1 << 16;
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
    /// Set if a count has outgrown the room.
    pub has_lost_a_count: bool,
}

/// Some children of a batch on their way into one part of the next level.
#[derive(Clone, Copy)]
pub(super) struct Arrivals<'a> {
    pub batch: &'a Batch,
    pub numbers: &'a [u32],
    pub parents: &'a Nodes,
    /// Their depth, where a level is a depth.
    pub depth: u32,
    pub how: Merging,
    pub room: &'a Room,
}

struct Merge<'a> {
    merger: &'a mut Merger,
    nodes: &'a mut Nodes,
    from: Arrivals<'a>,
}

impl Merger {
    /// Makes room for the arrivals, and says whether there was any.
    pub fn reserve(&mut self, nodes: &mut Nodes, from: &Arrivals<'_>) -> bool {
        let &Arrivals { batch, parents, how, room, .. } = from;
        let more = from.numbers.len();
        // A record has its key and resources, and up to two words besides.
        let words = batch.long_keys.len() + (SHORT + 2) * more;
        (nodes.len + more) as u64 <= Keys::MOST_NOTE
            && self.keys.reserve(more, words, room)
            && (!how.keeps_ways || room.reserve(&mut nodes.ways, more))
            && (!how.counts || nodes.counts.reserve(more, &parents.counts, room))
            && self.graph.as_mut().is_none_or(|graph| graph.reserve(more, room))
    }

    /// Merges arrivals for which there is room.
    pub fn merge(&mut self, nodes: &mut Nodes, from: &Arrivals<'_>) {
        self.placed.clear();
        let Some(&first) = from.numbers.first() else { return };
        if self.keys.end() > CACHED_WORDS {
            // Where a level has its own table, most hits are on recent records.
            for with_record in
                [false, true].into_iter().take(1 + usize::from(from.how.states_recur))
            {
                let hashes =
                    from.numbers.iter().map(|&number| from.batch.children[number as usize].hash);
                std::hint::black_box(
                    hashes.fold(0, |sum, hash| sum ^ self.keys.touch(hash, with_record)),
                );
            }
        }
        let shape = from.batch.children[first as usize].shape;
        match (from.how.counts, from.how.cost.is_some()) {
            _ if shape.form.is_ordered() || self.graph.is_some() => {
                self.merge_all::<0, false, false>(nodes, from, shape)
            }
            (true, false) => self.merge_by_length::<true, false>(nodes, from, shape),
            (true, true) => self.merge_by_length::<true, true>(nodes, from, shape),
            (false, _) => self.merge_by_length::<false, true>(nodes, from, shape),
        }
        if let Some(beam) = &mut self.beam {
            beam.narrow_if_crowded(&mut nodes.ways);
        }
    }

    #[inline(always)]
    fn merge_by_length<const COUNTS: bool, const COSTS: bool>(
        &mut self,
        nodes: &mut Nodes,
        from: &Arrivals<'_>,
        shape: Shape,
    ) {
        match shape.words {
            1 => self.merge_all::<1, COUNTS, COSTS>(nodes, from, shape),
            2 => self.merge_all::<2, COUNTS, COSTS>(nodes, from, shape),
            3 => self.merge_all::<3, COUNTS, COSTS>(nodes, from, shape),
            _ => self.merge_all::<0, false, false>(nodes, from, shape),
        }
    }

    /// Keys nearly always have one `shape`. If that is `LEN` words long, they get code without loops and
    /// without questions, which is twice as fast. A `LEN` of 0 is for any other.
    #[inline(never)]
    fn merge_all<const LEN: usize, const COUNTS: bool, const COSTS: bool>(
        &mut self,
        nodes: &mut Nodes,
        from: &Arrivals<'_>,
        shape: Shape,
    ) {
        let from = *from;
        let mut merge = Merge { merger: self, nodes, from };
        for &number in from.numbers {
            let waiting = &from.batch.children[number as usize];
            if !COUNTS
                && merge.merger.beam.as_mut().is_some_and(|beam| beam.turns_away(&waiting.child))
            {
                continue;
            }
            let node = if LEN == 0 {
                merge.any(number, waiting)
            } else if waiting.shape == shape {
                let key = Hashed {
                    form: shape.form.unordered(),
                    words: &waiting.short[..LEN],
                    hash: waiting.hash,
                };
                merge.by_equality(&waiting.child, key, COUNTS, COSTS)
            } else {
                merge.merger.merge_all::<0, false, false>(
                    merge.nodes,
                    &Arrivals { numbers: &[number], ..from },
                    shape,
                );
                None
            };
            if let Some(node) = node {
                merge.merger.placed.push((number, node as u32));
            }
        }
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

/// Each way to merge a child gives the node that is to get its state, unless another stands for it.
impl Merge<'_> {
    #[inline(always)]
    fn any(&mut self, number: u32, waiting: &Waiting) -> Option<usize> {
        let (child, Arrivals { batch, how, .. }) = (&waiting.child, self.from);
        let Some((key, resources)) = batch.key(waiting) else {
            self.merger.graph.iter_mut().for_each(Graph::spoil);
            return self.add(child, 0, how.counts);
        };
        if key.form.is_ordered() {
            return match (key.words, resources) {
                (&[word], &[resource]) => {
                    self.by_dominance(child, Hashed { words: &[word], ..key }, &[resource])
                }
                (&[first, second], &[resource]) => {
                    self.by_dominance(child, Hashed { words: &[first, second], ..key }, &[resource])
                }
                _ => self.by_dominance(child, key, resources),
            };
        }
        let node = self.by_equality(child, key, how.counts, how.cost.is_some());
        if let Some(graph) = &mut self.merger.graph
            && let Some(place) = self.merger.keys.probe(key).place
        {
            let is_goal = batch.goals.binary_search(&number).is_ok();
            graph.add(
                self.from.parents.ways.get(child.parent as usize),
                child.value,
                place,
                node.map(|_| is_goal),
            );
        }
        node
    }

    #[inline(always)]
    fn cost(&self, child: &Child) -> i64 {
        if self.from.how.cost == Some(Cost::Depth) { self.from.depth.into() } else { -child.value }
    }

    #[inline(always)]
    fn by_equality(
        &mut self,
        child: &Child,
        key: Hashed<'_>,
        counts: bool,
        costs: bool,
    ) -> Option<usize> {
        let cost = self.cost(child);
        let keys = &mut self.merger.keys;
        let probe = keys.probe(key);
        let Some(place) = probe.place else {
            let data = &[cost as u64][..usize::from(costs)];
            let place = keys.insert(probe, key, self.nodes.len as u64, data);
            self.sample(key);
            return self.add(child, place, counts);
        };
        self.merger.stats.hits += 1;
        let node = Keys::found(probe).0 as usize;
        if costs && cost < probe.first as i64 {
            *keys.first_word(place, key) = cost as u64;
            return self.improve(child, node, place, counts);
        }
        if counts && (!costs || cost == probe.first as i64) {
            let Arrivals { parents, room, .. } = self.from;
            if !self.nodes.counts.add(node, &parents.counts, child.parent, room) {
                self.merger.has_lost_a_count = true;
            }
        }
        None
    }

    #[inline(always)]
    fn by_dominance(&mut self, child: &Child, key: Hashed<'_>, resources: &[u64]) -> Option<usize> {
        let standing = Standing { cost: self.cost(child), resources };
        let Merger { keys, stats, .. } = &mut *self.merger;
        let probe = keys.probe(key);
        if let Some((_, better)) = keys.find_no_worse(probe, key, standing) {
            stats.hits += 1;
            stats.dominated += u64::from(!better.resources.iter().eq(resources));
            return None;
        }
        let place = keys.insert_standing(probe, key, self.nodes.len as u64, standing, |node| {
            stats.hits += 1;
            stats.dominated += 1;
            // Where states recur, the node may be of another level.
            if !self.from.how.states_recur {
                self.nodes.ways[node as usize].bound = NO_VALUE;
            }
        });
        if probe.place.is_none() {
            self.sample(key);
        }
        self.add(child, place, false)
    }

    #[inline(always)]
    fn sample(&mut self, key: Hashed<'_>) {
        if (key.hash >> 42).is_multiple_of(SAMPLED) && !self.from.how.states_recur {
            std::hint::cold_path();
            self.merger.samples.push(key.hash);
        }
    }

    #[inline(always)]
    fn way(&self, &Child { parent, index, value, bound }: &Child, place: Place) -> Way {
        let parents = self.from.parents;
        let depth = parents.ways.get(parent as usize).map_or(0, |parent| parent.depth + 1);
        Way { value, bound, link: parents.link_to(parent, index), depth, place: place as u32 }
    }

    #[inline(always)]
    fn add(&mut self, child: &Child, place: Place, counts: bool) -> Option<usize> {
        if !counts || self.from.how.keeps_ways {
            self.nodes.ways.push(self.way(child, place));
        }
        if counts {
            self.nodes.counts.push(&self.from.parents.counts, child.parent);
        }
        self.merger.stats.stores += 1;
        self.nodes.len += 1;
        Some(self.nodes.len - 1)
    }

    /// Takes a cheaper way to a node. Where states recur, that node may be of another level.
    #[inline(always)]
    fn improve(&mut self, child: &Child, node: usize, place: Place, counts: bool) -> Option<usize> {
        if self.from.how.states_recur {
            return self.add(child, place, false);
        }
        if !counts || self.from.how.keeps_ways {
            self.nodes.ways[node] = self.way(child, place);
        }
        if counts {
            self.nodes.counts.set(node, self.from.parents.counts.get(child.parent as usize));
        }
        Some(node)
    }
}
