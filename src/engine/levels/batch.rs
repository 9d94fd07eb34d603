//! Children that have been judged, and wait to be merged into the next level.
//!
//! Judging and merging are then two short loops, the cache misses of many children overlap, and a part's
//! lock is taken once for all of them.

use std::ops::Range;

use crate::engine::table::keys::{Hashed, KeyForm};
use crate::model::key::Key;
use crate::model::out_of_line::drop_out_of_line;

/// A key of up to so many words lies in its child.
pub(super) const SHORT: usize = 3;

/// How a child was reached, and what it is worth.
#[derive(Clone, Copy)]
pub(super) struct Child {
    /// Its parent's place in the part being expanded, and its own among that parent's moves.
    pub parent: u32,
    pub index: u32,
    pub value: i64,
    pub bound: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub child: Child,
    pub hash: u64,
    /// The words of its key, resources included. If they are more, the first is where they lie in the batch.
    pub short: [u64; SHORT],
    pub shape: Shape,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub form: KeyForm,
    /// The words of the key, resources included. 0 if there is no key.
    pub words: u32,
}

#[derive(Default)]
pub(super) struct Batch {
    pub waiting: Vec<Waiting>,
    pub long_keys: Vec<u64>,
    /// The numbers of the children that are goals, if the walk needs them.
    pub goals: Vec<u32>,
    /// The numbers of the children of each part.
    by_part: Vec<Vec<u32>>,
}

drop_out_of_line!(Batch);

impl Batch {
    /// Adds a child. With `keys_on_value`, its value is the last word of its key.
    #[inline(always)]
    pub fn push(&mut self, child: Child, key: &mut Key, dominance: bool, keys_on_value: bool) {
        if key.is_plain() && !keys_on_value {
            self.push_inline(child, key, false);
        } else {
            self.push_apart(child, key, dominance, keys_on_value);
        }
    }

    #[inline(never)]
    fn push_apart(&mut self, child: Child, key: &mut Key, dominance: bool, keys_on_value: bool) {
        if keys_on_value && !key.is_empty() {
            key.push(child.value as u64);
        }
        // The usual length gets code without loops.
        if key.words.len() == 2 && key.is_plain() {
            self.push_inline(child, key, false);
        } else {
            self.push_inline(child, key, dominance);
        }
    }

    #[inline(always)]
    fn push_inline(&mut self, child: Child, key: &mut Key, dominance: bool) {
        // Children without a key are spread over the parts by their parents.
        let mut waiting = Waiting {
            child,
            hash: u64::from(child.parent.reverse_bits()) << 16,
            short: [0; SHORT],
            shape: Shape::default(),
        };
        if let Some((Hashed { form, hash, .. }, _)) = key.seal(dominance) {
            waiting.hash = hash;
            waiting.shape = Shape { form, words: key.words.len() as u32 };
            waiting.short = match *key.words {
                [first] => [first, 0, 0],
                [first, second] => [first, second, 0],
                [first, second, third] => [first, second, third],
                _ => [self.push_long(&key.words), 0, 0],
            };
        }
        self.waiting.push(waiting);
    }

    fn push_long(&mut self, words: &[u64]) -> u64 {
        self.long_keys.extend_from_slice(words);
        (self.long_keys.len() - words.len()) as u64
    }

    /// A child's key, and the resources that are compared by order.
    #[inline(always)]
    pub fn key<'a>(&'a self, waiting: &'a Waiting) -> Option<(Hashed<'a>, &'a [u64])> {
        let Shape { form, words } = waiting.shape;
        let long = || &self.long_keys[waiting.short[0] as usize..][..words as usize];
        let (key, resources) =
            waiting.short.get(..words as usize).unwrap_or_else(long).split_at(form.len());
        (words > 0).then_some((Hashed { form, words: key, hash: waiting.hash }, resources))
    }

    /// Sorts the children into so many parts.
    pub fn sort_into(&mut self, parts: usize) {
        self.by_part.resize_with(parts, Vec::new);
        self.by_part.iter_mut().for_each(Vec::clear);
        if let [all] = &mut self.by_part[..] {
            return all.extend(0..self.waiting.len() as u32);
        }
        for (waiting, number) in self.waiting.iter().zip(0..) {
            self.by_part[Hashed::part_of(waiting.hash, parts)].push(number);
        }
    }

    /// Becomes a batch of one part, with the children of that part of `other`. Their parents are numbered
    /// from the first of them, and it gives the range that they had.
    pub fn copy_part(&mut self, other: &Self, part: usize) -> Range<usize> {
        let parent = |waiting: Option<&Waiting>| waiting.map_or(0, |waiting| waiting.child.parent);
        let (first, last) = (parent(other.waiting.first()), parent(other.waiting.last()));
        self.waiting.clear();
        self.waiting.extend(other.of_part(part).iter().map(|&number| {
            let mut waiting = other.waiting[number as usize];
            waiting.child.parent -= first;
            waiting
        }));
        self.long_keys.clone_from(&other.long_keys);
        self.sort_into(1);
        first as usize..last as usize + 1
    }

    /// The numbers of the children that were sorted into this part.
    pub fn of_part(&self, part: usize) -> &[u32] {
        &self.by_part[part]
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
        self.long_keys.clear();
        self.goals.clear();
    }
}
