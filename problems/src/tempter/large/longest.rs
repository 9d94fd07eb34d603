//! Whether any route is long enough, by dynamic programming along a narrow plan.
//!
//! A sweep meets each front again for every number of missing edges. A bound needs only the most
//! edges that can be laid behind each, and it sees the bottlenecks that the matching is blind to.

use foldhash::HashMap;
use tremaux::Preparation;

use super::edges::Edges;
use super::{Large, sweep};
use crate::tempter::maze::Maze;

/// How the pieces cross the front: for each cell in it, the slot of its piece's other end, or one of
/// the values below.
type Front = [u8; SLOTS];
const SLOTS: usize = 16;
const UNUSED: u8 = 16;
const FULL: u8 = 17;
/// The piece's other end is the dog or the door.
const ANCHORED: u8 = 18;

/// It gives up beyond this many fronts at once, which take about 30 MB.
const MOST_FRONTS: usize = 1 << 18;

/// The fronts of a slice, which takes about as long as a pass of the search.
const WORK_PER_CELL: usize = 500;
const MOST_WORK: usize = 1 << 20;

/// An attempt to prove all routes too short. It holds nothing if the maze is too wide for that.
pub(super) struct Proof(Option<Longest>);

impl Preparation for Proof {
    type Input = Maze;
    /// Whether it has succeeded.
    type Output = bool;

    fn begin(maze: &Maze) -> Self {
        Self(Longest::new(&Large::usable_part(maze).edges))
    }

    fn advance(&mut self, _: &Maze) -> Option<bool> {
        let Some(longest) = &mut self.0 else { return Some(false) };
        if longest.advance().is_none() {
            return Some(false);
        }
        let is_proved = longest.fronts.is_empty();
        (is_proved || longest.edges.is_empty()).then_some(is_proved)
    }
}

/// An edge, by the slots of its cells.
struct Edge {
    slots: [usize; 2],
    /// For each cell, whether the route must end there and this is its first edge.
    is_anchor: [bool; 2],
    is_last: [bool; 2],
    /// The cells that have later edges.
    cells_left: u64,
}

struct Longest {
    /// Those still to be decided, last first.
    edges: Vec<Edge>,
    /// The most edges laid behind each front.
    fronts: HashMap<Front, u64>,
    steps: u64,
    work_per_slice: usize,
}

impl Longest {
    /// `None` if the maze is too wide. No edge of it may be laid yet.
    fn new(maze: &Edges) -> Option<Self> {
        if !maze.is_unfinished() {
            return None;
        }
        let mut open: Vec<_> = maze.cells.iter().map(|cell| cell.open).collect();
        let (mut holders, mut edges) = ([None; SLOTS], Vec::new());
        let mut cells_left = u64::from(maze.live_count);
        for index in sweep::narrowest(maze).vertices.into_iter().map(|index| index as usize) {
            for other in maze.neighbours(index, open[index]) {
                let mut edge =
                    Edge { slots: [0; 2], is_anchor: [false; 2], is_last: [false; 2], cells_left };
                for (end, (cell, beyond)) in
                    [(index, other), (other, index)].into_iter().enumerate()
                {
                    let holder = Some(cell).filter(|_| open[cell] != maze.cells[cell].open);
                    edge.slots[end] = holders.iter().position(|&slot| slot == holder)?;
                    edge.is_anchor[end] = holder.is_none() && maze.cells[cell].is_end();
                    holders[edge.slots[end]] = Some(cell);
                    open[cell] &= !maze.layout.sides_towards(cell, beyond);
                    edge.is_last[end] = open[cell] == 0;
                }
                for end in (0..2).filter(|&end| edge.is_last[end]) {
                    holders[edge.slots[end]] = None;
                    cells_left -= 1;
                }
                edges.push(Edge { cells_left, ..edge });
            }
        }
        edges.reverse();
        Some(Self {
            edges,
            fronts: [([UNUSED; SLOTS], 0)].into_iter().collect(),
            steps: maze.steps,
            work_per_slice: MOST_WORK.min(WORK_PER_CELL * maze.live_count as usize),
        })
    }

    /// Does the work of one slice. `None` if a route is long enough, or there are too many fronts.
    fn advance(&mut self) -> Option<()> {
        let mut work = self.work_per_slice;
        while work > 0
            && let Some(edge) = self.edges.pop()
        {
            work = work.saturating_sub(self.fronts.len());
            let mut fronts =
                HashMap::with_capacity_and_hasher(self.fronts.len(), Default::default());
            let mut keep = |mut front: Front, laid: u64| {
                for slot in (0..2).filter(|&end| edge.is_last[end]).map(|end| edge.slots[end]) {
                    if !matches!(std::mem::replace(&mut front[slot], UNUSED), UNUSED | FULL) {
                        return;
                    }
                }
                if laid + edge.cells_left > self.steps {
                    let most = fronts.entry(front).or_insert(laid);
                    *most = laid.max(*most);
                }
            };
            for (mut front, laid) in self.fronts.drain() {
                for end in (0..2).filter(|&end| edge.is_anchor[end]) {
                    front[edge.slots[end]] = ANCHORED;
                }
                keep(front, laid);
                let [one, other] = edge
                    .slots
                    .map(|slot| if front[slot] == UNUSED { slot as u8 } else { front[slot] });
                if one == FULL || other == FULL || usize::from(one) == edge.slots[1] {
                    continue;
                }
                edge.slots.into_iter().for_each(|slot| front[slot] = FULL);
                if (one, other) != (ANCHORED, ANCHORED) {
                    for (end, mate) in [(one, other), (other, one)] {
                        if let Some(end) = front.get_mut(usize::from(end)) {
                            *end = mate;
                        }
                    }
                    keep(front, laid + 1);
                } else if laid + 1 >= self.steps
                    && front.iter().all(|cell| matches!(*cell, UNUSED | FULL))
                {
                    return None;
                }
            }
            self.fronts = Some(fronts).filter(|fronts| fronts.len() <= MOST_FRONTS)?;
        }
        Some(())
    }
}
