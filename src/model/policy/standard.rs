//! The catalog of each type of problem, its policy `default` and the first few others, read once and kept
//! for the life of the process. Reading them takes as long as hundreds of nodes, which a batch of tiny
//! searches would otherwise pay for each.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::catalog::{Catalog, PolicyError};
use super::schedule::Schedules;
use crate::model::problem::{Objective, SearchProblem};
use crate::model::rules::Declared;

/// How many policies besides `default` are kept for each type.
const KEPT_POLICIES: usize = 4;

/// A value that is kept for ever, or else counted. The first kind is copied without an atomic write.
pub(crate) enum Shared<T: 'static> {
    Static(&'static T),
    Counted(Arc<T>),
}

impl<T: Clone> Shared<T> {
    pub fn make_mut(&mut self) -> &mut T {
        match self {
            Self::Counted(value) => Arc::make_mut(value),
            Self::Static(value) => {
                *self = Self::Counted(Arc::new(T::clone(value)));
                self.make_mut()
            }
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Static(value) => value,
            Self::Counted(value) => value,
        }
    }
}

impl<T> Clone for Shared<T> {
    #[inline]
    fn clone(&self) -> Self {
        match self {
            Self::Static(value) => Self::Static(value),
            Self::Counted(value) => Self::Counted(value.clone()),
        }
    }
}

/// All that a catalog is made from.
struct Source {
    names: Declared,
    objective: Objective,
    unbounded: bool,
}

pub(super) struct Standard {
    source: &'static Source,
    pub catalog: Catalog,
    default: OnceLock<Result<Schedules, PolicyError>>,
    others: [OnceLock<Box<(String, Schedules)>>; KEPT_POLICIES],
    /// That of the next type to be searched.
    next: OnceLock<Box<Self>>,
}

impl Standard {
    /// Rust has no static for each type, and a problem that borrows has no `TypeId`. So a type is known
    /// by the address of a constant: two that share one have the same names.
    #[inline]
    pub fn of<P: SearchProblem>() -> &'static Self {
        Self::find(
            const { &Source { names: P::RULES.names, objective: P::OBJECTIVE, unbounded: P::UNBOUNDED } },
        )
    }

    fn find(source: &'static Source) -> &'static Self {
        static FIRST: OnceLock<Box<Standard>> = OnceLock::new();
        let mut link = &FIRST;
        loop {
            let standard = link.get_or_init(|| Self::new(source));
            if std::ptr::eq(standard.source, source) {
                return standard;
            }
            link = &standard.next;
        }
    }

    fn new(source: &'static Source) -> Box<Self> {
        let catalog = Catalog::new(&source.names, source.objective, source.unbounded);
        Box::new(Self {
            source,
            catalog,
            default: OnceLock::new(),
            others: Default::default(),
            next: OnceLock::new(),
        })
    }

    fn read(&'static self, text: &str) -> Result<Schedules, PolicyError> {
        Schedules::read(Shared::Static(&self.catalog), self.source.names.rules.len, text)
    }

    /// # Panics
    /// If the problem's own `default` is not valid policy text.
    pub fn default_schedules(&'static self) -> &'static Schedules {
        let schedules = self.default.get_or_init(|| self.read("default")).as_ref();
        schedules.unwrap_or_else(|error| panic!("the problem's default policy is wrong: {error}"))
    }

    pub fn schedules(&'static self, text: &str) -> Result<Shared<Schedules>, PolicyError> {
        for slot in &self.others {
            if slot.get().is_none() {
                // Another thread may fill it first, with this text or another.
                let _ = slot.set(Box::new((text.into(), self.read(text)?)));
            }
            if let Some(kept) = slot.get().filter(|kept| kept.0 == text) {
                return Ok(Shared::Static(&kept.1));
            }
        }
        Ok(Shared::Counted(Arc::new(self.read(text)?)))
    }
}
