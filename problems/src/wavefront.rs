//! An order of a graph's vertices that keeps the *front* small: the undecided vertices that have both
//! a decided and an undecided neighbour. A memo key describes the front, so the work of a search in
//! that order is exponential in its size.

use std::collections::BinaryHeap;

/// How many steps of distance outweigh one more vertex in the front, in the tries of Sloan's method.
const FRONT_WEIGHTS: [i64; 4] = [2, 8, 1, 32];

const MOST_TRIES: usize = 32;
/// The vertices that all tries together may visit.
pub(crate) const PLANNING_VISITS: usize = 1 << 17;

/// Vertices in the order to decide them.
#[derive(Default)]
pub(crate) struct Sequence {
    pub vertices: Vec<u32>,
    /// An estimate of the keys, summed over the steps. It saturates.
    pub work: u128,
}

/// What a vertex in the front adds to a key, in quarters of a bit: with no decided neighbour, with
/// one, and with more.
pub(crate) type Weights = [u32; 3];

/// The best of the `given` orders of all `vertices`, and of some tries of Sloan's method
/// (1986). The `vertices` are sorted, and hold all their own neighbours. They are part of a problem
/// of `size` vertices, whose planning as a whole should take a few hundredths of a second.
pub(crate) fn narrowest<I: Iterator<Item = u32>>(
    vertices: &[u32],
    neighbours: impl Fn(u32) -> I,
    given: impl IntoIterator<Item = Vec<u32>>,
    size: usize,
    weights: Weights,
) -> Sequence {
    let tries = MOST_TRIES.min(PLANNING_VISITS / size.max(1));
    let index = |vertex: u32| vertices.partition_point(|&other| other < vertex) as u32;
    let mut graph = Graph { starts: vec![0], neighbours: Vec::new() };
    for &vertex in vertices {
        graph.neighbours.extend(neighbours(vertex).map(index));
        graph.starts.push(graph.neighbours.len());
    }
    let rate = |order: Vec<u32>| (graph.work(&order, weights), order);
    let given = given.into_iter().map(|order| rate(order.into_iter().map(index).collect()));
    let (mut best, mut end) = (given.min().unwrap_or_default(), 0);
    for attempt in 0..tries {
        // Planning should cost less than the search that it plans.
        if best.0 <= (8 * (attempt + 1) * vertices.len()) as u128 {
            break;
        }
        // Each pair of tries runs both ways between two vertices that are far apart.
        if attempt % 2 == 0 {
            let somewhere = attempt * vertices.len() / tries;
            end = if attempt < 8 { graph.distances_from(somewhere).1 } else { somewhere };
        }
        let (distances, start) = graph.distances_from(end);
        let front_weight = FRONT_WEIGHTS[attempt / 2 % FRONT_WEIGHTS.len()];
        (best, end) = (best.min(rate(graph.sloan(start, &distances, front_weight))), start);
    }
    let (work, order) = best;
    Sequence { vertices: order.into_iter().map(|index| vertices[index as usize]).collect(), work }
}

struct Graph {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Ahead,
    InFront,
    Decided,
}

impl Graph {
    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn around(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> {
        let neighbours = &self.neighbours[self.starts[vertex]..self.starts[vertex + 1]];
        neighbours.iter().map(|&other| other as usize)
    }

    /// One more than each vertex's distance, or 0 if it is out of reach; and the farthest vertex.
    fn distances_from(&self, source: usize) -> (Vec<i64>, usize) {
        let (mut distances, mut queue, mut read) = (vec![0; self.len()], vec![source], 0);
        distances[source] = 1;
        while let Some(&vertex) = queue.get(read) {
            read += 1;
            for other in self.around(vertex) {
                if distances[other] == 0 {
                    distances[other] = distances[vertex] + 1;
                    queue.push(other);
                }
            }
        }
        (distances, queue[read - 1])
    }

    /// Always takes the vertex, in the front or next to it, that is far from the end and adds
    /// little to the front.
    fn sloan(&self, start: usize, distances: &[i64], front_weight: i64) -> Vec<u32> {
        let growth = |vertex| self.around(vertex).len() as i64;
        let mut priorities: Vec<_> = (0..self.len())
            .map(|vertex| distances[vertex] - front_weight * growth(vertex))
            .collect();
        let mut stages = vec![Stage::Ahead; self.len()];
        let (mut heap, mut order) = (BinaryHeap::new(), Vec::with_capacity(self.len()));
        let mut starts = std::iter::once(start).chain(0..self.len());
        while let Some(vertex) = heap.pop().map(|(_, vertex)| vertex).or_else(|| starts.next()) {
            if stages[vertex] == Stage::Decided {
                continue;
            }
            for reached in self.around(vertex).chain([vertex]) {
                if stages[reached] == Stage::Ahead {
                    stages[reached] = Stage::InFront;
                    for other in self.around(reached).chain([reached]) {
                        priorities[other] += front_weight;
                        if stages[other] != Stage::Decided {
                            heap.push((priorities[other], other));
                        }
                    }
                }
            }
            stages[vertex] = Stage::Decided;
            order.push(vertex as u32);
        }
        order
    }

    fn work(&self, order: &[u32], weights: Weights) -> u128 {
        // The neighbours that are decided, which is all of them once a vertex needs no decision.
        let mut decided = vec![0; self.len()];
        let weight = |vertex, decided: usize| {
            if decided < self.around(vertex).len() { weights[decided.min(2)] } else { 0 }
        };
        let (mut front, mut work) = (0, 0u128);
        for vertex in order.iter().map(|&vertex| vertex as usize) {
            let before = std::mem::replace(&mut decided[vertex], self.around(vertex).len());
            if before == decided[vertex] {
                continue;
            }
            front -= weight(vertex, before);
            for other in self.around(vertex) {
                if decided[other] < self.around(other).len() {
                    front =
                        front + weight(other, decided[other] + 1) - weight(other, decided[other]);
                    decided[other] += 1;
                }
            }
            work = work.saturating_add(u128::from(4 + front % 4) << (front / 4).min(120) >> 2);
        }
        work
    }
}
