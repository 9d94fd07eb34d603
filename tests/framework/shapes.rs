//! The random graphs again, in the forms of state and moves that the engine treats differently.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tremaux::{
    Bits, Buffer, Deduced, Key, Listed, Node, Objective, Rules, SearchProblem, Skip, UndoStack,
    reversible,
};

use crate::graph::{Graph, LEAST, MOST, PLAIN, Path};

/// A problem whose tree is that of a [`Graph`].
pub trait Shape<const AIM: u8>: SearchProblem + Sync {
    fn graph(&self) -> &Graph<AIM>;
    fn path(state: &Self::State, moves: &[Self::Move]) -> Path;

    fn path_to(node: Node<'_, Self>) -> Path {
        Self::path(node.state, node.moves)
    }
}

impl<const AIM: u8> Shape<AIM> for Graph<AIM> {
    fn graph(&self) -> &Self {
        self
    }

    fn path(trip: &Self::State, _: &[usize]) -> Path {
        trip.path.clone()
    }
}

/// A small state that is copied, a cursor, and a deduction that reads the score to beat.
pub struct Copied(pub Graph<MOST>);

#[derive(Clone, Copy)]
pub struct Place {
    at: usize,
    score: i64,
    open_edges: u64,
}

impl Copied {
    fn place(&self, at: usize, score: i64) -> Place {
        Place { at, score, open_edges: (1 << self.0.edges[at].len()) - 1 }
    }
}

impl SearchProblem for Copied {
    type State = Place;
    type Move = u32;
    type Moves = Bits;

    const OBJECTIVE: Objective = Objective::Maximize;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .bound_with("first", "", |Self(graph), place, cx| {
            place.score + graph.gains[place.at].unwrap_or(0) + cx.setting("slack")
        })
        .deduce_with("second", "", |Self(graph), place, cx| {
            let Some(wanted) = cx.wanted_score() else { return Deduced::Nothing };
            let falls_short = |&edge: &u32| {
                graph
                    .gain_by(place.at, edge as usize)
                    .is_some_and(|gain| place.score + gain < wanted)
            };
            let Some(edge) = Bits(place.open_edges).find(falls_short) else {
                return Deduced::Nothing;
            };
            place.open_edges ^= 1 << edge;
            Deduced::Changed
        })
        .setting("slack", "", 2, &[0]);

    fn root(&self) -> Place {
        self.place(0, 0)
    }

    fn moves(&self, place: &Place, _: Buffer<'_, u32>) -> Bits {
        Bits(place.open_edges)
    }

    fn apply(&self, place: &mut Place, edge: u32) {
        let (to, weight) = self.0.edges[place.at][edge as usize];
        *place = self.place(to, place.score + weight);
    }

    fn goal(&self, place: &Place) -> bool {
        self.0.goals[place.at]
    }

    fn prune(&self, place: &Place) -> bool {
        place.at % 3 == 1 && self.0.gains[place.at].is_none()
    }

    fn score(&self, place: &Place) -> i64 {
        place.score
    }

    fn key(&self, place: &Place, key: &mut Key) {
        key.add(&(place.at, place.open_edges));
    }
}

impl Shape<MOST> for Copied {
    fn graph(&self) -> &Graph<MOST> {
        &self.0
    }

    fn path(_: &Place, moves: &[u32]) -> Path {
        moves.iter().map(|&edge| edge as usize).collect()
    }
}

/// The commonest shape: a small state that is copied, with moves in the buffer and no score.
pub struct Buffered(pub Graph<PLAIN>);

impl SearchProblem for Buffered {
    type State = usize;
    type Move = usize;
    type Moves = Listed;

    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("first", "", |Self(graph), &at| at % 2 == 1 && graph.gains[at].is_none())
        .skip("second", "", |Self(graph), &at, edge| {
            (edge == 0 && graph.gain_by(at, edge).is_none()).into()
        });

    fn root(&self) -> usize {
        0
    }

    fn moves(&self, &at: &usize, buffer: Buffer<'_, usize>) -> Listed {
        buffer.filter(0..4, |edge| edge < self.0.edges[at].len())
    }

    fn apply(&self, at: &mut usize, edge: usize) {
        *at = self.0.edges[*at][edge].0;
    }

    fn goal(&self, &at: &usize) -> bool {
        self.0.goals[at]
    }

    fn key(&self, at: &usize, key: &mut Key) {
        key.add(at);
    }
}

impl Shape<PLAIN> for Buffered {
    fn graph(&self) -> &Graph<PLAIN> {
        &self.0
    }

    fn path(_: &usize, moves: &[usize]) -> Path {
        moves.to_vec()
    }
}

/// The vertices so far in a plain `Vec`, with the problem's own undo.
pub struct Undone(pub Graph<PLAIN>);

impl SearchProblem for Undone {
    type State = Vec<usize>;
    type Move = usize;
    type Moves = Listed;

    const UNDO: Option<fn(&Self, &mut Vec<usize>, usize)> = Some(|_, vertices, _| {
        vertices.pop();
    });
    const RULES: Rules<Self> = Rules::<Self>::new()
        .skip("first", "", |Self(graph), vertices, edge| {
            (edge == 1 && graph.gain_by(vertices[vertices.len() - 1], edge).is_none()).into()
        })
        .cut("second", "", |_, _| false);

    fn root(&self) -> Vec<usize> {
        vec![0]
    }

    fn moves(&self, vertices: &Vec<usize>, buffer: Buffer<'_, usize>) -> Listed {
        buffer.filter(0..4, |edge| edge < self.0.edges[vertices[vertices.len() - 1]].len())
    }

    fn apply(&self, vertices: &mut Vec<usize>, edge: usize) {
        vertices.push(self.0.edges[vertices[vertices.len() - 1]][edge].0);
    }

    fn goal(&self, vertices: &Vec<usize>) -> bool {
        self.0.goals[vertices[vertices.len() - 1]]
    }

    fn prune(&self, vertices: &Vec<usize>) -> bool {
        vertices.len() > 2 && self.0.gains[vertices[vertices.len() - 1]].is_none()
    }

    fn key(&self, vertices: &Vec<usize>, key: &mut Key) {
        key.add(&vertices[vertices.len() - 1]);
    }
}

impl Shape<PLAIN> for Undone {
    fn graph(&self) -> &Graph<PLAIN> {
        &self.0
    }

    fn path(_: &Vec<usize>, moves: &[usize]) -> Path {
        moves.to_vec()
    }
}

reversible! {
    #[derive(Debug, Hash)]
    pub struct Route<'a, T: Copy + Into<Vec<Option<u8>>>, const N: usize>
    where
        T: Send,
    {
        edges: UndoStack<usize>,
        onward: &'a [(usize, i64)],
        at: usize,
        cost: i64,
        unused: [T; N],
    }
}

/// A state with an undo stack, which borrows from a graph and has generics.
pub struct Trailed<'a>(pub &'a Graph<LEAST>);

impl<'a> SearchProblem for Trailed<'a> {
    type State = Route<'a, [Option<u8>; 0], 1>;
    type Move = usize;
    type Moves = Range<usize>;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .move_bound("first", "", |Self(graph), route, edge| {
            graph.gain_by(route.at, edge).map_or(i64::MAX, |gain| route.cost - gain)
        })
        .skip("second", "", |Self(graph), route, _| match graph.gains[route.at] {
            None => Skip::Rest,
            Some(_) => Skip::No,
        });

    fn root(&self) -> Self::State {
        Route {
            edges: UndoStack::default(),
            onward: &self.0.edges[0],
            at: 0,
            cost: 0,
            unused: [[]],
        }
    }

    fn moves(&self, route: &Self::State, _: Buffer<'_, usize>) -> Range<usize> {
        0..route.onward.len()
    }

    fn apply(&self, route: &mut Self::State, edge: usize) {
        let (to, weight) = route.onward[edge];
        (route.at, route.cost, route.onward) = (to, route.cost + weight, &self.0.edges[to]);
        route.edges.push(edge);
    }

    fn goal(&self, route: &Self::State) -> bool {
        self.0.goals[route.at]
    }

    fn prune(&self, route: &Self::State) -> bool {
        route.at % 4 == 0 && self.0.gains[route.at].is_none()
    }

    fn score(&self, route: &Self::State) -> i64 {
        route.cost
    }

    fn key(&self, route: &Self::State, key: &mut Key) {
        key.add(&route.at);
    }
}

impl Shape<LEAST> for Trailed<'_> {
    fn graph(&self) -> &Graph<LEAST> {
        self.0
    }

    fn path(route: &Self::State, _: &[usize]) -> Path {
        route.edges.to_vec()
    }
}

/// Policies that all of them have. Most keep the declared order and no memo, as the recursion needs.
pub fn policies() -> impl Strategy<Value = String> {
    let rules = subsequence(vec!["first", "second", "prune"], 0..=3);
    let memo = select(vec!["-memo", "-memo", "memo", "memo=auto", "memo=4"]);
    let rest = [
        "",
        "",
        "",
        "",
        "first",
        "order=shuffled",
        "strategy=ida",
        "strategy=deepen",
        "strategy=restarts/2",
    ];
    (rules, memo, select(rest.to_vec()))
        .prop_map(|(rules, memo, rest)| format!("{},{memo},{rest}", rules.join(",")))
}
