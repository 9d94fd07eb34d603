//! The way back from each expanded node to the root.

use crate::engine::table::room::{Room, bytes_of};

/// The parent of the root.
pub(super) const NO_LINK: u32 = u32::MAX;

/// A node, as its parent's place among the links and its own place among that parent's moves.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub parent: u32,
    pub index: u32,
}

pub(super) type Renumber<'a> = dyn FnMut(&mut u32) + 'a;

/// A parent always comes before its children.
#[derive(Default)]
pub(super) struct Links {
    links: Vec<Link>,
    /// How many outlived the last collection.
    kept: usize,
}

impl Links {
    pub fn reserve(&mut self, more: usize, room: &Room) -> bool {
        self.links.len() + more < NO_LINK as usize && room.reserve(&mut self.links, more)
    }

    #[inline]
    pub fn push(&mut self, link: Link) -> u32 {
        self.links.push(link);
        self.links.len() as u32 - 1
    }

    #[inline]
    pub fn get(&self, id: u32) -> Link {
        self.links[id as usize]
    }

    /// The indices of the moves from the root to a node.
    pub fn path(&self, node: Link) -> Vec<u32> {
        let parent = |link: &Link| self.links.get(link.parent as usize).copied();
        let below_root =
            std::iter::successors(Some(node), parent).filter(|link| link.parent != NO_LINK);
        let mut path: Vec<_> = below_root.map(|link| link.index).collect();
        path.reverse();
        path
    }

    /// Whether so many more would make the list grow, although it may be mostly garbage by now.
    pub fn is_worth_collecting(&self, more: usize, room: &Room) -> bool {
        self.links.len() + more > self.links.capacity()
            && self.links.len() > 2 * self.kept
            && 8 * bytes_of(&self.links) > room.left()
    }

    /// Drops the links that lead to no open node. `for_each_open` lends the parent of each open node,
    /// and is called twice: to find them, and to renumber them.
    pub fn collect(&mut self, for_each_open: &mut dyn FnMut(&mut Renumber<'_>)) {
        let mut is_kept = vec![0u64; self.links.len().div_ceil(64)];
        for_each_open(&mut |&mut mut id| {
            while id != NO_LINK && is_kept[id as usize / 64] >> (id % 64) & 1 == 0 {
                is_kept[id as usize / 64] |= 1 << (id % 64);
                id = self.get(id).parent;
            }
        });
        let count = |before: &mut u32, word: &u64| {
            Some(std::mem::replace(before, *before + word.count_ones()))
        };
        let kept_before: Vec<_> = is_kept.iter().scan(0, count).collect();
        let renumber = |id: &mut u32| {
            if *id != NO_LINK {
                let (word, bit) = (*id as usize / 64, *id % 64);
                *id = kept_before[word] + (is_kept[word] % (1 << bit)).count_ones();
            }
        };
        for_each_open(&mut |id| renumber(id));
        let mut ids = 0usize..;
        self.links.retain(|_| ids.next().is_some_and(|id| is_kept[id / 64] >> (id % 64) & 1 == 1));
        self.links.iter_mut().for_each(|link| renumber(&mut link.parent));
        self.kept = self.links.len();
    }
}
