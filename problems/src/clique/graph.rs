//! The graph, with its vertices ranked so that each has few neighbours of a lower rank.

use std::fmt::Display;

use super::name::Name;

/// The most vertices of a graph.
pub const MAX_VERTICES: usize = 10_000_000;
/// The most edges of a graph, repeats included.
pub const MAX_EDGES: usize = 50_000_000;

/// The largest set of vertices of a graph that are all joined to each other.
///
/// ```
/// use tremaux::Search;
/// use tremaux_problems::clique::Clique;
///
/// let square_with_diagonal = Clique::new(4, &[(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]).unwrap();
/// let mut search = Search::new(&square_with_diagonal);
/// assert_eq!(search.best().unwrap().unwrap().score, 3);
/// assert_eq!(search.count().unwrap(), 2);
/// ```
#[derive(Clone, Debug)]
pub struct Clique {
    /// The vertex of each rank. The densest part of the graph comes first.
    pub(super) vertices: Vec<u32>,
    /// For each rank, those of its neighbours that are lower.
    pub(super) lower: Lists,
    /// A greedy colouring of the ranks, from 1.
    pub(super) colours: Vec<u32>,
    /// For each rank, how many colours its lower neighbours have.
    pub(super) colours_seen: Vec<u32>,
    /// What the file calls each vertex. Empty if they are numbered from 1.
    pub(super) names: Vec<Name>,
}

impl Clique {
    /// A graph whose vertices are numbered from 0. Loops and repeated edges are ignored. `None` if an
    /// edge leaves the graph, or past [`MAX_VERTICES`] or [`MAX_EDGES`].
    pub fn new(vertices: usize, edges: &[(u32, u32)]) -> Option<Self> {
        let is_inside = |&(one, other): &(u32, u32)| (one.max(other) as usize) < vertices;
        if vertices > MAX_VERTICES || edges.len() > MAX_EDGES || !edges.iter().all(is_inside) {
            return None;
        }
        let edges = edges.iter().filter(|(one, other)| one != other);
        let both_ways = edges.flat_map(|&(one, other)| [(one, other), (other, one)]);
        let neighbours = Lists::grouped(vertices, both_ways).without_repeats();
        let (vertices, ranks) = densest_first(&neighbours);
        let lower = neighbours.renumbered(&vertices, &ranks);
        let (colours, colours_seen) = colour_greedily(&lower);
        Some(Self { vertices, lower, colours, colours_seen, names: Vec::new() })
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// What a vertex is called in its file, and in solutions.
    pub fn name(&self, vertex: u32) -> impl Display + Ord + use<> {
        let by_place = || Name::Number(i128::from(vertex) + 1);
        self.names.get(vertex as usize).cloned().unwrap_or_else(by_place)
    }

    /// Each edge once.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> {
        self.vertices.iter().enumerate().flat_map(move |(rank, &vertex)| {
            self.lower.get(rank).iter().map(move |&other| (self.vertices[other as usize], vertex))
        })
    }
}

/// Ranks the vertices by taking away one of least degree, again and again, and putting it last. No
/// vertex then has more lower neighbours than the graph's degeneracy, however large its hubs are.
/// Gives the vertex of each rank, and the rank of each vertex.
fn densest_first(neighbours: &Lists) -> (Vec<u32>, Vec<u32>) {
    let degree = |vertex: u32| neighbours.get(vertex as usize).len() as u32;
    let by_degree = (0..neighbours.len() as u32).map(|vertex| (degree(vertex), vertex));
    let Lists { mut starts, items: mut queue } = Lists::grouped(neighbours.len(), by_degree);
    // Each vertex's place in the queue and its degree, side by side to share a miss of the cache.
    let mut known = vec![(0, 0); queue.len()];
    (0..).zip(&queue).for_each(|(place, &vertex)| known[vertex as usize] = (place, degree(vertex)));
    for taken in 0..queue.len() as u32 {
        for &other in neighbours.get(queue[taken as usize] as usize) {
            let (place, degree) = known[other as usize];
            if place > taken {
                // It moves to the front of those of its degree, and so becomes the last of one less.
                let front = starts[degree as usize].max(taken + 1);
                known[queue[front as usize] as usize].0 = place;
                known[other as usize] = (front, degree - 1);
                queue.swap(place as usize, front as usize);
                starts[degree as usize] = front + 1;
            }
        }
    }
    queue.reverse();
    let ranks = known.iter().map(|&(place, _)| queue.len() as u32 - 1 - place).collect();
    (queue, ranks)
}

/// Gives each rank the least colour that no lower neighbour has, and counts those that they do have.
fn colour_greedily(lower: &Lists) -> (Vec<u32>, Vec<u32>) {
    let (mut colours, mut colours_seen) = (Vec::<u32>::new(), Vec::new());
    let mut last_seen_by = vec![usize::MAX; lower.len() + 2];
    for rank in 0..lower.len() {
        let mut is_new = |&&other: &&u32| {
            std::mem::replace(&mut last_seen_by[colours[other as usize] as usize], rank) != rank
        };
        colours_seen.push(lower.get(rank).iter().filter(&mut is_new).count() as u32);
        colours.push(1 + last_seen_by[1..].iter().take_while(|&&by| by == rank).count() as u32);
    }
    (colours, colours_seen)
}

/// A list of numbers for each vertex, end to end.
#[derive(Clone, Debug)]
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// `len` lists, from pairs of a list and an item.
    fn grouped(len: usize, pairs: impl DoubleEndedIterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; len + 1];
        pairs.clone().for_each(|(list, _)| starts[list as usize] += 1);
        (0..len).for_each(|list| starts[list + 1] += starts[list]);
        let mut items = vec![0; starts[len] as usize];
        pairs.rev().for_each(|(list, item)| {
            starts[list as usize] -= 1;
            items[starts[list as usize] as usize] = item;
        });
        Self { starts, items }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// The lists named by `order`, with each item replaced by `keep(new list, item)` or dropped.
    fn rebuilt(
        &self,
        order: impl Iterator<Item = u32>,
        mut keep: impl FnMut(u32, u32) -> Option<u32>,
    ) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for (new, old) in (0..).zip(order) {
            items.extend(self.get(old as usize).iter().filter_map(|&item| keep(new, item)));
            starts.push(items.len() as u32);
        }
        Self { starts, items }
    }

    fn without_repeats(self) -> Self {
        let mut last_seen_in = vec![u32::MAX; self.len()];
        self.rebuilt(0..self.len() as u32, |list, item| {
            (std::mem::replace(&mut last_seen_in[item as usize], list) != list).then_some(item)
        })
    }

    /// The lower neighbours of each rank.
    fn renumbered(self, vertices: &[u32], ranks: &[u32]) -> Self {
        self.rebuilt(vertices.iter().copied(), |rank, other| {
            Some(ranks[other as usize]).filter(|&other| other < rank)
        })
    }
}
