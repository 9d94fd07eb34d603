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
use crate::model::out_of_line::drop_out_of_line;
use crate::model::problem::NO_VALUE;

/// A record's note is its node's number, or its depth if nothing else tells ways apart. Where their scores
/// do, its data is the least cost.
pub(super) type Keys = Table<9>;

/// A smaller table stays in the cache, and gains nothing from being read ahead.
const CACHED_WORDS: usize = 1 << 14;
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

/// The node that is to get a child's state, if `is_made`.
struct Placement {
    node: usize,
    is_made: bool,
}

impl Placement {
    const NONE: Self = Self { node: 0, is_made: false };
}

impl Arrivals<'_> {
    #[inline(always)]
    fn way(&self, &Child { parent, index, value, bound }: &Child, place: Place) -> Way {
        let depth = match self.parents.ways.get(parent as usize) {
            Some(parent) if self.how.states_recur => parent.depth + 1,
            _ => self.depth,
        };
        Way { value, bound, link: self.parents.link_to(parent, index), depth, place: place as u32 }
    }
}

struct Merge<'a> {
    merger: &'a mut Merger,
    nodes: &'a mut Nodes,
    from: Arrivals<'a>,
}

drop_out_of_line!(Merger);

impl Merger {
    /// Readies it for one of so many parts of each level.
    pub fn share(&mut self, plan: &WalkPlan, parts: usize) {
        if let Some(width) = plan.width {
            self.beam.get_or_insert_with(|| Beam::new(width)).width = width.div_ceil(parts);
        }
        if plan.aim == Aim::Extent {
            self.graph.get_or_insert_default();
        }
    }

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
            && self.beam.as_mut().is_none_or(|beam| beam.reserve(nodes.len + more, room))
            && self.graph.as_mut().is_none_or(|graph| graph.reserve(more, room))
    }

    /// Merges arrivals for which there is room.
    pub fn merge(&mut self, nodes: &mut Nodes, from: &Arrivals<'_>) {
        self.placed.resize(from.numbers.len(), (0, 0));
        let Some(&first) = from.numbers.first() else { return };
        if self.keys.end() > CACHED_WORDS {
            self.read_ahead(nodes, from);
        }
        let shape = from.batch.waiting[first as usize].shape;
        match (from.how.counts, from.how.cost == Some(Cost::Score)) {
            _ if shape.form.is_ordered() || self.graph.is_some() => {
                self.merge_all::<0, false, false>(nodes, from, shape)
            }
            (true, false) => self.merge_by_length::<true, false>(nodes, from, shape),
            (true, true) => self.merge_by_length::<true, true>(nodes, from, shape),
            (false, true) => self.merge_by_length::<false, true>(nodes, from, shape),
            (false, false) => self.merge_by_length::<false, false>(nodes, from, shape),
        }
        if from.how.keeps_ways && !from.how.states_recur {
            self.take_better_ways(nodes, from);
        }
        if let Some(beam) = &mut self.beam {
            beam.note_arrivals(from.numbers.len(), &mut nodes.ways);
        }
    }

    /// Reads what merging will, in loops without branches, so that the cache misses overlap.
    fn read_ahead(&self, nodes: &Nodes, from: &Arrivals<'_>) {
        let hashes = from.numbers.iter().map(|&number| from.batch.waiting[number as usize].hash);
        let mut sum = hashes.clone().fold(0, |sum, hash| sum ^ self.keys.likely_place(hash) as u64);
        // Where a level has its own table, most hits are on recent records.
        if from.how.states_recur || self.keys.end() > 16 * CACHED_WORDS {
            let notes = hashes.map(|hash| self.keys.likely_note(hash));
            sum ^= notes
                .fold(0, |sum, node| sum ^ nodes.counts.lowest_word(node as usize).unwrap_or(node));
        }
        std::hint::black_box(sum);
    }

    fn take_better_ways(&self, nodes: &mut Nodes, from: &Arrivals<'_>) {
        for &(number, node) in &self.placed {
            let way = &mut nodes.ways[node as usize];
            let child = &from.batch.waiting[number as usize].child;
            // A new node has its way already, and may have been dominated since.
            way.bound =
                std::hint::select_unpredictable(child.value == way.value, way.bound, child.bound);
            way.value = child.value;
            way.link = from.parents.link_to(child.parent, child.index);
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
        let mut placed = 0;
        for &number in from.numbers {
            let waiting = &from.batch.waiting[number as usize];
            let beam = merge.merger.beam.as_mut();
            if !COUNTS && beam.is_some_and(|beam| beam.turns_away(&waiting.child)) {
                continue;
            }
            let Placement { node, is_made } = if LEN == 0 {
                merge.any(number, waiting)
            } else if waiting.shape == shape {
                let (words, hash) = (&waiting.short[..LEN], waiting.hash);
                let key = Hashed { form: shape.form.unordered(), words, hash };
                merge.by_equality(&waiting.child, key, COUNTS, COSTS)
            } else {
                merge.merger.merge_one(merge.nodes, &from, number)
            };
            merge.merger.placed[placed] = (number, node as u32);
            placed += usize::from(is_made);
        }
        self.placed.truncate(placed);
    }

    #[inline(never)]
    fn merge_one(&mut self, nodes: &mut Nodes, from: &Arrivals<'_>, number: u32) -> Placement {
        Merge { merger: self, nodes, from: *from }.any(number, &from.batch.waiting[number as usize])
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
    #[inline(always)]
    fn any(&mut self, number: u32, waiting: &Waiting) -> Placement {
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
        let node = self.by_equality(child, key, how.counts, how.cost == Some(Cost::Score));
        if let Some(graph) = &mut self.merger.graph
            && let Some(place) = self.merger.keys.probe(key).place
        {
            let is_goal = batch.goals.binary_search(&number).is_ok();
            graph.add(
                self.from.parents.ways.get(child.parent as usize),
                child.value,
                place,
                node.is_made.then_some(is_goal),
            );
        }
        node
    }

    #[inline(always)]
    fn by_equality(
        &mut self,
        child: &Child,
        key: Hashed<'_>,
        counts: bool,
        costs: bool,
    ) -> Placement {
        let cost = -child.value;
        let keys = &mut self.merger.keys;
        let probe = keys.probe(key);
        let Some(place) = probe.place else {
            let data = &[cost as u64][..usize::from(costs)];
            let is_by_depth = !counts && !costs;
            let note = if is_by_depth { self.from.depth.into() } else { self.nodes.len as u64 };
            let place = keys.insert(probe, key, note, data);
            self.sample(key);
            return self.add(child, place, counts);
        };
        self.merger.stats.hits += 1;
        let node = Keys::found(probe).0 as usize;
        if costs && !counts && !self.from.how.states_recur {
            // Which way is better cannot be predicted, so it is decided without a branch.
            *keys.first_word(place, key) = cost.min(probe.first as i64) as u64;
            return Placement { node, is_made: cost < probe.first as i64 };
        } else if costs && cost < probe.first as i64 {
            *keys.first_word(place, key) = cost as u64;
            return self.improve(child, node, place, counts);
        }
        if counts && (!costs || cost == probe.first as i64) {
            let Arrivals { parents, room, .. } = self.from;
            if !self.nodes.counts.add(node, &parents.counts, child.parent, room) {
                self.merger.has_lost_a_count = true;
            }
        }
        Placement::NONE
    }

    #[inline(always)]
    fn by_dominance(&mut self, child: &Child, key: Hashed<'_>, resources: &[u64]) -> Placement {
        let cost =
            self.from.how.cost.map_or(0, |cost| cost.of(child.value, self.from.depth as usize));
        let standing = Standing { cost, resources };
        let Merger { keys, stats, .. } = &mut *self.merger;
        let probe = keys.probe(key);
        if let Some((_, better)) = keys.find_no_worse(probe, key, standing) {
            stats.hits += 1;
            stats.dominated += u64::from(!better.resources.iter().eq(resources));
            return Placement::NONE;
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
        if (key.hash >> 48).is_multiple_of(SAMPLED) && !self.from.how.states_recur {
            std::hint::cold_path();
            self.merger.samples.push(key.hash);
        }
    }

    #[inline(always)]
    fn add(&mut self, child: &Child, place: Place, counts: bool) -> Placement {
        if !counts || self.from.how.keeps_ways {
            self.nodes.ways.push(self.from.way(child, place));
        }
        if counts {
            self.nodes.counts.push(&self.from.parents.counts, child.parent);
        }
        self.merger.stats.stores += 1;
        self.nodes.len += 1;
        Placement { node: self.nodes.len - 1, is_made: true }
    }

    /// Takes a cheaper way to a node. Where states recur, that node may be of another level.
    #[inline(always)]
    fn improve(&mut self, child: &Child, node: usize, place: Place, counts: bool) -> Placement {
        if self.from.how.states_recur {
            return self.add(child, place, false);
        }
        if counts {
            self.nodes.counts.set(node, self.from.parents.counts.get(child.parent as usize));
        }
        Placement { node, is_made: true }
    }
}
