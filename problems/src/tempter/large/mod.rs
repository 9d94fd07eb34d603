//! A maze of any size, in arrays on the undo stack.

mod deduce;
mod distances;
mod edges;
mod keys;
mod layout;
mod longest;
mod matching;
mod outlook;
mod period;
mod range;
mod stretch;
mod sweep;
mod tarjan;

use std::cell::{Cell, Ref};

use tremaux::{Deduced, Key, PerNode, UndoStack, reversible};

use super::board::{Board, Place};
use super::direction::{Direction, Sides, count};
use super::maze::Maze;
use super::moves::Move;
use crate::wavefront::Sequence;
use distances::Distances;
use edges::Edges;
use keys::Origin;
pub(super) use keys::Origins;
use layout::Layout;
use matching::Matching;
pub(super) use outlook::Outlook;
use stretch::Route;
use tarjan::Tarjan;

/// A walk with more live cells than this has no key. Writing one at every node would take quadratic
/// time, and it would seldom be met again.
const KEYED_CELLS: u32 = 1024;
/// Each pass can give the next one something to do, and a search cannot be stopped inside a node.
const ROOT_PASSES: u8 = 16;

reversible! {
    pub(super) struct Large {
        edges: Edges,
        /// The steps that were taken on the bitboard.
        pub earlier_steps: u32,
        pub has_moved: bool,
        /// How many more full passes may change the maze, whatever its size.
        root_passes: u8,
        /// Whether a sweep or a direct route began with plenty of edges to spare. It then seldom
        /// fails far ahead.
        is_loose: bool,
        /// Once a sweep has begun: the cells that were live then, in its order, and how many it has done.
        plan: UndoStack<u32>,
        swept: u32,
        is_narrow: bool,
        /// Whether the sweep began at one of the maze's [`Origins`], and if so the place in the plan
        /// after the last cell that it is known to have touched.
        has_origin: bool,
        front_end: Cell<u32>,
        /// Once the route is known to be *direct*: the steps that it has to spare, and each cell's
        /// distance to the door at the root.
        pub slack: Option<u64>,
        root_distances: UndoStack<u32>,
        // How many touched cells each rule has seen.
        read_for_dead_ends: u32,
        read_for_corridors: u32,
        read_for_reach: u32,
        read_for_distances: Cell<u32>,
        read_for_front: Cell<u32>,
        distances: PerNode<Distances>,
        matching: PerNode<Matching>,
        tarjan: PerNode<Tarjan>,
        narrow_plan: PerNode<Sequence>,
    }
}

impl Large {
    pub fn at_start(maze: &Maze) -> Self {
        Self::new(maze, maze.start, maze.steps, |place| maze.is_floor(place))
    }

    /// The cells that are on some path from the start to the door, with no edge laid.
    fn usable_part(maze: &Maze) -> Self {
        let mut large = Self::at_start(maze);
        large.bar_other_blocks();
        large
    }

    pub fn new(maze: &Maze, dog: Place, steps: u64, is_free: impl Fn(Place) -> bool) -> Self {
        let layout = Layout::new(maze.height, maze.width);
        Self {
            edges: Edges::new(layout, [dog, maze.door], steps, is_free),
            earlier_steps: (maze.steps - steps) as u32,
            has_moved: false,
            root_passes: ROOT_PASSES,
            is_loose: false,
            plan: UndoStack::default(),
            swept: 0,
            is_narrow: false,
            has_origin: false,
            front_end: Cell::new(0),
            slack: None,
            root_distances: UndoStack::default(),
            read_for_dead_ends: 0,
            read_for_corridors: 0,
            read_for_reach: 0,
            read_for_distances: Cell::new(0),
            read_for_front: Cell::new(0),
            distances: PerNode::default(),
            matching: PerNode::default(),
            tarjan: PerNode::default(),
            narrow_plan: PerNode::default(),
        }
    }

    /// The steps that the dog has taken on this board.
    pub fn trail(&self) -> &[Direction] {
        &self.edges.trail
    }

    /// The directions of the edges that are laid at a cell but not yet walked.
    pub fn laid(&self, place: Place) -> Sides {
        self.edges.cells[self.edges.layout.index(place)].laid
    }

    #[inline]
    pub fn has_edge_to_decide(&self) -> bool {
        self.edges.is_unfinished()
    }

    #[inline]
    pub fn is_swept(&self) -> bool {
        !self.plan.is_empty()
    }

    /// The legal steps. The door is a wall until the last one.
    pub fn exits(&self) -> Sides {
        let (edges, dog) = (&self.edges, self.edges.dog as usize);
        let mut sides = if edges.is_unfinished() { edges.cells[dog].open } else { 0 };
        if edges.missing == 1 {
            sides &= edges.layout.sides_towards(dog, edges.mate(dog));
        }
        sides
    }

    pub fn apply(&mut self, step: Move, origins: &Origins) {
        if let Move::Step(exit) = step {
            self.leave_root();
            return self.edges.lay(self.edges.dog as usize, exit);
        }
        if !self.is_swept() {
            let is_at_root = !self.has_moved && self.earlier_steps == 0;
            self.begin_sweep(matches!(step, Move::LayNarrow | Move::BarNarrow));
            self.has_origin = is_at_root && origins.admit(&self.edges, &self.plan, self.is_narrow);
            self.read_for_front.set(self.edges.touched.len() as u32);
        }
        self.swept = self.first_live_place() as u32;
        let index = self.plan[self.swept as usize] as usize;
        let side = Direction::numbered(self.edges.cells[index].open.trailing_zeros());
        match step {
            Move::Lay | Move::LayNarrow => self.edges.lay(index, side),
            _ => self.edges.bar(index, side.bit()),
        }
    }

    /// The first place in the plan of an unfinished sweep whose cell has an open edge.
    #[inline(always)]
    fn first_live_place(&self) -> usize {
        let mut place = self.swept as usize;
        while self.edges.cells[self.plan[place] as usize].open == 0 {
            place += 1;
        }
        place
    }

    /// Writes all that decides how the route can be completed.
    #[inline(never)]
    pub fn key(&self, origins: &Origins, key: &mut Key) {
        match self.slack {
            _ if !self.edges.is_unfinished() => {}
            _ if self.has_origin => self.front_key(origins.get(self.is_narrow), key),
            _ if self.is_swept() => keys::write_whole(&self.edges, key),
            Some(slack) => self.direct_key(slack, key),
            None if self.edges.live_count <= KEYED_CELLS => keys::write_whole(&self.edges, key),
            None => {}
        }
    }

    #[inline(always)]
    fn front_key(&self, origin: &Origin, key: &mut Key) {
        let read = self.read_for_front.replace(self.edges.touched.len() as u32);
        let news = self.edges.touched[read as usize..].iter();
        let ends = news.map(|&index| origin.place(index as usize) + 1);
        let end = ends.fold(self.front_end.get() as usize, usize::max);
        self.front_end.set(end as u32);
        origin.write_front(&self.edges, self.first_live_place()..end, key);
    }

    fn leave_root(&mut self) {
        self.has_moved = true;
        self.root_passes = 0;
    }

    pub fn begin_sweep(&mut self, is_narrow: bool) {
        self.leave_root();
        self.is_loose = !self.is_tight(u32::MAX);
        self.is_narrow = is_narrow;
        let plan = if is_narrow {
            self.narrow_plan().vertices.clone()
        } else {
            sweep::by_lines(&self.edges)
        };
        self.plan.extend(plan);
    }

    pub fn narrow_plan(&self) -> Ref<'_, Sequence> {
        self.narrow_plan.get(|plan| *plan = sweep::narrowest(&self.edges))
    }

    /// The number of cells with an edge still to be decided.
    pub fn live_cells(&self) -> u32 {
        self.edges.live_count
    }

    /// Whether the route must take nearly all the edges that fit, among at most so many live cells.
    pub fn is_tight(&self, most_cells: u32) -> bool {
        self.edges.is_unfinished()
            && self.edges.live_count <= most_cells
            && self.matching().spare.is_none_or(|spare| spare < self.plenty_of_edges())
    }

    /// At the root, whether all routes have the wrong length modulo some number.
    pub fn has_wrong_period(&self) -> bool {
        !self.has_moved && self.edges.is_unfinished() && period::is_wrong(&self.edges)
    }

    /// An exit that lies on a whole route.
    pub fn exit_along(&self, route: &Route) -> Option<Direction> {
        let dog = self.edges.dog as usize;
        Direction::all_in(self.exits()).find(|&exit| route.joins(dog, self.beside_dog(exit)))
    }

    /// The fewest steps to the door from one of the dog's exits.
    #[inline]
    pub fn distance_from(&self, exit: Direction) -> u32 {
        self.distances().to_door[self.beside_dog(exit)]
    }

    #[inline]
    fn beside_dog(&self, exit: Direction) -> usize {
        self.edges.layout.beside(self.edges.dog as usize, exit)
    }

    /// Runs a deduction that reads all live cells. With more than `most_cells` of them it runs at the
    /// root only, or a long walk would take quadratic time.
    #[inline]
    fn full_pass(&mut self, most_cells: u32, deduce: fn(&mut Self) -> Deduced) -> Deduced {
        let cells = self.edges.live_count.max(self.plan.len() as u32);
        // A narrow sweep is there to prove things, which is worth dearer nodes.
        let is_cheap = !self.is_loose && cells / if self.is_narrow { 4 } else { 1 } <= most_cells;
        let is_due = self.edges.is_unfinished() && (is_cheap || self.root_passes > 0);
        let deduced = if is_due { deduce(self) } else { Deduced::Nothing };
        self.root_passes = self.root_passes.saturating_sub((deduced == Deduced::Changed).into());
        deduced
    }

    pub fn match_edges(&mut self, most_cells: u32) -> Deduced {
        self.full_pass(most_cells, Self::settle_by_matching)
    }

    /// With this many edges to spare, a route nearly always exists.
    fn plenty_of_edges(&self) -> u64 {
        8 + u64::from(self.edges.live_count) / 32
    }

    fn matching(&self) -> Ref<'_, Matching> {
        self.matching.get(|matching| matching.repair(&self.edges, self.plenty_of_edges()))
    }

    #[inline]
    fn distances(&self) -> Ref<'_, Distances> {
        self.distances.get(|distances| {
            let common = self.read_for_distances.replace(self.edges.touched.len() as u32);
            distances.repair(&self.edges, common as usize);
        })
    }
}

impl Board for Large {
    #[inline]
    fn position(&self) -> Place {
        self.edges.layout.place(self.edges.dog)
    }

    #[inline]
    fn door(&self) -> Place {
        self.edges.layout.place(self.edges.door)
    }

    #[inline]
    fn steps_left(&self) -> u64 {
        self.edges.steps
    }

    #[inline(never)]
    fn manhattan_distance(&self) -> u64 {
        let (dog, door) = (self.position(), self.door());
        (dog.0.abs_diff(door.0) + dog.1.abs_diff(door.1)) as u64
    }

    fn is_free(&self, place: Place) -> bool {
        let Edges { layout, ref cells, dog, door, .. } = self.edges;
        let (height, width) = layout.size();
        place.0 < height && place.1 < width && {
            let index = layout.index(place);
            cells[index].links() != 0 && ![dog, door].contains(&(index as u32))
        }
    }

    #[inline]
    fn colours(&self) -> [u64; 2] {
        let Edges { mut linked, ref cells, dog, door, .. } = self.edges;
        for end in [dog as usize, door as usize] {
            linked[end % 2] -= u32::from(cells[end].links() != 0);
        }
        [dog, dog + 1].map(|index| linked[index as usize % 2].into())
    }

    #[inline]
    fn onward_moves(&self, exit: Direction) -> u32 {
        u32::from(count(self.edges.cells[self.beside_dog(exit)].links())) - 1
    }

    fn drop_unreachable(&mut self) -> Deduced {
        self.bar_unreachable()
    }

    fn drop_dead_ends(&mut self) -> Deduced {
        self.bar_dead_ends()
    }

    fn drop_pockets(&mut self, most_cells: u32) -> Deduced {
        self.full_pass(most_cells, Self::bar_other_blocks)
    }
}
