//! Cutting a frontier into parts of about equal size.

use std::collections::BinaryHeap;

use web_time::{Duration, Instant};

use super::explorer::{Explorer, load};
use super::frontier::Frontier;
use crate::engine::pass::{Branch, Interrupts, LoopKind, PassConfig, Slice};
use crate::engine::probe::Probing;
use crate::model::dice::Dice;
use crate::model::policy::schedule::Schedules;

/// Pieces are cut until none is more than this fraction of a part, or there are so many for each.
const PIECES_PER_PART: f64 = 16.0;
const MOST_PIECES_PER_PART: usize = 64;
/// A piece is weighed by this many probes, or as many as fit in this much work.
const PROBES: (u32, u64) = (32, 4000);
/// A piece with fewer nodes is cut only while there are too few pieces.
const SMALL_PIECE: f64 = 32.0;
/// A corridor with no fork in this many nodes is left whole.
const LONGEST_CORRIDOR: u32 = 1000;

/// Under a time limit, a branch is taken apart down to this many nodes at once. Each piece repeats its
/// path, so all of a deep one would take quadratic time and memory.
const MOST_LEVELS: usize = 64;

/// How long a division may take.
pub(crate) struct Effort<'a> {
    /// For this long, pieces are weighed by probes and cut finer than the number of parts needs.
    pub probe_time: Duration,
    /// After this long nothing is cut, even if there are too few pieces.
    pub time: Duration,
    /// Called often.
    pub on_step: &'a mut dyn FnMut(),
}

struct Divider<'a, 'e> {
    explorer: &'a mut dyn Explorer,
    schedules: &'a Schedules,
    config: PassConfig<'a>,
    frontier: &'a mut Frontier,
    /// With when it began.
    effort: Option<(Effort<'e>, Instant)>,
    dice: Dice,
    /// Largest first, by the bits of the size, which sort as positive numbers do.
    pieces: BinaryHeap<(u64, Branch)>,
    total: f64,
}

impl Frontier {
    /// Takes its branches and gives them back, cut finer, as up to `parts` runs in search order. The
    /// few nodes that it enters on the way go to its tally, so it must not be of a listing.
    ///
    /// With no `effort`, it takes siblings to be of one size, and always gives the same parts.
    /// Stored results are known by those, so they must never change.
    pub(crate) fn divide(
        &mut self,
        explorer: &mut dyn Explorer,
        schedules: &Schedules,
        seed: u64,
        parts: usize,
        effort: Option<Effort<'_>>,
    ) -> Vec<Vec<Branch>> {
        let branches = std::mem::take(&mut self.branches);
        // Jobs make no restarts, so there are no failures to see.
        let config =
            self.config_without_failures(self.is_counting(), self.pass.number, schedules, seed);
        let mut divider = Divider {
            explorer,
            schedules,
            config: PassConfig { loop_kind: LoopKind::Stack, ..config },
            frontier: self,
            effort: effort.map(|effort| (effort, Instant::now())),
            dice: Dice::new(seed),
            pieces: BinaryHeap::new(),
            total: 0.0,
        };
        divider.prepare();
        branches.into_iter().for_each(|branch| divider.add(branch, f64::from(u32::MAX)));
        let mut pieces = divider.refine(parts);
        pieces.retain(|(_, branch)| self.wants(branch, self.keeps(schedules)));
        pieces.sort_by(|left, right| left.1.cmp(&right.1));
        group(pieces, parts)
    }
}

fn group(pieces: Vec<(f64, Branch)>, parts: usize) -> Vec<Vec<Branch>> {
    let mut left: f64 = pieces.iter().map(|piece| piece.0).sum();
    let mut pieces = pieces.into_iter().peekable();
    let mut groups = Vec::new();
    while let Some((mut size, first)) = pieces.next() {
        let parts_left = parts - groups.len();
        let mut group = vec![first];
        while pieces.len() >= parts_left
            && let Some((more, branch)) = pieces
                .next_if(|next| parts_left == 1 || size + next.0 / 2.0 < left / parts_left as f64)
        {
            size += more;
            group.push(branch);
        }
        left -= size;
        groups.push(group);
    }
    groups
}

impl Divider<'_, '_> {
    fn is_past(&self, limit: fn(&Effort<'_>) -> Duration) -> bool {
        self.effort.as_ref().is_some_and(|(effort, began)| began.elapsed() >= limit(effort))
    }

    fn is_out_of_time(&mut self) -> bool {
        self.effort.iter_mut().for_each(|(effort, _)| (effort.on_step)());
        self.is_past(|effort| effort.time)
    }

    fn prepare(&mut self) {
        let target = self.frontier.pass.target;
        while !self.explorer.prepare(&self.config, target) && !self.is_out_of_time() {}
    }

    fn refine(&mut self, parts: usize) -> Vec<(f64, Branch)> {
        let mut done = Vec::new();
        let mut cuts_left = parts * MOST_PIECES_PER_PART;
        while let Some((bits, branch)) = self.pieces.pop() {
            let size = f64::from_bits(bits);
            let has_enough = self.pieces.len() + done.len() + 1 >= parts;
            let is_small = size < SMALL_PIECE.max(self.total / (parts as f64 * PIECES_PER_PART));
            let is_late = self.is_past(|effort| effort.probe_time);
            if cuts_left == 0
                || parts == 1
                || (has_enough && (is_small || is_late))
                || self.is_out_of_time()
            {
                done.push((size, branch));
                continue;
            }
            cuts_left -= 1;
            self.total -= size;
            done.extend(self.cut(&branch, size).map(|corridor| (size, corridor)));
        }
        done
    }

    /// Enters the piece's first nodes until it forks. Gives back what is left if it does not.
    fn cut(&mut self, branch: &Branch, size: f64) -> Option<Branch> {
        load(self.explorer, &self.config, branch);
        let width = self.explorer.width().max(2) as f64;
        for _ in 0..LONGEST_CORRIDOR {
            if self.is_out_of_time() {
                break;
            }
            let slice = Slice {
                budget: 1,
                target: self.frontier.pass.target,
                solutions: self.frontier.is_seeking().then(|| 1.into()),
                is_exact: false,
                interrupts: Interrupts::default(),
            };
            let stepped = self.explorer.step(&self.config, &slice);
            self.frontier.record(self.explorer, stepped, self.schedules);
            self.explorer.is_busy().then_some(())?;
            if let Some(later) = self.explorer.donate() {
                let first = self.explorer.rest()?;
                self.add(first, size / width);
                self.add(later, size - size / width);
                return None;
            }
        }
        self.explorer.rest()
    }

    /// Adds a branch as pieces that each hold untried moves of one node.
    fn add(&mut self, branch: Branch, guess: f64) {
        if self.is_out_of_time() {
            return self.pieces.push((guess.to_bits(), branch));
        }
        load(self.explorer, &self.config, &branch);
        let levels = if self.effort.is_some() { MOST_LEVELS } else { usize::MAX };
        let mut pieces: Vec<_> =
            std::iter::from_fn(|| self.explorer.donate()).take(levels).collect();
        pieces.extend(self.explorer.rest());
        let guess = guess / pieces.len() as f64;
        for piece in pieces {
            let size = self.weigh(&piece).unwrap_or(guess).min(1e290);
            self.total += size;
            self.pieces.push((size.to_bits(), piece));
        }
    }

    fn weigh(&mut self, piece: &Branch) -> Option<f64> {
        if self.effort.is_none()
            || piece.path.is_empty()
            || self.is_past(|effort| effort.probe_time)
        {
            return None;
        }
        load(self.explorer, &self.config, piece);
        let horizon = self.config.horizon.unwrap_or(PROBES.1.pow(2));
        let mut probing = Probing {
            dice: Dice::new(self.dice.below(usize::MAX) as u64),
            target: self.frontier.pass.target,
            horizon: horizon.saturating_sub(piece.path.len() as u64),
            work: 0,
        };
        Some(self.explorer.weigh(&self.config, &mut probing, PROBES))
    }
}
