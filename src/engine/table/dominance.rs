//! The records of an ordered key: a chain, in which none is at least as good as another.
//!
//! The data of each is the place of the next older one, a cost, and the resources. Less is better in
//! the cost and in each resource.

use smallvec::SmallVec;

use super::keys::{Hashed, KeyForm};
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
    /// The next older record of the same key, and the standing of this one.
    #[inline(always)]
    fn read(&self, place: Place, key: Hashed<'_>) -> (Option<Place>, Standing<'_>) {
        let &[older, cost, ref resources @ ..] = self.data(place, key) else {
            unreachable!("an ordered record has a link and a cost")
        };
        ((older != 0).then_some(older as Place), Standing { cost: cost as i64, resources })
    }

    #[inline(always)]
    pub(super) fn set_older(&mut self, place: Place, form: KeyForm, older: Option<Place>) {
        self.words[place + 1 + form.len()] = older.unwrap_or(0) as u64;
    }

    /// A record of the probed key that is at least as good as `standing`.
    #[inline(always)]
    pub fn find_no_worse(
        &self,
        probe: Probe,
        key: Hashed<'_>,
        standing: Standing<'_>,
    ) -> Option<(Place, Standing<'_>)> {
        let mut place = probe.place?;
        loop {
            let (older, held) = self.read(place, key);
            if held.is_no_worse_than(standing) {
                return Some((place, held));
            }
            place = older?;
        }
    }

    /// Adds a record, for which there must be room, and drops those of its key that are no better.
    /// `dropped` gets their notes.
    #[inline(always)]
    pub fn insert_standing(
        &mut self,
        probe: Probe,
        key: Hashed<'_>,
        note: u64,
        standing: Standing<'_>,
        mut dropped: impl FnMut(u64),
    ) -> Place {
        let cost = standing.cost as u64;
        let place = match *standing.resources {
            [resource] => self.insert(probe, key, note, &[0, cost, resource]),
            _ => self.insert_with_resources(probe, key, note, standing),
        };
        let (mut newer, mut next) = (place, probe.place);
        while let Some(older) = next {
            let held;
            (next, held) = self.read(older, key);
            if standing.is_no_worse_than(held) {
                dropped(self.note(older));
                self.words[older] |= DEAD;
                self.set_older(newer, key.form, next);
            } else {
                newer = older;
            }
        }
        place
    }

    #[inline(never)]
    fn insert_with_resources(
        &mut self,
        probe: Probe,
        key: Hashed<'_>,
        note: u64,
        standing: Standing<'_>,
    ) -> Place {
        let mut data = SmallVec::<[u64; 8]>::from_slice(&[0, standing.cost as u64]);
        data.extend(standing.resources.iter().copied());
        self.insert(probe, key, note, &data)
    }

    /// The cost in a record of any key that has one.
    #[inline]
    pub fn cost(&self, place: Place) -> i64 {
        let form = self.form(place);
        self.words[place + 1 + form.len() + usize::from(form.is_ordered())] as i64
    }

    /// Whether a better record has taken this one's place.
    #[inline]
    pub fn is_dead(&self, place: Place) -> bool {
        self.words[place] & DEAD != 0
    }
}
