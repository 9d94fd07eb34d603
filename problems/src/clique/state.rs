//! The clique so far, and the vertices that can still join it.

use tremaux::{PerNode, UndoStack, reversible};

use super::colouring::{Coloured, colour};
use super::forcing::lacks_a_colour;
use super::{Clique, Pick};

reversible! {
    /// A clique and its candidates.
    ///
    /// The first vertex confines the search to its lower neighbours. Only those get a bit matrix, so
    /// a large sparse graph needs little memory, and a dense one has short rows.
    #[derive(Default)]
    pub struct Members {
        chosen: UndoStack<u32>,
        // The vertices of that neighbourhood, and for each a row of those that it is not joined to.
        neighbourhood: UndoStack<u32>,
        strangers: UndoStack<u64>,
        // The candidates at each depth, as a bit set and as a list in rising order of colour.
        sets: UndoStack<u64>,
        lists: UndoStack<Coloured>,
        list_start: usize,
        // For each rank, 1 more than its number in the neighbourhood being built, or else 0.
        numbers: PerNode<Vec<u32>>,
        // The candidates of each colour, as bit sets.
        classes: PerNode<Vec<u64>>,
    }
}

impl Members {
    /// The vertices of the clique, in the order chosen.
    #[inline]
    pub fn vertices(&self) -> &[u32] {
        &self.chosen
    }

    /// The vertices that may join it next, highest colour first. There are none before the first
    /// vertex is chosen, although any may be that.
    #[inline]
    pub fn candidates(&self) -> impl ExactSizeIterator<Item = Pick> {
        self.lists[self.list_start..].iter().enumerate().rev().map(|(place, listed)| Pick {
            vertex: self.neighbourhood[listed.local as usize],
            place: place as u32,
            colour: listed.colour,
        })
    }

    #[inline]
    fn words(&self) -> usize {
        self.neighbourhood.len().div_ceil(64)
    }

    #[inline]
    pub(super) fn candidate_set(&self) -> &[u64] {
        &self.sets[self.sets.len() - self.words()..]
    }

    /// Whether a candidate plainly cannot be joined by one candidate of each lower colour.
    #[inline]
    pub(super) fn lacks_a_colour(&self, pick: Pick) -> bool {
        let (words, list) = (self.words(), &self.lists[self.list_start..]);
        let classes = self.classes.get(|classes| {
            classes.clear();
            classes.resize(words * list[list.len() - 1].colour as usize, 0);
            for &Coloured { local, colour } in list {
                classes[words * (colour as usize - 1) + local as usize / 64] |= 1 << (local % 64);
            }
        });
        let lower = &classes[..words * (pick.colour as usize - 1)];
        lacks_a_colour(&self.strangers, lower, words, list[pick.place as usize].local as usize)
    }

    /// Adds a vertex. Its neighbours among the candidates listed before it stay candidates.
    #[inline]
    pub(super) fn add(&mut self, graph: &Clique, pick: Pick) {
        if self.chosen.is_empty() {
            self.enter_neighbourhood(graph, graph.lower.get(pick.place as usize));
        } else {
            let words = self.words();
            let picked_and_later = &self.lists[self.list_start + pick.place as usize..];
            let row = &self.strangers[picked_and_later[0].local as usize * words..][..words];
            let (older, set) = self.sets.grow(words, 0);
            for ((word, before), strangers) in
                set.iter_mut().zip(&older[older.len() - words..]).zip(row)
            {
                *word = before & !strangers;
            }
            picked_and_later.iter().for_each(|listed| remove(set, listed.local as usize));
        }
        self.chosen.push(pick.vertex);
        self.list_start = self.lists.len();
        let set = &self.sets[self.sets.len() - self.words()..];
        let len = set.iter().map(|word| word.count_ones() as usize).sum();
        colour(&self.strangers, set, self.lists.grow(len, Coloured::default()).1);
    }

    /// Builds the bit matrix of the vertices with these ranks, and makes them the candidates.
    fn enter_neighbourhood(&mut self, graph: &Clique, ranks: &[u32]) {
        let mut ranks = ranks.to_vec();
        ranks.sort_unstable();
        self.neighbourhood.extend(ranks.iter().map(|&rank| graph.vertices[rank as usize]));
        let words = self.words();
        let (_, all) = self.sets.grow(words, u64::MAX);
        (ranks.len()..64 * words).for_each(|beyond| remove(all, beyond));

        let numbers = self.numbers.scratch();
        numbers.resize(graph.vertex_count(), 0);
        (1..).zip(&ranks).for_each(|(number, &rank)| numbers[rank as usize] = number);
        let (_, strangers) = self.strangers.grow(ranks.len() * words, u64::MAX);
        for (local, &rank) in ranks.iter().enumerate() {
            remove(&mut strangers[local * words..], local);
            for &other in graph.lower.get(rank as usize) {
                if let Some(other) = (numbers[other as usize] as usize).checked_sub(1) {
                    remove(&mut strangers[local * words..], other);
                    remove(&mut strangers[other * words..], local);
                }
            }
        }
        ranks.iter().for_each(|&rank| numbers[rank as usize] = 0);
    }
}

#[inline]
fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}
