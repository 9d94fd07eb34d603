//! The records of an ordered key: a chain, in which none is at least as good as another.
//!
//! The data of each is the place of the next older one, a cost, and the resources. Less is better in
//! the cost and in each resource.

use smallvec::SmallVec;

use super::keys::Hashed;
use super::{DEAD, Place, Probe, Table};

#[derive(Clone, Copy)]
pub(crate) struct Standing<'a> {
    pub cost: i64,
    pub resources: &'a [u64],
}

impl Standing<'_> {
    #[inline(always)]
    fn is_no_worse_than(self, other: Self) -> bool {
        let mut pairs = self.resources.iter().zip(other.resources);
        self.cost <= other.cost
            && self.resources.len() == other.resources.len()
            && pairs.all(|(&own, &other)| own as i64 <= other as i64)
    }

    /// The words of data that it takes.
    #[inline]
    pub fn words(self) -> usize {
        2 + self.resources.len()
    }
}

impl<const DATA_BITS: u32> Table<DATA_BITS> {
    #[inline(always)]
    pub fn standing(&self, place: Place) -> Standing<'_> {
        let data = self.data(place);
        Standing { cost: data[1] as i64, resources: &data[2..] }
    }

    #[inline(always)]
    fn older(&self, place: Place) -> Option<Place> {
        Some(self.data(place)[0] as Place).filter(|&older| older != 0)
    }

    #[inline(always)]
    pub(super) fn set_older(&mut self, place: Place, older: Option<Place>) {
        self.data_mut(place)[0] = older.unwrap_or(0) as u64;
    }

    /// A record of the probed key that is at least as good as `standing`.
    #[inline]
    pub fn find_no_worse(&self, probe: Probe, standing: Standing<'_>) -> Option<Place> {
        std::iter::successors(probe.place, |&place| self.older(place))
            .find(|&place| self.standing(place).is_no_worse_than(standing))
    }

    /// Adds a record, for which there must be room, and drops those of its key that are no better.
    /// `dropped` gets their notes.
    pub fn insert_standing(
        &mut self,
        probe: Probe,
        key: Hashed<'_>,
        note: u64,
        standing: Standing<'_>,
        mut dropped: impl FnMut(u64),
    ) -> Place {
        let mut data = SmallVec::<[u64; 8]>::from_slice(&[0, standing.cost as u64]);
        data.extend(standing.resources.iter().copied());
        let place = self.insert(probe, key, note, &data);
        let mut newer = place;
        while let Some(older) = self.older(newer) {
            if standing.is_no_worse_than(self.standing(older)) {
                dropped(self.note(older));
                self.words[older - 1] |= DEAD;
                self.set_older(newer, self.older(older));
            } else {
                newer = older;
            }
        }
        place
    }

    /// The cost in a record of any key that has one.
    #[inline]
    pub fn cost(&self, place: Place) -> i64 {
        self.data(place)[usize::from(self.form(place).is_ordered())] as i64
    }

    /// Whether a better record has taken this one's place.
    #[inline]
    pub fn is_dead(&self, place: Place) -> bool {
        self.words[place - 1] & DEAD != 0
    }
}
