//! How many options each primary item has left, and which item has the fewest.

use std::cell::OnceCell;

/// Added to the size of a covered item, so that it is never the least.
pub(super) const COVERED: i32 = 1 << 30;
/// A list this short is scanned whole, which is faster than keeping a tree over it.
const SCANNED: usize = 256;
const BLOCK: usize = 16;

/// The sizes, under a tree of the least in each block, so that a node of a large problem costs what
/// it changes. They are signed because every x86-64 compares those four at a time.
#[derive(Clone)]
pub(super) struct Sizes {
    sizes: Vec<i32>,
    /// From the bottom up. They are built when first read, as a sweep may never read them.
    levels: OnceCell<Vec<Level>>,
    /// A small problem has no levels, and keeps its earlier sizes, as one copy is faster than counting back.
    earlier: Vec<i32>,
}

#[derive(Clone)]
struct Level {
    least: Vec<i32>,
    /// The blocks below that have changed. Their `least` is `STALE`.
    stale: Vec<u32>,
}

const STALE: i32 = -1;

impl Level {
    #[inline]
    fn touch(&mut self, below: u32) {
        let block = below / BLOCK as u32;
        if std::mem::replace(&mut self.least[block as usize], STALE) != STALE {
            self.stale.push(block);
        }
    }
}

#[inline]
fn least(sizes: &[i32]) -> i32 {
    sizes.iter().fold(COVERED, |least, &size| least.min(size))
}

#[inline]
fn block(sizes: &[i32], block: usize) -> &[i32] {
    &sizes[block * BLOCK..sizes.len().min((block + 1) * BLOCK)]
}

impl Sizes {
    pub fn new(sizes: Vec<i32>) -> Self {
        Self { sizes, levels: OnceCell::new(), earlier: Vec::new() }
    }

    #[inline]
    fn is_small(&self) -> bool {
        self.sizes.len() <= SCANNED
    }

    #[inline]
    fn levels(&self) -> &[Level] {
        self.levels.get_or_init(|| {
            let mut levels = Vec::new();
            while self.top_of(&levels).len() > SCANNED {
                let least = self.top_of(&levels).chunks(BLOCK).map(least).collect();
                levels.push(Level { least, stale: Vec::new() });
            }
            levels
        })
    }

    #[inline]
    fn top_of<'a>(&'a self, levels: &'a [Level]) -> &'a [i32] {
        levels.last().map_or(&self.sizes, |level| &level.least)
    }

    #[inline]
    fn top(&self) -> &[i32] {
        self.top_of(self.levels())
    }

    #[inline]
    pub fn get(&self, item: usize) -> i32 {
        self.sizes[item]
    }

    /// Changes the sizes of the items in each list. The tree is behind until [`settle`](Self::settle).
    #[inline(always)]
    pub fn add<'a>(&mut self, lists: impl Iterator<Item = &'a [u32]> + Clone, change: i32) {
        self.add_and_tell(lists, change, |_, _| {});
    }

    /// The same, and gives `tell` each item with its new size.
    #[inline(always)]
    pub fn add_and_tell<'a>(
        &mut self,
        lists: impl Iterator<Item = &'a [u32]> + Clone,
        change: i32,
        mut tell: impl FnMut(u32, i32),
    ) {
        let sizes = &mut self.sizes[..];
        for items in lists.clone() {
            for &item in items {
                sizes[item as usize] += change;
                tell(item, sizes[item as usize]);
            }
        }
        if let Some(level) = self.levels.get_mut().and_then(|levels| levels.first_mut()) {
            lists.flatten().for_each(|&item| level.touch(item));
        }
    }

    /// Starts a run of changes that [`restore`](Self::restore) will undo.
    #[inline]
    pub fn save(&mut self) {
        if self.is_small() {
            self.earlier.extend_from_slice(&self.sizes);
        }
    }

    /// Must be called for each [`add`](Self::add) of a run before the run is restored.
    #[inline(always)]
    pub fn take_back<'a>(&mut self, lists: impl Iterator<Item = &'a [u32]> + Clone, change: i32) {
        if !self.is_small() {
            self.add(lists, -change);
        }
    }

    #[inline]
    pub fn restore(&mut self) {
        if self.is_small() {
            let start = self.earlier.len() - self.sizes.len();
            self.sizes.copy_from_slice(&self.earlier[start..]);
            self.earlier.truncate(start);
        }
        self.settle();
    }

    /// Brings the tree up to date.
    #[inline]
    pub fn settle(&mut self) {
        let Some(levels) = self.levels.get_mut() else { return };
        let (mut below, mut levels) = (&self.sizes, &mut levels[..]);
        while let [level, above @ ..] = levels {
            for stale in level.stale.drain(..) {
                level.least[stale as usize] = least(block(below, stale as usize));
                if let Some(next) = above.first_mut() {
                    next.touch(stale);
                }
            }
            (below, levels) = (&level.least, above);
        }
    }

    /// The least size, or `COVERED` if every item is.
    #[inline]
    pub fn least(&self) -> i32 {
        least(self.top())
    }

    /// The first item that is not covered and has at most `most` options.
    #[inline]
    pub fn first_with(&self, most: i32) -> Option<usize> {
        let most = most.min(COVERED - 1);
        let first = |sizes: &[i32]| sizes.iter().position(|&size| size <= most);
        let from_top = self.levels().iter().rev().map(|level| &level.least).chain([&self.sizes]);
        from_top.skip(1).try_fold(first(self.top())?, |place, sizes| {
            Some(place * BLOCK + first(block(sizes, place))?)
        })
    }
}
