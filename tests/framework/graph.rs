//! Paths in a random acyclic graph: a tree of any shape, with states that recur, and a rule of
//! every kind. `Graph::paths` is the oracle, and shares nothing with the engine.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tremaux::{Buffer, Deduced, Dice, Keeps, Key, Listed, Objective, Rules, SearchProblem, Skip};

pub const PLAIN: u8 = 0;
pub const MOST: u8 = 1;
pub const LEAST: u8 = 2;

/// The edges taken, each by its place among those of its vertex.
pub type Path = Vec<usize>;

pub struct Graph<const AIM: u8> {
    /// For each vertex, the edges' ends and weights.
    pub edges: Vec<Vec<(usize, i64)>>,
    pub goals: Vec<bool>,
    /// The best that can still be gained from each vertex, where more is better.
    pub gains: Vec<Option<i64>>,
    /// One best solution, which the rule `favourite` keeps.
    favourite: Path,
}

#[derive(Clone, Debug, Default)]
pub struct Trip {
    at: usize,
    score: i64,
    pub path: Path,
}

impl<const AIM: u8> Graph<AIM> {
    pub const SIGN: i64 = [0, 1, -1][AIM as usize];

    pub fn random(seed: u64, most_vertices: usize) -> Self {
        let dice = &mut Dice::new(seed);
        let size = dice.between(1, most_vertices);
        let goal_chance = [0.0, 0.05, 0.2, 0.6][dice.below(4)];
        let goals: Vec<_> = (0..size).map(|_| dice.chance(goal_chance)).collect();
        let mut edges_from = |from: usize| {
            let count = if from + 1 == size {
                0
            } else {
                [0, 1, 2, 2, 3, 3, 4][dice.below(7)].max(usize::from(from < 2))
            };
            (0..count)
                .map(|_| {
                    (dice.between(from + 1, (from + 4).min(size - 1)), dice.below(5) as i64 - 1)
                })
                .collect()
        };
        let mut graph = Self {
            edges: (0..size).map(&mut edges_from).collect(),
            goals,
            gains: vec![None; size],
            favourite: Vec::new(),
        };
        for at in (0..size).rev() {
            let onward = (0..graph.edges[at].len()).filter_map(|edge| graph.gain_by(at, edge));
            graph.gains[at] = onward.chain(graph.goals[at].then_some(0)).max();
        }
        graph.favourite = graph.best_paths().pop().unwrap_or_default();
        graph
    }

    /// Every solution with its score, leftmost first.
    pub fn paths(&self) -> Vec<(Path, i64)> {
        fn visit(
            edges: &[Vec<(usize, i64)>],
            goals: &[bool],
            at: usize,
            path: Path,
            score: i64,
            found: &mut Vec<(Path, i64)>,
        ) {
            found.extend(goals[at].then(|| (path.clone(), score)));
            for (edge, &(to, weight)) in edges[at].iter().enumerate() {
                visit(edges, goals, to, [&path[..], &[edge]].concat(), score + weight, found);
            }
        }
        let mut found = Vec::new();
        visit(&self.edges, &self.goals, 0, Vec::new(), 0, &mut found);
        found.into_iter().map(|(path, score)| (path, score * Self::SIGN.abs())).collect()
    }

    pub fn optimum(&self) -> Option<i64> {
        self.paths().into_iter().map(|(_, score)| score).max_by_key(|score| score * Self::SIGN)
    }

    pub fn best_paths(&self) -> Vec<Path> {
        let optimum = self.optimum();
        self.paths()
            .into_iter()
            .filter(|&(_, score)| Some(score) == optimum)
            .map(|(path, _)| path)
            .collect()
    }

    pub fn tree_size(&self) -> u64 {
        let mut sizes = vec![1; self.edges.len()];
        for at in (0..self.edges.len()).rev() {
            sizes[at] += self.edges[at].iter().map(|&(to, _)| sizes[to]).sum::<u64>();
        }
        sizes[0]
    }

    pub fn gain_by(&self, at: usize, edge: usize) -> Option<i64> {
        let (to, weight) = self.edges[at][edge];
        Some(self.gains[to]? + weight * Self::SIGN)
    }

    /// Without a score, rules of the same names that do nothing.
    const fn with_bounds(rules: Rules<Self>) -> Rules<Self> {
        if AIM == PLAIN {
            return rules.cut("bound", "", |_, _| false).skip("ahead", "", |_, _, _| Skip::No);
        }
        rules.bound("bound", "", |graph, trip| Self::bound(trip, graph.gains[trip.at])).move_bound(
            "ahead",
            "",
            |graph, trip, edge| Self::bound(trip, graph.gain_by(trip.at, edge)),
        )
    }

    /// A true bound that is sometimes slack, and says nothing where there is no solution.
    fn bound(trip: &Trip, gain: Option<i64>) -> i64 {
        trip.score + (gain.unwrap_or(3) + trip.at as i64 % 3) * Self::SIGN
    }
}

impl<const AIM: u8> SearchProblem for Graph<AIM> {
    type State = Trip;
    type Move = usize;
    type Moves = Listed;

    const OBJECTIVE: Objective =
        [Objective::None, Objective::Maximize, Objective::Minimize][AIM as usize];
    const RULES: Rules<Self> = Self::with_bounds(Rules::<Self>::new().cut(
        "dead",
        "",
        |graph, trip| trip.at % 2 == 0 && graph.gains[trip.at].is_none(),
    ))
    .deduce("corridor", "", |graph, trip| {
        match (graph.edges[trip.at].len(), graph.goals[trip.at]) {
            (0, false) => Deduced::Failed,
            (1, false) => {
                graph.apply(trip, 0);
                Deduced::Changed
            }
            _ => Deduced::Nothing,
        }
    })
    .skip("tail", "", |graph, trip, edge| {
        // Under `backwards`, the later moves are the lower edges, so both sides must be dead.
        let is_dead = |edge| graph.gain_by(trip.at, edge).is_none();
        if (0..graph.edges[trip.at].len()).all(is_dead) {
            Skip::Rest
        } else {
            (trip.at % 3 == 0 && is_dead(edge)).into()
        }
    })
    .skip("twin", "", |graph, trip, edge| {
        (0..edge).any(|other| graph.gain_by(trip.at, other) == graph.gain_by(trip.at, edge)).into()
    })
    .keeps(Keeps::OneBelow)
    .cut("favourite", "", |graph, trip| {
        trip.path.len() % 3 == 2
            && trip.path[0] % 2 == 0
            && !graph.favourite.starts_with(&trip.path)
    })
    .keeps(Keeps::One)
    .order("backwards", "", |graph, trip, mut buffer| {
        (0..graph.edges[trip.at].len()).for_each(|edge| buffer.push(edge));
        buffer.rank_by(|&edge| std::cmp::Reverse(edge / 2));
        buffer.finish()
    })
    .policy("default", "dead,bound,corridor,tail,ahead,twin,memo");

    fn root(&self) -> Trip {
        Trip::default()
    }

    fn moves(&self, trip: &Trip, buffer: Buffer<'_, usize>) -> Listed {
        buffer.fill(0..self.edges[trip.at].len())
    }

    fn apply(&self, trip: &mut Trip, edge: usize) {
        let (to, weight) = self.edges[trip.at][edge];
        (trip.at, trip.score) = (to, trip.score + weight * Self::SIGN.abs());
        trip.path.push(edge);
    }

    fn goal(&self, trip: &Trip) -> bool {
        self.goals[trip.at]
    }

    fn score(&self, trip: &Trip) -> i64 {
        trip.score
    }

    fn key(&self, trip: &Trip, key: &mut Key) {
        key.add(&trip.at);
    }
}

#[cfg(feature = "plugin")]
impl<const AIM: u8> tremaux::Plugin for Graph<AIM> {
    const NAME: &'static str = "graph";

    fn parse(input: &mut tremaux::Input<'_>) -> Result<Option<Self>, tremaux::InputError> {
        Ok(Some(Self::random(
            input.number("the seed", 0..=u64::MAX)?,
            input.number("the size", 1..=40)?,
        )))
    }

    fn generate(size: usize, dice: &mut Dice) -> String {
        format!("{} {}", dice.below(1 << 16), 2 * size)
    }

    fn solution(&self, trip: &Trip, _: &[usize]) -> String {
        format!("{:?}", trip.path)
    }
}

/// Any rules in any order, with any move order, memo and strategy.
pub fn policies() -> impl Strategy<Value = String> {
    let rules =
        subsequence(vec!["dead", "bound", "corridor", "tail", "ahead"], 0..=5).prop_shuffle();
    // Two rules that each keep a different solution would together keep none.
    let dominance = select(vec!["", "", "twin", "favourite"]);
    let order = select(vec!["given", "given", "backwards", "shuffled", "backwards/given"]);
    let memo = select(vec!["-memo", "memo", "memo=auto", "memo=5", "memo,levels", "levels"]);
    let strategy = select(vec![
        "dfs",
        "dfs",
        "dfs",
        "deepen",
        "ida",
        "lds",
        "beam",
        "restarts/1",
        "restarts/3",
    ]);
    (rules, dominance, order, memo, strategy).prop_map(
        |(rules, dominance, order, memo, strategy)| {
            format!("{},{dominance},order={order},{memo},strategy={strategy}", rules.join(","))
        },
    )
}

pub fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}
