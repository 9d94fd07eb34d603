//! Children that have been judged, and wait to be merged into the next level.
//!
//! Merging many at once lets their cache misses overlap, and keeps the table's code out of the user's
//! crate.

use crate::engine::table::keys::{Hashed, KeyForm, hash_words};
use crate::model::key::Key;

/// A batch is merged once it has so many words of keys, however few children that is.
const MOST_WORDS: usize = 1 << 13;

#[derive(Clone, Copy)]
pub(super) struct Child {
    /// Its parent's place in the part being expanded, and its own among that parent's moves.
    pub parent: u32,
    pub index: u32,
    pub depth: u32,
    pub value: i64,
    pub bound: i64,
    pub is_goal: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Keyed {
    /// `None` if it has no key.
    form: Option<KeyForm>,
    start: u32,
    end: u32,
    pub hash: u64,
}

#[derive(Default)]
pub(super) struct Batch {
    pub children: Vec<(Child, Keyed)>,
    pub keys: Key,
    /// The children of each part, if the level has several.
    by_part: Vec<Vec<u32>>,
}

impl Batch {
    /// Adds a child, whose key was written from `start`.
    #[inline(always)]
    pub fn push(&mut self, child: Child, start: usize, dominance: bool) {
        let form = self.keys.end(start, dominance);
        let words = &self.keys.words[start..];
        let form = form.filter(|_| !words.is_empty());
        let hash = hash_words(&words[..form.map_or(0, KeyForm::len)]);
        let keyed = Keyed { form, start: start as u32, end: self.keys.words.len() as u32, hash };
        self.children.push((child, keyed));
    }

    #[inline(always)]
    pub fn is_full(&self, size: usize) -> bool {
        self.children.len() >= size || self.keys.words.len() >= MOST_WORDS
    }

    /// A child's key, and the resources that are compared by order.
    #[inline(always)]
    pub fn key(&self, keyed: &Keyed) -> Option<(Hashed<'_>, &[u64])> {
        let form = keyed.form?;
        let words = &self.keys.words[keyed.start as usize..keyed.end as usize];
        let (words, resources) = words.split_at(form.len());
        Some((Hashed { form, words, hash: keyed.hash }, resources))
    }

    /// Sorts the children into so many parts, a power of two.
    pub fn sort_into(&mut self, parts: usize) {
        self.by_part.resize_with(parts, Vec::new);
        self.by_part.iter_mut().for_each(Vec::clear);
        if let [all] = &mut self.by_part[..] {
            return all.extend(0..self.children.len() as u32);
        }
        for ((_, keyed), number) in self.children.iter().zip(0..) {
            let unkeyed = number as usize & (parts - 1);
            let part = keyed.form.map_or(unkeyed, |_| Hashed::part_of(keyed.hash, parts));
            self.by_part[part].push(number);
        }
    }

    /// The numbers of the children that were sorted into this part.
    pub fn of_part(&self, part: usize) -> &[u32] {
        &self.by_part[part]
    }

    pub fn clear(&mut self) {
        self.children.clear();
        self.keys.words.clear();
    }
}
