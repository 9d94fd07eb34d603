//! What all puzzles share that have one shape and the blank's home in one cell.

use std::fmt;
use std::sync::OnceLock;

use tremaux::Prepared;

use super::layout::{Layout, Shape};
use super::patterns::{Halves, Images, LargeTables, Patterns, SmallTables};
use super::repeats::Repeats;

/// Their steps and their tables. There are only a few hundred families, so each is kept for good,
/// and the boards of a file build each table once.
pub(super) struct Family {
    pub layout: Layout,
    images: Images,
    /// Only an upright family builds these. Its turns and reflections read them too.
    small_tables: Prepared<SmallTables>,
    large_tables: Prepared<LargeTables>,
    patterns: OnceLock<Patterns>,
    halves: OnceLock<Halves>,
    repeats: OnceLock<Repeats>,
}

impl Family {
    pub fn of(shape: Shape, blank_home: usize) -> &'static Self {
        /// By the rows and the columns, each from 2 to 8, and then by the blank's home.
        static ALL: [[[OnceLock<Box<Family>>; 16]; 7]; 7] =
            [const { [const { [const { OnceLock::new() }; 16] }; 7] }; 7];
        ALL[shape.rows - 2][shape.columns - 2][blank_home].get_or_init(|| {
            let layout = Layout::new(shape, blank_home);
            Box::new(Self {
                images: Images::new(&layout),
                layout,
                small_tables: Prepared::new(),
                large_tables: Prepared::new(),
                patterns: OnceLock::new(),
                halves: OnceLock::new(),
                repeats: OnceLock::new(),
            })
        })
    }

    fn upright(&self) -> &'static Self {
        Self::of(self.images.upright, self.images.image_home)
    }

    pub fn prepare_patterns(&self) -> bool {
        self.upright().small_tables.advance(&self.images)
    }

    #[inline]
    pub fn patterns(&self) -> &Patterns {
        let images = &self.images;
        self.patterns.get_or_init(|| Patterns::new(images, self.upright().small_tables.get(images)))
    }

    pub fn prepare_halves(&self) -> bool {
        self.upright().large_tables.advance(&self.images)
    }

    #[inline]
    pub fn halves(&self) -> &Halves {
        let images = &self.images;
        self.halves.get_or_init(|| Halves::new(images, self.upright().large_tables.get(images)))
    }

    #[inline]
    pub fn repeats(&self) -> &Repeats {
        self.repeats.get_or_init(|| Repeats::new(self.layout.shape))
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Family {}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Layout { shape, blank_home, .. } = self.layout;
        write!(f, "{shape:?} with the blank's home in cell {blank_home}")
    }
}
