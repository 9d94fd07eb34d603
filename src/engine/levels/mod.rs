//! The search level by level: a short cut for problems with a key, which may always give up.
//!
//! A walk holds the nodes of one level, expands them in turn, and merges the children that have equal
//! keys into the next. Its table then stays small, and the old levels are dropped.
//!
//! | Aim | A node has | A level is | The table of keys |
//! |---|---|---|---|
//! | a count | its number of paths | a depth | is of one level |
//! | an optimum | the best way to it | a depth, perhaps cut to a `beam`'s width | is of one level |
//! | a cheapest solution | the best way to it | a depth, or the best few of the `queue` | is kept |
//! | the solutions' extent | its moves, in a `graph` | a depth | is kept |

/// What the expansion of the current level needs of a walk and its call.
macro_rules! expansion {
    ($walk:ident, $call:ident) => {
        Expansion {
            problem: $call.problem,
            book: $call.book,
            config: $call.config,
            interrupts: &$call.slice.interrupts,
            schedule: $walk.ledger.schedule.as_ref().unwrap_or($call.config.schedule),
            plan: &$walk.ledger.plan,
            how: $walk.ledger.how,
            depth: $walk.ledger.levels,
            links: &$walk.ledger.links,
            room: &$walk.ledger.room,
            children: &$walk.children,
            post: None,
        }
    };
}

mod batch;
mod beam;
mod counts;
#[cfg(feature = "threads")]
mod crew;
mod expand;
mod findings;
mod graph;
mod ledger;
mod level;
mod links;
mod merge;
mod next;
mod output;
pub(crate) mod plan;
#[cfg(feature = "threads")]
mod post;
mod queue;
mod rebuilt;

use std::sync::PoisonError;

use expand::{Expander, Expansion, Halt};
use ledger::Ledger;
use level::{Part, holds_states};
use links::NO_LINK;
use merge::Merging;
use next::{Growing, NextPart};
use plan::{Aim, GaveWay, WalkEnd, WalkPlan, WalkStats, Walked};
use queue::Queue;

use super::memo::Cost;
use super::pass::{PassConfig, Slice};
use super::stats::Stats;
use crate::model::out_of_line::OutOfLine;
use crate::model::policy::rulebook::Rulebook;
use crate::model::problem::{NO_VALUE, SearchProblem};
use crate::model::undo::Rewind;

/// A level with fewer nodes is not worth starting threads for.
const SHARED_NODES: usize = 1 << 12;
/// The nodes that are taken from the queue at once. They have equal bounds, unless the queue is so long
/// that a few out of turn do no harm.
const QUEUED_LEVEL: usize = 16;
const LONG_QUEUE: usize = 256;

/// What one slice of a walk needs of its search.
pub(crate) struct WalkCall<'a, P: SearchProblem> {
    pub problem: &'a P,
    pub book: &'a Rulebook<P>,
    pub root: &'a dyn Fn() -> P::State,
    pub config: &'a PassConfig<'a>,
    pub slice: &'a Slice<'a>,
    pub threads: usize,
    pub share: Option<ShareLevel<P>>,
}

/// Expands a level on several threads. It is made where `P` is known to be shareable, so that no other
/// search needs that bound or that code.
pub(crate) type ShareLevel<P> = fn(&mut Walk<P>, &WalkCall<'_, P>) -> Result<(), Halt>;

pub(crate) struct Walk<P: SearchProblem> {
    ledger: Ledger,
    /// The parts of the level being expanded that have nodes left, and those whose memory is free.
    parents: Vec<Part<P::State>>,
    spares: Vec<Part<P::State>>,
    children: Vec<NextPart<P::State>>,
    queue: OutOfLine<Queue>,
    queued: Part<P::State>,
    expander: Expander<P>,
}

fn unlocked<S>(part: &mut NextPart<S>) -> &mut Growing<S> {
    part.growing.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl<P: SearchProblem> Walk<P> {
    pub fn new(plan: WalkPlan, call: &WalkCall<'_, P>) -> Self {
        let how = Merging::new(&plan, P::OBJECTIVE.is_scored(), holds_states::<P>());
        let schedule = call.config.schedule.without_nonlocal_rules();
        let room = Self::room_in(plan.bytes);
        let mut walk = Self {
            ledger: Ledger::new(plan, how, schedule, room),
            parents: Vec::new(),
            spares: Vec::new(),
            children: Vec::new(),
            queue: OutOfLine::default(),
            queued: Part::default(),
            expander: Expander::new(Self::share_of_states(plan.bytes)),
        };
        walk.divide_levels(1);
        walk
    }

    /// The part of so many bytes that is for the states that are made again. Under a small cap, keys need
    /// it more.
    fn share_of_states(bytes: usize) -> usize {
        const SMALL_CAP: usize = 16 << 20;
        if holds_states::<P>() { 0 } else { bytes / 12 + bytes.saturating_sub(SMALL_CAP) / 6 }
    }

    /// The part that is for tables and levels. A little is left for the batch.
    fn room_in(bytes: usize) -> usize {
        bytes - Self::share_of_states(bytes) - bytes / 32
    }

    /// Has the levels from the next one on come in so many parts.
    fn divide_levels(&mut self, parts: usize) {
        while self.children.len() < parts {
            self.children.push(NextPart::new());
        }
        for part in &mut self.children {
            unlocked(part).merger.share(&self.ledger.plan, parts);
        }
    }

    /// Lets it take so many bytes in all, which are no fewer than before.
    pub fn widen_room(&mut self, bytes: usize) {
        let before = std::mem::replace(&mut self.ledger.plan.bytes, bytes);
        self.ledger.room.give_back(Self::room_in(bytes).saturating_sub(Self::room_in(before)));
    }

    /// Walks on until the slice is used up or the walk is over.
    pub fn advance(&mut self, call: &WalkCall<'_, P>, stats: &mut Option<Box<Stats>>) -> Walked {
        let nodes_before = self.ledger.nodes;
        self.expander.out.stats = stats.take();
        self.expander.out.budget = call.slice.budget.min(i64::MAX as u64);
        let is_over = self.walk(call);
        *stats = self.expander.out.stats.take();

        let mut walk_stats = WalkStats { widest: self.ledger.widest, ..WalkStats::default() };
        for growing in &mut self.children {
            walk_stats.memo.add(&unlocked(growing).merger.stats);
        }
        walk_stats.memo.bytes = (self.ledger.plan.bytes - self.ledger.room.left()) as u64;
        Walked {
            nodes: self.ledger.nodes - nodes_before,
            least_cost: self.ledger.least_cost,
            stats: walk_stats,
            end: (is_over != Ok(false)).then(|| self.conclude(call.config, is_over.err())),
        }
    }

    /// True once it has its answer.
    fn walk(&mut self, call: &WalkCall<'_, P>) -> Result<bool, GaveWay> {
        let is_costly_to_copy = P::UNDO.is_some() || <P::State as Rewind>::HAS_TRAIL;
        if is_costly_to_copy && self.ledger.plan.is_optional && !holds_states::<P>() {
            return Err(GaveWay::LargeState);
        }
        loop {
            let budget = self.expander.out.budget;
            let expanded = self.expand_level(call);
            self.ledger.nodes += budget - self.expander.out.budget;
            match expanded {
                Err(Halt::Budget) => return Ok(false),
                Err(Halt::NoRoom | Halt::Crowded) => return Err(GaveWay::NoRoom),
                Err(Halt::Solved) => return Ok(true),
                Ok(()) if self.begin_level(call)? => {}
                Ok(()) => return Ok(true),
            }
        }
    }

    fn expand_level(&mut self, call: &WalkCall<'_, P>) -> Result<(), Halt> {
        if self.ledger.nodes == 0 {
            (self.expander.out.budget > 0).then_some(()).ok_or(Halt::Budget)?;
            return self.expander.enter_root(&expansion!(self, call), &mut (call.root)());
        }
        if let Some(share) = call.share.filter(|_| self.parents.len() > 1) {
            share(self, call)?;
        }
        let level = expansion!(self, call);
        while let Some(part) = self.parents.last_mut() {
            self.expander.expand(&level, part, call.root)?;
            self.spares.extend(self.parents.pop());
        }
        Ok(())
    }

    /// Makes the children the parents, and says whether there are any that matter.
    fn begin_level(&mut self, call: &WalkCall<'_, P>) -> Result<bool, GaveWay> {
        for growing in &mut self.children {
            let Growing { part, merger } = unlocked(growing);
            self.ledger.close_part(merger, &mut part.nodes);
            self.ledger.reason_to_give_way(merger).map_or(Ok(()), Err)?;
            let mut spare = self.spares.pop().unwrap_or_default();
            spare.clear();
            self.parents.push(std::mem::replace(part, spare));
        }
        if const { P::UNBOUNDED } && self.ledger.plan.aim == Aim::Cheapest(Cost::Score) {
            self.enqueue()?;
            self.dequeue();
        }
        let width = self.parents.iter().map(|part| part.nodes.len).sum();
        if width == 0 {
            return Ok(false);
        }
        if self.ledger.links.is_worth_collecting(width, &self.ledger.room) {
            self.collect_links();
        }
        let merger = &mut unlocked(&mut self.children[0]).merger;
        for part in self.parents.iter_mut().filter(|part| part.nodes.len > 0) {
            self.ledger.link(&mut part.nodes, merger, call.config.max_depth)?;
        }
        let can_share = holds_states::<P>() && !P::UNBOUNDED && call.share.is_some();
        if can_share && call.threads > 1 && width >= SHARED_NODES && self.children.len() == 1 {
            self.divide_levels(call.threads);
        }
        Ok(self.ledger.begin_level(width))
    }

    /// Moves the nodes of the new level into the queue.
    fn enqueue(&mut self) -> Result<(), GaveWay> {
        let (part, room) = (&mut self.parents[0], &self.ledger.room);
        let slots = self.queue.new_slots(part.nodes.len);
        while !(self.queue.reserve(slots, room)
            && room.reserve(&mut self.queued.nodes.ways, slots)
            && room.reserve(&mut self.queued.states, slots.min(part.states.len())))
        {
            self.ledger.make_room(&mut unlocked(&mut self.children[0]).merger)?;
        }
        // The first move is to come out first.
        for (node, way) in part.nodes.ways.iter().enumerate().rev() {
            let slot = self.queue.push(way.bound);
            match self.queued.nodes.ways.get_mut(slot) {
                Some(held) => *held = *way,
                None => self.queued.nodes.ways.push(*way),
            }
            if const { holds_states::<P>() } {
                self.queued.put_state(slot, &part.states[node]);
            }
        }
        part.clear();
        Ok(())
    }

    /// Makes the best few nodes of the queue the new level, unless no better solution can come of them.
    fn dequeue(&mut self) {
        let (part, merger) = (&mut self.parents[0], &unlocked(&mut self.children[0]).merger);
        let found = self.expander.out.findings.best_value();
        while let Some(bound) = self.queue.best_bound().filter(|&bound| bound > found) {
            match part.nodes.ways.first() {
                None => self.ledger.least_cost = self.ledger.least_cost.max(-bound),
                Some(_) if part.nodes.len == QUEUED_LEVEL => break,
                Some(first) if first.bound > bound && self.queue.len < LONG_QUEUE => break,
                Some(_) => {}
            }
            let Some(slot) = self.queue.pop() else { break };
            let held = &mut self.queued.nodes.ways[slot];
            if !merger.is_outdone(held) {
                part.nodes.ways.push(*held);
                if const { holds_states::<P>() } {
                    part.put_state(part.nodes.len, &self.queued.states[slot]);
                }
                part.nodes.len += 1;
            }
            self.queued.nodes.ways[slot].link.parent = NO_LINK;
        }
    }

    fn collect_links(&mut self) {
        let best = &mut self.expander.out.findings.best;
        self.ledger.links.collect(&mut |visit| {
            for part in &mut self.parents {
                part.nodes.visit_parents(visit);
            }
            self.queued.nodes.visit_parents(visit);
            if let Some((_, link)) = best {
                visit(&mut link.parent);
            }
        });
        if const { !holds_states::<P>() } {
            self.expander.rebuilder.clear();
        }
    }

    fn conclude(&mut self, config: &PassConfig<'_>, gave_way: Option<GaveWay>) -> WalkEnd {
        self.parents.clear();
        self.spares.clear();
        self.queued = Part::default();
        let mut dropped = NO_VALUE;
        for part in &mut self.children {
            if let Some(beam) = &unlocked(part).merger.beam {
                dropped = dropped.max(beam.dropped);
            }
        }
        let findings = std::mem::take(&mut self.expander.out.findings);
        let merger = &mut unlocked(&mut self.children[0]).merger;
        self.ledger.conclude((findings, dropped), merger, config, gave_way)
    }
}
