//! Cutting a frontier into parts of about equal size.

use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use crate::engine::{Course, Engine, Pause};
use crate::frontier::Branch;
use crate::moves::MoveStore;
use crate::tools::estimate::Prober;
use crate::{Dice, Frontier, Policy, Rewind, SearchProblem};

/// Pieces are cut until none is more than this fraction of a part, or there are so many for each.
const PIECES_PER_PART: f64 = 16.0;
const MOST_PIECES_PER_PART: usize = 64;
/// A piece is weighed by this many probes, or as many as fit in this much work.
const PROBES: (u32, u64) = (32, 4000);
/// A piece with fewer nodes is cut only while there are too few pieces.
const SMALL_PIECE: f64 = 32.0;
/// A corridor with no fork in this many nodes is left whole.
const LONGEST_CORRIDOR: u32 = 1000;

struct Divider<'a, P: SearchProblem> {
    course: Course<'a, P>,
    engine: Engine<P>,
    frontier: &'a mut Frontier,
    leftmost: bool,
    /// Pieces are probed until then.
    probe_until: Option<Instant>,
    dice: Dice,
    /// Largest first, by the bits of the size, which sort as positive numbers do.
    pieces: BinaryHeap<(u64, Branch)>,
    total: f64,
}

/// Takes the frontier's branches and gives them back, cut finer, as up to `parts` runs in search
/// order. The few nodes that it enters on the way go to the frontier's tally.
///
/// With no `probe_time`, it takes siblings to be of one size, and always gives the same parts.
pub(super) fn divide<P: SearchProblem>(
    problem: &P,
    policy: &Policy<P>,
    seed: u64,
    frontier: &mut Frontier,
    parts: usize,
    probe_time: Option<Duration>,
) -> Vec<Vec<Branch>> {
    let branches = std::mem::take(&mut frontier.branches);
    let mut divider = Divider {
        course: Course::new(problem, policy, seed, frontier.pass.counting, frontier.pass.number),
        engine: Engine::new(None),
        leftmost: frontier.wants_leftmost(policy),
        frontier,
        probe_until: probe_time.map(|time| Instant::now() + time),
        dice: Dice::new(seed),
        pieces: BinaryHeap::new(),
        total: 0.0,
    };
    branches.into_iter().for_each(|branch| divider.add(branch, f64::from(u32::MAX)));
    let mut pieces = divider.refine(parts);
    let goal = divider.frontier.best.as_ref().filter(|_| divider.leftmost);
    pieces.retain(|(_, branch)| goal.is_none_or(|goal| branch.path <= goal.path));
    pieces.sort_by(|left, right| left.1.cmp(&right.1));
    group(pieces, parts)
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

impl<P: SearchProblem> Divider<'_, P> {
    fn refine(&mut self, parts: usize) -> Vec<(f64, Branch)> {
        let mut done = Vec::new();
        let mut cuts_left = parts * MOST_PIECES_PER_PART;
        while let Some((bits, branch)) = self.pieces.pop() {
            let size = f64::from_bits(bits);
            let has_enough = self.pieces.len() + done.len() + 1 >= parts;
            let is_small = size < SMALL_PIECE.max(self.total / (parts as f64 * PIECES_PER_PART));
            let is_late = self.probe_until.is_some_and(|end| Instant::now() > end);
            if cuts_left == 0 || parts == 1 || (has_enough && (is_small || is_late)) {
                done.push((size, branch));
                continue;
            }
            cuts_left -= 1;
            self.total -= size;
            done.extend(self.cut(&branch, size).map(|corridor| (size, corridor)));
        }
        done
    }

    fn load(&mut self, branch: &Branch) {
        self.engine
            .load(&self.course, branch)
            .expect("a state must give the same moves on every visit");
    }

    /// Enters the piece's first nodes until it forks. Gives back what is left if it does not.
    fn cut(&mut self, branch: &Branch, size: f64) -> Option<Branch> {
        self.load(branch);
        let width = self.engine.untried_moves().len().max(2) as f64;
        for _ in 0..LONGEST_CORRIDOR {
            (self.engine.target, self.engine.wanted) =
                (self.frontier.pass.target, (!self.frontier.pass.counting).then_some(1));
            let pause = self.engine.run(&self.course, None, &mut 1);
            let mut tally = std::mem::take(&mut self.engine.tally);
            if pause == Pause::Found {
                tally.count = 0.into();
                let found = self.engine.found(self.course.judge.problem, self.frontier.pass.number);
                self.frontier.offer(found, self.leftmost);
            }
            self.frontier.tally.absorb(&tally);
            if pause == Pause::Exhausted || (pause == Pause::Found && self.leftmost) {
                return None;
            }
            if let Some(later) = self.engine.donate() {
                let first = self.engine.rest()?;
                self.add(first, size / width);
                self.add(later, size - size / width);
                return None;
            }
        }
        self.engine.rest()
    }

    /// Adds a branch as pieces that each hold untried moves of one node.
    fn add(&mut self, branch: Branch, guess: f64) {
        self.load(&branch);
        let mut pieces: Vec<_> = std::iter::from_fn(|| self.engine.donate()).collect();
        pieces.extend(self.engine.rest());
        let guess = guess / pieces.len() as f64;
        for piece in pieces {
            let size = self.weigh(&piece).unwrap_or(guess).min(1e290);
            self.total += size;
            self.pieces.push((size.to_bits(), piece));
        }
    }

    fn weigh(&mut self, piece: &Branch) -> Option<f64> {
        self.probe_until.filter(|&end| Instant::now() < end && !piece.path.is_empty())?;
        self.load(piece);
        let steps = self.engine.untried_moves();
        let mut state = self.engine.node(self.course.judge.problem).state.fork();
        let max_depth =
            self.course.max_depth.map(|depth| depth.saturating_sub(piece.path.len() as u64));
        let dice = Dice::new(self.dice.below(usize::MAX) as u64);
        let mut prober = Prober {
            judge: &self.course.judge,
            target: self.frontier.pass.target,
            max_depth,
            dice,
            store: MoveStore::new(),
            work: 0,
        };
        let (mark, mut probes, mut sum) = (state.mark(), 0, 0.0);
        // Going round the moves in turn takes the choice among them out of the variance.
        for &step in steps.iter().cycle().skip(self.dice.below(steps.len())) {
            sum += prober.probe_after(&mut state, step);
            state.rewind(&mark);
            probes += 1;
            if probes >= PROBES.0 || prober.work >= PROBES.1 {
                break;
            }
        }
        Some(sum / f64::from(probes.max(1)) * steps.len() as f64)
    }
}
