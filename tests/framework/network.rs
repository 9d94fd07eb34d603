//! Routes through a random network, on which they use up resources. It may have cycles, and may be far
//! too large to list, so the oracle is a dynamic programme.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use num_bigint::BigUint;
use tremaux::{
    Bits, Buffer, Deduced, Dice, Key, Objective, Rewind, Rules, SearchProblem, UndoStack,
    reversible,
};

use crate::graph::{LEAST, PLAIN};

/// The most that a route may have used of each resource.
const SUPPLY: u8 = 5;
/// More than any route gains, unless it goes round a cycle.
const ENDLESS_GAIN: i64 = 1 << 40;

/// What a random network is like.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub layers: usize,
    pub width: usize,
    /// The fewest and the most roads from a town.
    pub roads: (usize, usize),
    /// The chances that a road of the first half leaps over layers, and that any road leads back.
    pub leaps: f64,
    pub returns: f64,
    /// The chance of a goal before the last layer.
    pub early_goals: f64,
    pub resources: usize,
    /// The chance that a town has no key, and the most words that pad one.
    pub unkeyed: f64,
    pub padding: usize,
}

struct Road {
    to: usize,
    toll: i64,
    /// A negative use refills.
    uses: [i8; 3],
}

struct Town {
    roads: Vec<Road>,
    is_goal: bool,
    /// `None` if it has no key.
    padding: Option<usize>,
}

/// A town, and what has been used on the way to it.
type Stage = (usize, [u8; 3]);

/// How many routes have each score.
pub type Scores = BTreeMap<i64, BigUint>;

pub struct Network {
    towns: Vec<Town>,
    resources: usize,
}

impl Network {
    /// Tolls are `least_toll` or a little more.
    fn random(layout: Layout, least_toll: i64, dice: &mut Dice) -> Self {
        let Layout { layers, width, resources, .. } = layout;
        let road_from = |layer: usize, dice: &mut Dice| {
            let next_layer = if dice.chance(layout.returns) {
                dice.below(layer + 1)
            } else if 2 * layer < layers && dice.chance(layout.leaps) {
                dice.between(layer + 1, layer + 5)
            } else {
                layer + 1
            };
            let to = next_layer * width + dice.below(width);
            let toll = least_toll + dice.below(5) as i64;
            let uses = [0, 1, 2].map(|kind| (dice.below(4) as i8 - 1) * i8::from(kind < resources));
            (next_layer < layers).then_some(Road { to, toll, uses })
        };
        let town = |number: usize| {
            let layer = number / width;
            let roads = dice.between(layout.roads.0, layout.roads.1);
            Town {
                roads: (0..roads).filter_map(|_| road_from(layer, dice)).collect(),
                is_goal: dice.chance(if layer + 1 == layers { 0.6 } else { layout.early_goals }),
                padding: Some(dice.between(0, layout.padding))
                    .filter(|_| !dice.chance(layout.unkeyed)),
            }
        };
        Self { towns: (0..layers * width).map(town).collect(), resources }
    }

    /// A square of towns, with a toll of 1 between neighbours, and the goal in the far corner.
    pub fn grid(width: usize) -> Self {
        let town = |number: usize| {
            let (row, column) = (number / width, number % width);
            let neighbours = [
                (column + 1 < width).then(|| number + 1),
                (row + 1 < width).then(|| number + width),
                (column > 0).then(|| number - 1),
                (row > 0).then(|| number - width),
            ];
            let roads =
                neighbours.into_iter().flatten().map(|to| Road { to, toll: 1, uses: [0; 3] });
            Town { roads: roads.collect(), is_goal: number + 1 == width * width, padding: Some(0) }
        };
        Self { towns: (0..width * width).map(town).collect(), resources: 0 }
    }

    /// Where a road leads and its toll, if the resources allow it.
    fn follow(&self, (town, used): Stage, road: usize) -> Option<(Stage, i64)> {
        let Road { to, toll, uses } = self.towns[town].roads[road];
        let used = [0, 1, 2].map(|kind| used[kind].saturating_add_signed(uses[kind]));
        used.iter().all(|&used| used <= SUPPLY).then_some(((to, used), toll))
    }

    fn onward(&self, stage: Stage) -> impl Iterator<Item = (Stage, i64)> {
        (0..self.towns[stage.0].roads.len()).filter_map(move |road| self.follow(stage, road))
    }

    /// The tolls of these roads, which must lead to a goal.
    pub fn tolls_of(&self, roads: &[u32]) -> i64 {
        let (mut stage, mut tolls) = (Stage::default(), 0);
        for &road in roads {
            let (next, toll) = self.follow(stage, road as usize).expect("the resources allow it");
            stage = next;
            tolls += toll;
        }
        assert!(self.towns[stage.0].is_goal);
        tolls
    }

    /// The stages on routes from the start to a goal.
    fn useful_stages(&self) -> BTreeSet<Stage> {
        let mut sources = BTreeMap::from([(Stage::default(), Vec::new())]);
        let mut open = vec![Stage::default()];
        while let Some(stage) = open.pop() {
            for (next, _) in self.onward(stage) {
                open.extend((!sources.contains_key(&next)).then_some(next));
                sources.entry(next).or_default().push(stage);
            }
        }
        open.extend(sources.keys().filter(|stage| self.towns[stage.0].is_goal));
        let mut useful = BTreeSet::new();
        while let Some(stage) = open.pop() {
            if useful.insert(stage) {
                open.extend(&sources[&stage]);
            }
        }
        useful
    }

    /// The routes by the sum of `price` over their tolls, and whether they are infinitely many. If so, it
    /// leaves out those of more than `longest` roads.
    pub fn routes(&self, price: fn(i64) -> i64, longest: usize) -> (Scores, bool) {
        let useful = self.useful_stages();
        // Only a cycle lets a route have as many roads as there are stages.
        let mut ends = useful.clone();
        for _ in 0..useful.len() {
            let before = ends.len();
            let onward = ends.iter().flat_map(|&stage| self.onward(stage));
            ends = onward.map(|next| next.0).filter(|next| useful.contains(next)).collect();
            if ends.len() == before {
                break;
            }
        }
        let is_endless = !ends.is_empty();

        let mut scores = Scores::new();
        let mut routes = BTreeMap::from([((Stage::default(), 0), BigUint::from(1u32))]);
        for _ in 0..=if is_endless { longest } else { usize::MAX } {
            let mut longer = BTreeMap::<_, BigUint>::new();
            for ((stage, score), count) in routes {
                for (next, toll) in self.onward(stage).filter(|next| useful.contains(&next.0)) {
                    *longer.entry((next, score + price(toll))).or_default() += &count;
                }
                if self.towns[stage.0].is_goal {
                    *scores.entry(score).or_default() += count;
                }
            }
            if longer.is_empty() {
                break;
            }
            routes = longer;
        }
        (scores, is_endless)
    }

    /// The most that each town can still gain if resources are free, where a toll gains `sign` times itself.
    fn gains(&self, sign: i64) -> Vec<Option<i64>> {
        let mut gains = vec![None; self.towns.len()];
        for _ in 0..=self.towns.len() {
            let before = gains.clone();
            for (number, town) in self.towns.iter().enumerate().rev() {
                let by_road = |road: &Road| Some(gains[road.to]? + sign * road.toll);
                gains[number] =
                    town.roads.iter().filter_map(by_road).chain(town.is_goal.then_some(0)).max();
            }
            if gains == before {
                return gains;
            }
        }
        gains.iter().map(|gain| gain.and(Some(ENDLESS_GAIN))).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    stage: Stage,
    /// The roads from here that a deduction has ruled out.
    closed: u8,
    score: i64,
}

/// A way to hold a position, of the kinds that the engine treats differently.
pub trait Holder: Rewind {
    /// Takes back a `set`, for a problem that has its own undo.
    const UNSET: Option<fn(&mut Self)> = None;

    fn start() -> Self;
    fn get(&self) -> Position;
    fn set(&mut self, position: Position);
}

impl Holder for Position {
    fn start() -> Self {
        Self::default()
    }

    fn get(&self) -> Position {
        *self
    }

    fn set(&mut self, position: Position) {
        *self = position;
    }
}

pub type Boxed = Box<Position>;

impl Holder for Boxed {
    fn start() -> Self {
        Self::default()
    }

    fn get(&self) -> Position {
        **self
    }

    fn set(&mut self, position: Position) {
        **self = position;
    }
}

reversible! {
    pub struct Trail {
        positions: UndoStack<Position>,
    }
}

impl Holder for Trail {
    fn start() -> Self {
        Self { positions: UndoStack::default() }
    }

    fn get(&self) -> Position {
        self.positions.last().copied().unwrap_or_default()
    }

    fn set(&mut self, position: Position) {
        self.positions.push(position);
    }
}

pub type History = Vec<Position>;

impl Holder for History {
    const UNSET: Option<fn(&mut Self)> = Some(|history| _ = history.pop());

    fn start() -> Self {
        Self::new()
    }

    fn get(&self) -> Position {
        self.last().copied().unwrap_or_default()
    }

    fn set(&mut self, position: Position) {
        self.push(position);
    }
}

/// The routes from the first town to any goal. The score is the sum of the tolls.
pub struct Routes<S, const AIM: u8, const CYCLIC: bool> {
    pub network: Network,
    gains: Vec<Option<i64>>,
    holder: PhantomData<fn() -> S>,
}

impl<S: Holder, const AIM: u8, const CYCLIC: bool> Routes<S, AIM, CYCLIC> {
    pub const SIGN: i64 = [0, 1, -1][AIM as usize];

    pub fn random(layout: Layout, seed: u64) -> Self {
        let least_toll = if CYCLIC && AIM == LEAST { 1 } else { -1 };
        Self::through(Network::random(layout, least_toll, &mut Dice::new(seed)))
    }

    pub fn through(network: Network) -> Self {
        Self { gains: network.gains(Self::SIGN), network, holder: PhantomData }
    }

    /// A true bound on the routes that reach a town with this score. It is slack, and not consistent.
    fn bound(&self, town: usize, score: i64) -> i64 {
        score + Self::SIGN * (self.gains[town].unwrap_or(0) + town as i64 % 4)
    }

    fn bound_by(&self, position: Position, road: u32) -> i64 {
        let road = &self.network.towns[position.stage.0].roads[road as usize];
        self.bound(road.to, position.score + road.toll)
    }

    fn open_roads(&self, Position { stage, closed, .. }: Position) -> Bits {
        let roads = 0..self.network.towns[stage.0].roads.len();
        let allowed = roads.filter(|&road| self.network.follow(stage, road).is_some());
        Bits(allowed.map(|road| 1 << road).sum::<u64>() & !u64::from(closed))
    }

    /// Closes the roads that cannot reach the wanted score or, without a score, any goal.
    fn close_roads(&self, state: &mut S, wanted: Option<i64>) -> Deduced {
        let position = state.get();
        let is_hopeless = |&road: &u32| match wanted {
            Some(wanted) => Self::SIGN * self.bound_by(position, road) < Self::SIGN * wanted,
            None => {
                let to = self.network.towns[position.stage.0].roads[road as usize].to;
                AIM == PLAIN && self.gains[to].is_none()
            }
        };
        let hopeless: u8 =
            self.open_roads(position).filter(is_hopeless).map(|road| 1 << road).sum();
        if hopeless == 0 {
            return Deduced::Nothing;
        }
        state.set(Position { closed: position.closed | hopeless, ..position });
        Deduced::Changed
    }
}

impl<S: Holder, const AIM: u8, const CYCLIC: bool> SearchProblem for Routes<S, AIM, CYCLIC> {
    type State = S;
    type Move = u32;
    type Moves = Bits;

    const UNBOUNDED: bool = CYCLIC;
    const OBJECTIVE: Objective =
        [Objective::None, Objective::Maximize, Objective::Minimize][AIM as usize];
    const UNDO: Option<fn(&Self, &mut S, u32)> = match S::UNSET {
        Some(_) => Some(|_, state, _| S::UNSET.unwrap()(state)),
        None => None,
    };
    // Where a rule is not allowed, one of the same name does nothing.
    const RULES: Rules<Self> = {
        let rules = Rules::<Self>::new().cut("dead", "", |routes, state| {
            let town = state.get().stage.0;
            town % 2 == 0 && routes.gains[town].is_none()
        });
        let rules = match AIM {
            PLAIN => rules.cut("bound", "", |_, _| false).cut("ahead", "", |_, _| false),
            _ => rules
                .bound("bound", "", |routes, state| {
                    routes.bound(state.get().stage.0, state.get().score)
                })
                .move_bound("ahead", "", |routes, state, road| routes.bound_by(state.get(), road)),
        };
        match S::UNSET {
            Some(_) => rules.cut("close", "", |_, _| false),
            None => rules.deduce_with("close", "", |routes, state, cx| {
                routes.close_roads(state, cx.wanted_score())
            }),
        }
    };

    fn root(&self) -> S {
        S::start()
    }

    fn moves(&self, state: &S, _: Buffer<'_, u32>) -> Bits {
        self.open_roads(state.get())
    }

    fn apply(&self, state: &mut S, road: u32) {
        let from = state.get();
        let (stage, toll) = self.network.follow(from.stage, road as usize).unwrap();
        state.set(Position { stage, closed: 0, score: from.score + toll * Self::SIGN.abs() });
    }

    fn goal(&self, state: &S) -> bool {
        self.network.towns[state.get().stage.0].is_goal
    }

    fn score(&self, state: &S) -> i64 {
        state.get().score
    }

    fn key(&self, state: &S, key: &mut Key) {
        let Position { stage: (town, used), closed, .. } = state.get();
        let Some(padding) = self.network.towns[town].padding else { return };
        key.add(&(town, closed));
        (0..padding).for_each(|_| key.push(7));
        for (kind, &used) in used.iter().enumerate().take(self.network.resources) {
            match kind {
                1 => key.more_is_better((SUPPLY - used).into()),
                _ => key.less_is_better(i64::from(used) - 2),
            }
        }
    }
}
